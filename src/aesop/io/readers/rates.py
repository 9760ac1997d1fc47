"""Frame rates from rounded frame times and from the times of keys."""

import numpy as np

from aesop.geometry.arrays import Array

_STANDARD_RATES = (
    30,
    24,
    25,
    60,
    120,
    50,
    100,
    20,
    12,
    12.5,
    15,
    48,
    90,
    240,
    30000 / 1001,
    24000 / 1001,
    60000 / 1001,
)
_LARGEST_CORRECTION = 0.05
_WHOLE = 2e-4  # a fifth of the gap between 30 and 29.97
_SAME_TIME = 1e-4  # seconds; single precision keeps times this well for a quarter of an hour
_OFF_GRID = 0.07  # frames; times rounded to the millisecond miss by up to this at 120 fps
_BAKED_RATES = (9.5, 1000)  # keys further apart than this are an animator's, and say nothing of the rate
_FALLBACK_RATE = 30.0


def nominal_rate(period: float, error: float) -> float:
    """The rate that was meant by a frame time of `period` ± `error` seconds."""
    rate = 1 / period
    if abs(rate - np.rint(rate)) < _WHOLE * rate:
        return float(round(rate))
    near = [other for other in _STANDARD_RATES if abs(1 / other - period) < min(error, _LARGEST_CORRECTION * period)]
    return rate if not near or rate in near else float(near[0])


def rate_of_keys(times: Array) -> float:
    """The rate at which keys at these times were baked, or else a standard one that puts a frame on every key."""
    times = np.unique(times)
    times = times[np.diff(times, prepend=-np.inf) > _SAME_TIME] - times[0]
    if len(times) < 2:
        return _FALLBACK_RATE
    period = times[-1] / (len(times) - 1)
    is_baked = _BAKED_RATES[0] < 1 / period < _BAKED_RATES[1]
    if is_baked and _on_grid(times, 1 / period):
        return nominal_rate(period, error=_OFF_GRID * period / len(times))
    for standard in _STANDARD_RATES:
        if _on_grid(times, standard) and np.diff(times).min() * standard > 0.5:
            return float(standard)
    # Keys stamped by a recorder's clock jitter about their rate.
    return float(round(1 / period)) if is_baked else _FALLBACK_RATE


def _on_grid(times: Array, rate: float) -> bool:
    return bool(np.abs(times * rate - np.rint(times * rate)).max() < _OFF_GRID)
