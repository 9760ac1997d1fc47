"""Generated actors, and the shots made of them."""

import random
from collections import defaultdict

import numpy as np

from aesop.directing.request import Request
from aesop.geometry.arrays import Array
from aesop.geometry.body.actions import foot_slide, performed, support_slide
from aesop.geometry.body.motion import FPS, Motion
from aesop.research.corpus.dataset import Dataset
from aesop.research.evaluation.action_judge import done_in_order
from aesop.research.evaluation.cases import PROMPTS, Case, Motions, prompts
from aesop.research.evaluation.excerpts import recorded_motions
from aesop.research.evaluation.makers import Makers
from aesop.research.evaluation.observed import track_of
from aesop.research.judge import judge

_SECONDS = (4, 6, 8)
_SLIDES = ("foot slide over real", "supporting foot's slide over real")
_MOST_REAL = 300  # motions whose slide is measured


def score_joint(makers: Makers, motions: Motions, rng: random.Random, real_slides: dict[str, Array]) -> None:
    asked = motions.some([(action, text) for action, texts in PROMPTS["actions"].items() for text in texts] * 2, rng)
    cameras = rng.choices(prompts("moves") + prompts("vocabulary"), k=len(asked))
    seeds = [rng.getrandbits(32) for _ in asked]
    actors = makers.model.perform([text for _, text in asked], rng.choices(_SECONDS, k=len(asked)), seeds, strict=False)
    cases = [
        Case(actor, Request(prompt, seed=seed), labels)
        for actor, (prompt, labels), seed in zip(actors, cameras, seeds, strict=True)
    ]
    shown, slides = [], defaultdict(list)
    for actor, (action, _) in zip(actors, asked, strict=True):
        shown.append(done_in_order(actor, ["sit down" if action == "sit" else action]))
        slides[action].append(_slides(actor))
    for tally, shots in makers.film(cases):
        for (action, _), done, (_, labels), shot in zip(asked, shown, cameras, shots, strict=True):
            tally.add("action performed", done)
            tally.add(f"action performed: {action}", done)
            tally.add_quality(shot, labels, "running" if action == "run" else "other")
            if any(labels.parts):
                tally.add("move made", judge(shot.camera, track_of(shot), shot.aspect, labels)["move"])
        for action in slides.keys() & real_slides.keys():
            for name, made, real in zip(_SLIDES, np.mean(slides[action], axis=0), real_slides[action], strict=True):
                if real > 0:
                    tally.add(f"{name}: {action}", made / real, len(slides[action]))


def measure_real_slides(data: Dataset, split: str) -> dict[str, Array]:
    """The two mean slides of the recorded motions that show each action."""
    recorded, slides = recorded_motions(data, split), defaultdict(list)
    for index in random.Random(0).sample(recorded, min(len(recorded), _MOST_REAL)):
        motion = Motion(data.positions[index].astype(float), FPS)
        if actions := performed(motion):
            measured = _slides(motion)
            for action in actions:
                slides[action].append(measured)
    return {action: np.mean(each, axis=0) for action, each in slides.items()}


def _slides(motion: Motion) -> tuple[float, float]:
    return foot_slide(motion), support_slide(motion)
