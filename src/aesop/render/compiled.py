"""The decorator for loops over pixels, which Numba compiles on first use and keeps on disk for later runs."""

from numba import njit

# Without the GIL a frame is drawn while another is encoded, and NumPy's division needs no check for zero.
compiled = njit(cache=True, nogil=True, error_model="numpy")
