"""Numbers out of what a file holds: words, lists, and arrays whose names differ from one tool to the next."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.recording import MAX_FILE_BYTES

Fields = Mapping[str, Any]

RATE_KEYS = ("mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate")


def first_key(fields: Fields, keys: Sequence[str]) -> str | None:
    return next((key for key in keys if fields.get(key) is not None and not isinstance(fields[key], Mapping)), None)


def first_field(fields: Fields, keys: Sequence[str]) -> Array | None:
    """The numbers under the first of `keys` that is present."""
    key = first_key(fields, keys)
    return None if key is None else as_numbers(fields[key], f"its {key!r}")


def as_numbers(value: Any, what: str) -> Array:
    # A pickled list can repeat its parts, so its size is judged before it is unfolded.
    count, first = 1, value
    while isinstance(first, list) and first:
        count, first = count * len(first), first[0]
    if count > 1 and 8 * count * np.size(first) > MAX_FILE_BYTES:
        raise AesopError(f"{what} unpacks to more than the limit of {MAX_FILE_BYTES >> 20:,} MB")
    try:
        array = np.asarray(value)
    except ValueError:
        raise AesopError(f"{what} is a list of arrays that differ in shape") from None
    if array.dtype.kind not in "fiu":
        raise AesopError(f"{what} is not an array of real numbers")
    return array


def number_in(word: str) -> float:
    """NaN if it is none."""
    try:
        return float(word)
    except ValueError:
        return math.nan


def texts(value: Any) -> list[str]:
    """A list or an array of strings; nothing if it is anything else."""
    items = value.tolist() if isinstance(value, np.ndarray) and value.dtype.kind == "U" else value
    return items if isinstance(items, list) and all(isinstance(item, str) for item in items) else []


def stated_rate(fields: Fields) -> float | None:
    rate = first_field(fields, RATE_KEYS)
    return float(rate.flat[0]) if rate is not None and rate.size else None
