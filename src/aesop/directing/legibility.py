"""How well the action reads from where a camera is, as a cost for each second."""

from collections.abc import Iterator

import numpy as np

from aesop.directing.actors import Actors
from aesop.geometry.arrays import GROUND, Array, azimuth, ease, interpolate, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES
from aesop.geometry.body.events import Event, EventKind
from aesop.geometry.body.kinematics import WRISTS
from aesop.geometry.camera import Camera
from aesop.geometry.measures import frame_heights_at
from aesop.geometry.scene import TRUNK_RADIUS
from aesop.geometry.sizes import SIZES
from aesop.solving.take import Subject

STEP = 0.2  # seconds between samples
SEEN_WHOLE: tuple[EventKind, ...] = ("kick", "jump", "fall")
_LIMBS: dict[EventKind, list[int]] = {"kick": ANKLES, "punch": WRISTS}
_AROUND_AN_EVENT = 0.2  # seconds
_FACE_AWAY, _OFF_SQUARE, _ON_THE_LINE = 1.6, 3.0, 5.0
_NOT_WHOLE, _BLOW_UNSEEN, _END_ON = 40.0, 4.0, 2.5
_FORESHORTENED, _BEHIND_THE_TRUNK, _FAR = 0.5, 0.5, 0.35
_FEET_UNSEEN, _HANDS_UNSEEN, _STILL_AND_FAR, _LISTENING, _OTHER_CUT_OFF = 0.5, 0.25, 0.3, 0.45, 0.45
_CIRCLING = 1.0  # over a shoulder, for each radian a second that the two go round one another
_SHOULDER_APART = ([0.3, 0.6, 2.2, 4], [3, 0, 0, 3])  # by the metres between the two
_LIVELY = 1.0  # m/s of a hand or a foot about the pelvis
_HOLDS_THE_BODY, _HOLDS_THE_HANDS = (1.6, 2.1), (0.8, 1.0)  # metres of frame over which a shot comes to


def events_of(actors: Actors, kinds: tuple[EventKind, ...]) -> Iterator[tuple[int, Event]]:
    for actor in range(len(actors)):
        actors.find_all(kinds, actor)
        yield from ((actor, event) for kind in kinds for event in actors.events(kind, [actor]))


