"""Several actions in turn, spliced from recorded stretches of each, for the human flow to learn timelines from."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from aesop.generation import human_features as hf
from aesop.generation.action_plan import AskedAction, Step, least_seconds, plan_steps, usual_seconds
from aesop.generation.repertoire import POSTURES, Repertoire, known_action
from aesop.geometry.arrays import Array, ease, interpolate, smooth
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS, Motion
from aesop.progress import with_progress
from aesop.research.corpus import falls
from aesop.research.corpus.dataset import Dataset
from aesop.research.corpus.segments import WAY_DOWN, Segment, entries, find_segments

_CANDIDATES = 20  # for each part of a chain, among which the best-fitting are chosen
_CHOICE_NOISE = 0.5  # in units of the mismatch at a seam, so that awkward stretches are practised too
_SEAM_FRAMES = (3, 8)  # over which each side of a seam gives way: an action with a course of its own, and a lasting one
_PACE = 0.1  # by which a stretch may be played faster or slower
_LONGEST_HEART = 1.4  # of an action's usual time
_WILDEST_TURN = 0.5  # radians a frame; a heading is noise where the hips are on edge
_MADE_UP = 60  # falls of each kind, and ways of lying down
_LEAD_FRAMES = 20
_COUNTS = (0.36, 0.3, 0.2, 0.14)  # how often a chain is asked for one to four actions
_MEANWHILE = 0.15  # how often the arms are given something to do, where they are free
_SWING_SECONDS = 0.2  # quicker movements of the arms are exaggerated
_SIDES = ("left", "right")

_ARM_JOINTS = (sk.LEFT_ELBOW, sk.RIGHT_ELBOW, sk.LEFT_WRIST, sk.RIGHT_WRIST)
_SHOULDERS = (sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER)
_COMPARED = (sk.LEFT_KNEE, sk.RIGHT_KNEE, sk.LEFT_ANKLE, sk.RIGHT_ANKLE, sk.HEAD, sk.LEFT_WRIST, sk.RIGHT_WRIST)


def _places(joints: tuple[int, ...]) -> Array:
    """The features that hold those joints' positions."""
    return (hf.JOINTS.start + 3 * (np.array(joints)[:, None] - 1) + np.arange(3)).ravel()


_RATES = slice(hf.STEP.start, hf.YAW_STEP.stop)
_ARM_TURNS = slice(hf.ROTATIONS.start + 6 * sk.LEFT_SHOULDER, hf.ROTATIONS.stop)
_STATE = np.concatenate([np.arange(hf.YAW_STEP.stop), _places(_COMPARED)])
_STATE_UNITS = np.array([0.06, 0.02, 0.02, 0.05, *[0.2] * (3 * len(_COMPARED))], np.float32)


@dataclass(frozen=True, eq=False)
class _Source:
    features: Array  # of the whole motion
    segment: Segment
    clip: str


@dataclass(frozen=True, eq=False)
class _Cut:
    """`frames` frames that are played from the `span` frames of a source after `start`."""

    source: _Source
    start: float
    span: float
    frames: int

    def features(self) -> Array:
        first = int(self.start)
        stretch = self.source.features[first : math.ceil(self.start + self.span) + 1].astype(np.float32)
        pace = self.span / self.frames
        played = interpolate(stretch, self.start - first + pace * np.arange(self.frames))
        played[:, _RATES] *= pace
        return played

    def edges(self) -> Array:
        """(2, 2, state) frames on both sides of the start and of the end."""
        last = len(self.source.features) - 1
        at = [min(max(round(edge) + off, 0), last) for edge in (self.start, self.start + self.span) for off in (-1, 1)]
        return self.source.features[at][:, _STATE].reshape(2, 2, -1)


