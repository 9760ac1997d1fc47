"""Where in a motion each action of the repertoire is done."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aesop.generation.repertoire import POSTURES
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.actions import action_frames
from aesop.geometry.body.contact import ANKLES
from aesop.geometry.body.events import find_events
from aesop.geometry.body.kinematics import WRISTS, Kinematics
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.spans import spans
from aesop.research.corpus.action_labels import needs_prop, tidy
from aesop.research.corpus.action_measures import deed
from aesop.research.corpus.phrases import table

WAY_DOWN = "way down"  # between a crouch and lying, in either direction

_SLACK = 3  # frames by which an event's peak may lie outside a mark

# Seconds.
_LONGEST_GAIT = 12.0  # a longer one is judged in parts
_SHORTEST_LASTING = 1.0
_RUN_UP = 0.3  # kept at both ends of a run, so that some runs start and stop
_LONGEST_CHANGE = 4.5  # of posture
_LONGEST_EVENT = 3.5
_CLEAR = 0.5  # around a turn or a stoop, in which nothing more striking happens

# Metres, seconds and radians.
_UPRIGHT_PELVIS, _UPRIGHT_LEAN, _PLAIN_LEAN = 0.8, np.radians(27), np.radians(20)
_SETTLED = 0.06  # above the pelvis's height in a posture
_CHAIR, _DEEP_CROUCH, _ON_FLOOR = (0.35, 0.66), 0.56, 0.3  # heights of the pelvis
_CROUCHING_HEAD = 0.78
_BUSY_HANDS, _BUSY_LIMBS, _TRAVELLING, _STILL = 0.25, 0.45, 0.25, 0.15
_LEG_SWING, _ARM_SWING, _OVERARM = 4.5, 3.0, 2.0
_HANGING = -0.3  # a hand's height over its shoulder
_STOOP, _LOW_HAND, _AT_MOUTH = np.radians(40), 0.5, 0.3
_CLEAR_JUMP, _CLEAR_KICK, _CLEAR_PUNCH = 0.19, 0.6, 0.43  # height of the lowest point and of a foot, and a fist's reach
_CLEAR_TURN, _CLEAR_SPIN = np.radians([65, 270])

Mark = tuple[int, int, str]  # start, stop and side


@dataclass(frozen=True, slots=True)
class Segment:
    """Frames in which one action is done: all of a lasting one, or the heart of one that has a beginning and an end."""

    action: str
    start: int
    stop: int
    side: str


def entries() -> dict[str, dict[str, Any]]:
    return dict(table("repertoire")["actions"])


def find_segments(motion: Motion, about: Mapping[str, Any]) -> list[Segment]:
    """`about` is the motion's row in a data set, with the `label` and `topic` of its clip."""
    label, topic = tidy(about.get("label")), (about.get("topic") or "").lower()
    # A topic that lists several subjects does not say which one this clip is about.
    text = f"{label} / {re.sub(r'^[^(]*[,;][^(]*', '', topic)}"
    if needs_prop(text) or motion.seconds < _SHORTEST_LASTING:
        return []
    is_mannered = re.search(table("repertoire")["mannered"].replace("\n", "|"), text)
    body = Kinematics(motion)
    marks = _marks(body, action_frames(motion))
    found = [Segment(WAY_DOWN, *mark) for mark in marks[WAY_DOWN] if re.search(r"\blie\b|\blay", text)]
    for name, entry in entries().items():
        excluded = ("unless" in entry and re.search(entry["unless"], text)) or (entry.get("plain") and is_mannered)
        if excluded or not re.search(entry.get("label", ""), text):
            continue
        slowest, fastest = entry.get("speed", (0, np.inf))
        marked = [mark for key in entry.get("found", name).split("|") for mark in marks[key]]
        kind = entry.get("event") if marked else None
        peaks = [event.peak * body.fps for event in find_events(motion, [kind])] if kind else None
        for start, stop, side in marked:
            is_bent = entry.get("plain") and np.median(body.lean[start:stop]) > _PLAIN_LEAN
            is_brief = "kind" not in entry and stop - start < _SHORTEST_LASTING * body.fps
            is_seen = peaks is None or any(start - _SLACK <= peak <= stop + _SLACK for peak in peaks)
            if is_seen and not (is_bent or is_brief) and slowest <= np.median(body.speed[start:stop]) <= fastest:
                found.append(Segment(name, start, stop, side if entry.get("sided") else ""))
    return found


