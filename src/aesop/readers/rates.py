"""Frame rates from rounded frame times."""

_STANDARD_RATES = (30, 24, 25, 60, 120, 50, 100, 20, 12, 15, 48, 90, 240, 30000 / 1001, 24000 / 1001, 60000 / 1001)
_LARGEST_CORRECTION = 0.05
_WHOLE = 2e-4  # a fifth of the gap between 30 and 29.97


def nominal_rate(period: float, error: float) -> float:
    """The rate that was meant by a frame time of `period` ± `error` seconds."""
    rate = 1 / period
    if abs(rate - round(rate)) < _WHOLE * rate:
        return float(round(rate))
    for standard in _STANDARD_RATES:
        if abs(1 / standard - period) < min(error, _LARGEST_CORRECTION * period):
            return float(standard)
    return rate