class Chains:
    """`repertoire` holds the actions that the train split shows."""

    def __init__(self, data: Dataset, stride: int) -> None:
        self.stride, self.book = stride, entries()
        found = _recorded(data)
        found |= _made_up(found, np.random.default_rng(0))
        self.sources: dict[tuple[str, str], list[_Source]] = defaultdict(list)
        self.repertoire: Repertoire = {}
        for name, entry in self.book.items():
            known = known_action(entry)
            for source in found.get(name, ()):
                heart = source.features[source.segment.start : source.segment.stop]
                is_slow = known.kind != "lasting" and len(heart) > _LONGEST_HEART * known.seconds * FPS
                if not is_slow and np.abs(heart[:, hf.YAW_STEP]).max() < entry.get("wildest", _WILDEST_TURN):
                    self.repertoire[name] = known
                    for side in {"", source.segment.side}:
                        self.sources[name, side].append(source)
        self.names = list(self.repertoire)
        self.shares = np.array([self.book[name].get("share", 1) for name in self.names], float)
        self._weights = {key: _weights(each) for key, each in self.sources.items()}

    @property
    def is_complete(self) -> bool:
        """Whether an actor can get from any posture to any other."""
        return all(name in self.repertoire for names in POSTURES.values() for name in names)

    def draw_steps(self, rng: np.random.Generator) -> list[Step]:
        """A timeline such as a prompt might give."""
        count = 1 + rng.choice(len(_COUNTS), p=_COUNTS)
        asked = [self._draw_action(rng) for _ in range(count)]
        least, usual = least_seconds(asked, self.repertoire), usual_seconds(asked, self.repertoire)
        is_brief = count == 1 and self.repertoire[asked[0].name].kind != "lasting" and rng.random() < 0.5
        seconds = rng.uniform(least, usual + 1 if is_brief else max(1.2 * usual, 9))
        tokens = round(min(seconds * FPS, hf.LONGEST_CLIP) / self.stride)
        if least > hf.LONGEST_CLIP / FPS:
            return self.draw_steps(rng)
        return plan_steps(asked, self.repertoire, max(tokens, 1), self.stride / FPS)

    def splice(self, steps: list[Step], rng: np.random.Generator) -> Array:
        """(T, 199) features that follow the steps."""
        # Whoever has just got down stays as they are: no other clip lies or crouches in quite the same way.
        frozen = [n > 0 and step.action.name in ("lie still", "stay crouched") for n, step in enumerate(steps)]
        parts = [
            (number, [self._cut(step.action.name, self._side(step.action), frames, rng) for _ in range(_CANDIDATES)])
            for number, step in enumerate(steps)
            if not frozen[number]
            for frames in self._part_lengths(step)
        ]
        chosen = _best_path([cuts for _, cuts in parts], rng)
        pieces: list[tuple[Array, bool]] = []
        for number, step in enumerate(steps):
            lasts = self.repertoire[step.action.name].kind == "lasting"
            if frozen[number]:
                still = pieces[-1][0][[-1] * (step.tokens * self.stride)]
                still[:, _RATES] = 0
                pieces.append((still, lasts))
            played = [cut.features() for (owner, _), cut in zip(parts, chosen, strict=True) if owner == number]
            entry, to_left = self.book[step.action.name], (step.action.side or rng.choice(_SIDES)) == "left"
            for each in played:
                each[:, hf.YAW_STEP] += entry.get("curve", 0) / FPS * (1 if to_left else -1)
                if "exaggerate" in entry:
                    hands = each[:, _places(_ARM_JOINTS)]
                    swing = hands - smooth(hands, _SWING_SECONDS * FPS, keep_ends=False)
                    each[:, _places(_ARM_JOINTS)] += (entry["exaggerate"] - 1) * swing
            if step.action.arms and played:
                arms = self.splice([Step(AskedAction(step.action.arms, step.action.side), step.tokens)], rng)
                played = [_with_arms(_seamless([(each, lasts) for each in played]), arms)]
            pieces += [(each, lasts) for each in played]
        return _seamless(pieces)

    def _draw_action(self, rng: np.random.Generator) -> AskedAction:
        name = self.names[rng.choice(len(self.names), p=self.shares / self.shares.sum())]
        known, action = self.repertoire[name], AskedAction(name)
        if known.frees_arms and rng.random() < _MEANWHILE:
            action = replace(action, arms=str(rng.choice([n for n in self.names if self.repertoire[n].arms])))
        if self.repertoire[action.arms or name].sided and rng.random() < 0.45:
            action = replace(action, side=str(rng.choice(_SIDES)))
        return replace(action, times=2) if known.kind == "repeated" and rng.random() < 0.12 else action

    def _side(self, action: AskedAction) -> str:
        """The side that the source must have."""
        return action.side if (action.name, action.side) in self.sources and not action.arms else ""

    def _part_lengths(self, step: Step) -> list[int]:
        """A lasting step that is longer than most recordings is made of several."""
        frames = step.tokens * self.stride
        if self.repertoire[step.action.name].kind != "lasting":
            return [frames]
        key = step.action.name, self._side(step.action)
        lengths, weights = self._weights[key]
        order = np.argsort(lengths)
        most = lengths[order[np.searchsorted(weights[order].cumsum(), 0.6 * weights.sum())]]
        return [len(part) for part in np.array_split(np.arange(frames), math.ceil(frames / most))]

    def _cut(self, name: str, side: str, frames: int, rng: np.random.Generator) -> _Cut:
        known, (lengths, weights) = self.repertoire[name], self._weights[name, side]
        shares = (weights * (lengths >= frames) if known.kind == "lasting" else weights).cumsum()
        source = self.sources[name, side][np.searchsorted(shares, rng.random() * shares[-1], "right")]
        segment, pace = source.segment, 1 + _PACE * rng.uniform(-1, 1)
        heart = segment.stop - segment.start
        if known.kind == "lasting":
            span = min(pace * frames, heart - 1)
            return _Cut(source, segment.start + rng.random() * (heart - 1 - span), span, frames)
        # A hurried action loses some of its approach, and is played somewhat faster.
        span = min(max(pace * math.sqrt(frames * known.seconds * FPS), heart + 4), len(source.features) - 1)
        start = segment.start - (span - heart) * rng.uniform(0.47, 0.53)
        return _Cut(source, min(max(start, 0), len(source.features) - 1 - span), span, frames)


