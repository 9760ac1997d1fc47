"""Where the camera is put, and on what lens: the framing that was asked, with the flow's choices for the rest."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aesop.geometry.arrays import GROUND, Array, ease, midrange, smooth, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.lens import USUAL_SENSOR, film_back_mm
from aesop.geometry.measures import ARC, DOLLY, PAN, PEDESTAL, TILT, TRUCK
from aesop.geometry.sizes import SIZES, size_of
from aesop.solving.amounts import flies_by
from aesop.solving.bearings import bearing, front_of
from aesop.solving.groups import HUG_SMOOTHING, USUAL_SIZES, PhaseGroup, usual_size
from aesop.solving.take import Choices, Confinement, Subject
from aesop.spec.shot_spec import Framing

LOWEST = 0.2  # metres from the floor at which a set-up puts the lens
NEAREST = 0.55  # metres from the subject
HEIGHTS = {"ground": 0.2, "knee": 0.5, "hip": 0.92, "chest": 1.27, "shoulder": 1.42}  # metres, at the rest stature
SIDES = {"left": -0.34, "centre": 0.0, "right": 0.34}  # half frames
LEAD_ROOM = 0.2  # half frames from the middle, for a face in profile
ANGLES = {"high": (27, 40), "low": (-24, -16), "overhead": (74, 78)}  # degrees looking down
WIDEST_LENS, LONGEST_LENS = 12.0, 600.0  # mm on the usual sensor, where the lens is ours to choose
_WIDEST_IN_A_SET, _WIDEST_FOR_SIZE = 20.0, 13.0  # the same, with the size open and stated
_LENSES = {"wide": (16.0, 24.0), "long": (100.0, 300.0)}  # mm on the usual sensor
_DUTCH = math.radians(15)
_LEAST_LOW_ANGLE, _MOST_EYE_ANGLE = math.radians(12), math.radians(10)
_LOWER_IN_THE_FRAME = 0.2  # half frames by which a low angle may look above its subject
_WIDEST_FOLLOWING = 4.5  # metres of frame; the flow, which has seen nothing faster than a run, may ask for far more
_SHORTER_ARM = 0.3  # the share of its distance that a camera gives up to turn with the actor
_DRONE_SIZE, _DRONE_LENS, _DRONE_ANGLE = 9.0, 26.0, 32.0  # metres of frame, mm, degrees
_FLY_BY_DISTANCE, _FLY_BY_HEIGHT, _FLY_BY_LENS = 2.2, 2.2, 18.0  # metres, and mm
_SHOULDER_SIZES = (0.7, 1.15)  # metres of frame
_ANKLES_CUT = (1.7, 2.25)  # likewise; a frame between these ends at the shins or the feet
_CLEAR_OF_A_BACK = 0.8  # metres from the eyes of the near actor
_BESIDE_ANOTHER = 1.6  # metres between two actors, within which only a close shot is of one of them
_TARGET_SIZES = {"hands": 0.9, "feet": 0.95}  # metres of frame, at the least, where the size is open
_STEADY_AIM = 0.3  # radians a second squared; a livelier subject is filmed from farther away
_FARTHEST_FOR_AIM, _LONGEST_FOR_AIM = 6.0, 200.0  # metres, mm
_IGNORED = np.array([0.2, 0.08, 0.2])  # shares of the frame's height by which the subject moves before the aim does
_HIGHEST_EYES, _HIGHEST_LIFT = 0.52, 0.18  # half frames
_DEEPEST_SINK = ([2.8, 5.0], [0.06, 0.25])  # for each height of frame, likewise
# For each height of frame, the metres below the eyes that its middle lies.
_DROPS = ([0, 0.3, 0.55, 1.25, 1.8, 2.3], [0, 0.04, 0.095, 0.28, 0.55, 0.7])


@dataclass(frozen=True)
class CameraSetup:
    """Lengths are in metres, and heights in the scene's own world."""

    bearing: float
    distance: float  # over the ground
    height: float
    half_frame: float
    roll: float
    side: float
    aim: float  # the height in the middle of the frame
    fixed_lens: bool = False
    fixed_distance: bool = False
    fixed_angle: bool = False
    tilt: float = 0.0  # radians above `aim` at which it looks

    @property
    def size(self) -> float:
        return 2 * math.hypot(self.distance, self.height - self.aim) * self.half_frame

    def moved(self, factor: float) -> Self:
        """That many times as far away, on the same lens."""
        above = (self.height - self.aim) * (factor if self.fixed_angle else 1)
        return replace(self, distance=self.distance * factor, height=self.aim + above)

    def from_distance(self, distance: float) -> Self:
        """The same size from there, unless the lens is fixed."""
        if self.fixed_distance:
            return self
        moved = self.moved(distance / self.distance)
        shorter = 1.0 if self.fixed_lens else self.size / moved.size
        return replace(moved, half_frame=self.half_frame * shorter, tilt=self.tilt * shorter)

    def widened(self, size: float) -> Self:
        """With a frame at least that high: partly by the lens, and mostly by stepping back."""
        factor = max(1, size / self.size)
        by_lens = 1.0 if self.fixed_lens else factor if self.fixed_distance else factor**0.35
        return replace(
            self if self.fixed_distance else self.moved(factor / by_lens), half_frame=self.half_frame * by_lens
        )


