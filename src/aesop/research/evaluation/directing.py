"""What goes beyond one short clip and one prompt: long takes, beats, pins, a fixed lens, streams and takes."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from aesop.directing.request import Keep, Pin, Request
from aesop.generation.human_features import features_to_positions, positions_to_features
from aesop.generation.labels import ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, ease
from aesop.geometry.body.motion import FPS, Motion
from aesop.geometry.camera import Camera
from aesop.geometry.lens import focal_length_mm
from aesop.geometry.rotations import matrix_to_xyzw
from aesop.model import Model
from aesop.research.evaluation.cases import Motions, prompts, translations
from aesop.research.evaluation.observed import judge_prompt
from aesop.research.evaluation.tally import Tally
from aesop.shot import Shot
from aesop.spec.beat import Beat

_BLEND = 12  # frames over which one clip turns into the next
_ASPECT = 16 / 9
_LONG_TAKE = 600  # seconds
_BEAT_SECONDS = (2.5, 6)
_STREAMED_MOVE = 6  # seconds
_LENSES = (18, 24, 35, 50, 85, 135)
_NEAR_A_JOIN = 0.25  # seconds
_LOOK_ALIKE = 0.25  # metres between two cameras, on average

Prompt = tuple[str, ShotLabels]


def score_directing(tally: Tally, model: Model, motions: Motions, repeats: int) -> None:
    each = _Features(tally, model, motions, repeats)
    for score in (each.long_takes, each.beats, each.dial, each.pins, each.kept, each.lenses, each.streams, each.takes):
        score()


class _Features:
    def __init__(self, tally: Tally, model: Model, motions: Motions, repeats: int) -> None:
        self.tally, self.model, self.motions, self.repeats = tally, model, motions, repeats
        self.rng = random.Random(0)
        self.moves, self.vocabulary = prompts("moves"), prompts("vocabulary")
        self.travelling = translations()

    def long_takes(self) -> None:
        motion = self._medley(len(self.motions.some(range(_LONG_TAKE), self.rng)))
        for text, labels in self._draw(self.moves, 3):
            shot = self.model.camera(motion, text, seed=self._seed())
            self._add_quality("long take", shot.camera, motion)
            self.tally.add("long take: move made", _verdicts(shot.camera, motion, slice(None), labels)["move"])

    def beats(self) -> None:
        for name, pool in (("beats of moves", self.moves), ("beats of any kind", self.moves + self.vocabulary)):
            plans = [self._plan(self.rng.choices(pool, k=self.rng.randint(2, 4))) for _ in self._draw(pool, 14)]
            for (motion, beats, meanings), shot in zip(plans, self._shots([plan[:2] for plan in plans]), strict=True):
                spans = _spans(beats)
                for span, labels in zip(spans, meanings, strict=True):
                    verdicts = _verdicts(shot.camera, motion, span, labels)
                    if pool is self.moves:
                        self.tally.add(f"{name}: unasked move", not verdicts["no_unasked"])
                    verdicts.pop("no_unasked", None)
                    self.tally.add(f"{name}: beat obeyed", all(verdicts.values()))
                self._add_quality(name, shot.camera, motion, [span.start for span in spans[1:]])

    def dial(self) -> None:
        for _ in self._draw(self.moves, 8):
            motion, beats, _meanings = self._plan(self.rng.choices(self.travelling, k=3))
            turned, seed = self.rng.randrange(len(beats)), self._seed()
            plans = [[replace(b, intensity=a) if n == turned else b for n, b in enumerate(beats)] for a in (0.6, 1.4)]
            weak, strong = (_travels(shot, beats) for shot in self._shots([(motion, plan) for plan in plans], seed))
            ratios = strong / np.maximum(weak, 1e-9)
            self.tally.add("beat dial: median factor of its own travel", ratios[turned])
            self.tally.add("beat dial: own travel grows 1.9 times or more", ratios[turned] >= 1.9)
            for ratio in np.delete(ratios, turned):
                self.tally.add("beat dial: median change of another's travel", abs(ratio - 1))
                self.tally.add("beat dial: another's travel stays within 10%", abs(ratio - 1) <= 0.1)

    def pins(self) -> None:
        """One to three poses, a second or more apart, from a shot with another prompt and seed."""
        for text, _ in self._draw(self.moves, 8):
            motion = self.motions.draw(self.rng)[1]
            other = self.model.camera(motion, self.rng.choice(self.moves)[0], seed=self._seed()).camera
            seconds = range(0, len(motion), FPS)
            frames = self.rng.sample(seconds, min(self.rng.randint(1, 3), len(seconds)))
            lenses, turns = focal_length_mm(other.fov_y, Request.sensor, _ASPECT), matrix_to_xyzw(other.matrix)
            has_lens = self.rng.random() < 0.5
            pins = [Pin(at, other.position[at], turns[at], lenses[at] if has_lens else None) for at in frames]
            camera = self.model.camera(motion, text, pins=pins, seed=self._seed()).camera
            miss = np.linalg.norm(camera.position[frames] - other.position[frames], axis=1).max()
            turn = np.degrees(m.turn_between(camera.matrix[frames], other.matrix[frames]).max())
            self.tally.add("pins: met within 1 cm and 0.5°", miss <= 0.01 and turn <= 0.5)
            if has_lens:
                found = focal_length_mm(camera.fov_y[frames], Request.sensor, _ASPECT)
                self.tally.add("pins: lens met", np.abs(found / lenses[frames] - 1).max() <= 0.01)
            self._add_quality("pins", camera, motion)

    def kept(self) -> None:
        for text, labels in self._draw(self.moves, 16):
            motion, (first, _), _ = self._plan(self.rng.choices(self.moves, k=2))
            shot, edge = self.model.camera(motion, first.prompt, seed=self._seed()), _spans([first])[0].stop
            held, free = self.rng.sample([slice(0, edge), slice(edge, len(motion))], 2)
            keep = [Keep(shot, held.start / FPS, held.stop / FPS)]
            camera = self.model.camera(motion, text, keep=keep, seed=self._seed()).camera
            self.tally.add("kept part: unchanged", (camera.position[held] == shot.camera.position[held]).all())
            self.tally.add("kept part: the rest makes its move", _verdicts(camera, motion, free, labels)["move"])
            self._add_quality("kept part", camera, motion, [edge])

    def lenses(self) -> None:
        for text, labels in self._draw([each for each in self.moves if not each[1].uses("zoom")], 8):
            motion, lens = self.motions.draw(self.rng)[1], self.rng.choice(_LENSES)
            shot = self.model.camera(motion, text, lens=lens, seed=self._seed())
            focal = focal_length_mm(shot.camera.fov_y, Request.sensor, shot.aspect)
            self.tally.add("fixed lens: held", np.abs(focal - lens).max() < 1e-9)
            self.tally.add("fixed lens: move made", _verdicts(shot.camera, motion, slice(None), labels)["move"])
            self._add_quality("fixed lens", shot.camera, motion)

    def streams(self) -> None:
        """Three prompts in turn, of moves and then of any kind."""
        frames = _STREAMED_MOVE * FPS
        for name, pool in (("stream of moves", self.moves), ("stream of any kind", self.moves + self.vocabulary)):
            for _ in self._draw(pool, 5):
                asked, motion = self.rng.choices(pool, k=3), self._medley(3 * _STREAMED_MOVE)
                stream = self.model.stream(asked[0][0], fps=FPS, seconds=_STREAMED_MOVE, floor=0, seed=self._seed())
                cameras = [stream.push(motion.positions[: stream.delay])]
                for number, (text, _) in enumerate(asked):
                    stream.direct(text)
                    cameras.append(stream.push(motion.positions[stream.delay + number * frames :][:frames]))
                camera = Camera.joined([*cameras, stream.close()])
                self._add_quality(name, camera, motion, [frames, 2 * frames])
                for number, (_, labels) in enumerate(asked if pool is self.moves else ()):
                    span = slice(number * frames, (number + 1) * frames)
                    self.tally.add(f"{name}: move made", _verdicts(camera, motion, span, labels)["move"])

    def takes(self) -> None:
        for text, _ in self._draw(self.moves, 3):
            shots = self.model.takes(self.motions.draw(self.rng)[1], text, 8, seed=self._seed())
            for one, other in combinations(shots, 2):
                apart = np.linalg.norm(one.camera.position - other.camera.position, axis=1).mean()
                self.tally.add(f"takes: two of eight are over {_LOOK_ALIKE} m apart", apart > _LOOK_ALIKE)

    def _add_quality(self, name: str, camera: Camera, motion: Motion, joins: Sequence[int] = ()) -> None:
        accelerations = m.accelerations(camera, FPS)
        found = {
            "out": m.out_share(camera, motion.positions, _ASPECT),
            "median peak acceleration (m/s²)": accelerations.max(),
            "acceleration stays under 20 m/s²": accelerations.max() < 20,
        }
        if joins:
            near = (np.abs(np.arange(1, len(camera) - 1)[:, None] - joins) <= _NEAR_A_JOIN * FPS).any(axis=1)
            found["mean acceleration at joins (m/s²)"] = accelerations[near].mean()
            found["mean acceleration elsewhere (m/s²)"] = accelerations[~near].mean()
        for measure, value in found.items():
            self.tally.add(measure, value)
            self.tally.add(f"{name}: {measure}", value)

    def _plan(self, asked: list[Prompt]) -> tuple[Motion, list[Beat], list[ShotLabels]]:
        beats = [Beat(text, round(self.rng.uniform(*_BEAT_SECONDS) * FPS) / FPS) for text, _ in asked]
        return self._medley(_spans(beats)[-1].stop / FPS), beats, [labels for _, labels in asked]

    def _shots(self, plans: Sequence[tuple[Motion, list[Beat]]], seed: int | None = None) -> list[Shot]:
        jobs = [(motion, Request(beats, seed=self._seed() if seed is None else seed)) for motion, beats in plans]
        return [draft.shot() for draft in self.model.draft(jobs)]

    def _medley(self, seconds: float) -> Motion:
        """Held-out clips one after another, each turning into the next where the last one stops."""
        frames, blend = round(seconds * FPS), ease(np.linspace(0, 1, _BLEND))[:, None]
        pieces = [positions_to_features(self.motions.draw(self.rng)[1].positions)]
        while sum(map(len, pieces)) < frames:
            features = positions_to_features(self.motions.draw(self.rng)[1].positions)
            pieces[-1][-_BLEND:] += blend * (features[:_BLEND] - pieces[-1][-_BLEND:])
            pieces.append(features[_BLEND:])
        return Motion(features_to_positions(np.concatenate(pieces)[:frames]), FPS)

    def _draw(self, pool: list[Prompt], count: int) -> list[Prompt]:
        return self.motions.some(self.rng.choices(pool, k=count * self.repeats), self.rng)

    def _seed(self) -> int:
        return self.rng.getrandbits(32)


def _verdicts(camera: Camera, motion: Motion, span: slice, labels: ShotLabels) -> dict[str, bool]:
    track = ActorTrack(motion.positions[span])
    track.path = ActorTrack(motion.positions).path[span]  # the follow runs on through the take, and is smoothed over it
    return judge_prompt(camera[span], track, _ASPECT, labels)


def _spans(beats: list[Beat]) -> list[slice]:
    edges = np.round(np.cumsum([0, *(beat.seconds or 0 for beat in beats)]) * FPS).astype(int)
    return [slice(start, stop) for start, stop in pairwise(edges.tolist())]


def _travels(shot: Shot, beats: list[Beat]) -> Array:
    """The length of each beat's move, without the follow."""
    track = ActorTrack(shot.actor.positions)
    path = m.move_path(shot.camera, track, m.follows(shot.camera, track))
    return np.array([m.path_length(path[span]) for span in _spans(beats)])
