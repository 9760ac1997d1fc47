"""The rate, up axis and unit that an FBX file states, which `pufbx` does not expose."""

import re
import struct
from dataclasses import dataclass

_TIME_MODES: dict[float, float] = {
    1: 120, 2: 100, 3: 60, 4: 50, 5: 48, 6: 30, 7: 30, 8: 30000 / 1001, 9: 30000 / 1001, 10: 25, 11: 24,
    13: 24000 / 1001, 15: 96, 16: 72, 17: 60000 / 1001, 18: 120000 / 1001,
}  # fmt: skip
_CUSTOM_TIME_MODE = 14
_HIGHEST_RATE = 1000
# After its name a property has up to three short strings (type, label and flags), and then its value.
_BINARY_STRING = b"|".join(re.escape(b"S" + struct.pack("<I", size)) + b".{%d}" % size for size in range(20))
_BINARY_VALUE = b"(?:%s){2,3}(?:I(.{4})|D(.{8}))" % _BINARY_STRING
_ASCII_VALUE = rb'"(?:\s*,\s*"[^"]{0,20}"){2,3}\s*,\s*(-?\d{1,9}(?:\.\d+)?(?:[eE][-+]?\d{1,2})?)'


@dataclass(frozen=True)
class FbxSettings:
    fps: float | None
    up: str | None
    unit: float | None  # metres


def read_settings(content: bytes) -> FbxSettings:
    mode, axis, centimetres = (_property(content, name) for name in (b"TimeMode", b"UpAxis", b"UnitScaleFactor"))
    fps = _property(content, b"CustomFrameRate") if mode == _CUSTOM_TIME_MODE else _TIME_MODES.get(mode, 0)
    sign = "-" if _property(content, b"UpAxisSign") < 0 else ""
    up = sign + "xyz"[int(axis)] if axis in (0, 1, 2) else None
    return FbxSettings(
        float(fps) if 1 <= fps < _HIGHEST_RATE else None, up, centimetres / 100 if centimetres > 0 else None
    )


def _property(content: bytes, name: bytes) -> float:
    """The first value of the numeric property `name`, or NaN."""
    if content.startswith(b"Kaydara FBX Binary"):
        if found := re.search(re.escape(struct.pack("<I", len(name)) + name) + _BINARY_VALUE, content, re.DOTALL):
            return float(struct.unpack("<i", found[1])[0] if found[1] else struct.unpack("<d", found[2])[0])
    elif found := re.search(b'"' + name + _ASCII_VALUE, content):
        return float(found[1])
    return float("nan")
