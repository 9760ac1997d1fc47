"""The synthetic camera operator: labels and an actor in, a well-made shot out.

The operator sets up the middle frame, then spreads the move evenly about it. When the actor does not fit, it first
tries following them, then swivelling after them, and only then gives up the size.
"""

import math
import random
from dataclasses import dataclass, replace

import numpy as np

from aesop.generation.labels import OPEN, ShotLabels
from aesop.generation.rig import AZIMUTH, HEIGHT, LOG_DISTANCE, LOG_FOCAL, PAN, ROLL, TILT, Rig, Traits, rig_to_camera
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, azimuth, ease, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.research.corpus.shakes import Shakes
from aesop.research.corpus.visibility import must_see, off_centre, on_the_head

_FRAME_HEIGHTS = {  # metres
    "extreme_close": (0.38, 0.45),
    "close": (0.6, 0.7),
    "medium": (1.1, 1.35),
    "full": (2.2, 2.6),
    "wide": (4.2, 5.8),
    OPEN: (2.1, 2.9),
}
_HALF_FRAME_MM = 10.125  # half the height of a 16:9 picture on a 36 mm sensor
_ELEVATIONS = {"high": (27, 40), "low": (-27, -17), "overhead": (68, 76)}  # degrees
_VIEWS = {"front": (0, 12), "side": (90, 10), "back": (180, 12), "three_quarter": (42, 8), OPEN: (0, 50)}  # degrees
_SPEEDS = {"slow": 0.62, OPEN: 1.0, "fast": 1.4}
_FAST_SHARE = 0.7  # of its part that a fast move takes
_SAFE_AREA = 0.93
_SLACK = 1.2  # the framing holds up to this intensity
_LOWEST = 0.22  # metres from the floor to the lens
_CLEARANCE = 0.75  # metres from the actor to the lens
_WIDEST_STANDING = {"tripod": 7.0, "moving": 4.2}  # metres of frame past which the operator would rather follow
_TOLERATED_WIDENING = 1.17


@dataclass(frozen=True)
class PlaceInTake:
    """Where a clip lies in the take that the labels describe."""

    frames: int
    start: int = 0


@dataclass(frozen=True)
class Look:
    """Habits that take the place of the operator's own, wherever the labels leave the matter open."""

    size: float  # metres of frame at the actor
    lens: float  # see `lens_factor`
    elevation: float  # radians above the subject
    roll: float
    view: float  # radians round from the actor's front
    side: float  # half frames by which the subject is left of the middle
    shake: str  # as in `ShotLabels`


def lens_factor(size: float, half_frame: float, aspect: float) -> float:
    """How many times longer a lens with tan(fov_y / 2) = `half_frame` is than the operator's own for this size."""
    return _half_frame_mm(aspect) / half_frame / _usual_lens(size)


def operate(
    labels: ShotLabels,
    track: ActorTrack,
    aspect: float,
    take: PlaceInTake,
    shakes: Shakes,
    rng: random.Random,
    look: Look | None = None,
) -> Rig:
    operator = _Operator(labels, track, aspect, take, rng)
    if look:
        operator.adopt(look)
    attempts: list[tuple[float, int, Rig]] = []
    for follows, swivels in operator.supports():
        rig, widening = operator.fit(follows, swivels)
        attempts.append((widening * (1 + 0.1 * len(attempts)), len(attempts), rig))
        if operator.content_with(widening, follows):
            break
    else:
        rig = min(attempts)[-1]
    strength = look.shake if look and labels.shake == OPEN and labels.carry != "locked" else labels.shake
    if strength == OPEN:
        return rig
    middle = rig.middle
    # A hand is no steadier for holding the house's longer lens.
    half_frame = math.exp(-middle[LOG_FOCAL]) * (max(look.lens, 1) if look and labels.lens == OPEN else 1)
    shake = shakes.draw(rng, len(track), strength, math.exp(middle[LOG_DISTANCE]), half_frame)
    return Rig(rig.channels, shake, replace(rig.traits, shakes=True))


