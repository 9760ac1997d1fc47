"""Motion files of any skeleton, unit, up axis and rate, read into a `Motion` for each actor."""

from aesop.io.readers.choices import ReadingChoice
from aesop.io.readers.options import ReadOptions
from aesop.io.readers.reading import MotionReading, inspect_actors, inspect_motion, read_actors, read_motion

__all__ = [
    "MotionReading",
    "ReadOptions",
    "ReadingChoice",
    "inspect_actors",
    "inspect_motion",
    "read_actors",
    "read_motion",
]
