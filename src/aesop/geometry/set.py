"""The static geometry about the actors."""

from dataclasses import dataclass

from aesop.geometry.arrays import Array


@dataclass(frozen=True, eq=False)
class Set:
    """`vertices` (V, 3) in the actors' world, in metres with Y up, and `triangles` (F, 3) that index them."""

    vertices: Array
    triangles: Array
    name: str = ""  # the file's name, without its folder
