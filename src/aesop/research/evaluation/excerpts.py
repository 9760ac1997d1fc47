"""Recorded motions to direct, by what happens in them, and pairs of actors who share a world."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import azimuth, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.events import EVENT_KINDS, find_events
from aesop.geometry.body.motion import FPS, Motion
from aesop.io.readers import read_actors
from aesop.research.corpus.dataset import Dataset
from aesop.research.corpus.sources import read_pairs

LIVELY = ("dances and jumps", "fights", "falls", "walks that turn")
_SECONDS = 8
_SHORTEST, _LONG = 3, 7  # seconds; times in prompts need the second
_MOST_CLIPS = 300
_IN_PLACE = 0.4  # metres from the middle of the path
_STEADY_FACING = 0.85  # length of the mean facing
_WALKS, _UPRIGHT = 2.0, 1.1  # metres of path, and from the floor to the head
_WALKING, _LIVELY_HEAD = 0.4, 0.45  # m/s of the path, and of the head about it
_FORWARDS = 0.7  # cosine between facing and travel; "behind" has no one meaning for whoever walks backwards
_TURNS, _STRAIGHT = np.radians(90), 0.25  # of the direction of travel; metres off the line
_ROOM_FOR_A_MOVE = 1.2  # seconds on either side of an event
_RATES, _STATURES = (24, 25, 30), (1.55, 1.9)


@dataclass(frozen=True, eq=False)
class Excerpt:
    name: str  # its file and seconds
    actors: tuple[Motion, ...]
    event: float = 0.0  # seconds to the peak of the event for which it was chosen

    def varied(self, rng: random.Random) -> "Excerpt":
        """At another rate, stature, place and heading, since a data set has only one of each."""
        scale, turn = rng.uniform(*_STATURES) / sk.REST_STATURE, rng.uniform(0, 2 * np.pi)
        offset = np.array([rng.uniform(-5, 5), 0, rng.uniform(-5, 5)])
        positions = turn_about_y(self.actors[0].positions * scale, turn) + offset
        return replace(self, actors=(Motion(positions, FPS).resampled(rng.choice(_RATES)),))

    def first(self, seconds: float) -> "Excerpt":
        frames = np.arange(min(round(seconds * self.actors[0].fps), len(self.actors[0])))
        return replace(self, actors=tuple(actor.sampled(frames, actor.fps) for actor in self.actors))


class Excerpts:
    """Stretches of one split's recorded motions. One may be of several kinds."""

    def __init__(self, data: Dataset, split: str) -> None:
        recorded = recorded_motions(data, split)
        self._all, self._whole = [], []
        for index in random.Random(0).sample(recorded, min(len(recorded), _MOST_CLIPS)):
            about, positions = data.motions[index], data.positions[index].astype(float)
            file, offset = about.get("file"), about.get("start", 0)
            self._whole.append(Excerpt(f"{file} from {offset:g} s", (Motion(positions, FPS),)))
            for start in range(0, len(positions) - _SHORTEST * FPS + 1, _SECONDS * FPS)[:4]:
                motion = Motion(positions[start : start + _SECONDS * FPS], FPS)
                self._all.append(Excerpt(f"{file} from {offset + start / FPS:g} s", (motion,)))

    def scenes(self, rng: random.Random) -> list[Excerpt]:
        """Each motion at its whole length."""
        return [each.varied(rng) for each in self._whole]

    def draw(self, kind: str, rng: random.Random) -> Excerpt | None:
        """`kind` is one of `_kinds`, or an event that happens just once. None if the split has no such motion."""
        for excerpt in rng.sample(self._by_kind[kind], len(self._by_kind[kind])):
            excerpt = excerpt.varied(rng)
            if kind not in EVENT_KINDS:
                return excerpt
            events = find_events(excerpt.actors[0], [kind])  # a faint one may come or go with the rate and stature
            if len(events) == 1 and _has_room(events[0].peak, excerpt.actors[0]):
                return replace(excerpt, event=events[0].peak)
        return None

    def lacks(self, kind: str) -> bool:
        return not self._by_kind[kind]

    @cached_property
    def _by_kind(self) -> dict[str, list[Excerpt]]:
        found: dict[str, list[Excerpt]] = defaultdict(list)
        for excerpt in self._all:
            (motion,), peaks = excerpt.actors, defaultdict(list)
            for event in find_events(motion):
                peaks[event.kind].append(event.peak)
            for kind, (peak, *more) in peaks.items():
                found[kind] += [excerpt] * (not more and _has_room(peak, motion))
            for name, holds in _kinds(motion, set(peaks)).items():
                found[name] += [excerpt] * bool(holds)
        return found


def _has_room(peak: float, motion: Motion) -> bool:
    return _ROOM_FOR_A_MOVE <= peak <= motion.seconds - _ROOM_FOR_A_MOVE


def _kinds(motion: Motion, events: set[str]) -> dict[str, object]:
    track = ActorTrack(motion.positions)
    steps = np.diff(track.path, axis=0)
    speeds = np.linalg.norm(steps, axis=1) * FPS
    going, forwards = speeds > _WALKING, (unit(steps) * track.facing[1:]).sum(axis=1) > _FORWARDS
    walks = speeds.sum() / FPS > _WALKS and going.mean() > 0.7 and forwards[going].mean() > 0.9
    walks &= np.median(motion.positions[:, sk.HEAD, 1]) > _UPRIGHT
    head = np.linalg.norm(np.diff(motion.positions[:, sk.HEAD], axis=0) - steps, axis=1).mean() * FPS
    sideways = turn_about_y(track.path - track.path[0], -azimuth(track.travel))[:, 0]
    fights, in_place = events & {"kick", "punch"}, track.reach < _IN_PLACE
    return {
        "any": True,
        "long": motion.seconds >= _LONG,
        "in place": in_place,
        "standing": in_place and np.linalg.norm(track.mean_facing) > _STEADY_FACING and head < _LIVELY_HEAD / 3,
        "fights": fights,
        "falls": "fall" in events,
        "dances and jumps": head > _LIVELY_HEAD and not fights and "fall" not in events,
        "walks that turn": walks and np.ptp(np.unwrap(azimuth(steps[going]))) > _TURNS,
        "straight walks": walks and np.linalg.norm(track.travel) > _WALKS and np.abs(sideways).max() < _STRAIGHT,
        "no kick": "kick" not in events and head < _LIVELY_HEAD / 3,
    }


def pair_excerpts(path: Path, split: str) -> list[Excerpt]:
    """The two-person takes of one split."""
    excerpts = []
    for pair in read_pairs(path):
        if pair.split == split:
            actors = read_actors(path.parent / pair.a, path.parent / pair.b)
            seconds = min(actor.seconds for actor in actors)
            cut = (actor.sampled(np.arange(round(seconds * actor.fps)), actor.fps) for actor in actors)
            excerpts.append(Excerpt(str(pair), tuple(cut)))
    return excerpts


def recorded_motions(data: Dataset, split: str) -> list[int]:
    """Neither mirrored nor stitched, nor there a second time as one of a pair."""
    return [
        index
        for index, about in enumerate(data.motions)
        if about["split"] == split and not any(map(about.get, ("mirrored", "stitched", "with")))
    ]