class Legibility:
    """The scene at S `times`, whose nearest frames are the `samples`."""

    def __init__(self, actors: Actors) -> None:
        self.actors, self.pair = actors, actors.scene.leading_pair
        self.times = np.linspace(0, actors.seconds, 2 + int(actors.seconds / STEP))
        self.frames = self.times * actors.fps
        self.samples = np.minimum(self.frames.round().astype(int), len(actors.scene) - 1)
        self.scene, scene = actors.scene.sampled(self.frames), actors.scene
        limbs = (scene.joints[:, :, WRISTS + ANKLES] - scene.joints[:, :, [sk.PELVIS]]) / scene.scales[:, None, None]
        velocities = np.diff(limbs, axis=0, append=limbs[-1:]) * actors.fps
        speeds = np.linalg.norm(velocities, axis=-1)
        # A swing and its return lie along one axis, so their angles are doubled before they are averaged.
        across = (velocities[..., 2] + 1j * velocities[..., 0]) ** 2 / (speeds + 0.05)
        lazy = interpolate(
            smooth(np.stack([speeds, across.real, across.imag], -1), 0.5 * actors.fps, keep_ends=False), self.frames
        )
        self._busy = np.minimum(lazy[..., 0] / _LIVELY, 1.5)  # (S, N, 4) two hands and two feet
        self._axes = (lazy[..., 1] + 1j * lazy[..., 2]) * self._busy / (lazy[..., 0] + 1e-9)
        self._hands, self._feet = self._busy[..., :2].mean(axis=-1), self._busy[..., 2:].mean(axis=-1)

    def cost(self, subject: Subject, bearings: Array, metres: Array | float) -> Array:
        """For cameras at (..., S) azimuths whose frames are (..., S) metres high, for an actor of the rest stature."""
        metres = np.asarray(metres) + np.zeros(len(self.times))
        whole, hands = (ease((metres - a) / (b - a)) for a, b in (_HOLDS_THE_BODY, _HOLDS_THE_HANDS))
        return np.asarray(
            self._faces(subject, bearings, metres)
            + self._limbs(subject, bearings, whole, hands)
            + self._events(subject, bearings, whole, hands)
            + self._interest(subject, metres, whole, hands)
        )

    def mean_cost(self, subject: Subject, bearings: Array, metres: Array) -> Array:
        """(...) of one whole shot. A moment that reads very badly does not outweigh all the others."""
        far = _FAR * np.log(np.maximum(metres / SIZES["full"][1], 1))
        return np.asarray(np.log1p(self.cost(subject, bearings, metres) + far).mean(axis=-1))

    def cost_of(self, subject: Subject, camera: Camera) -> float:
        """`mean_cost` of a camera at the `times`."""
        points = self.scene.points(subject.actors, subject.target).mean(axis=1)
        metres = frame_heights_at(camera, points) / self.scene.scales[list(subject.actors)].mean()
        return float(self.mean_cost(subject, azimuth(camera.position - points), metres))

    def _faces(self, subject: Subject, bearings: Array, metres: Array) -> Array:
        """A face should show, the more the closer the shot; a pair from the side, and one of them from off the line."""
        facing = np.cos(bearings[..., None] - azimuth(self.scene.gaze[:, subject.actors]))
        away = (np.maximum(0.72 - facing, 0) + 0.5 * np.maximum(facing - 0.94, 0)).mean(axis=-1)
        cost = _FACE_AWAY * away / np.maximum(metres, 1) ** 0.7
        if self.pair is None or subject.over is not None:
            return np.asarray(cost)
        across = np.abs(np.sin(bearings - azimuth(np.subtract(*self.scene.eyes[:, self.pair].swapaxes(0, 1)))))
        if len(subject.actors) > 1:
            return np.asarray(cost + _OFF_SQUARE * np.maximum(0.85 - across, 0))
        return np.asarray(cost + _ON_THE_LINE * np.maximum(0.45 - across, 0))

    def _limbs(self, subject: Subject, bearings: Array, whole: Array, hands: Array) -> Array:
        """Busy limbs should move across the frame and not along the view, and the trunk should not hide a hand."""
        actors, view = list(subject.actors), np.exp(-1j * bearings)[..., None, None]
        axes, busy, joints = self._axes[:, actors], self._busy[:, actors], self.scene.joints[:, actors]
        along = (np.abs(axes) + (axes * view**2).real) / 2
        arms = (joints[:, :, WRISTS] - joints[:, :, [sk.SPINE2]]) / self.scene.scales[actors, None, None]
        seen = (arms[..., 2] + 1j * arms[..., 0]) * view  # towards the camera, and beside the trunk
        hidden = ease(-seen.real / 0.1) * ease(1.5 - np.hypot(seen.imag, arms[..., 1] / 2.5) / TRUNK_RADIUS)
        of_hands = (_FORESHORTENED * along[..., :2] + _BEHIND_THE_TRUNK * hidden * busy[..., :2]).mean(axis=(-1, -2))
        return np.asarray(hands * of_hands + whole * _FORESHORTENED * along[..., 2:].mean(axis=(-1, -2))) / 2

    def _events(self, subject: Subject, bearings: Array, whole: Array, hands: Array) -> Array:
        """Kicks, jumps and falls must be seen whole, and a blow reads best from beside it."""
        unseen, end_on = np.zeros(whole.shape), np.zeros(bearings.shape)
        for actor, event in events_of(self.actors, (*SEEN_WHOLE, "punch")):
            during = slice(*np.searchsorted(self.times, [event.start - _AROUND_AN_EVENT, event.end + _AROUND_AN_EVENT]))
            is_shown = actor in subject.actors
            if event.kind in SEEN_WHOLE:
                unseen[..., during] += _NOT_WHOLE * (1 - is_shown * whole[..., during])
            else:
                unseen[..., during] += _BLOW_UNSEEN * (1 - (is_shown or actor == subject.over) * hands[..., during])
            if is_shown and event.kind in _LIMBS:
                joints = self.actors.scene.joints[round(event.peak * self.actors.fps), actor]
                reach = joints[_LIMBS[event.kind]] - joints[sk.PELVIS]
                limb = reach[:, 1] if event.kind == "kick" else np.linalg.norm(reach * GROUND, axis=1)
                along = np.cos(bearings[..., during] - azimuth(unit(reach[limb.argmax()])))
                end_on[..., during] += _END_ON * (along - 0.25) ** 2
        return unseen + end_on

    def _interest(self, subject: Subject, metres: Array, whole: Array, holds_hands: Array) -> Array:
        """Busy limbs belong in the frame, stillness invites a closer look, and who moves most is the subject."""
        actors, over = list(subject.actors), subject.over
        hands, feet = self._hands[:, actors].max(axis=1), self._feet[:, actors].max(axis=1)
        cost = _FEET_UNSEEN * feet * (1 - whole) + _HANDS_UNSEEN * hands * (1 - holds_hands)
        cost += _STILL_AND_FAR * whole * np.maximum(1 - 2 * np.maximum(hands, feet), 0)
        if len(actors) < len(self.actors):
            busy = self._hands + self._feet + 0.05
            cost += _LISTENING * (1 - busy[:, actors[0]] / busy.max(axis=1))
            gaps = np.linalg.norm(np.delete(self.scene.eyes - self.scene.eyes[:, actors], actors, 1) * GROUND, axis=-1)
            if over is None:  # a single of somebody in another's arms is no single
                cost += _OTHER_CUT_OFF * metres * np.clip(2 - gaps.min(axis=1) / (0.45 * metres), 0, 2)
            else:  # nor is there a shoulder to look over from so near, or from across the room
                line = (self.scene.eyes[:, over] - self.scene.eyes[:, actors[0]]) * GROUND
                cost += np.interp(np.linalg.norm(line, axis=1) / self.scene.scales[over], *_SHOULDER_APART)
                cost += _CIRCLING * np.abs(np.gradient(np.unwrap(azimuth(line)), self.times))
        return np.asarray(cost)
