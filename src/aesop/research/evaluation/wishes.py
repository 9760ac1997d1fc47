"""Whether a shot grants each wish of a prompt. `wishes.toml` explains how wishes are written down."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import GROUND, Array, azimuth, unit, wrap
from aesop.geometry.body import skeleton as sk
from aesop.research.evaluation.observed import SIZE_NAMES, Observed
from aesop.research.judge import PITCHES, VIEWS, is_shaky
from aesop.shot import Shot

MOVES = {name: (axis, 2 * side - 1) for axis, pair in enumerate(m.AXES.values()) for side, name in enumerate(pair)}
_AMOUNT, _LENS = 0.05, 0.01  # the shares by which these may be missed
_TIME, _EVENT = 0.2, 0.5  # seconds, likewise
_UNDER_WAY = 0.05  # of its peak speed, from which a move has begun
_END = 0.2  # seconds that are the start or the end of a shot
_MOST_FRAMES = 0.9  # the share of a shot in which a framing must hold
_WHIP, _CRASH_SECONDS = 150, 0.5  # °/s
_NO_TRAVEL = 0.05  # metres of path
_DRONE = 8  # metres of height
_FLY_BY_DISTANCE, _FLY_BY_SPEED = 3, 4  # metres, m/s
_OWN_EYES, _ALONG_THE_GAZE = 0.3, 45  # metres, degrees
_DUTCH = 7  # degrees
TRAVEL_VIEWS = {"lead": (0, 60), "alongside": (30, 150), "follow": (120, 180)}  # degrees off straight ahead


@dataclass(frozen=True)
class Verdict:
    wish: str
    granted: bool
    found: str  # what was measured, for whoever looks into a miss


Finding = tuple[object, object]  # whether it holds, and what was measured


def verdicts(shot: Shot, wishes: str, intensity: float = 1.0, event: float = 0.0) -> list[Verdict]:
    """`event` is the time of the peak that the prompt refers to, if it refers to one.

    Whether a camera follows is a guess, which a quick move can mislead. Stated amounts that are met only under the
    other guess settle the matter.
    """
    guessed = Observed.of(shot)
    amounts = [wish.split("=") for wish in wishes.split() if "=" in wish and wish.partition("=")[0] in MOVES]
    readings = guessed, replace(guessed, follows=not guessed.follows)
    fitting = (each for each in readings if all(_move(each, name, amount, intensity)[0] for name, amount in amounts))
    return list(_verdicts(next(fitting, guessed), wishes, intensity, event))


def _verdicts(whole: Observed, wishes: str, intensity: float, event: float) -> Iterator[Verdict]:
    move = ""
    for wish in wishes.split():
        asked, _, when = wish.partition("@")
        name, _, value = asked.partition("=")
        seen = replace(whole, frames=_frames(when, whole.shot)) if when else whole
        if name in MOVES:
            move, (granted, found) = name, _move(seen, name, value, intensity)
        elif name in ("begins", "halfway", "ends"):
            found = _times(seen, move)[name]
            late, allowed = (found - event, _EVENT) if value == "event" else (found - float(value), _TIME)
            granted, found = abs(late) <= allowed + 1e-9, f"{late:+.2f} s"
        else:
            granted, found = _CHECKS[name](seen, value)
        yield Verdict(wish, bool(granted), f"{found:.3g}" if isinstance(found, float) else str(found))


def _frames(when: str, shot: Shot) -> slice:
    count, end = len(shot.camera), round(_END * shot.fps)
    if when in ("start", "end"):
        return slice(0, end) if when == "start" else slice(count - end, count)
    first, last = when.split(":")
    return slice(round(float(first or 0) * shot.fps), round(float(last) * shot.fps) + 1 if last else count)


def _move(seen: Observed, name: str, amount: str, intensity: float) -> Finding:
    axis, sign = MOVES[name]
    made = sign * seen.steps[axis].sum()
    if not amount:  # in a sequence it may be undone again, so the farthest that it gets counts
        done = np.cumsum([0, *sign * seen.steps[axis]])
        made = (done - np.minimum.accumulate(done)).max()
        return made >= m.LEAST[axis], made
    if axis == m.ZOOM:
        return _near(np.exp(made), float(amount) ** intensity, _AMOUNT)
    return _near(made if axis <= m.PEDESTAL else np.degrees(made), float(amount) * intensity, _AMOUNT)


def _near(found: float, asked: float, share: float) -> Finding:
    return abs(found - asked) <= share * asked, found


def _times(seen: Observed, move: str) -> dict[str, float]:
    """Of the stretch about a move's peak speed."""
    axis, sign = MOVES[move]
    speeds = sign * seen.steps[axis]
    peak, resting = speeds.argmax(), np.flatnonzero(speeds < _UNDER_WAY * speeds.max())
    frames = {
        "begins": resting[resting < peak].max(initial=-1) + 1,
        "halfway": np.argmax(np.cumsum(speeds) >= speeds.sum() / 2) + 0.5,
        "ends": resting[resting > peak].min(initial=len(speeds)),
    }
    return {name: float(frame + seen.frames.start) / seen.shot.fps for name, frame in frames.items()}


