"""The decorator for loops over pixels, which Numba compiles on first use and keeps on disk for later runs."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    # Without the GIL several frames are drawn at once, and NumPy's division needs no check for zero.
    try:
        return njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return njit(function, nogil=True, error_model="numpy")