def _recorded(data: Dataset) -> dict[str, list[_Source]]:
    found = defaultdict(list)
    for index in with_progress("finding actions", range(len(data.motions))):
        if (about := data.motions[index])["split"] == "train":
            for segment in find_segments(Motion(data.positions[index].astype(float), FPS), about):
                found[segment.action].append(_Source(data.features[index], segment, about["file"]))
    return found


def _made_up(found: dict[str, list[_Source]], rng: np.random.Generator) -> dict[str, list[_Source]]:
    def positions(source: _Source, first: int, last: int) -> Array:
        return hf.features_to_positions(source.features[first:last].astype(float))

    def lead(*names: str) -> Array:
        sources = found[str(rng.choice([name for name in names if found[name]]))]
        source = sources[rng.integers(len(sources))]
        first = int(rng.integers(source.segment.start, source.segment.stop - _LEAD_FRAMES))
        return positions(source, first, first + _LEAD_FRAMES)

    def add(name: str, made: Array, start: int, stop: int) -> None:
        sources[name].append(_Source(hf.positions_to_features(made), Segment(name, start, stop, ""), name))

    ways = [positions(each, each.segment.start, each.segment.stop) for each in found[WAY_DOWN]]
    ways = [way if way[0, sk.HEAD, 1] > way[-1, sk.HEAD, 1] else way[::-1] for way in ways]
    sources: dict[str, list[_Source]] = defaultdict(list)
    for name, face_down in (("fall", True), ("fall backwards", False)):
        some = [way for way in ways if falls.is_face_down(way[-1]) == face_down and found["stand"]]
        for number in range(_MADE_UP if some else 0):
            way = some[number % len(some)]
            add(name, *falls.fall(lead("stand", "walk", "run") if face_down else lead("stand"), way))
            made, start, stop = falls.lie_down(lead("stand"), way)
            add("lie down", made, start, stop)
            add("get up", made[::-1], len(made) - stop, len(made) - start)
    return sources


def _weights(sources: list[_Source]) -> tuple[Array, Array]:
    """The lengths and weights of an action's sources. A long clip mostly repeats itself, and weighs little more."""
    lengths = np.array([each.segment.stop - each.segment.start for each in sources])
    totals: Counter[str] = Counter()
    for each, length in zip(sources, lengths, strict=True):
        totals[each.clip] += length
    return lengths, lengths / np.array([totals[each.clip] for each in sources]) ** 0.6


def _best_path(candidates: list[list[_Cut]], rng: np.random.Generator) -> list[_Cut]:
    """One cut from each list, such that each ends much as the next begins (Viterbi)."""
    edges = [np.array([cut.edges() for cut in cuts]).reshape(len(cuts), 2, 2, -1) / _STATE_UNITS for cuts in candidates]
    cost, choices = _CHOICE_NOISE * rng.gumbel(size=_CANDIDATES), []
    for before, after in pairwise(edges):
        mismatch = np.linalg.norm(
            (before[:, None, 1] - after[None, :, 0]).reshape(_CANDIDATES, _CANDIDATES, -1), axis=-1
        )
        totals = cost[:, None] + mismatch
        choices.append(totals.argmin(axis=0))
        cost = totals.min(axis=0) + _CHOICE_NOISE * rng.gumbel(size=_CANDIDATES)
    path = [int(cost.argmin())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    return [cuts[index] for cuts, index in zip(candidates, reversed(path), strict=True)]


def _seamless(pieces: list[tuple[Array, bool]]) -> Array:
    """Features end to end. The jump at each seam is spread over its two sides, and more over one that lasts."""
    joined, seam = np.concatenate([features for features, _ in pieces]), 0
    for (before, lasted), (after, lasts) in pairwise(pieces):
        seam += len(before)
        back, ahead = min(_SEAM_FRAMES[lasted], len(before)), min(_SEAM_FRAMES[lasts], len(after))
        ramp = ease((np.arange(back + ahead) + 0.5) / (back + ahead)) - (np.arange(back + ahead) >= back)
        joined[seam - back : seam + ahead] += ramp[:, None] * (joined[seam] - joined[seam - 1])
    return joined


def _with_arms(body: Array, arms: Array) -> Array:
    mixed, shoulders = body.copy(), _places(_SHOULDERS * 2)
    mixed[:, _places(_ARM_JOINTS)] = arms[:, _places(_ARM_JOINTS)] - arms[:, shoulders] + body[:, shoulders]
    mixed[:, _ARM_TURNS] = arms[:, _ARM_TURNS]
    return mixed
