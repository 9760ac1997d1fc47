"""The finish: a small geometric step after decoding, which sees no text.

It removes jitter, settles nearly still channels, and makes the smallest smooth correction that keeps the camera above
the floor and outside the body, and the actor in view. Size is given up before the move is touched.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from aesop.generation.rig import AZIMUTH, HEIGHT, LOG_DISTANCE, LOG_FOCAL, PAN, TILT, Rig, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, smooth
from aesop.solving.framing import CLEARANCE, LOWEST, SAFE_AREA, must_see, on_the_head
from aesop.solving.pinning import Pins

_JITTER = 0.16  # seconds
# For each channel, a range that is no move: radians, log metres, metres, radians three times, log focal length.
_NEARLY_STILL = np.array([np.radians(2.0), 0.035, 0.06, np.radians(1.1), np.radians(1.0), np.radians(1.6), 0.045])
_DWARFED = 0.1  # a channel that moves less than this share of the busiest one is noise too
_ROOMY = (2.0, 1.0)  # metres of frame width and height; a tighter shot may crop the arms and the hair
_SIDE_ROOM = 0.4  # metres from the head to the side of the safe area
_ROOM_WIDENING = 1.18  # the most that is spent on room above and beside the head
_WIDENING_BEFORE_TURNING = 1.35
_TURN_SMOOTHING = 0.45  # seconds
_WIDEST = 1.0  # tan of half the field of view along the longer side; past it the camera steps back instead
_LEAST_STEP, _STEP = 1.01, 1.15  # factors by which the camera steps back at a time
_MOST_STEPS = 100
_WORTH_A_NOTE = 1.05
_LIFT_WORTH_A_NOTE = 0.01  # metres


def settled(rig: Rig, fps: float) -> Rig:
    """Without jitter, and with each nearly still channel exactly still."""
    channels = smooth(rig.channels, _JITTER * fps)
    activity = np.ptp(channels, axis=0) / _NEARLY_STILL
    still = (activity < max(1, _DWARFED * activity.max())) | rig.traits.locked
    channels = np.where(still, channels.mean(axis=0), channels)
    traits = replace(rig.traits, follows=False, swivels=False) if rig.traits.locked else rig.traits
    return Rig(channels, rig.shake, traits)


def finish(rig: Rig, track: ActorTrack, aspect: float, zooms: bool = True) -> tuple[Rig, list[str]]:
    """A settled rig corrected, and a note on each correction that a viewer could notice.

    Unless it `zooms`, the lens is left alone, and the camera steps back for a wider frame.
    """
    shot = _Shot(rig, track, aspect, zooms)
    shot.follow_if_left_behind()
    shot.clear_the_actor()
    shot.keep_in_view()
    shot.clear_the_floor()
    shot.widen()  # in case the floor moved the camera
    return shot.result()


def finish_pinned(rig: Rig, track: ActorTrack, aspect: float, zooms: bool, pins: Pins) -> tuple[Rig, list[str]]:
    """As `finish`, with only the corrections that leave the pins met. `guard` does the rest between them."""
    shot = _Shot(pins.met_by(rig, track), track, aspect, zooms)
    shot.follow_if_left_behind(lambda other: pins.met_by(other, track))
    if not pins.aimed.any():
        shot.keep_in_view()
        shot.become(pins.met_by(shot.rig, track))
    if zooms:
        shot.widen_by_lens()
    return shot.result()


class _Shot:
    """A rig under correction."""

    def __init__(self, rig: Rig, track: ActorTrack, aspect: float, zooms: bool) -> None:
        self.track, self.aspect, self.zooms = track, aspect, zooms
        self.become(rig)
        self.widening = 1.0
        self.notes: list[str] = []

    def become(self, rig: Rig) -> None:
        self.rig, self.camera = rig, rig_to_camera(rig, self.track)

    def result(self) -> tuple[Rig, list[str]]:
        widened = f"widened the frame by {self.widening - 1:.0%} to keep the actor in view"
        return self.rig, self.notes + [widened] * bool(self.widening > _WORTH_A_NOTE)

    def follow_if_left_behind(self, adjust: Callable[[Rig], Rig] = lambda rig: rig) -> None:
        """Travelling along costs neither the move nor the size, so it is tried before anything else."""
        traits = self.rig.traits
        if traits.locked or traits.follows or self._overflow() <= _WIDENING_BEFORE_TURNING:
            return
        rig = adjust(replace(self.rig, traits=replace(traits, follows=True)))
        if _Shot(rig, self.track, self.aspect, self.zooms)._overflow() * _WIDENING_BEFORE_TURNING < self._overflow():
            self.become(rig)
            self.notes.append("carried the camera along with the actor to keep them in view")

    def clear_the_floor(self) -> None:
        lift = LOWEST - self.camera.position[:, 1].min()
        if lift > 0:
            self._add({HEIGHT: lift})
        if lift > _LIFT_WORTH_A_NOTE:
            self.notes.append(f"raised the camera by {lift:.2f} m to clear the floor")

    def clear_the_actor(self) -> None:
        """Step back on a longer lens, which keeps the size."""
        steps = 0
        while np.linalg.norm(self.track.positions - self.camera.position[:, None], axis=-1).min() < CLEARANCE:
            self._step_back(_STEP)
            self._add({LOG_FOCAL: np.log(_STEP) * self.zooms})
            steps += 1
        if steps:
            self.notes.append(f"moved the camera {_STEP**steps - 1:.0%} farther away to clear the actor")

    def keep_in_view(self) -> None:
        points = self._screen_points(room=True)
        if np.abs(points).max() <= SAFE_AREA:
            return
        # One fixed change of aim shares the overflow between the two sides, or removes it.
        least, most = points.max(axis=(0, 1)) - SAFE_AREA, points.min(axis=(0, 1)) + SAFE_AREA
        if np.abs(points).max() < 3:  # farther out, angles and screen distances part ways
            self._recentre(np.where(least < most, np.clip(0, least, most), (least + most) / 2))
        if self._overflow() > _WIDENING_BEFORE_TURNING and not self.rig.traits.locked:
            self._turn_after_the_actor()
        self._zoom_out(min(self._overflow(room=True), _ROOM_WIDENING))
        self.widen()

    def widen(self) -> None:
        for _ in range(_MOST_STEPS):
            overflow = self._overflow()
            if overflow == 1:
                return
            if self.zooms and overflow * self._half_frame().max() <= _WIDEST:
                self._zoom_out(overflow * (1 + 1e-9))
            else:
                # No distance helps a camera that looks away from the actor, so wild aim is drawn in on the way back.
                aim = self.rig.channels[:, [PAN, TILT]]
                safe = np.arctan(0.6 * self._half_frame()).min()
                pan, tilt = (aim * (min(1, safe / max(np.abs(aim).max(), 1e-9)) - 1) / 2).T
                self._add({PAN: pan, TILT: tilt})
                step = _STEP if self.zooms else min(overflow * _LEAST_STEP, _STEP)
                self._step_back(step)
                self.widening *= step

    def widen_by_lens(self) -> None:
        """As far as is worth it before turning after the actor, which a locked camera would rather never do."""
        most = max(1, _WIDEST / self._half_frame().max())
        self._zoom_out(min(self._overflow(), most if self.rig.traits.locked else min(most, _WIDENING_BEFORE_TURNING)))

    def _recentre(self, screen: Array) -> None:
        """Move the frame rightwards and upwards by (2,) half frames, for the whole shot."""
        half_frame, traits = self._half_frame(), self.rig.traits
        if np.ptp(self.rig.channels[:, LOG_DISTANCE]) > np.ptp(self.rig.channels[:, AZIMUTH]):
            # Turning a dolly off its line would make it a truck too, so the line is moved sideways.
            depth = self.camera.project(must_see(traits, self.track), self.aspect)[1].max(axis=1)
            shift = traits.shift + screen[0] * (depth * half_frame[:, 0]).min()
            self.rig, screen = replace(self.rig, traits=replace(traits, shift=shift)), screen * [0, 1]
        self._turn(screen, half_frame.min(axis=0))

    def _turn_after_the_actor(self) -> None:
        if not self.rig.traits.swivels and self._overflow() > 2 * _WIDENING_BEFORE_TURNING:
            self.become(replace(self.rig, traits=replace(self.rig.traits, swivels=True)))
        for _ in range(3):
            points = np.clip(self._screen_points()[:, 0], -3, 3)
            beyond = points - np.clip(points, -SAFE_AREA, SAFE_AREA)
            self._turn(1.5 * smooth(beyond, _TURN_SMOOTHING * self.track.fps, keep_ends=False), self._half_frame())
        self.notes.append("turned the camera after the actor to keep them in view")

    def _screen_points(self, room: bool = False) -> Array:
        """(T, N, 2) the most central of the points that must be seen and, with `room`, the margins about the head."""
        screen, depth = self.camera.project(must_see(self.rig.traits, self.track), self.aspect)
        best = np.abs(screen).max(axis=-1).argmin(axis=1)
        points = screen[np.arange(len(screen)), best][:, None]
        points[depth.max(axis=1) <= 0] = 1e3
        if not (room and on_the_head(self.rig.traits)):
            return points
        half_frame = depth * self._half_frame()  # metres, at the head
        crown = self.camera.project(self.track.crown[:, None], self.aspect)[0][:, 0] * SAFE_AREA
        beside = points[:, 0] + np.copysign(_SIDE_ROOM / np.maximum(half_frame, 1e-3), points[:, 0]) * [1, 0]
        wide, tall = (2 * half_frame > _ROOMY).T[..., None]
        return np.stack(
            [points[:, 0], np.where(tall, crown, points[:, 0]), np.where(wide, beside, points[:, 0])], axis=1
        )

    def _overflow(self, room: bool = False) -> float:
        """The factor by which the frame is too tight; at least one."""
        return max(1.0, float(np.abs(self._screen_points(room)).max()) / SAFE_AREA)

    def _half_frame(self) -> Array:
        """(T, 2) tangents of half the field of view, across and up."""
        return np.tan(self.camera.fov_y / 2)[:, None] * [self.aspect, 1]

    def _turn(self, screen: Array, half_frame: Array) -> None:
        """Aim rightwards and upwards by (..., 2) half frames."""
        across, up = np.arctan(screen * half_frame).T
        self._add({PAN: -across, TILT: up})

    def _zoom_out(self, factor: float) -> None:
        if self.zooms:
            self._add({LOG_FOCAL: -np.log(factor)})
        else:
            self._step_back(factor)
        self.widening *= factor

    def _step_back(self, factor: float) -> None:
        above = max(self.rig.channels[:, HEIGHT].mean(), 0)  # a high angle stays as high; a low one stays off the floor
        self._add({LOG_DISTANCE: np.log(factor), HEIGHT: (factor - 1) * above})

    def _add(self, changes: dict[int, Array | float]) -> None:
        channels = self.rig.channels.copy()
        for channel, change in changes.items():
            channels[:, channel] += change
        self.become(replace(self.rig, channels=channels))
