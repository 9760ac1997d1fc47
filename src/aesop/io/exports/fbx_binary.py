"""The container of a binary FBX 7.4 file: a tree of named records, each with a list of typed values."""

import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from aesop.geometry.arrays import Array

VERSION = 7400
# Autodesk's reader wants a file's id, its creation time and its footer to belong together. These three do.
FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
CREATION_TIME = "1970-01-01 10:00:00:000"
_FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
_HEADER = b"Kaydara FBX Binary  \x00\x1a\x00" + struct.pack("<I", VERSION)
_LAST_BYTES = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
_RECORD_HEAD = struct.Struct("<IIIB")  # where the record ends, its count of values, their bytes, its name's bytes
_END_OF_CHILDREN = bytes(_RECORD_HEAD.size)
_ALWAYS_NESTED = ("AnimationStack", "AnimationLayer")  # these end with the marker even when they are empty
_ARRAY_CODES = {"<f4": b"f", "<f8": b"d", "<i4": b"i", "<i8": b"l"}

Value = bool | int | np.int64 | float | str | bytes | Array  # an int is 32 bits wide


@dataclass(frozen=True)
class FbxRecord:
    name: str
    values: tuple[Value, ...] = ()
    children: list["FbxRecord"] = field(default_factory=list)

    def add(self, name: str, *values: Value) -> "FbxRecord":
        """Append a child and return it."""
        self.children.append(FbxRecord(name, values))
        return self.children[-1]

    def fill(self, **children: Value) -> "FbxRecord":
        """Append children that hold one value each, and return this record."""
        for name, value in children.items():
            self.add(name, value)
        return self


def encode(records: Iterable[FbxRecord]) -> bytearray:
    data = bytearray(_HEADER)
    for record in records:
        _append(data, record)
    data += _END_OF_CHILDREN + _FOOTER_ID + bytes(4)
    data += bytes(16 - len(data) % 16)
    return data + struct.pack("<I", VERSION) + bytes(120) + _LAST_BYTES


def _append(data: bytearray, record: FbxRecord) -> None:
    start, name, values = len(data), record.name.encode(), b"".join(map(_value, record.values))
    data += bytes(_RECORD_HEAD.size) + name + values
    for child in record.children:
        _append(data, child)
    if record.children or not record.values or record.name in _ALWAYS_NESTED:
        data += _END_OF_CHILDREN
    _RECORD_HEAD.pack_into(data, start, len(data), len(record.values), len(values), len(name))


def _value(value: Value) -> bytes:
    if isinstance(value, np.int64):
        return struct.pack("<cq", b"L", value)
    match value:
        case bool():
            return struct.pack("<c?", b"C", value)
        case int():
            return struct.pack("<ci", b"I", value)
        case float():
            return struct.pack("<cd", b"D", value)
        case str():
            return b"S" + _value(value.encode())[1:]
        case bytes():
            return struct.pack("<cI", b"R", len(value)) + value
    deflated = zlib.compress(value.tobytes(), 1)
    return struct.pack("<cIII", _ARRAY_CODES[value.dtype.str], value.size, 1, len(deflated)) + deflated
