"""The two things that pairs teach: direction and intensity."""

import random
from typing import Any

import numpy as np

from aesop.brief import AXES, Brief
from aesop.camera import measures as m
from aesop.evaluation.cases import PROMPTS, Motions, prompts
from aesop.evaluation.obedience import stage_of
from aesop.evaluation.tally import Shoot, Tally
from aesop.progress import with_progress

_SWEEP = np.linspace(0.5, 1.5, 11)
_ACTIVE = 0.02  # m/s
_EASING = 0.1  # the share at each end of a shot in which a move may be at rest
_TRANSLATIONS = [m.DOLLY, m.TRUCK, m.PEDESTAL, m.ARC]


def score_direction(shoot: Shoot, motions: Motions, repeats: int) -> dict[str, Any]:
    """Trucks and dollies, each with its reverse on the same motion and seed. Standing still is wrong."""
    rng, tally = random.Random(0), Tally()
    for axis, name in ((m.DOLLY, "dolly"), (m.TRUCK, "truck")):
        for texts in list(zip(*(PROMPTS["moves"][move] for move in AXES[name]), strict=True)) * 2 * repeats:
            motion, seed = motions.draw(rng)[1], rng.getrandbits(32)
            for sign, text in zip((-1, 1), texts, strict=True):
                shot = shoot(motion, text, seed=seed)
                stage, ends = stage_of(shot), round(_EASING * len(motion))
                steps = sign * m.net_moves(shot.camera, stage, m.follows(shot.camera, stage), len(motion) - 1)[:, axis]
                tally.add("direction accuracy, frames", np.mean(steps[ends:-ends] * shot.fps > _ACTIVE))
                tally.add("direction accuracy, shots", steps.sum() >= m.LEAST[axis])
    return tally.report()


def score_intensity(shoot: Shoot, motions: Motions, repeats: int) -> dict[str, Any]:
    rng, tally = random.Random(0), Tally()
    moving = [text for text, brief in prompts("moves") if np.array(brief.directions())[0, _TRANSLATIONS].any()]
    for text in with_progress("intensity", rng.choices(moving, k=20 * repeats)):
        motion, seed = motions.draw(rng)[1], rng.getrandbits(32)
        cameras = [shoot(motion, text, seed=seed, intensity=a) for a in _SWEEP]
        stage = stage_of(cameras[0])
        paths = np.array([m.path_length(m.move_path(s.camera, stage, m.follows(s.camera, stage))) for s in cameras])
        tally.add("path never falls", (np.diff(paths) >= 0).all())
        for a, path in zip(_SWEEP[::5], paths[::5], strict=True):
            tally.add(f"path at {a:g} (m)", path)
            if a != 1:
                tally.add(f"median dial error at {a:g}", abs(path / max(paths[5], 1e-6) - a))
    for intensity in (0, 0.5, 1.5, 2) * 3 * repeats:
        text, seed = rng.choice(PROMPTS["vocabulary"]["carry=locked"]), rng.getrandbits(32)
        tally.add(
            "static stays still", m.is_still(shoot(motions.draw(rng)[1], text, seed=seed, intensity=intensity).camera)
        )
        text = f"{rng.choice(PROMPTS['vocabulary']['carry=track view=side'])}, {rng.choice(moving)}"
        shot = shoot(motions.draw(rng, Brief(carry="track"))[1], text, seed=seed, intensity=intensity)
        tally.add("out, tracking at any intensity", m.out_share(shot.camera, shot.actor.positions, shot.aspect))
    return tally.report()
