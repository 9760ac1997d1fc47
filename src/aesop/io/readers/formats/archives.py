"""Zip archives and compressed streams, unpacked within the size limit."""

import bz2
import lzma
import zipfile
import zlib
from collections.abc import Callable
from io import BytesIO
from typing import Any

from aesop.errors import AesopError
from aesop.io.readers.recording import MAX_FILE_BYTES

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[], Any]] = {
    (b"x", b"\x1f\x8b"): lambda: zlib.decompressobj(_ZLIB_OR_GZIP),
    (b"BZh",): bz2.BZ2Decompressor,
    (b"\xfd7zXZ", b"]\0"): lzma.LZMADecompressor,
}
_LZ4 = b'\x04"M\x18'
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_TOO_LARGE = f"it unpacks to more than the limit of {MAX_FILE_BYTES >> 20:,} MB"


def unzipped(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) <= MAX_FILE_BYTES:
                return {member.filename: archive.read(member) for member in members}
    except _DAMAGE as error:
        raise AesopError(f"it is a cut or damaged archive ({error!s:.80})") from error
    raise AesopError(_TOO_LARGE)


def decompressed(content: bytes) -> bytes:
    """What joblib, or gzip and its like, compressed; anything else as it is."""
    if content.startswith(_LZ4):
        raise AesopError("it is compressed with LZ4: save it again with joblib's default compression, or with none")
    decompressor = next((make() for starts, make in _DECOMPRESSORS.items() if content.startswith(starts)), None)
    if decompressor is None:
        return content
    try:
        plain = decompressor.decompress(content, MAX_FILE_BYTES)
    except _DAMAGE as error:
        raise AesopError(f"its compressed content is damaged ({error!s:.80})") from error
    if not decompressor.eof:
        raise AesopError(_TOO_LARGE if len(plain) == MAX_FILE_BYTES else "it is cut short")
    return plain
