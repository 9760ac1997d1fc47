"""The set-ups that coverage chooses among: each kind of shot, from each of a ring of bearings."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, interpolate, smooth, unit
from aesop.geometry.scene import Scene
from aesop.solving.course import BEARING, DISTANCE, HEIGHT, ZOOM, Course
from aesop.solving.groups import USUAL_SIZES
from aesop.solving.setups import half_frame_of
from aesop.solving.take import Subject
from aesop.spec.shot_spec import Size

WHOLE_SIZES: tuple[Size, ...] = ("full", "wide", "extreme_wide")
_SOLO_SIZES: tuple[Size, ...] = ("close_up", "medium_close_up", "medium", "medium_full", *WHOLE_SIZES)
_GROUP_SIZES: tuple[Size, ...] = ("medium", "medium_full", *WHOLE_SIZES)
_SINGLE_SIZES: tuple[Size, ...] = ("close_up", "medium_close_up", "medium", "full")
_SHOULDER_SIZES: tuple[Size, ...] = ("medium_close_up", "medium")
_BEARINGS, _BEARINGS_IN_A_SET = 12, 24  # a corridor leaves only a narrow choice
_FOLLOWING = 0.45  # seconds of smoothing: what a camera does at its ease, before the solver makes it do more
_LENSES = {True: 32.0, False: 55.0}  # mm, for a whole body and for less
_BESIDE_THE_HEAD, _BEHIND_THE_HEAD = 0.36, 1.5  # metres, over a shoulder


@dataclass(frozen=True)
class ShotKind:
    size: Size
    subject: Subject

    @property
    def is_whole(self) -> bool:
        return self.size in WHOLE_SIZES

    @property
    def metres(self) -> float:
        """Of frame, for an actor of the rest stature."""
        return float(np.mean(USUAL_SIZES[self.size]))


def shot_kinds(scene: Scene, avoid: Collection[str]) -> list[ShotKind]:
    """Of one actor, every size. Of several: the group, singles, and each over the shoulder of their neighbour."""
    everyone = tuple(range(len(scene.scales)))
    kinds = [ShotKind(size, Subject(everyone)) for size in (_GROUP_SIZES if everyone[1:] else _SOLO_SIZES)]
    for actor in everyone if everyone[1:] else ():
        kinds += [ShotKind(size, Subject((actor,))) for size in _SINGLE_SIZES]
        kinds += [ShotKind(size, Subject((actor,), over=scene.nearest(actor))) for size in _SHOULDER_SIZES]
    return [kind for kind in kinds if kind.size not in avoid] or kinds


def courses(scene: Scene, kinds: list[ShotKind], frames: Array, aspect: float, turn: float) -> Iterator[Course]:
    """For each kind, (B, S, 7) cameras at these fractional frames that keep their bearing and follow lazily.

    The ring of bearings begins at `turn`.
    """

    def lazy(series: Array) -> Array:
        return interpolate(smooth(series, _FOLLOWING * scene.fps, keep_ends=False), frames)

    count = _BEARINGS if scene.set is None else _BEARINGS_IN_A_SET
    eyes, tops, bottoms = lazy(scene.eyes), lazy(scene.crowns[..., 1]), lazy(scene.joints[..., 1].min(axis=-1))
    for kind in kinds:
        actors, over = list(kind.subject.actors), kind.subject.over
        size = kind.metres * scene.scales[actors].mean()
        pivot, level = (eyes[:, actors].min(axis=1) + eyes[:, actors].max(axis=1)) / 2, eyes[:, actors, 1].max(axis=1)
        middle = (tops[:, actors].max(axis=1) + bottoms[:, actors].min(axis=1)) / 2
        pivot[:, 1] = middle if kind.is_whole else level - 0.2 * size
        if over is None:
            bearings = turn + np.linspace(0, 2 * np.pi, count, endpoint=False)[:, None]
            distance = np.full(len(frames), size / 2 / half_frame_of(_LENSES[kind.is_whole], aspect))
        else:
            line = (eyes[:, over] - pivot) * GROUND
            apart = np.maximum(np.linalg.norm(line, axis=1), 1e-3)
            past = np.arcsin(np.minimum(_BESIDE_THE_HEAD * scene.scales[over] / apart, 0.9))
            bearings, distance = azimuth(unit(line)) + np.outer([-1, 1], past), apart + _BEHIND_THE_HEAD
        channels = np.zeros((len(bearings), len(frames), 7))
        channels[..., BEARING], channels[..., DISTANCE] = bearings, distance
        channels[..., HEIGHT], channels[..., ZOOM] = (level - pivot[:, 1]) / 2, np.log(2 * distance / size)
        yield Course(pivot, channels)
