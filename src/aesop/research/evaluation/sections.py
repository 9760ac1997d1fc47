"""A model set up against one split of a data set, and the sections of a report that can be measured on it."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial

import torch

from aesop.errors import AesopError
from aesop.generation.architecture import SHIPPED
from aesop.generation.networks import Networks
from aesop.geometry.arrays import Array
from aesop.model import Model
from aesop.research.corpus.dataset import Dataset, read_described
from aesop.research.evaluation import baselines, tasks, wish_cases
from aesop.research.evaluation.actors import measure_real_slides, score_joint
from aesop.research.evaluation.cases import Motions, NoCasesError
from aesop.research.evaluation.choosing import score_choosing
from aesop.research.evaluation.composition import AVA_FILE, ava_boxes, score_composition
from aesop.research.evaluation.control import score_direction, score_intensity, score_sweep
from aesop.research.evaluation.coverage import score_coverage
from aesop.research.evaluation.directing import score_directing
from aesop.research.evaluation.evaluators import Embedder, Evaluators
from aesop.research.evaluation.excerpts import LIVELY, Excerpts, pair_excerpts
from aesop.research.evaluation.makers import RAW, SOLVED, Baseline, Makers
from aesop.research.evaluation.obedience import score_described, score_prompts, score_variety
from aesop.research.evaluation.reconstruction import score_reconstruction, wholly_decoded, with_decoded_camera
from aesop.research.evaluation.references import Reference, draw_references
from aesop.research.evaluation.settings import USUAL_SHOTS, Settings
from aesop.research.evaluation.tally import Tally
from aesop.research.evaluation.wish_cases import WishCase
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.reading.described import descriptions
from aesop.research.training.examples import ShotEncoder

GROUND_TRUTH, AUTOENCODED = "ground truth", "autoencoded"
_WITH_BASELINES = ("given-task", "prompts", "described", "variety", "direction", "intensity")
_FEWEST_SHOTS = 64  # by default a small split gets one shot for each motion, but enough for a Fréchet distance
_SWEPT_SHARE, _FEWEST_SWEPT = 0.06, 4  # of a sample of shots; each is made eleven times


class Evaluation:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.data = settings, Dataset(settings.data)
        self.split = _choose_split(self.data, settings.split)
        self._described = read_described(settings.described, "test") if settings.described else []
        self._pairs = pair_excerpts(settings.pairs, self.split) if settings.pairs else []
        self._real_shots = list(descriptions(settings.real_shots, "test")) if settings.real_shots else []
        device = "cuda" if torch.cuda.is_available() else "cpu"
        self.networks = TorchNetworks(settings.model or SHIPPED, device, settings.phase)
        exported = Networks(self.networks.folder)  # as a user runs it
        exported.known_text = self.networks.known_text = self.data.stored_text_for(exported.config.text_encoder)
        self.model = Model(
            exported if exported.is_exported and device == "cpu" and not settings.phase else self.networks
        )

    def evaluators_for(self, section: str) -> tuple[str, ...]:
        """The kinds of evaluator that must be trained before a section is measured."""
        if section == "joint-task":
            return "camera", "motion"
        return ("camera",) if section == "given-task" or self._has_baselines(section) else ()

    def measure(self, section: str, seed: int) -> dict[str, Tally]:
        """One seed's tallies, by who made the shots."""
        rng, makers = random.Random(f"{section} {seed}"), Makers(self.model)
        scores: dict[str, Callable[[], None]] = {
            "reconstruction": lambda: score_reconstruction(makers.tallies[AUTOENCODED], self._encoder, self.references),
            "given-task": lambda: self._score_given_task(makers, rng, seed),
            "joint-task": lambda: self._score_joint_task(makers, rng, seed),
            "sweep": lambda: score_sweep(makers, tasks.task_cases(self._swept, rng), self._swept),
            "prompts": lambda: score_prompts(makers, self._motions, rng),
            "described": lambda: score_described(makers, self._motions, rng, self._described),
            "variety": lambda: score_variety(makers, self._motions, rng),
            "direction": lambda: score_direction(makers, self._motions, rng),
            "intensity": lambda: score_intensity(makers, self._motions, rng),
            "joint": lambda: score_joint(makers, self._motions, rng, self._real_slides),
            "directing": lambda: self._score_directing(makers.tallies[SOLVED]),
            "exact": lambda: self._score_exact(makers, rng, seed),
            "framing": lambda: self._score_framing(makers, rng),
            "two-actors": lambda: self._score_pairs(makers, rng),
            "sets": lambda: self._score_sets(makers, rng),
            "real-shots": lambda: self._score_real_shots(makers, rng),
            "choosing": lambda: self._score_choosing(makers, rng),
            "coverage": lambda: self._score_coverage(makers.tallies[SOLVED], rng),
        }
        try:
            makers.baselines = self._baselines(section, seed)
            scores[section]()
        except NoCasesError as error:
            makers.tallies[SOLVED].left_out["every measure"] = str(error)
        return makers.tallies

    def _score_given_task(self, makers: Makers, rng: random.Random, seed: int) -> None:
        references = self.references
        filmed = list(makers.film(tasks.task_cases(references, rng)))
        if seed == 0:
            filmed.append((makers.tallies[GROUND_TRUTH], [each.shot for each in references]))
            filmed.append(
                (makers.tallies[AUTOENCODED], [with_decoded_camera(self._encoder, each) for each in references])
            )
        for tally, shots in filmed:
            tasks.score_cameras(tally, shots, references, self._camera_embedder)
            tasks.score_distances(tally, shots, references)

    def _score_joint_task(self, makers: Makers, rng: random.Random, seed: int) -> None:
        references = [each for each in self.references if each.action]
        if not references:
            raise NoCasesError(f"no {self.split} shot has a caption of its actor")
        cases = tasks.task_cases(references, rng)
        actors = self.model.perform(
            [each.action for each in references],
            [case.motion.seconds for case in cases],
            [case.request.seed for case in cases],
            strict=False,
        )
        filmed = list(makers.film([replace(case, motion=actor) for case, actor in zip(cases, actors, strict=True)]))
        if seed == 0:
            filmed.append((makers.tallies[GROUND_TRUTH], [each.shot for each in references]))
            filmed.append((makers.tallies[AUTOENCODED], [wholly_decoded(self._encoder, each) for each in references]))
        for tally, shots in filmed:
            tasks.score_cameras(tally, shots, references, self._camera_embedder)
            tasks.score_aligned_rotations(tally, shots, references)
            tasks.score_humans(tally, [shot.actor for shot in shots], references, self._motion_embedder)

    def _score_directing(self, tally: Tally) -> None:
        self._require_rig_codec()
        score_directing(tally, self.model, self._motions, self.settings.repeats)

    def _score_wishes(self, makers: Makers, cases: Iterable[WishCase], scorer: wish_cases.Scorer | None = None) -> None:
        wish_cases.score_wishes(makers.tallies[SOLVED], list(cases), lambda case: case.film(self.model), scorer)

    def _score_exact(self, makers: Makers, rng: random.Random, seed: int) -> None:
        cases = list(wish_cases.exact_cases(self._excerpts, rng))
        self._score_wishes(makers, self._motions.some(cases, rng), wish_cases.score_exact)
        if seed == 0:
            wish_cases.score_refusals(makers.tallies[SOLVED], self.model)

    def _score_framing(self, makers: Makers, rng: random.Random) -> None:
        cases = self._motions.some(list(wish_cases.framing_cases(self._excerpts, rng)), rng)
        self._score_wishes(makers, cases, wish_cases.score_framing)
        for kind in filter(self._excerpts.lacks, LIVELY):
            makers.tallies[SOLVED].left_out[kind] = f"the {self.split} split has none"
        raw = partial(WishCase.film, model=self.model, raw=True)
        wish_cases.score_wishes(makers.tallies[RAW], cases, raw, wish_cases.score_framing)

    def _score_pairs(self, makers: Makers, rng: random.Random) -> None:
        self._score_wishes(makers, wish_cases.pair_cases(self._pairs, rng), wish_cases.score_pair)

    def _score_sets(self, makers: Makers, rng: random.Random) -> None:
        cases = self._motions.some(list(wish_cases.set_cases(self._excerpts, rng)), rng)
        self._score_wishes(makers, cases, wish_cases.score_set)

    def _score_real_shots(self, makers: Makers, rng: random.Random) -> None:
        self._score_wishes(makers, wish_cases.real_cases(self._real_shots, self._excerpts, rng))

    def _score_coverage(self, tally: Tally, rng: random.Random) -> None:
        self._require_rig_codec()
        score_coverage(tally, self.model, self._excerpts.scenes(rng) + self._pairs, rng)

    def _score_choosing(self, makers: Makers, rng: random.Random) -> None:
        self._require_rig_codec()
        score_choosing(makers, self._excerpts, rng)
        if self.settings.real_shots and (self.settings.real_shots / AVA_FILE).is_file():
            score_composition(makers, self._excerpts, ava_boxes(self.settings.real_shots), rng)

    def _require_rig_codec(self) -> None:
        if not self.networks.codec.is_rig:
            raise NoCasesError("it is for models with a rig codec")

    def _has_baselines(self, section: str) -> bool:
        return self.settings.baselines and section in _WITH_BASELINES

    def _baselines(self, section: str, seed: int) -> dict[str, Baseline]:
        chosen: dict[str, Baseline] = {}
        if not self._has_baselines(section):
            return chosen
        if section != "given-task" or seed == 0:  # these ignore the seed, and that task's cases are always the same
            chosen[baselines.FOLLOW_RIG] = baselines.follow_rig
            if self._nearest:
                chosen[baselines.NEAREST] = self._nearest
        return chosen

    @cached_property
    def evaluators(self) -> Evaluators:
        return Evaluators(self.data)

    @cached_property
    def references(self) -> list[Reference]:
        motions = sum(about["split"] == self.split for about in self.data.motions)
        count = self.settings.shots or min(USUAL_SHOTS, max(_FEWEST_SHOTS, motions))
        return draw_references(self.data, self.split, None if count == "all" else int(count))

    @property
    def _swept(self) -> list[Reference]:
        if self.settings.shots == "all":
            return self.references
        return self.references[: max(_FEWEST_SWEPT, round(_SWEPT_SHARE * len(self.references)))]

    @cached_property
    def _motions(self) -> Motions:
        return Motions(self.data, self.split)

    @cached_property
    def _excerpts(self) -> Excerpts:
        return Excerpts(self.data, self.split)

    @cached_property
    def _real_slides(self) -> dict[str, Array]:
        return measure_real_slides(self.data, self.split)

    @cached_property
    def _encoder(self) -> ShotEncoder:
        return ShotEncoder(self.networks, self.data)

    @cached_property
    def _camera_embedder(self) -> Embedder | None:
        return self.evaluators.load("camera")

    @cached_property
    def _motion_embedder(self) -> Embedder | None:
        return self.evaluators.load("motion")

    @cached_property
    def _nearest(self) -> baselines.NearestShot | None:
        return baselines.NearestShot(self.data, self._camera_embedder) if self._camera_embedder else None


def _choose_split(data: Dataset, asked: str | None) -> str:
    """The split asked for, or else the most held-out one that the data set has."""
    present = {about["split"] for about in data.motions}
    if asked and asked not in present:
        raise AesopError(f"{data.folder} has no {asked} motion")
    return asked or next(split for split in ("test", "val", "train") if split in present)
