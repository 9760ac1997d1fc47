"""Entrances and exits: placing the frame so that the subject crosses its edge."""

import numpy as np

from aesop.geometry.arrays import Array, azimuth, ease, wrap
from aesop.geometry.camera import Camera
from aesop.solving.groups import PhaseGroup

_BODY_MARGIN = 0.22  # metres beyond the outermost joint
_INSIDE = 0.55  # half frames from the middle, at which the subject may stand while in view
_HELD = 0.12  # the share of the shot, at its start or end, for which the subject is out of view


def pan_to_the_edge(group: PhaseGroup, camera: Camera) -> tuple[Array, Array]:
    """(T,) radians to add to a standing camera's yaw, and the frames in which the subject has to be in view.

    A fixed turn does as much as it can. The camera pans for the rest, if the subject does not go far enough.
    """
    phase, count = group.first.phase, len(group)
    arms = group.scene.joints[:, group.first.subject.actors].reshape(count, -1, 3) - camera.position[:, None]
    # Radians by which each joint is to the right of the view.
    angles = wrap(camera.angles[0][:, None] - azimuth(-arms))
    margin = _BODY_MARGIN * group.scale / np.linalg.norm(arms, axis=-1).min(axis=1)
    half = np.arctan(np.tan(camera.fov_y / 2) * group.take.aspect)
    way = 1.0 if angles[-1].mean() >= angles[0].mean() else -1.0
    share, turn = np.linspace(0, 1, count), np.zeros(count)
    both = phase.entrance and phase.exit
    for wanted, side, towards in ((phase.exit, way, share), (phase.entrance, -way, 1 - share)):
        if not wanted:
            continue
        lacking = half + margin - (side * angles).min(axis=1)
        outside = towards >= towards.max() - _HELD
        fixed = (
            0.0
            if both
            else float(
                np.clip(
                    lacking[towards >= towards.max() - 2 * _HELD].max(), -_INSIDE * half.min(), _INSIDE * half.min()
                )
            )
        )
        rest = max(0.0, lacking[outside].max() - fixed) if lacking[towards.argmax()] > fixed else 0.0
        begins = 0.55 if both else 0.3
        turn += side * (fixed + rest * ease((towards - begins) / (1 - _HELD - begins)))
    seen_at = 0.5 if both else 0.0 if phase.exit else 1.0
    return turn, np.abs(share - seen_at) <= max(0.04, 0.6 / count)
