"""The eight sizes of shot, and where the eyes belong in them."""

import math

# Metres that the frame covers, from top to bottom, at the eyes of an actor of the rest stature.
SIZES = {
    "extreme_close_up": (0.0, 0.3),
    "close_up": (0.3, 0.55),
    "medium_close_up": (0.55, 0.85),
    "medium": (0.85, 1.25),
    "medium_full": (1.25, 1.8),
    "full": (1.8, 3.2),
    "wide": (3.2, 9.0),
    "extreme_wide": (9.0, math.inf),
}
EYE_LINE = (0.1, 0.7)  # half frames above the middle, which is 0.15 to 0.45 of the frame from its top
EYE_LINE_SIZES = ("close_up", "medium_close_up", "medium")


def size_of(metres: float) -> str:
    return next(name for name, (_, most) in SIZES.items() if metres <= most)
