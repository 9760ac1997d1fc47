"""A request's pins and kept stretches, checked against the scene."""

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.request import Keep, Request
from aesop.errors import AesopError
from aesop.geometry.arrays import unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.geometry.lens import field_of_view
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.geometry.scene import Scene
from aesop.solving.costs import SET_CLEARANCE
from aesop.solving.routes import collisions
from aesop.solving.take import Pins

_SAME_MOTION = 0.05  # metres between two pelvises
_SAME_LENS = 1e-4  # radians


def pins_within(request: Request, scene: Scene, start: int) -> Pins | None:
    """Those on `scene`, which begins at the frame `start` of the shot."""
    pins = sorted((pin for pin in request.pins if 0 <= pin.frame - start < len(scene)), key=lambda pin: pin.frame)
    if not pins:
        return None
    frames, positions = np.array([pin.frame for pin in pins]), np.array([pin.position for pin in pins])
    if len(twice := frames[1:][np.diff(frames) == 0]):
        raise AesopError(f"frame {twice[0]} is pinned twice")
    if (under := positions[:, 1] < scene.floor).any():
        raise AesopError(
            f"the pin at frame {frames[under][0]} is under the floor, which is at a height of {scene.floor:.2f} m"
        )
    if scene.set is not None and (near := scene.set.nearest(positions)[0] < SET_CLEARANCE).any():
        raise AesopError(f"the pin at frame {frames[near][0]} is within {SET_CLEARANCE} m of the set")
    for pin in pins:
        if request.lens and pin.lens and abs(pin.lens / request.lens - 1) > 1e-3:
            raise AesopError(
                f"the pin at frame {pin.frame} has a {pin.lens:g} mm lens, and the lens is fixed at {request.lens:g} mm"
            )
    poses = Camera(
        positions,
        xyzw_to_matrix(unit(np.array([pin.rotation or (0, 0, 0, 1) for pin in pins], dtype=float))),
        np.array([field_of_view(pin.lens or 50, request.sensor, request.ratio) for pin in pins]),
    )
    given = [
        [True] * 3 + [pin.rotation is not None] * 2 + [pin.lens is not None, pin.rotation is not None] for pin in pins
    ]
    return Pins(frames - start, poses, np.array(given))


def kept_shot(keep: Keep, actors: Actors, request: Request) -> Footage:
    """The shot that `keep` is from, at the new shot's rate."""
    motion, shot = actors.motions[0], keep.shot.resampled(actors.fps)
    span = slice(round(keep.start * motion.fps), min(round(keep.end * motion.fps), len(motion)))
    if span.start >= span.stop:
        raise AesopError(f"there is no frame to keep from {keep.start:g} to {keep.end:g} s of {motion.seconds:.2f} s")
    if span.stop > len(shot.actor):
        raise AesopError(f"the kept shot ends at {shot.actor.seconds:.2f} s, before {keep.end:g} s")
    apart = np.linalg.norm(shot.actor.positions[span, sk.PELVIS] - motion.positions[span, sk.PELVIS], axis=1).max()
    if apart > _SAME_MOTION:
        raise AesopError(f"the kept shot is of another motion: the two actors are up to {apart:.2f} m apart")
    camera = shot.camera[span]
    if request.fov_y and np.abs(camera.fov_y - request.fov_y).max() > _SAME_LENS:
        raise AesopError(f"the kept stretch was not shot on a {request.lens:g} mm lens, so that lens cannot be held")
    points = actors.scene.targets[span].reshape(len(camera), -1, 3)
    faces = np.arange(points.shape[1]) % 3 == 0
    seen, still_seen = (camera.sees(points, aspect) for aspect in (shot.aspect, request.ratio))
    lost = (seen & ~still_seen)[:, faces].any(axis=1) | (seen.any(axis=1) & ~still_seen.any(axis=1))
    if lost.any():
        raise AesopError(
            f"the kept shot was composed for an aspect of {shot.aspect:.3g}, and at {request.ratio:.3g} it loses "
            f"an actor in {lost.sum()} of its {len(camera)} frames; keep it with --aspect {shot.aspect:.4g}"
        )
    cuts = np.isin(np.arange(span.start, span.stop), shot.cuts)
    if (colliding := collisions(actors.scene, camera.position) & ~cuts).any():
        time = (span.start + colliding.argmax()) / motion.fps
        raise AesopError(f"the kept shot comes within {SET_CLEARANCE} m of the set at {time:.1f} s")
    return shot
