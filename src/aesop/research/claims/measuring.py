"""The figures on which the claims rest: for each contestant, a tally of each sampling seed."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from aesop.generation.actors import Performance
from aesop.generation.cameras import encode_actor
from aesop.geometry.body.motion import FPS, Motion
from aesop.progress import with_progress
from aesop.research.claims import method
from aesop.research.claims.comparisons import ACTOR_MOVED, INTENSITIES
from aesop.research.claims.rivals import Rival
from aesop.research.corpus.dataset import Dataset
from aesop.research.evaluation import tasks
from aesop.research.evaluation.control import camera_path_length, displacement, is_moving, never_falls
from aesop.research.evaluation.evaluators import Evaluators
from aesop.research.evaluation.figures import Figures
from aesop.research.evaluation.observed import track_of
from aesop.research.evaluation.reconstruction import wholly_decoded
from aesop.research.evaluation.references import Reference, draw_references, whole_shots
from aesop.research.evaluation.tally import Tally, pooled
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.pairs.candidate import Candidate, Funnel
from aesop.research.pairs.direction import direction_pair
from aesop.research.training.examples import ShotEncoder
from aesop.research.training.run import Run
from aesop.shot import Shot

SEEDS = 3
_PROMPTED_TWICE = 32  # references

T = TypeVar("T")


class Contest:
    def __init__(self, run: Run, root_only: Rival, coupled: Rival, split: str, shots: int | None) -> None:
        self.run, self.root_only, self.coupled, self.split = run, root_only, coupled, split
        drawn = draw_references(run.data, split, shots and 3 * shots)  # more, since not every action has a caption
        self.references, self.most = drawn[:shots], shots
        self.acted = [each for each in drawn if each.action][:shots]
        evaluators = Evaluators(Dataset(run.data.folder))  # of the whole set, whatever the preset leaves out
        for kind in ("camera", "motion"):
            evaluators.train(kind)
        self.camera_embedder, self.motion_embedder = evaluators.load("camera"), evaluators.load("motion")

    def figures(self) -> Figures:
        """By contestant, in place of a report's sections."""
        by_seed: dict[str, list[Tally]] = defaultdict(list)
        pairs = list(self._direction_pairs())
        for seed in with_progress("measuring", range(SEEDS)):
            tallies: dict[str, Tally] = defaultdict(Tally)
            rng = random.Random(seed)
            seeds = [rng.getrandbits(32) for _ in range(max(len(self.references), len(pairs)))]
            if not seed:
                self._reconstruction(tallies)
            self._given(tallies, seeds[: len(self.references)])
            self._misled(tallies, seeds[: len(self.references)])
            if self.acted:
                self._joint(tallies, seeds[: len(self.acted)])
                self._prompted_twice(tallies, seeds)
            if pairs:
                self._direction(tallies, pairs, seeds[: len(pairs)])
            for name, tally in tallies.items():
                by_seed[name].append(tally)
        return {name: pooled(each) for name, each in by_seed.items()}

    def _score(self, tally: Tally, shots: Sequence[Shot], references: Sequence[Reference]) -> None:
        tasks.score_cameras(tally, shots, references, self.camera_embedder)

    def _reconstruction(self, tallies: dict[str, Tally]) -> None:
        encoder, references = ShotEncoder(self.run.networks, self.run.data), self.references
        for name, shots in (
            ("references", [each.shot for each in references]),
            ("asymmetric", [wholly_decoded(encoder, each) for each in references]),
            ("symmetric", list(map(self.coupled.reconstructed, references))),
        ):
            self._score(tallies[name], shots, references)
            tasks.score_distances(tallies[name], shots, references)
            for shot, reference in zip(shots, references, strict=True):
                tallies[name].add("human MPJPE (m)", _apart(shot, reference.shot))

    def _given(self, tallies: dict[str, Tally], seeds: list[int]) -> None:
        references, swept = self.references, []
        self._score(tallies["root only"], self.root_only.film(references, seeds), references)
        for a in INTENSITIES:
            swept.append(method.film(self.run.networks, references, seeds, a))
            self._score(tallies[f"method at {a:g}"], swept[-1], references)
        for reference, shots in zip(references, zip(*swept, strict=True), strict=True):
            for name, measure in (("path length", camera_path_length), ("net displacement", displacement)):
                travels = np.array(list(map(measure, shots)))
                for step, a in enumerate(INTENSITIES):
                    tally = tallies[f"method at {a:g}"]
                    tally.add(f"{name} (m)", travels[step])
                    if step and is_moving(reference):
                        tally.add(f"{name} has not fallen", never_falls(travels[: step + 1]))

    def _misled(self, tallies: dict[str, Tally], seeds: list[int]) -> None:
        """What the method would score if it had not learned to read the caption, or the actor."""
        networks, references = self.run.networks, self.references
        latents = [encode_actor(networks, track_of(each.shot)) for each in references]
        mistaken = [
            Performance(each.shot.actor.positions, FPS, latents=np.resize(other, own.shape))
            for each, own, other in zip(references, latents, _next_ones(latents), strict=True)
        ]
        for name, given in (("caption", _recaptioned(references)), ("actor", _with_actors(references, mistaken))):
            self._score(tallies[f"method, wrong {name}"], method.film(networks, given, seeds), references)

    def _joint(self, tallies: dict[str, Tally], seeds: list[int]) -> None:
        references = self.acted
        generated = _with_actors(references, method.performers(self.run.networks, references, seeds))
        for name, shots in (
            ("method, joint", method.film(self.run.networks, generated, seeds)),
            ("root only, joint", self.root_only.film(generated, seeds)),
            ("coupled, joint", self.coupled.film(references, seeds)),
        ):
            self._score(tallies[name], shots, references)
            tasks.score_humans(tallies[name], [shot.actor for shot in shots], references, self.motion_embedder)

    def _prompted_twice(self, tallies: dict[str, Tally], seeds: list[int]) -> None:
        """The same action and seed, with another reference's camera caption."""
        networks, references = self.run.networks, self.acted[:_PROMPTED_TWICE]
        seeds = seeds[: len(references)]
        makers = {
            "method, joint": lambda each: method.film(
                networks, _with_actors(each, method.performers(networks, each, seeds)), seeds
            ),
            "coupled, joint": lambda each: self.coupled.film(each, seeds),
        }
        for name, film in makers.items():
            for shots in zip(film(references), film(_recaptioned(references)), strict=True):
                tallies[name].add(ACTOR_MOVED, _apart(*shots))

    def _direction(self, tallies: dict[str, Tally], pairs: list[tuple[Reference, ...]], seeds: list[int]) -> None:
        """A shot and its reverse share their noise."""
        for phase in ("base", "matched", "dpa"):
            networks = TorchNetworks(self.run.folder, self.run.networks.device, phase, self.run.networks.bf16)
            for arm, references in zip(("original", "reversed"), zip(*pairs, strict=True), strict=True):
                tasks.score_cameras(
                    tallies[f"{phase}, {arm}"], method.film(networks, references, seeds), references, None
                )

    def _direction_pairs(self) -> Iterator[tuple[Reference, ...]]:
        """The split's shots that pass the paper's checks on a direction pair, each with its reverse."""
        data, found = self.run.data, 0
        for shot in whole_shots(data, self.split):
            setup = data.shots[shot]
            source = Candidate(setup, data.camera(shot), data.track(setup.window), False, data.stored_tags(shot))
            if found != self.most and (pair := direction_pair(source, self.run.preset.pairs, None, Funnel())):
                actor, found = Motion(source.track.positions, FPS), found + 1
                yield tuple(Reference(e.setup, Shot(e.camera, actor, setup.aspect), None, "") for e in pair)


def _with_actors(references: Sequence[Reference], actors: Sequence[Performance]) -> list[Reference]:
    return [replace(each, shot=replace(each.shot, actor=actor)) for each, actor in zip(references, actors, strict=True)]


def _recaptioned(references: list[Reference]) -> list[Reference]:
    """Each with the camera caption of the next."""
    return [
        replace(each, setup=replace(each.setup, caption=other.setup.caption))
        for each, other in zip(references, _next_ones(references), strict=True)
    ]


def _next_ones(items: list[T]) -> list[T]:
    return items[1:] + items[:1]


def _apart(one: Shot, other: Shot) -> float:
    return float(np.linalg.norm(one.actor.positions - other.actor.positions, axis=-1).mean())
