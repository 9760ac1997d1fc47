"""The same shot of the mirrored motion, and the same phases with other moves."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from aesop.geometry.camera import Camera
from aesop.geometry.measures import AXES
from aesop.spec.shot_spec import Framing, Phase

_SIDES = {"left": "right", "right": "left"}


def opposites(*axes: str) -> dict[str, str]:
    return {move: other for axis in axes for move, other in (AXES[axis], AXES[axis][::-1])}


_MIRRORED_MOVES = opposites("truck", "pan", "roll", "arc")


def with_moves(phase: Phase, exchanged: Mapping[str, Any]) -> Phase:
    return replace(phase, moves=tuple(replace(move, kind=exchanged.get(move.kind, move.kind)) for move in phase.moves))


def mirrored_phase(phase: Phase) -> Phase:
    def mirrored(framing: Framing) -> Framing:
        sides: dict[str, Any] = {
            name: -value if isinstance(value := getattr(framing, name), float) else _SIDES.get(value, value)
            for name in ("facing", "dutch", "placement")
        }
        return replace(framing, **sides)

    return replace(with_moves(phase, _MIRRORED_MOVES), framing=mirrored(phase.framing), to=mirrored(phase.to))


def mirrored_camera(camera: Camera) -> Camera:
    """Reflected in the plane x = 0."""
    yaw, pitch, roll = camera.angles
    return Camera.from_angles(camera.position * np.array([-1, 1, 1]), -yaw, pitch, -roll, camera.fov_y)
