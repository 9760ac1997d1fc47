"""What Python programs save: NumPy, pickle, joblib and PyTorch files. Their content tells them apart."""

import math
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.io.readers.formats import results
from aesop.io.readers.formats.archives import decompressed, unzipped
from aesop.io.readers.formats.pickled_data import load_pickle
from aesop.io.readers.recording import Recording

_PICKLE_OPENINGS = (b"\x80", b"(", b"}", b"]", b"c")


def read(path: Path, clip: str | None) -> list[Recording]:
    content = decompressed(path.read_bytes())
    if content.startswith(b"PK"):
        held = _load_archive(unzipped(content))
    elif content.startswith(_PICKLE_OPENINGS):
        held = load_pickle(content)
    else:
        held = load_array(content)
    return results.record(held, clip)


def _load_archive(members: dict[str, bytes]) -> Any:
    index = next((name for name in members if name.endswith("/data.pkl")), None)
    if index is not None:
        folder = index.removesuffix("data.pkl")
        if members.get(f"{folder}byteorder") == b"big":
            raise AesopError("its tensors were saved on a big-endian machine: save them again on another")
        return load_pickle(members[index], lambda key: members[f"{folder}data/{key}"])
    saved = {name.removesuffix(".npy"): each for name, each in members.items() if name.endswith(".npy")}
    # Objects beside the arrays of a motion are only labels, which AMASS has by the million.
    arrays = {name: load_array(each, unpickle=lambda _: None) for name, each in saved.items()}
    if not results.holds_motion(arrays):
        arrays |= {name: load_array(saved[name]) for name in arrays if arrays[name] is None}
    return arrays["arr_0"] if list(arrays) == ["arr_0"] else arrays


def load_array(content: bytes, unpickle: Callable[[bytes], Any] = load_pickle) -> Any:
    """The array in an `.npy` file, or what `unpickle` makes of the objects that were pickled in its place."""
    file = BytesIO(content)
    try:
        version = np.lib.format.read_magic(file)
        read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
        shape, _, dtype = read_header(file)
        if dtype.hasobject:
            return unpickle(file.read())
        # Checked first, because NumPy would allocate whatever the header claims.
        if math.prod(shape) * dtype.itemsize > len(content) - file.tell():
            raise AesopError(f"it is cut short: it declares an array of shape {shape} in {len(content):,} bytes")
        return np.load(BytesIO(content), allow_pickle=False)
    except AesopError:
        raise
    except (ValueError, TypeError, SyntaxError, TokenError, OverflowError) as error:
        raise AesopError("it is not a NumPy file or a pickle, or its header is damaged") from error
