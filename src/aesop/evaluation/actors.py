"""Generated actors, and the shots made of them."""

import random
from collections import defaultdict
from typing import Any

import numpy as np

from aesop.body.actions import foot_slide, performed, support_slide
from aesop.body.features import FPS
from aesop.body.motion import Motion
from aesop.camera.judge import judge
from aesop.corpus.dataset import Dataset
from aesop.evaluation.cases import PROMPTS, prompts
from aesop.evaluation.obedience import stage_of
from aesop.evaluation.tally import Shoot, Tally
from aesop.progress import with_progress

_SECONDS = (4, 6, 8)


def score_joint(generate: Shoot, data: Dataset, split: str, repeats: int) -> dict[str, Any]:
    rng, tally = random.Random(0), Tally()
    slides = defaultdict(list)
    cases = [(action, text) for action, texts in PROMPTS["actions"].items() for text in texts] * 2 * repeats
    cameras = prompts("moves") + prompts("vocabulary")
    for action, text in with_progress("actors", cases):
        prompt, brief = rng.choice(cameras)
        shot = generate(text, prompt, seconds=rng.choice(_SECONDS), seed=rng.getrandbits(32))
        shown = action in performed(shot.actor)
        tally.add("action performed", shown)
        tally.add(f"action performed: {action}", shown)
        slides[action].append(_slides(shot.actor))
        tally.add_quality(shot, brief, "running" if action == "run" else "other")
        if any(brief.parts):
            tally.add("move made", judge(shot.camera, stage_of(shot), shot.aspect, brief)["move"])
    for action, real in _real_slides(data, split).items():
        if action in slides:
            feet, support = np.mean(slides[action], axis=0) / np.mean(real, axis=0)
            tally.add(f"foot slide over real: {action}", feet)
            tally.add(f"supporting foot's slide over real: {action}", support)
    return tally.report()


def _slides(motion: Motion) -> tuple[float, float]:
    return foot_slide(motion), support_slide(motion)


def _real_slides(data: Dataset, split: str) -> dict[str, list[tuple[float, float]]]:
    """The foot slide of each real motion, under each action that it shows."""
    slides = defaultdict(list)
    for index, about in enumerate(data.motions):
        if about["split"] == split and not about["mirrored"] and not about["stitched"]:
            motion = Motion(data.positions[index].astype(float), FPS)
            for action in performed(motion):
                slides[action].append(_slides(motion))
    return slides
