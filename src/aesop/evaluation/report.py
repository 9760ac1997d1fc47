"""A model's whole report."""

import random
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np

from aesop.camera.measures import turn_between
from aesop.corpus.dataset import Dataset
from aesop.evaluation.actors import score_joint
from aesop.evaluation.cases import Motions
from aesop.evaluation.control import score_direction, score_intensity
from aesop.evaluation.obedience import score_described, score_prompts, score_variety
from aesop.evaluation.tally import Tally
from aesop.model import Model
from aesop.training.examples import ShotEncoder

FORMAT, VERSION = "aesop-report", 1


def evaluate(
    model: Model, data: Dataset, split: str, repeats: int, described: list[dict[str, Any]], sections: Collection[str]
) -> dict[str, Any]:
    """The named sections, each with the finish and without. The number of shots grows with `repeats`."""
    motions = Motions(data, split)
    report: dict[str, Any] = {"format": FORMAT, "version": VERSION, "model": model.parts.config.name, "split": split}
    if "reconstruction" in sections:
        report["reconstruction"] = _score_reconstruction(model, data, split, repeats)
    for name, raw in (("finished", False), ("raw", True)):
        shoot = partial(model.camera, raw=raw)
        scores = {
            "prompts": partial(score_prompts, shoot, motions, repeats),
            "described": partial(score_described, shoot, motions, described, (repeats + 1) // 2),
            "variety": partial(score_variety, shoot, motions, repeats),
            "direction": partial(score_direction, shoot, motions, repeats),
            "intensity": partial(score_intensity, shoot, motions, repeats),
            "joint": partial(score_joint, partial(model.generate, raw=raw), data, split, repeats),
        }
        report[name] = {section: score() for section, score in scores.items() if section in sections}
    return report


def _score_reconstruction(model: Model, data: Dataset, split: str, repeats: int) -> dict[str, Any]:
    shots, tally, encoder = data.split(data.shots, split), Tally(), ShotEncoder(model.parts, data)
    for shot in random.Random(0).sample(shots, min(len(shots), 200 * repeats)):
        camera = data.camera(shot)
        decoded = encoder.reconstruct(data.shots[shot], camera)[0]
        tally.add("camera position error (m)", np.linalg.norm(decoded.position - camera.position, axis=1).mean())
        tally.add("camera rotation error (°)", np.degrees(turn_between(decoded.matrix, camera.matrix).mean()))
    return tally.report()