def _in_order(seen: Observed, moves: str) -> Finding:
    halves = [round(_times(seen, move)["halfway"], 1) for move in moves.split(",")]
    return (np.diff(halves) > 2 * _TIME).all(), halves


def _only(seen: Observed, moves: str) -> Finding:
    """No move but these, and those that keeping the aim implies. A travelling actor may be panned with."""
    asked = np.zeros((1, len(m.AXES)), int)
    asked[0, [MOVES[move][0] for move in moves.split(",") if move]] = 1
    unasked = m.moves_unasked(m.moves_made(seen.steps.sum(axis=1)[None]), asked)[0]
    return not unasked.any(), [name for name, made in zip(m.AXES, unasked, strict=True) if made]


def _no_move(seen: Observed, _: str) -> Finding:
    """The lens stays where it is, and makes no pan, tilt, roll or zoom."""
    path, turns = m.path_length(seen.camera.position), np.abs(seen.steps.sum(axis=1))[m.PAN : m.ARC]
    return path < _NO_TRAVEL and (turns < m.LEAST[m.PAN : m.ARC]).all(), f"{path:.3f} m, {turns.round(2)}"


def _whip(seen: Observed, _: str) -> Finding:
    peak = np.degrees(m.turn_between(seen.camera.matrix[1:], seen.camera.matrix[:-1]).max()) * seen.shot.fps
    return peak >= _WHIP and seen.shows()[[0, -1]].any(), peak


def _crash(seen: Observed, way: str) -> Finding:
    frames, focal = int(_CRASH_SECONDS * seen.shot.fps), seen.focal_lengths ** (-1 if way == "out" else 1)
    factor = (focal[frames:] / focal[:-frames]).max()
    return factor >= 2, factor


def _drone(seen: Observed, way: str) -> Finding:
    climb = np.diff(seen.camera.position[[0, -1], 1]).item() * (1 if way == "up" else -1)
    return climb >= _DRONE, climb


def _fly_by(seen: Observed, _: str) -> Finding:
    apart = np.linalg.norm(seen.camera.position - seen.joints()[:, sk.SPINE2], axis=1)
    speed = np.linalg.norm(np.gradient(seen.camera.position, axis=0)[apart.argmin()]) * seen.shot.fps
    return apart.min() <= _FLY_BY_DISTANCE and speed >= _FLY_BY_SPEED, f"{apart.min():.1f} m, {speed:.1f} m/s"


def _turntable(seen: Observed, _: str) -> Finding:
    """Each step, and the one from the last frame back to the first, is the same share of a whole turn."""
    camera = seen.camera[[*range(len(seen.camera)), 0]]
    turns = np.abs(np.diff(camera.angles[0])) * len(seen.camera) / (2 * np.pi)
    strides = np.linalg.norm(np.diff(camera.position, axis=0), axis=1)
    error = max(np.abs(turns - 1).max(), np.abs(strides / max(np.median(strides), 1e-9) - 1).max())
    return error <= _AMOUNT, error


def _entrance(seen: Observed, _: str) -> Finding:
    shown = seen.shows()
    return not shown[0] and shown[-1], shown[[0, -1]]


def _exit(seen: Observed, _: str) -> Finding:
    shown = seen.shows()
    return shown[0] and not shown[-1], shown[[0, -1]]


def _mostly(frames: Array) -> Finding:
    share = float(frames.mean()) if len(frames) else 1.0
    return share >= _MOST_FRAMES, share


def within(values: Array, bounds: tuple[float, float]) -> Array:
    return (values >= bounds[0]) & (values <= bounds[1])


def _size(seen: Observed, value: str) -> Finding:
    size, _, actor = value.partition(",")
    return seen.size(_number(actor)) == size, seen.frame_height(_number(actor))