def set_up(group: PhaseGroup, framing: Framing, subject: Subject, choices: Choices) -> CameraSetup:
    first, scale = group.first, group.scale
    size, half_frame = _size(group, framing, subject, choices), _half_frame(group, framing, choices)
    around = bearing(group, framing, subject, choices.bearing, size)
    aim = float(aim_heights(group, subject, np.array(size * scale)))
    fixed_lens = framing.lens is not None
    reach = max(size * scale / 2 / half_frame, NEAREST * scale)
    distance = _FLY_BY_DISTANCE if flies_by(first) and framing.distance is None else framing.distance
    if subject.over is not None:  # on a stated lens, the size gives way to staying behind them
        behind = _behind_the_shoulder(group, subject)
        reach = max(reach, min(behind, group.apart(subject).max() + _CLEAR_OF_A_BACK * scale)) if fixed_lens else behind
    elevation, height = _elevation(group, framing, choices), _height(group, framing, subject, choices)

    if elevation is not None and framing.height is not None and distance is None:
        distance = abs((height - aim) / math.tan(elevation or 1e-3)) if (height - aim) * elevation > 0 else None
    if elevation is None or framing.height is not None:
        above = height - aim
        if framing.height is None and distance is None:  # a close camera does not look steeply up or down
            above = float(np.clip(above, -0.6 * reach, 0.5 * reach))
            above = min(above, reach * math.sin(_MOST_EYE_ANGLE)) if framing.angle == "eye" else above
        ground = math.sqrt(max(reach**2 - above**2, (0.45 * max(reach, abs(above))) ** 2))
        ground = ground if distance is None else max(distance, 0.02)
    elif distance is None:
        ground, above = max(reach * math.cos(elevation), 0.02), reach * math.sin(elevation)
    else:
        ground = max(distance, 0.02)
        above = ground * math.tan(min(elevation, math.radians(80))) if distance > 0.1 else reach
    above = max(above, group.floor + LOWEST * min(scale, 1) - aim) if framing.height is None else above
    if framing.angle == "low" and distance is None:  # one that meets the floor comes closer, as far as its size allows
        least = 0.4 if not fixed_lens else min(1, 1.1 * max(SIZES[size_of(size)][0], min(size, 2)) / size)
        ground = min(ground, max(-above / math.tan(_LEAST_LOW_ANGLE), least * ground))
    sized = framing.size is not None or (distance is None and framing.height is None)
    if sized and not fixed_lens:
        half_frame = within_lenses(size * scale / 2 / math.hypot(ground, above), group.take.aspect)
    lacking = _LEAST_LOW_ANGLE - math.atan2(-above, ground) if framing.angle == "low" else 0.0
    return CameraSetup(
        around,
        ground,
        aim + above,
        half_frame,
        _roll(framing, choices),
        _side(group, framing, subject, choices, around, size),
        aim,
        fixed_lens,
        distance is not None,
        elevation is not None and framing.height is None,
        min(lacking, _LOWER_IN_THE_FRAME * math.atan(half_frame))
        if lacking > 0
        else -math.atan(_lift(group, framing, subject, choices, aim, size) * half_frame),
    )