def _marks(body: Kinematics, frames: dict[str, Array]) -> dict[str, list[Mark]]:
    marks: dict[str, list[Mark]] = defaultdict(list)
    for finder in (_gaits, _events, _postures, _lying, _activities):
        for key, mark in finder(body, frames):
            marks[key].append(mark)
    return marks


def _told(action: str, start: int, stop: int, body: Kinematics) -> tuple[tuple[str, ...], str]:
    """The keys and the side of an action over some frames."""
    flags = np.zeros(len(body.joints), bool)
    flags[start:stop] = True
    told = deed(action, flags, body)
    return told.keys, told.side


def _gaits(body: Kinematics, frames: dict[str, Array]) -> Iterator[tuple[str, Mark]]:
    for action, margin in (("walk", 0), ("run", round(_RUN_UP * body.fps))):
        for first, last in spans(frames[action]):
            for part in np.array_split(np.arange(first, last), -(-(last - first) // round(_LONGEST_GAIT * body.fps))):
                start, stop = int(part[0]), int(part[-1]) + 1
                keys, side = _told(action, start, stop, body)
                if action == "run" or keys[0] not in ("walk backwards", "walk sideways"):
                    yield keys[0], (max(start - margin, 0), min(stop + margin, len(body.joints)), side)
    for action in ("walk backwards", "walk sideways"):
        for start, stop in spans(frames[action]):
            yield action, (start, stop, _told(action, start, stop, body)[1])


def _events(body: Kinematics, frames: dict[str, Array]) -> Iterator[tuple[str, Mark]]:
    striking = np.any([frames[action] for action in ("jump", "kick", "tumble", "lie", "sit", "crawl")], axis=0)
    quiet = ~body.near(striking, _CLEAR).max(axis=-1)
    for action in ("jump", "kick", "punch", "tumble", "turn", "spin"):
        for start, stop in spans(frames[action]):
            keys, side = _told(action, start, stop, body)
            turned = abs(body.heading[stop - 1] - body.heading[start])
            is_clear = {
                "jump": body.flight[start:stop].max() > _CLEAR_JUMP,
                "kick": body.heights[start:stop, ANKLES].max() > _CLEAR_KICK,
                "punch": body.arms[start:stop, :, 2].max() > _CLEAR_PUNCH,
                "turn": quiet[start:stop].all() and _CLEAR_TURN < turned < _CLEAR_SPIN,
                "spin": quiet[start:stop].all() and turned > _CLEAR_SPIN,
            }.get(action, True)
            if is_clear and stop - start < _LONGEST_EVENT * body.fps:
                yield keys[-1] if action == "jump" else keys[0], (start, stop, side)
    swings = {"leg swing": (ANKLES, _LEG_SWING), "arm swing": (WRISTS, _ARM_SWING)}
    for key, (joints, least) in swings.items():
        speeds = body.joint_speeds[:, joints].max(axis=1)
        if speeds.max() > least:
            yield key, (max(int(speeds.argmax()) - 5, 0), min(int(speeds.argmax()) + 5, len(speeds)), "")
    overarm = (body.rate(body.arms)[..., 2] > _OVERARM) & (body.arms[..., 1] > _SETTLED)
    for hand, side in enumerate(("left", "right")):
        for start, stop in spans(overarm[:, hand] & ~overarm[:, 1 - hand], 2):
            yield "overarm", (start, stop, side)
    for start, stop in spans(body.lean > _UPRIGHT_LEAN):
        is_whole = start > 0 and stop < len(quiet) and stop - start < _LONGEST_EVENT * body.fps
        if is_whole and quiet[start:stop].all() and body.lean[start:stop].max() > _STOOP:
            if body.heights[start:stop, WRISTS].min() < _LOW_HAND:
                yield "reach down", (start, stop, "")
            if body.pelvis_height[start:stop].min() > _UPRIGHT_PELVIS - 0.1:
                yield "stoop", (start, stop, "")


def _postures(body: Kinematics, frames: dict[str, Array]) -> Iterator[tuple[str, Mark]]:
    """Each stay on a seat or in a crouch, with the way down into it and the way up."""
    height = body.pelvis_height
    upright = np.flatnonzero((height > _UPRIGHT_PELVIS) & (body.lean < _UPRIGHT_LEAN))
    postures = {
        "seated": frames["sit"] & (height > _CHAIR[0]) & (height < _CHAIR[1]),
        "crouched": frames["crouch"] & (height < _DEEP_CROUCH) & (body.speed < 2 * _STILL),
    }
    for posture, flags in postures.items():
        down, stay, up = POSTURES[posture]
        for start, stop in spans(flags, 0.2 * body.fps):
            settled = start + np.flatnonzero(height[start:stop] < np.median(height[start:stop]) + _SETTLED)
            first, last = int(settled[0]), int(settled[-1]) + 1
            for begin, end in spans(body.joint_speeds[first:last].mean(axis=1) < _STILL):
                yield stay, (first + begin, first + end, "")
            before, after = upright[upright < start], upright[upright >= stop]
            lowest = height[first:last].min() - 2 * _SETTLED  # the way must not pass through a lower posture
            if len(before) and first - before[-1] < _LONGEST_CHANGE * body.fps:
                way = slice(int(before[-1]), first + 1)
                if height[way].min() > lowest and not (flags[way.start : start].any() or frames["tumble"][way].any()):
                    yield down, (way.start, way.stop, "")
            if len(after) and after[0] - last < _LONGEST_CHANGE * body.fps:
                way = slice(last - 1, int(after[0]) + 1)
                if height[way].min() > lowest and not (flags[stop : way.stop].any() or frames["tumble"][way].any()):
                    yield up, (way.start, way.stop, "")


def _lying(body: Kinematics, frames: dict[str, Array]) -> Iterator[tuple[str, Mark]]:
    head = body.heights[:, sk.HEAD]
    crouching = np.flatnonzero((head > _CROUCHING_HEAD) & (body.pelvis_height > _ON_FLOOR))
    for start, stop in spans(frames["lie"]):
        flat = start + np.flatnonzero(head[start:stop] < np.median(head[start:stop]) + _SETTLED / 2)
        first, last = int(flat[0]), int(flat[-1]) + 1
        if body.joint_speeds[first:last].mean() < _STILL:
            yield "lie still", (first, last, "")
        if len(before := crouching[crouching < start]):
            yield WAY_DOWN, (int(before[-1]), first + 1, "")
        if len(after := crouching[crouching >= stop]):
            yield WAY_DOWN, (last - 1, int(after[0]) + 1, "")


def _activities(body: Kinematics, frames: dict[str, Array]) -> Iterator[tuple[str, Mark]]:
    """Things that go on for a while. Most say only that the actor is busy, and the label says with what."""
    on_feet = body.pelvis_height > _DEEP_CROUCH
    hands, limbs = (body.average(body.joint_speeds[:, ends].mean(axis=1), 0.5) for ends in (WRISTS, WRISTS + ANKLES))
    to_mouth = np.linalg.norm(body.pose[:, WRISTS] - body.pose[:, [sk.HEAD]], axis=-1).min(axis=1) < _AT_MOUTH
    overhead = body.arms[..., 1].min(axis=1) > _STILL
    flags = {action: frames[action] for action in ("stand", "dance", "raise arms")} | {
        "crawl": frames["crawl"] & (body.pelvis_height > _ON_FLOOR),
        "at ease": frames["stand"] & (body.arms[..., 1].max(axis=1) < _HANGING) & (hands < _BUSY_HANDS),
        "sit on the floor": frames["sit"] & (body.pelvis_height < _ON_FLOOR),
        "gesture": on_feet & (hands > _BUSY_HANDS) & ~frames["walk"] & ~frames["run"],
        "lively": on_feet & (limbs > _BUSY_LIMBS),
        "travel": on_feet & (body.velocity[:, 2] > _TRAVELLING),
        "sparring": on_feet & body.near(frames["punch"], 0.8).max(axis=-1),
        "jacks": body.near(overhead, 0.6).max(axis=-1) & body.near(body.flight > 0.02, 0.6).max(axis=-1),
        "hand to mouth": on_feet & body.near(to_mouth, 0.5).max(axis=-1) & (body.speed < _STILL),
    }
    for key, each in flags.items():
        for start, stop in spans(each):
            yield key, (start, stop, "")
    raised = (body.arms[..., 1] > -_SETTLED) & body.near(frames["wave"], 1.0).max(axis=-1)[:, None]
    for hand, side in enumerate(("left", "right")):
        for start, stop in spans(raised[:, hand] & (body.arms[:, 1 - hand, 1] < -2 * _SETTLED)):
            yield "wave", (start, stop, side)