def _view(seen: Observed, view: str) -> Finding:
    around = azimuth(seen.camera.position - seen.joints()[:, sk.PELVIS]) - azimuth(seen.track.mean_facing)
    off = np.degrees(np.median(np.abs(wrap(around))))
    return within(off, VIEWS[view]), off


def _angle(seen: Observed, angle: str) -> Finding:
    _, pitch, roll = np.degrees(np.median(seen.camera.angles, axis=1))
    return (abs(roll) >= _DUTCH, roll) if angle == "dutch" else (within(pitch, PITCHES[angle]), pitch)


def _over(seen: Observed, actor: str) -> Finding:
    near, far = _number(actor), 1 - _number(actor)
    head = seen.eyes(near)
    behind = ((seen.camera.position - head) * (seen.eyes(far) - head) * GROUND).sum(axis=1) < 0
    shoulder = seen.in_view(seen.joints(near)[:, [sk.HEAD, sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]]) | seen.in_view(head)
    holds = _mostly(behind & shoulder & seen.shows_eyes(far))[0]
    found = (
        f"behind {behind.mean():.0%}, shoulder {shoulder.mean():.0%}, eyes {seen.shows_eyes(far).mean():.0%}, "
        f"{seen.frame_height(far):.2f} m"
    )
    return holds and SIZE_NAMES.index(seen.size(far)) <= SIZE_NAMES.index("medium_full"), found


def _point_of_view(seen: Observed, actor: str) -> Finding:
    viewer = _number(actor)
    at_the_eyes = np.linalg.norm(seen.camera.position - seen.eyes(viewer), axis=1) <= _OWN_EYES
    if seen.shot.others:
        looks = seen.shows_eyes(1 - viewer, ignoring=viewer)
    else:
        looks = (unit(seen.camera.forward * GROUND) * seen.track.facing).sum(axis=1) > np.cos(
            np.radians(_ALONG_THE_GAZE)
        )
    return _mostly(at_the_eyes & looks)[0], f"at the eyes {at_the_eyes.mean():.0%}, looking {looks.mean():.0%}"


def _centred_on(seen: Observed, actor: str) -> Finding:
    """This actor is in view, and nearer to the middle than the other."""
    own, other = (abs(np.median(seen.on_screen(each)[:, 0])) for each in (_number(actor), 1 - _number(actor)))
    return own < min(other, 1), f"{own:.2f} against {other:.2f}"


def _number(actor: str) -> int:
    return "AB".index(actor or "A")


_CHECKS: dict[str, Callable[[Observed, str], Finding]] = {
    "order": _in_order,
    "only": _only,
    "no_move": _no_move,
    "still": lambda seen, _: (m.is_still(seen.camera), m.path_length(seen.camera.position)),
    "lens": lambda seen, mm: _near(max(seen.focal_lengths, key=lambda f: abs(f - float(mm))), float(mm), _LENS),
    "first_lens": lambda seen, mm: _near(seen.focal_lengths[0], float(mm), _LENS),
    "last_lens": lambda seen, mm: _near(seen.focal_lengths[-1], float(mm), _LENS),
    "height": lambda seen, metres: _near(
        np.median(seen.camera.position[:, 1]) - seen.shot.actor.floor, float(metres), _AMOUNT
    ),
    "distance": lambda seen, metres: _near(np.median(seen.over_the_ground()), float(metres), _AMOUNT),
    "whip": _whip,
    "crash": _crash,
    "drone": _drone,
    "fly_by": _fly_by,
    "turntable": _turntable,
    "entrance": _entrance,
    "exit": _exit,
    "size": _size,
    "not_size": lambda seen, size: (seen.size() != size, seen.size()),
    "view": _view,
    "angle": _angle,
    "travel": lambda seen, view: _mostly(within(seen.off_the_path(), TRAVEL_VIEWS[view])),
    "handheld": lambda seen, _: (is_shaky(seen.camera, seen.shot.fps), ""),
    "steady": lambda seen, _: (not is_shaky(seen.camera, seen.shot.fps), ""),
    "sees": lambda seen, actor: _mostly(seen.shows_eyes(_number(actor))),
    "two_shot": lambda seen, _: _mostly(seen.shows_eyes(0) & seen.shows_eyes(1)),
    "over": _over,
    "point_of_view": _point_of_view,
    "on": _centred_on,
    "noted": lambda seen, word: (any(word in note.lower() for note in seen.shot.notes), ""),
}