def made_roomy(
    setup: CameraSetup, group: PhaseGroup, framing: Framing, subject: Subject, amounts: Array, settled: bool = False
) -> CameraSetup:
    """`setup` changed as far as its subject and the (phases, 8) stated amounts need room.

    A `settled` camera is there already, and moves only if it cannot turn and would lose the subject.
    """
    first, scale, aspect = group.first, group.scale, group.take.aspect
    if flies_by(first) or first.phase.entrance or first.phase.exit or subject.viewer is not None:
        return setup
    if settled:
        if first.phase.carry == "locked" and group.reach(subject) > 0.3 * scale:
            setup = setup.widened(_size_that_holds(setup, group, framing, subject))
        least = _nearest_approach(setup, group, subject) + NEAREST * scale
        return setup.moved(max(1, least / setup.distance)) if setup.height - setup.aim < 1.5 * scale else setup
    travel = np.ptp(np.cumsum(np.vstack([np.zeros(amounts.shape[1]), amounts]), axis=0), axis=0)
    setup = setup.widened(_size_that_holds(setup, group, framing, subject))
    if framing.size is None and framing.target is None and not first.arrives:
        setup = setup.widened(min(travel[TRUCK] / aspect / 0.55, 3 * setup.size))
    least = setup.distance
    if not setup.fixed_lens:
        # A short lens keeps the subject in the frame of a stated pan or tilt.
        across = math.atan(math.tan(min(travel[PAN] / 1.35, 1.4)) / aspect)
        wanted = max(across * group.states(PAN), travel[TILT] / 1.25 * group.states(TILT))
        if setup.half_frame < math.tan(min(wanted, 1)) <= half_frame_of(20, aspect):
            return setup.from_distance(max(least * setup.half_frame / math.tan(wanted), 1.0 * scale))
        least = max(least, 1.2 * travel[TRUCK], 1.25 * travel[DOLLY], 0.6 * travel[PEDESTAL])
        if setup.size < SIZES["medium_full"][1] * scale and subject.over is None and not setup.fixed_angle:
            farthest = min(_FARTHEST_FOR_AIM * scale, setup.size / 2 / half_frame_of(_LONGEST_FOR_AIM, aspect))
            farthest /= 2 if first.arrives else 1  # the far end of the move is farther still
            farthest = min(farthest, setup.size / 2 / max(math.tan(min(wanted, 1)), 1e-9))
            least = max(least, min(_liveliness(group, subject, setup.size) / _STEADY_AIM, farthest))
        if group.turning and subject.over is None and framing.size != "wide":  # a short arm swings round more gently
            least *= 1 - _SHORTER_ARM * float(ease(np.ptp(group.turning[0]) / np.pi))
    if framing.angle != "overhead":
        least = max(least, _nearest_approach(setup, group, subject) + NEAREST * scale * (0.7 if group.hugs else 1))
    return setup.from_distance(least)


def confined(setup: CameraSetup, group: PhaseGroup, amounts: Array) -> tuple[CameraSetup, Array]:
    """`setup` turned and brought nearer to fit in a set, on a wider lens that keeps its size as far as that looks well.

    The (phases, 8) amounts come back with those that lead to a framing made smaller with it.
    """
    first, limits = group.first, group.take.confinement
    if limits == Confinement():
        return setup, amounts
    share, amounts = limits.nearer, amounts.copy()
    if group.states(DOLLY):  # its near end comes nearer by that share, and the rest by as many metres
        nearest = max(setup.distance - np.abs(amounts[:, DOLLY]).sum() / 2, NEAREST * group.scale)
        share = 1 - (1 - share) * nearest / setup.distance
    elif first.arrives:
        amounts[0, [DOLLY, PEDESTAL]] *= share, 1 if first.states(PEDESTAL) else share
    near = replace(setup, fixed_angle=first.phase.framing.height is None).moved(share)
    widest = max(widest_in_a_set(first.phase.framing, group.take.aspect), setup.half_frame)
    near = replace(
        near,
        half_frame=setup.half_frame if setup.fixed_lens else min(setup.half_frame * setup.size / near.size, widest),
    )
    aim = float(aim_heights(group, first.subject, np.array(near.size)))
    height = near.height + (aim - near.aim) * (first.phase.framing.height is None)
    bearing = setup.bearing + limits.turn * (group.turning is None)  # a view that turns is left to the route
    return replace(near, bearing=bearing, aim=aim, height=height, fixed_angle=setup.fixed_angle), amounts


