"""A shot as an outsider sees it: from the camera's poses, the joints and the set alone.

The eyes, the sizes and the bodies are defined again here on purpose, so that a slip in the solver's own definitions
cannot pass its own examination.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from aesop.generation.labels import ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import GROUND, Array, azimuth, unit, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.lens import USUAL_SENSOR, focal_length_mm
from aesop.research.judge import judge
from aesop.shot import Shot

SIZE_NAMES = (
    "extreme_close_up", "close_up", "medium_close_up", "medium", "medium_full", "full", "wide", "extreme_wide"
)  # fmt: skip
EYE_LINE_SIZES = ("close_up", "medium_close_up", "medium")
# Lengths are in metres, for an actor of the rest stature.
_SIZE_BORDERS = (0.3, 0.55, 0.85, 1.25, 1.8, 3.2, 9.0)
_SIZE_BOUNDS = dict(zip(SIZE_NAMES, pairwise((0, *_SIZE_BORDERS, np.inf)), strict=True))
_LABELLED_SIZES = _SIZE_BOUNDS | {"close": _SIZE_BOUNDS["close_up"], "wide": (_SIZE_BOUNDS["wide"][0], np.inf)}
_EYES, _CROWN = 0.07, 0.17
_HEAD_RADIUS, _TRUNK_RADIUS, _TRUNK_POINTS = 0.11, 0.16, 6
_EYE_LINE = (0.15, 0.45)  # of the frame's height, from its top
_CLEARANCE = 0.15 - 1e-6  # metres from the lens to any surface of a set
_WALKING = 0.4  # m/s, from which an actor has a direction of travel


def track_of(shot: Shot) -> ActorTrack:
    """Of its actor, or of the middle of the group."""
    return ActorTrack(np.mean([actor.positions for actor in shot.actors], axis=0), shot.fps)


def judge_prompt(camera: Camera, track: ActorTrack, aspect: float, labels: ShotLabels) -> dict[str, bool]:
    """`judge`, with the sizes that a prompt means: the eight, at the eyes. The label "wide" covers the last two."""
    return judge(camera, track, aspect, labels, _LABELLED_SIZES, _beyond_head(track.positions, _EYES))


def size_name(frame_height: float) -> str:
    return SIZE_NAMES[np.searchsorted(_SIZE_BORDERS, frame_height)]


def _beyond_head(joints: Array, metres: float) -> Array:
    return joints[:, sk.HEAD] + metres * unit(joints[:, sk.HEAD] - joints[:, sk.SPINE3])


@dataclass(frozen=True, eq=False)
class Observed:
    """`frames` of a shot. Actors are given by number, and a series has one value for each of the frames."""

    shot: Shot
    frames: slice
    follows: bool  # whether the camera is taken to be carried along the actor's path

    @classmethod
    def of(cls, shot: Shot) -> Self:
        return cls(shot, slice(0, len(shot.camera)), m.follows(shot.camera, track_of(shot)))

    @cached_property
    def camera(self) -> Camera:
        return self.shot.camera[self.frames]

    @cached_property
    def scales(self) -> list[float]:
        return [actor.stature / sk.REST_STATURE for actor in self.shot.actors]

    def joints(self, actor: int = 0) -> Array:
        return self.shot.actors[actor].positions[self.frames]

    def eyes(self, actor: int = 0, beyond: float = _EYES) -> Array:
        return _beyond_head(self.joints(actor), beyond * self.scales[actor])

    def in_view(self, points: Array) -> Array:
        """Whether any of each frame's points, (T, 3) or (T, N, 3), is in the picture."""
        return np.asarray(self.camera.sees(points.reshape(len(points), -1, 3), self.shot.aspect).any(axis=1))

    def on_screen(self, actor: int = 0) -> Array:
        """(T, 2) the eyes, from −1 to 1 rightwards and upwards."""
        return self.camera.project(self.eyes(actor)[:, None], self.shot.aspect)[0][:, 0]

    def shows(self, actor: int = 0) -> Array:
        return self.in_view(self.joints(actor)[:, sk.KEY_JOINTS])

    def shows_eyes(self, actor: int = 0, ignoring: int | None = None) -> Array:
        return self.in_view(self.eyes(actor)) & ~self.hidden(actor, ignoring)

    def on_eye_line(self, actor: int = 0) -> Array:
        from_top = (1 - self.on_screen(actor)[:, 1]) / 2
        return self.in_view(self.eyes(actor)) & (from_top >= _EYE_LINE[0]) & (from_top <= _EYE_LINE[1])

    def whole(self, actor: int = 0) -> Array:
        feet = self.joints(actor)[:, [sk.LEFT_FOOT, sk.RIGHT_FOOT]]
        return self.in_view(self.eyes(actor, _CROWN)) & self.in_view(feet[:, 0]) & self.in_view(feet[:, 1])

    def frame_height(self, actor: int = 0) -> float:
        return float(np.median(m.frame_heights_at(self.camera, self.eyes(actor))) / self.scales[actor])

    def size(self, actor: int = 0) -> str:
        return size_name(self.frame_height(actor))

    @cached_property
    def focal_lengths(self) -> Array:
        return focal_length_mm(self.camera.fov_y, USUAL_SENSOR, self.shot.aspect)

    @cached_property
    def track(self) -> ActorTrack:
        return track_of(self.shot)

    @cached_property
    def steps(self) -> Array:
        """(8, T − 1) the move's step along each of `AXES`, with the follow taken away."""
        path = m.move_path(self.shot.camera, self.track, self.follows) - self.track.centre
        return m.move_steps(self.camera, path[self.frames])

    def off_the_path(self) -> Array:
        """Degrees between the camera and straight ahead, at the frames in which the actor goes somewhere."""
        velocity = np.gradient(self.track.path, axis=0)[self.frames] * self.shot.fps
        around = azimuth(self.camera.position - self.joints()[:, sk.PELVIS]) - azimuth(velocity)
        return np.degrees(np.abs(wrap(around)))[np.linalg.norm(velocity, axis=1) > _WALKING]

    def over_the_ground(self, actor: int = 0) -> Array:
        """Metres from the lens to the pelvis."""
        return np.linalg.norm((self.camera.position - self.joints(actor)[:, sk.PELVIS]) * GROUND, axis=1)

    def hidden(self, actor: int = 0, ignoring: int | None = None) -> Array:
        """Whether the line from the lens to the eyes meets the set, or another actor's head or trunk."""
        lens, eyes, scenery = self.camera.position, self.eyes(actor), self.shot.set
        hidden = np.isfinite(scenery.first_hit(lens, eyes)) if scenery else np.zeros(len(lens), bool)
        line = (eyes - lens)[:, None]
        for other in set(range(len(self.scales))) - {actor, ignoring}:
            centres, radii = self._body(other)
            offsets = centres - lens[:, None]
            along = ((offsets * line).sum(axis=-1) / np.square(line).sum(axis=-1)).clip(0, 1)
            hidden |= (np.linalg.norm(offsets - along[..., None] * line, axis=-1) < radii).any(axis=1)
        return hidden

    def collides(self, ignoring: int | None = None) -> bool:
        """Whether the lens is ever under the floor or in a body, comes near the set, or passes through it."""
        lens = self.camera.position
        for actor in set(range(len(self.scales))) - {ignoring}:
            centres, radii = self._body(actor)
            if (np.linalg.norm(centres - lens[:, None], axis=-1) < radii).any():
                return True
        if scenery := self.shot.set:
            crosses = np.isfinite(scenery.first_hit(lens[:-1], lens[1:]))
            crosses &= ~np.isin(self.frames.start + np.arange(1, len(lens)), self.shot.cuts)
            if crosses.any() or scenery.nearest(lens)[0].min() < _CLEARANCE:
                return True
        return bool(lens[:, 1].min() < self.shot.actor.floor)

    def _body(self, actor: int) -> tuple[Array, Array]:
        """The (T, N, 3) centres and (N,) radii of the balls that make up a head and a trunk."""
        joints = self.joints(actor)
        trunk = np.linspace(joints[:, sk.PELVIS], joints[:, [sk.SPINE3, sk.NECK]].mean(axis=1), _TRUNK_POINTS, axis=1)
        radii = np.array([_HEAD_RADIUS, *[_TRUNK_RADIUS] * _TRUNK_POINTS]) * self.scales[actor]
        return np.hstack([self.eyes(actor)[:, None], trunk]), radii
