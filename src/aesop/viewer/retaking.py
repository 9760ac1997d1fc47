"""Another take of one beat alone.

The shot after a cut is placed so that the cut is clean, so one seed may move it where another does not. And a seed
changes little where the words leave little open. A few seeds are therefore tried.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.shot import Shot
from aesop.viewer.work import Work

_TRIES, _TRIES_IF_NONE_IS_ALONE = 3, 8
_SAME, _PLAINLY_OTHER = 1e-3, 0.1  # metres or radians


@dataclass(frozen=True)
class Retake:
    seed: str
    change: float  # of the shot that the beat is in, from cut to cut
    is_alone: bool  # the other shots stay as they were

    @property
    def rank(self) -> tuple[bool, bool, float]:
        return self.change > _SAME, self.is_alone, self.change


def retake(work: Work, beat: int, before: Shot, shoot: Callable[[Work], Shot]) -> Retake:
    """The best of the next seeds for a beat of `work`, whose shot is `before`."""
    if beat >= len(work.beats):
        raise AesopError(f"there is no beat {beat + 1}")
    present, tried = int(work.beats[beat]["seed"] or work.seed), []
    for count in range(1, _TRIES_IF_NONE_IS_ALONE + 1):
        seed = str(present + count)
        beats = [row | {"seed": seed} if index == beat else row for index, row in enumerate(work.beats)]
        after = shoot(replace(work, beats=beats))
        changes, own = _changes(before, after), _between_cuts(after, beat)
        tried.append(Retake(seed, float(changes[own].max()), bool((changes[~own] <= _SAME).all())))
        best = max(tried, key=lambda each: each.rank)
        if best.is_alone and (best.change >= _PLAINLY_OTHER or count >= _TRIES):
            break
    if best.change <= _SAME:
        raise AesopError(f"Beat {beat + 1}: nothing is left open for another take; reword it to change it")
    return best


def _between_cuts(edit: Shot, beat: int) -> Array:
    """(frames,) whether each lies in the same shot as the beat."""
    if beat >= len(edit.titles):
        raise AesopError(f"Beat {beat + 1} lies past the end of the motion")
    numbers = np.searchsorted(edit.cuts, np.arange(len(edit.camera)), side="right")
    return np.asarray(numbers == numbers[edit.titles[beat].frame])


def _changes(before: Shot, after: Shot) -> Array:
    """(frames,) the most by which the camera's position, rotation or field of view differs."""
    old, new = (
        np.column_stack([camera.position, camera.matrix.reshape(-1, 9), camera.fov_y])
        for camera in (before.camera, after.camera)
    )
    if old.shape != new.shape:
        raise AesopError("The file changed on disk; make any other change to read it again")
    return np.asarray(np.abs(new - old).max(axis=1))
