"""Motion files of any skeleton, unit, up axis and rate, read into a `Motion`."""

from aesop.io.readers.reading import Reading, inspect_motion, read_actors, read_motion

__all__ = ["Reading", "inspect_motion", "read_actors", "read_motion"]
