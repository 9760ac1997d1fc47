"""Picks the format that reads a file or an array."""

from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from aesop.errors import AesopError
from aesop.io.readers.recording import MAX_FILE_BYTES, Recording

# A format's module is imported only when a file needs it, which keeps the command's start quick.
FORMATS = {
    ".bvh": "bvh", ".glb": "gltf", ".gltf": "gltf", ".vrma": "gltf", ".fbx": "fbx", ".trc": "trc",
    **dict.fromkeys((".npz", ".npy", ".pkl", ".pickle", ".joblib", ".pt", ".pth"), "python_files"),
}  # fmt: skip
_SIGNATURES = {
    b"HIERARCHY": ".bvh", b"glTF": ".glb", b"Kaydara FBX": ".fbx", b"; FBX": ".fbx", b"\x93NUMPY": ".npy",
    b"PathFileType": ".trc",
}  # fmt: skip
_LFS_POINTER = b"version https://git-lfs"


def open_file(path: Path, clip: str | None) -> list[Recording]:
    if not path.is_file():
        raise AesopError("it is not a file" if path.exists() else "there is no such file")
    size, module = path.stat().st_size, FORMATS.get(path.suffix.lower())
    if not size:
        raise AesopError("the file is empty")
    if size > MAX_FILE_BYTES:
        raise AesopError(f"the file has {size >> 20:,} MB, and the limit is {MAX_FILE_BYTES >> 20:,} MB")
    with path.open("rb") as file:
        opening = file.read(len(_LFS_POINTER))
    if opening == _LFS_POINTER:
        raise AesopError("it is a Git LFS pointer: fetch the file itself with `git lfs pull`")
    for signature, suffix in _SIGNATURES.items():
        if opening.startswith(signature) and FORMATS[suffix] != module:
            raise AesopError(f"it holds {suffix[1:].upper()} data: rename it to end in {suffix}")
    if module is None:
        raise AesopError(f"the name of a motion file must end in one of {', '.join(FORMATS)}")
    return import_module(f"aesop.io.readers.formats.{module}").read(path, clip)


def open_array(values: ArrayLike, clip: str | None) -> list[Recording]:
    try:
        array = np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:
        raise AesopError(f"it cannot be made a NumPy array: {error!s:.120}") from error
    return import_module("aesop.io.readers.formats.results").record(array, clip)