def widest_in_a_set(framing: Framing, aspect: float) -> float:
    """The half frame past which a camera that has to come nearer gives up its size instead."""
    return half_frame_of(_WIDEST_FOR_SIZE if framing.size else _WIDEST_IN_A_SET, aspect)


def centre(group: PhaseGroup, subject: Subject, size: float) -> Array:
    """(T, 3) the point on the ground about which the camera is placed."""
    path, loose = group.path(subject), float(_looseness(size / group.scale)) * (subject.target == "face")
    if group.first.phase.framing.distance is not None or group.states(ARC):  # which count from the body
        loose = 1.0
    points = loose * path + (1 - loose) * group.points(subject).mean(axis=1) * GROUND
    phase = group.first.phase
    if group.hugs:
        return smooth(group.points(subject).mean(axis=1) * GROUND, HUG_SMOOTHING * group.scene.fps)
    if group.support == "follow":
        path = group.carried(path)
        return np.asarray(path + np.median(points - path, axis=0))
    if phase.entrance or phase.exit:
        middle = points[0 if not phase.entrance else -1 if not phase.exit else len(points) // 2]
    else:  # taken in the subject's own axes, so that turning the scene turns the shot with it
        turn = group.first.choices.bearing
        local = turn_about_y(points, -turn)
        middle = turn_about_y(midrange(local) if loose or phase.carry == "locked" else np.median(local, axis=0), turn)
    return np.tile(middle, (len(path), 1))


def aim_heights(group: PhaseGroup, subject: Subject, sizes: Array) -> Array:
    """The height in the middle of frames `sizes` metres high: under the eye line, or with the whole body balanced."""
    level = float(np.median(group.points(subject)[..., 1].max(axis=1)))
    if subject.target != "face":
        return level + np.maximum(0, 0.2 * sizes - (level - group.floor))
    low, high = group.extent(subject)
    standard, middle = sizes / group.scale, (low + high) / 2
    tight = np.maximum(level - np.interp(standard, *_DROPS) * group.scale, min(middle, level - 0.1 * group.scale))
    loose = middle + 0.16 * np.maximum(sizes - 1.5 * (high - low), 0) * ease(standard / 3 - 1)
    return np.asarray(tight + _looseness(standard) * (loose - tight))


def half_frame_of(millimetres: float, aspect: float, sensor: float = USUAL_SENSOR) -> float:
    return film_back_mm(sensor, aspect)[1] / 2 / millimetres


def within_lenses(half_frame: float, aspect: float) -> float:
    return min(max(half_frame, half_frame_of(LONGEST_LENS, aspect)), half_frame_of(WIDEST_LENS, aspect))


def lead_room(group: PhaseGroup, subject: Subject, bearings: Array | float) -> Array:
    """(T,) half frames right of the middle at which a face has room in front of it."""
    gaze = group.scene.gaze[:, subject.actors].mean(axis=1)
    return -LEAD_ROOM * np.clip(1.4 * turn_about_y(gaze, -bearings)[:, 0], -1, 1)


def _looseness(size: Array | float) -> Array:
    """0 for a frame that is composed on the eyes, and 1 for one that is composed on the whole body."""
    return ease((np.asarray(size) - 1.6) / 0.6)


def _size(group: PhaseGroup, framing: Framing, subject: Subject, choices: Choices) -> float:
    first, size = group.first, choices.size
    if framing.size:
        return usual_size(framing.size, size)
    if group.support == "follow":
        size = min(size, _WIDEST_FOLLOWING)
    if subject.over is not None:
        size = float(np.clip(size, *_SHOULDER_SIZES))
    elif first.phase.drone:
        size = max(size, _DRONE_SIZE)
    elif first.subject.actors != first.last_subject.actors:
        size = min(size, USUAL_SIZES["medium"][1])
    elif first.phase.entrance or first.phase.exit:
        travel = np.linalg.norm(np.subtract(*group.path(subject)[[-1, 0]])) / group.scale
        travel /= first.phase.entrance + first.phase.exit
        size = float(np.clip(2 * (0.75 * travel - 0.4) / group.take.aspect, 1.1, max(size, 4.0)))
    elif len(subject.actors) == 1 and group.nearest_other(subject) < _BESIDE_ANOTHER * group.scale:
        size = min(size, USUAL_SIZES["medium"][1])
    if group.states(PAN, TILT) and subject.over is None and subject.target == "face":  # room for the turn
        size = max(size, USUAL_SIZES["full"][0])
    if _ANKLES_CUT[0] < size < _ANKLES_CUT[1]:
        size = min(_ANKLES_CUT, key=lambda edge: abs(edge - size))
    size = max(size, _TARGET_SIZES.get(subject.target, USUAL_SIZES["close_up"][0]))
    allowed = [name for name in USUAL_SIZES if name not in first.avoid]
    if size_of(size) in first.avoid and allowed:
        return min((USUAL_SIZES[name][0] for name in allowed), key=lambda usual: abs(math.log(usual / size) - 0.1))
    return size


def _half_frame(group: PhaseGroup, framing: Framing, choices: Choices) -> float:
    take, lens = group.take, framing.lens
    if isinstance(lens, float):
        return half_frame_of(lens, take.aspect, take.sensor)
    if lens:
        widest, longest = (half_frame_of(each, take.aspect) for each in _LENSES[lens])
        return min(max(choices.half_frame, longest), widest)
    if flies_by(group.first) or group.first.phase.drone:
        return half_frame_of(_FLY_BY_LENS if flies_by(group.first) else _DRONE_LENS, take.aspect)
    return within_lenses(choices.half_frame, take.aspect)


def _elevation(group: PhaseGroup, framing: Framing, choices: Choices) -> float | None:
    """Radians by which the camera looks down, where that is what places it."""
    if isinstance(framing.angle, float):
        return math.radians(framing.angle)
    if framing.angle in ANGLES:
        proposed = math.asin(np.clip((choices.height - 1.1) * 2 * choices.half_frame / choices.size, -1, 1))
        steepest = ANGLES["overhead"][0] - 4 if group.uses(DOLLY) else 90  # a push in must still cover some ground
        return float(np.clip(proposed, *np.radians(np.minimum(ANGLES[str(framing.angle)], steepest))))
    airborne = group.first.phase.drone and not (group.uses(PEDESTAL) or flies_by(group.first))
    return math.radians(_DRONE_ANGLE) if airborne and framing.angle is framing.height is None else None


def _height(group: PhaseGroup, framing: Framing, subject: Subject, choices: Choices) -> float:
    if framing.height is not None:
        return group.floor + (
            HEIGHTS[framing.height] * group.scale if isinstance(framing.height, str) else framing.height
        )
    if subject.over is not None:
        return float(np.median(group.scene.eyes[:, subject.over, 1])) - 0.03 * group.scale
    if framing.angle == "eye":
        return float(np.median(group.scene.eyes[:, subject.actors, 1]))
    return group.floor + min(choices.height, _FLY_BY_HEIGHT if flies_by(group.first) else math.inf) * group.scale


def _roll(framing: Framing, choices: Choices) -> float:
    if isinstance(framing.dutch, float):
        return math.radians(framing.dutch)
    return choices.roll if framing.dutch is None else _DUTCH * (1 if framing.dutch == "left" else -1)


def _side(group: PhaseGroup, framing: Framing, subject: Subject, choices: Choices, around: float, size: float) -> float:
    if framing.placement in SIDES:
        return SIDES[str(framing.placement)]
    if subject.over is not None:  # across the frame from the near shoulder
        return math.copysign(SIDES["right"], math.sin(around - front_of(group, subject)))
    changes = group.first.subject.actors != group.first.last_subject.actors
    if (
        changes
        or len(subject.actors) > 1
        or subject.target != "face"
        or (group.uses(ARC, PAN) and not framing.placement)
    ):
        return 0.0
    room = float(
        np.mean(lead_room(group, subject, around + (group.turning[0] - group.turning[0][0] if group.turning else 0)))
    )
    if framing.placement == "lead_room":
        return math.copysign(SIDES["right"], room) if abs(room) > 0.03 else 0.0
    return choices.side or room * (1 - 0.5 * float(_looseness(size)))


def _lift(group: PhaseGroup, framing: Framing, subject: Subject, choices: Choices, aim: float, size: float) -> float:
    """Half frames by which a lone face is put above its usual place."""
    is_plain = subject == Subject(subject.actors[:1]) and not (group.first.arrives or group.uses(TILT))
    if choices.eye_line is None or not is_plain or framing.angle is not None or framing.distance is not None:
        return 0.0
    usual = (float(np.median(group.points(subject)[..., 1])) - aim) / (size * group.scale / 2)
    lift = min(choices.eye_line, max(usual, _HIGHEST_EYES)) - usual
    return float(np.clip(lift, -np.interp(size, *_DEEPEST_SINK), _HIGHEST_LIFT))


def _behind_the_shoulder(group: PhaseGroup, subject: Subject) -> float:
    """Metres from the subject at which the other's shoulder is well in front of the lens."""
    apart = group.apart(subject)
    assert group.turning
    circling = float(ease(np.ptp(group.turning[0]) / np.pi))  # then a long arm would swing too fast
    return float(apart.max() + (1 - 0.5 * circling) * max(1.5 * group.scale, 1.3 * np.median(apart)))


def _size_that_holds(setup: CameraSetup, group: PhaseGroup, framing: Framing, subject: Subject) -> float:
    """Metres of frame for a group, for a whole body, or for all that a camera which cannot turn must see."""
    fixed = group.first.phase.carry == "locked" or group.first.loops
    whole = framing.size in ("full", "wide") or (framing.size is None and setup.size > 2 * group.scale)
    if not (fixed or whole or len(subject.actors) > 1):
        return 0.0
    points = group.points(subject)
    middle = centre(group, subject, setup.size) if fixed else points.mean(axis=1)
    across = turn_about_y(points - middle[:, None], -setup.bearing)
    nearer = setup.distance / np.maximum(setup.distance - across[..., 2], setup.distance / 2)
    margin = (0.45 if whole else 0.16) * group.scale * (len(subject.actors) > 1)
    size = 2 * ((np.abs(across[..., 0]) + margin) * nearer).max() / 0.88 / group.take.aspect
    if whole and subject.target == "face":
        low, high = group.extent(subject)
        held = (min(high - low, 1.15 * sk.REST_STATURE * group.scale) if not fixed else high - low) / 0.82
        size = max(size, held)
    return float(max(size, np.ptp(points[..., 1]) / 0.8 * fixed))


def _nearest_approach(setup: CameraSetup, group: PhaseGroup, subject: Subject) -> float:
    """Metres by which the subject comes from the middle of the set-up towards the camera."""
    points = group.scene.joints[:, subject.actors][:, :, [sk.HEAD] if group.hugs else [sk.PELVIS, sk.HEAD]]
    local = turn_about_y(points - centre(group, subject, setup.size)[:, None, None], -setup.bearing)
    if group.uses(ARC) or group.turning:
        return float(np.hypot(local[..., 0], local[..., 2]).max())
    return float(local[..., 2].max())


def _liveliness(group: PhaseGroup, subject: Subject, size: float) -> float:
    """The mean acceleration, in m/s², of what the aim has to follow."""
    if len(group) < 3:
        return 0.0
    points = group.points(subject).mean(axis=1) - group.path(subject) * (group.support == "follow")
    points = turn_about_y(points, -group.first.choices.bearing)
    quick = points - smooth(points, 0.8 * group.scene.fps, keep_ends=False)
    points = smooth(points - np.clip(quick, -size * _IGNORED, size * _IGNORED), 0.12 * group.scene.fps, keep_ends=False)
    return float(np.linalg.norm(np.diff(points, 2, axis=0), axis=1).mean() * group.scene.fps**2)
