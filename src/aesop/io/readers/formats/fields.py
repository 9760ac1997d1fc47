"""Named arrays, whose names differ from one research code base to the next."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array

_RATE_KEYS = ("mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate")


def first_field(fields: Mapping[str, Any], keys: Sequence[str]) -> Array | None:
    """The numbers under the first of `keys` that is present."""
    return next((as_numbers(fields[key], f"its {key!r}") for key in keys if fields.get(key) is not None), None)


def as_numbers(value: Any, what: str) -> Array:
    # A pickled list can hold itself or share its parts, and so unfold without end.
    is_nested = isinstance(value, list) and any(not isinstance(part, int | float) for part in value)
    if is_nested or (array := np.asarray(value)).dtype.kind not in "fiu":
        raise AesopError(f"{what} is not an array of real numbers")
    return array


def stated_rate(fields: Mapping[str, Any]) -> float | None:
    rate = first_field(fields, _RATE_KEYS)
    return float(rate.flat[0]) if rate is not None and rate.size else None
