"""Signs that a set is in another unit, or has other axes, than the actors."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

import numpy as np

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.set import Set

_TALLEST = 150.0  # metres; a room in centimetres is taller, and few real sets are
_ADVICE = "a set must be in metres with Y up, or with --space source in the motion file's units and axes"


def misfits(set: Set, actors: Sequence[Motion]) -> Iterator[str]:
    if (height := np.ptp(set.vertices[:, 1])) > _TALLEST:
        yield f"{set.name} is {height:,.0f} m high; {_ADVICE}"
    for letter, actor in zip(ascii_uppercase, actors, strict=False):
        heads = actor.positions[:, sk.HEAD]  # the hips of someone who sits may well sink into a chair
        if (through := np.isfinite(set.first_hit(heads[:-1], heads[1:]))).any():
            yield f"{actor.name or letter} passes through {set.name} at {through.argmax() / actor.fps:.1f} s; {_ADVICE}"
            return
