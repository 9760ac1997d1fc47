"""The rules of coverage that a filmed shot breaks, each in words and with a weight."""

import math

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.coverage.candidates import ShotKind
from aesop.directing.legibility import SEEN_WHOLE, events_of
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, BALLS
from aesop.geometry.camera import Camera
from aesop.geometry.measures import frame_heights_at, jerk
from aesop.geometry.scene import Scene
from aesop.geometry.sizes import EYE_LINE, EYE_LINE_SIZES
from aesop.solving.bearings import side_of

GRAVE = 20.0  # a fault of this weight is worth many more tries, and a note if it remains
_LEAST_TURN, _LEAST_CHANGE = math.radians(32), math.log(1.45)  # of a cut, one or the other
_SMOOTH = 8.0  # m/s³
_HIDDEN = 0.02  # of a shot's frames
_LEGS_HIDDEN = 0.15  # of a shot's frames
_OFF_THE_EYE_LINE = 0.08  # of a shot's frames


def seen_whole(scene: Scene, frames: slice, actor: int, camera: Camera, aspect: float) -> Array:
    """(T,) whether an actor's crown and feet are in view of a camera with those frames."""
    points = np.concatenate([scene.crowns[frames, actor, None], scene.joints[frames, actor][:, ANKLES + BALLS]], axis=1)
    return np.asarray(camera.sees(points, aspect).all(axis=1))


def shot_faults(
    actors: Actors, span: slice, kind: ShotKind, camera: Camera, aspect: float, is_steady: bool
) -> dict[str, float]:
    scene, subjects, faults = actors.scene, list(kind.subject.actors), {}
    whole = [seen_whole(scene, span, actor, camera, aspect) for actor in range(len(actors))]
    for actor, event in events_of(actors, SEEN_WHOLE):
        first, last = (round(time * actors.fps) - span.start for time in (event.start, event.end))
        if last >= 0 and not whole[actor][max(first, 0) : last + 1].all():
            faults[f"the {event.kind} at {event.peak:.1f} s is not seen whole"] = GRAVE
    if is_steady and len(camera) > 3 and jerk(camera, actors.fps) > _SMOOTH:
        faults["the camera is jerky"] = 5.0
    eyes = scene.eyes[span][:, subjects]
    heights = camera.project(eyes, aspect)[0][..., 1].max(axis=1)
    shot, numbers = scene[span], range(len(actors))
    hidden = [shot.hidden(camera.position, scene.eyes[span, a], [n for n in numbers if n != a]) for a in subjects]
    shares = {
        "the eyes are hidden": np.mean(hidden) - _HIDDEN,
        "the eyes leave the frame": (~camera.sees(eyes, aspect)).mean(),
        "the body is not whole": kind.is_whole * (1 - np.mean([whole[actor] for actor in subjects])),
        "the set hides the legs": (kind.is_whole * shot.legs_hidden(camera.position, subjects).mean() - _LEGS_HIDDEN)
        / 4,
        "the eyes leave the eye line": (kind.size in EYE_LINE_SIZES)
        * (((heights < EYE_LINE[0]) | (heights > EYE_LINE[1])).mean() - _OFF_THE_EYE_LINE),
    }
    return faults | {fault: min(1 + 20 * float(share), GRAVE / 2) for fault, share in shares.items() if share > 0}


def cut_faults(
    scene: Scene, frame: int, before: Camera, after: Camera, pair: tuple[int, int] | None
) -> dict[str, float]:
    """Of a cut at `frame` between two whole shots."""
    last, first, faults = before[-1:], after[:1], {}
    if float(last.forward[0] @ first.forward[0]) > math.cos(_LEAST_TURN):
        for actor in range(len(scene.scales)):
            earlier = frame_heights_at(before, scene.eyes[frame - len(before) : frame, actor])
            later = frame_heights_at(after, scene.eyes[frame : frame + len(after), actor])
            if np.abs(np.log([later[0] / earlier[-1], np.median(later) / np.median(earlier)])).min() < _LEAST_CHANGE:
                faults["the cut to it is a jump cut"] = 2 * GRAVE
    if pair and len(sides_at(scene, frame, last, pair) | sides_at(scene, frame, first, pair)) > 1:
        faults["the cut to it crosses the line"] = 2 * GRAVE
    return faults


def sides_at(scene: Scene, cut: int, camera: Camera, pair: tuple[int, int]) -> set[float]:
    """The sides of the line that a camera is on at a cut, by hips and by eyes. Near the line it may be on both."""
    around = slice(cut - 1, cut + 1)
    lines = [*scene.joints[around, pair, sk.PELVIS], *scene.eyes[around, pair]]
    return {side_of(camera, *line) for line in lines}