class _Operator:
    """Every random choice is made once, so that attempts differ only in their support and width."""

    def __init__(
        self, labels: ShotLabels, track: ActorTrack, aspect: float, take: PlaceInTake, rng: random.Random
    ) -> None:
        self.labels, self.track, self.aspect = labels, track, aspect
        self.asked = np.array(labels.directions())
        self.uses = np.abs(self.asked).any(axis=0)
        self.reveals = labels.target != OPEN and labels.parts in _REVEALS.get(labels.target, ())
        dolly_zoom = bool((self.asked[:, m.DOLLY] * self.asked[:, m.ZOOM] > 0).any())
        self.size_given = dolly_zoom or labels.sets_size or labels.placement != OPEN
        self.size, self.resizing = self._choose_sizes(rng)
        self.focal_mm = self._choose_lens(rng)
        self.around = self._choose_view(rng)
        self.elevation = math.radians(rng.uniform(*_ELEVATIONS.get(labels.angle, (0, 0))))
        self.eye_share = 1.0 if labels.angle == "eye" else rng.uniform(0.35, 0.9)
        self.dutch = math.radians(rng.choice((-1, 1)) * rng.uniform(12, 18)) * (labels.angle == "dutch")
        self.side: float | None = None

        parts = len(labels.parts)
        self.part_seconds = take.frames / track.fps / parts
        self.scale = min(max(self.part_seconds / 6, 0.2), 2.0) ** 0.5 * _SPEEDS[labels.speed] * rng.uniform(0.88, 1.12)
        progress = np.append((take.start + np.arange(len(track))) / max(take.frames - 1, 1), 0.5)
        within = progress[:, None] * parts - np.arange(parts)
        done = ease(0.5 + (within - 0.5) / (_FAST_SHARE if labels.speed == "fast" else 1))
        self.course = done[:-1] - done[-1]  # (T, parts), zero in the middle of the take

    def adopt(self, look: Look) -> None:
        labels = self.labels
        if not labels.sets_size:
            self.focal_mm *= _usual_lens(look.size) / _usual_lens(self.size)
            self.size, self.size_given = look.size, self.size_given or look.size < _FRAME_HEIGHTS[OPEN][0]
        if labels.lens == OPEN:
            self.focal_mm *= look.lens
        if labels.angle in (OPEN, "dutch"):
            self.elevation = look.elevation
        if labels.angle != "dutch":
            self.dutch = look.roll
        # A move across a travelling actor has chosen its side already.
        crossing = self.track.travels and (labels.carry == "swivel" or self.uses[[m.TRUCK, m.PAN]].any())
        if labels.view == OPEN and labels.target != "face" and not crossing:
            self.around = azimuth(self.track.mean_facing).item() - self.track.heading + look.view
        self.side = look.side

    def supports(self) -> list[tuple[bool, bool]]:
        """Whether to follow and whether to swivel, in the order of preference."""
        stand, swivel, follow, both = (False, False), (False, True), (True, False), (True, True)
        carry, reach = self.labels.carry, self.track.reach
        if carry in ("locked", "swivel"):
            return [stand] if carry == "locked" else [swivel]
        if reach < 0.25:
            return [stand, swivel]
        if carry == "track" or (self.uses[m.ARC] and reach > 0.8) or (self.size_given and reach > 0.7):
            return [follow, both]
        return [stand, follow, both]

    def content_with(self, widening: float, follows: bool) -> bool:
        if self.size_given and self.labels.size != "wide":
            return widening < _TOLERATED_WIDENING
        moving = follows or self.uses[[m.DOLLY, m.TRUCK, m.PEDESTAL, m.ARC]].any() or not self.uses.any()
        return (
            widening < _TOLERATED_WIDENING or self.size * widening < _WIDEST_STANDING["moving" if moving else "tripod"]
        )

    def fit(self, follows: bool, swivels: bool) -> tuple[Rig, float]:
        """The tightest shot, no tighter than asked, that holds the actor; and how much wider than asked it is."""
        widening = 1.0
        for attempt in range(6):
            rig = self._compose(follows, swivels, widening)
            excess = self._excess(rig)
            if excess < 1.02 and (widening == 1 or excess > 0.9 or attempt > 2):
                break
            widening = max(widening * min(excess, 2.2), 1.0)
        return rig, widening

    def _excess(self, rig: Rig) -> float:
        """The factor by which the frame is too tight."""
        slack = 1.0 if self.size_given else _SLACK
        camera, track = rig_to_camera(rig.scaled(slack), self.track), self.track
        needs = [off_centre(camera, must_see(rig.traits, track), self.aspect).min(axis=1).max() / 0.88]
        if on_the_head(rig.traits) and self.size > 1 and not self.resizing:  # a close-up may crop the hair
            needs.append(np.quantile(off_centre(camera, track.crown[:, None], self.aspect), 0.97))
        if self.size > 2 and on_the_head(rig.traits) and not self.resizing:
            joints = [sk.PELVIS] if self.uses.any() else [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]
            needs.append(np.quantile(off_centre(camera, track.positions[:, joints], self.aspect), 0.93) / _SAFE_AREA)
        nearest = np.linalg.norm(track.positions[:, [sk.PELVIS, sk.HEAD]] - camera.position[:, None], axis=-1).min()
        return max(*needs, (_CLEARANCE / nearest) ** 1.5)

    def _compose(self, follows: bool, swivels: bool, widening: float) -> Rig:
        size = self.size * widening
        # Widening is mostly stepping back, and partly a shorter lens.
        half_frame = _half_frame_mm(self.aspect) / self.focal_mm * widening**0.3
        distance = size / 2 / half_frame
        tightest = size * self._tightening()
        traits = self._traits(follows, swivels, size, tightest)
        pivot_height = self.track.subject(traits.level, traits.hands)[:, 1].mean()

        if self.elevation:
            height = max(distance * math.sin(self.elevation), _LOWEST - pivot_height)
            if self.elevation < 0:  # a low angle that meets the floor comes closer on a shorter lens
                closer = max(min(1, height / (distance * math.sin(self.elevation))), 0.45)
                distance, half_frame = distance * closer, half_frame / closer
        else:
            eyes = self.track.landmarks[:, 2, 1].mean() + 0.05
            height = min(self.eye_share * (eyes - pivot_height), 0.3 * distance)
            if self.labels.target == "feet" and not self.reveals:
                height *= 0.4
        over_ground = math.sqrt(distance**2 - height**2)

        moves = self._moves(size, over_ground, height, half_frame, traits.shift)
        middle = [self.around, math.log(over_ground), height, 0, 0, self.dutch, -math.log(half_frame)]
        channels = middle + self.course @ moves
        channels[:, HEIGHT] += max(0, _LOWEST - pivot_height - height - _SLACK * (channels[:, HEIGHT].min() - height))
        if self.uses[m.DOLLY] and not self.uses[m.TILT] and traits.level > 0.5 and self.resizing:
            # Coming from far to near, the aim rises from the middle of the body to the face.
            ranges = np.exp(channels[:, LOG_DISTANCE])
            channels[:, TILT] += (_aim_height(2 * ranges * half_frame) - _aim_height(np.array(tightest))) / ranges
        return Rig.steady(channels, traits)

    def _moves(self, size: float, distance: float, height: float, half_frame: float, shift: float) -> Array:
        """(parts, 7) how far each channel goes in each part."""
        dolly, truck, pedestal, pan, tilt, roll, zoom, arc = self.asked.T
        scale, half_width = self.scale, half_frame * self.aspect
        # A sequence's moves lie to one side of the middle frame, so they have half the room.
        room = (1.0 if len(self.asked) == 1 else 0.6) * (0.5 if self.labels.placement != OPEN else 1)
        moves = np.zeros((len(self.asked), 7))

        push = max(0.4 * scale, min(0.45 / distance, 0.7))
        moves[:, LOG_DISTANCE] = dolly * (abs(self.resizing) or push)
        lens = np.where(
            dolly * zoom > 0,
            max(1.3 * push * distance**2 / (distance**2 + height**2), 0.15),
            max(0.42 * scale, math.log(1.25)),
        )
        moves[:, LOG_FOCAL] = zoom * np.where(dolly == 0, abs(self.resizing) or lens, lens)
        moves[:, LOG_DISTANCE] *= np.where(dolly * zoom > 0, 1.3, 1)  # a dolly zoom keeps the size

        orbit = arc * math.radians(max(56 * scale * max(1, self.part_seconds / 12) ** 0.4, 27))
        sideways = truck * min(max(0.3 * distance * scale, 0.5), 0.6 * distance)
        slide = np.clip(sideways / distance, -0.45 * half_width * room, 0.45 * half_width * room)
        moves[:, AZIMUTH] = orbit + sideways / distance
        moves[:, LOG_DISTANCE] += shift * orbit / distance  # an off-centre orbit must not creep forward
        turn = max(0.75 * math.atan(half_width) * min(scale, 1.25) * room, math.radians(5.5))
        # A truck lets the actor slide across the frame; an asked pan must show whatever the truck does to the aim.
        moves[:, PAN] = np.where(pan == 0, -slide, pan * np.maximum(turn - pan * moves[:, AZIMUTH], 0))

        rise = pedestal * max(0.9 * scale * min(size / 2.4, 2.5) ** 0.6, 0.35)
        nod = max(0.55 * math.atan(half_frame) * min(scale, 1.25) * (1 if len(self.asked) == 1 else 0.6), 0.1)
        if self.reveals:
            span = np.ptp(self.track.landmarks[:, [0, 2], 1].mean(axis=0)) - 0.25 * size
            rise, nod = pedestal * max(span, 0.35), max(span / distance, nod)
        rise = np.where(pedestal * tilt > 0, pedestal * np.maximum(0.5 * np.abs(rise), 0.3), rise)
        moves[:, HEIGHT] = rise
        implied = (height * distance * moves[:, LOG_DISTANCE] - distance * rise) / (distance**2 + height**2)
        moves[:, TILT] = tilt * np.maximum(nod * np.where(pedestal * tilt > 0, 0.75, 1) - tilt * implied, 0)
        if self.reveals and pedestal.any():
            moves[:, TILT] = -implied
        moves[:, ROLL] = roll * math.radians(max(20 * scale, 8))
        return moves

    def _tightening(self) -> float:
        """The frame at its tightest, as a share of the middle frame."""
        if self.resizing:
            return math.exp(-abs(self.resizing) / 2)
        closing = 0.41 * self.scale * (self.asked[:, m.DOLLY] - self.asked[:, m.ZOOM])
        return math.exp(min((self.course @ closing).min(), 0)) * (0.62 if self.uses[m.TILT] else 1)

    def _traits(self, follows: bool, swivels: bool, size: float, tightest: float) -> Traits:
        labels = self.labels
        level = 0.5 + 0.5 * float(_aim_height(np.array(tightest)) - 0.9) / 0.63
        if self.reveals:
            level = 0.5
        elif labels.target == "feet":
            level = 0.08
        elif labels.angle == "low" and labels.target == OPEN:
            level = max(level, 0.68)
        elif labels.target == "face":
            level = max(level, 0.97)
        # Lead room: an actor seen from the side gets more space in front than behind.
        ahead = turn_about_y(self.track.mean_facing, -self.track.heading - self.around)[0]
        still_view = not self.uses[[m.ARC, m.PAN]].any() and (follows or self.track.reach < 0.5)
        usual_side = 0.1 * ahead * still_view if self.side is None else self.side
        side = {"left": 0.36, "centre": 0.0, "right": -0.36, OPEN: usual_side}[labels.placement]
        return Traits(
            follows=follows,
            swivels=swivels,
            level=min(level, 1.0),
            hands=labels.target == "hands",
            shift=side * min(size, 1.6 * tightest) * self.aspect / 2,
            reveals=self.reveals,
            locked=labels.carry == "locked",
        )

    def _choose_sizes(self, rng: random.Random) -> tuple[float, float]:
        """The middle frame's height, and the log of the factor by which a change of size changes it."""
        labels = self.labels
        usual = "medium" if self.reveals or labels.target == "hands" else OPEN if labels.target == OPEN else "close"
        if labels.end_size == OPEN:
            size = rng.uniform(*_FRAME_HEIGHTS[usual if labels.size == OPEN else labels.size])
            return size * (1.15 if labels.target == "feet" else 1), 0.0
        end = rng.uniform(*_FRAME_HEIGHTS[labels.end_size])
        closing = (self.asked[:, m.ZOOM] - self.asked[:, m.DOLLY]).sum() > 0
        start = (
            end * (2.4 if closing else 1 / 2.4) if labels.size == OPEN else rng.uniform(*_FRAME_HEIGHTS[labels.size])
        )
        return math.sqrt(start * end), math.log(end / start)

    def _choose_lens(self, rng: random.Random) -> float:
        """Millimetres."""
        usual = _usual_lens(self.size)
        if self.resizing and self.uses[m.DOLLY]:
            usual = max(usual, 50)
        factor = {"wide": 0.58, "long": 2.1, OPEN: 0.85 if self.labels.angle == "low" else 1.0}[self.labels.lens]
        return usual * factor * math.exp(rng.gauss(0, 0.1))

    def _choose_view(self, rng: random.Random) -> float:
        labels, track = self.labels, self.track
        mean, spread = _VIEWS[labels.view]
        side = rng.choice((-1, 1))
        sweep = self.asked[0, m.TRUCK] - self.asked[0, m.PAN]
        if track.travels and (labels.carry == "swivel" or (sweep and labels.view in (OPEN, "side"))):
            # Stand where the actor crosses the frame the way that the camera goes.
            side = -int(np.sign(sweep)) or side
            mean, spread = (mean, spread) if labels.view != OPEN else (65, 28)
        elif labels.view == OPEN and labels.target == "face":
            spread = 35
        by_travel = track.travels and labels.carry == "track"
        front = 0.0 if by_travel else azimuth(track.mean_facing).item() - track.heading
        return front + math.radians(side * (mean + rng.gauss(0, spread if labels.view == OPEN else spread / 2)))


_REVEALS = {"face": ((("tilt_up",),), (("pedestal_up",),)), "feet": ((("tilt_down",),), (("pedestal_down",),))}


def _usual_lens(size: float) -> float:
    """Millimetres: longer for tighter shots, which flatters a face and keeps the camera clear of the actor."""
    return min(max(54 * size**-0.5, 26), 90)


def _half_frame_mm(aspect: float) -> float:
    return _HALF_FRAME_MM * (16 / 9 / aspect) ** 0.3


def _aim_height(frame_height: Array) -> Array:
    """Where to aim at a standing actor so as to leave a tenth of the frame as headroom."""
    return np.maximum(0.9, sk.REST_STATURE - 0.4 * frame_height)
