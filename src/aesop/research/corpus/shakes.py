"""Recorded camera shake, fitted to a shot."""

import json
import random
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, interpolate, smooth

_RMS_TURN = {"light": np.radians(0.33), "heavy": np.radians(0.8)}  # on a 50 mm lens
_METRES_PER_RADIAN = 1.0  # how far a hand-held camera shifts as it turns
_NORMAL_HALF_FRAME = 0.25
_RADIANS_A_FRAME = 0.33  # of a typical shake's cycle
_SHORTEST = 25  # frames from which a stretch's own size can be told
_DRIFT, _BUZZ = 0.35, 0.03  # seconds; slower and faster movement is left out


class Shakes:
    """Takes of x, y, yaw, pitch and roll."""

    def __init__(self, path: Path | None, fps: float) -> None:
        """`path` is a JSON file of takes, each with `fps` and `frames` of x y z rx ry rz. Without it, noise serves."""
        takes = _read(path, fps) if path else [smooth(np.random.default_rng(0).normal(size=(2000, 5)), 0.08 * fps)]
        self.takes = [smooth(take, _BUZZ * fps) - smooth(take, _DRIFT * fps) for take in takes]

    def draw(self, rng: random.Random, frames: int, strength: str, distance: float, half_frame: float) -> Array:
        """(frames, 5) shake for a rig whose camera is `distance` from its pivot, with tan(fov/2) = `half_frame`."""
        take = rng.choice(self.takes)
        start = rng.randrange(len(take))
        shake = np.pad(take, ((0, frames), (0, 0)), "reflect")[start : start + frames]
        # Sized by how quickly it moves, which is what the eye takes for shake.
        speeds = np.diff(take if frames < _SHORTEST else shake, axis=0) / _RADIANS_A_FRAME
        shake = np.hstack([shake[:, :2] / speeds[:, :2].std(), shake[:, 2:] / speeds[:, 2:4].std()])
        turn = _RMS_TURN[strength] * (half_frame / _NORMAL_HALF_FRAME) ** 0.5
        shift = _RMS_TURN[strength] * _METRES_PER_RADIAN
        signs = [rng.choice((-1, 1)) for _ in range(5)]
        return shake * signs * [shift / distance, shift, turn, turn, 0.6 * turn]


def _read(path: Path, fps: float) -> list[Array]:
    try:
        recorded = [(np.array(take["frames"], float), take["fps"]) for take in json.loads(path.read_bytes()).values()]
        takes = [
            interpolate(frames[:, [0, 1, 4, 3, 5]], np.arange(0, len(frames) - 1, rate / fps))
            for frames, rate in recorded
            if frames[:, :3].any()  # the rest are stylised, not hand-held
        ]
    except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise AesopError(f'{path}: each take needs an "fps" and "frames" of x y z rx ry rz ({error!r})') from error
    if not takes:
        raise AesopError(f"{path} holds no take in which the camera shifts")
    return takes
