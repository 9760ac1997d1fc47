"""Picks the format that reads a file."""

from importlib import import_module
from pathlib import Path

from aesop.errors import AesopError
from aesop.readers.recording import MAX_FILE_BYTES, Recording

# A format's module is imported only when a file needs it, which keeps the command's start quick.
FORMATS = {".bvh": "bvh"}


def open_recording(path: Path, clip: str | None) -> Recording:
    if not path.is_file():
        raise AesopError("it is not a file" if path.exists() else "there is no such file")
    if path.suffix.lower() not in FORMATS:
        raise AesopError(f"the name of a motion file must end in one of {', '.join(FORMATS)}")
    size = path.stat().st_size
    if not size:
        raise AesopError("the file is empty")
    if size > MAX_FILE_BYTES:
        raise AesopError(f"the file has {size >> 20:,} MB, and the limit is {MAX_FILE_BYTES >> 20:,} MB")
    return import_module(f"aesop.readers.formats.{FORMATS[path.suffix.lower()]}").read(path, clip)
