"""The bytes of a glTF file: its container, buffers and accessors."""

import base64
import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.recording import MAX_FILE_BYTES

_Item = TypeVar("_Item")
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
_GLB_HEADER, _CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")


def item(items: Sequence[_Item], index: object, what: str) -> _Item:
    """Follow one of the file's references, which Python's negative indices would otherwise let through."""
    if type(index) is not int or not 0 <= index < len(items):
        raise AesopError(f"it refers to {what} {index!r:.30}, which it does not have")
    return items[index]


class GltfData:
    def __init__(self, path: Path) -> None:
        self._folder = path.parent.resolve()
        content = path.read_bytes()
        chunks = _chunks(memoryview(content)) if content.startswith(b"glTF") else {b"JSON": memoryview(content)}
        self.document: dict[str, Any] = json.loads(bytes(chunks[b"JSON"]).rstrip(b"\0"))
        if not isinstance(self.document, dict) or not str(self.document["asset"]["version"]).startswith("2"):
            raise AesopError("it is not a glTF file of version 2")
        self._binary = chunks.get(b"BIN\0", memoryview(b""))
        self._buffers: dict[str, memoryview] = {}
        self._accessors: dict[int, Array] = {}
        self._bytes_left = MAX_FILE_BYTES

    def accessor(self, index: int, width: int) -> Array:
        """(count, width) floats."""
        accessor = item(self.document["accessors"], index, "accessor")
        if _WIDTHS.get(accessor["type"]) != width:
            raise AesopError(f"accessor {index} is {accessor['type']!r:.20} where {width} numbers a value are needed")
        if index not in self._accessors:
            self._accessors[index] = self._decode(accessor, width)
        return self._accessors[index]

    def _decode(self, accessor: dict[str, Any], width: int) -> Array:
        count, dtype = accessor["count"], np.dtype(_COMPONENTS[accessor["componentType"]])
        if type(count) is not int or count < 1:
            raise AesopError(f"an accessor claims {count!r:.30} values")
        # Accessors may overlap or have no bytes at all, so the file's size does not bound what they unpack to.
        self._bytes_left -= 4 * count * width
        if self._bytes_left < 0:
            raise AesopError(f"its data unpacks to more than the limit of {MAX_FILE_BYTES >> 20:,} MB")
        if "bufferView" in accessor:
            values = self._view(accessor, dtype, count, width).astype(float)
        else:
            values = np.zeros((count, width))
        if sparse := accessor.get("sparse"):
            kind = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._view(sparse["indices"], kind, sparse["count"], 1)[:, 0].astype(int)
            if not 0 <= rows.min() <= rows.max() < count:
                raise AesopError("a sparse accessor sets a value that it does not have")
            values[rows] = self._view(sparse["values"], dtype, sparse["count"], width)
        if accessor.get("normalized") and dtype.kind != "f":
            return np.maximum(values / np.iinfo(dtype).max, -1)
        return values

    def _view(self, reference: dict[str, Any], dtype: np.dtype[Any], count: int, width: int) -> Array:
        view = item(self.document["bufferViews"], reference["bufferView"], "buffer view")
        if any("meshopt" in name for name in view.get("extensions", {})):
            raise AesopError("its data is compressed with meshopt: export it again without compression")
        start, offset = view.get("byteOffset", 0), reference.get("byteOffset", 0)
        content = self._buffer(view["buffer"])[start : start + view["byteLength"]]
        stride = view.get("byteStride") or width * dtype.itemsize
        if min(start, offset, stride, count - 1) < 0 or offset + (count - 1) * stride + width * dtype.itemsize > len(
            content
        ):
            raise AesopError("it is cut or damaged: an accessor reaches outside its buffer")
        return np.ndarray((count, width), dtype, content, offset, (stride, dtype.itemsize))

    def _buffer(self, index: int) -> memoryview:
        uri = item(self.document["buffers"], index, "buffer").get("uri")
        if uri is None:
            return self._binary
        if uri not in self._buffers:
            is_embedded = uri.startswith("data:")
            content = base64.b64decode(uri.partition(",")[2]) if is_embedded else self._neighbour(uri).read_bytes()
            self._buffers[uri] = memoryview(content)
        return self._buffers[uri]

    def _neighbour(self, uri: str) -> Path:
        """The file that a buffer's URI names, which even through links must lie in the glTF file's folder."""
        relative = Path(unquote(uri).replace("\\", "/"))
        outside = AesopError(f"its buffer {uri!r:.80} is outside the file's folder, and is not read")
        # Checked before resolving, which on Windows would contact a network share.
        if urlsplit(uri).scheme or relative.anchor:
            raise outside
        try:
            path = (self._folder / relative).resolve()
        except RuntimeError as error:  # a loop of links
            raise outside from error
        if not path.is_relative_to(self._folder):
            raise outside
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            raise AesopError(f"its buffer {uri!r:.80} is missing or too large: it must lie beside the file")
        return path


def _chunks(content: memoryview) -> dict[bytes, memoryview]:
    if len(content) < _GLB_HEADER.size or len(content) < _GLB_HEADER.unpack_from(content)[2]:
        raise AesopError(f"it is cut short: it ends after {len(content):,} bytes, sooner than its header says")
    chunks: dict[bytes, memoryview] = {}
    offset = _GLB_HEADER.size
    for _ in ("JSON", "BIN"):
        if offset + _CHUNK_HEADER.size <= len(content):
            length, kind = _CHUNK_HEADER.unpack_from(content, offset)
            offset += _CHUNK_HEADER.size + length
            chunks[kind] = content[offset - length : offset]
    return chunks
