"""Does the camera do what the prompt says, and keep the actor framed?"""

import random
from typing import Any

import numpy as np

from aesop.arrays import azimuth, wrap
from aesop.brief import AXES, Brief
from aesop.camera import measures as m
from aesop.camera.judge import judge
from aesop.camera.stage import Stage
from aesop.evaluation.cases import PROMPTS, Motions, parse_brief, prompts
from aesop.evaluation.tally import Shoot, Tally
from aesop.progress import with_progress
from aesop.shot import Shot

_ASPECTS = (16 / 9, 16 / 9, 16 / 9, 2.39, 1.0, 9 / 16)
_FASTER = 1.25  # the factor by which a fast move must beat a slow one
_SPREAD_SEEDS, _WIDE_SPREAD = 8, 60  # degrees


def stage_of(shot: Shot) -> Stage:
    return Stage(shot.actor.positions, shot.fps)


def score_prompts(shoot: Shoot, motions: Motions, repeats: int) -> dict[str, Any]:
    rng, tally = random.Random(0), Tally()
    cases = [(section, *case) for section in ("moves", "combined", "vocabulary") for case in prompts(section)] * repeats
    for section, text, brief in with_progress("prompts", cases):
        group, motion = motions.draw(rng, brief)
        shot = shoot(motion, text, seed=rng.getrandbits(32), aspect=rng.choice(_ASPECTS))
        tally.add_quality(shot, brief, group)
        verdicts = judge(shot.camera, stage_of(shot), shot.aspect, brief)
        if section != "vocabulary":
            made, unasked = verdicts.pop("move"), not verdicts["no_unasked"]
            for suffix in ("", f", {group}", f", {'single' if section == 'moves' else 'combined'}"):
                tally.add(f"move made{suffix}", made)
                tally.add(f"unasked move{suffix}", unasked)
        for name, right in verdicts.items():
            if name not in ("move", "no_unasked"):
                tally.add(f"vocabulary: {name}", right)
                tally.add("vocabulary", right)
    for key, pairs in PROMPTS["speed"].items():
        for texts in pairs * repeats:
            motion, seed = motions.draw(rng)[1], rng.getrandbits(32)
            slow, fast = (_peak_rate(shoot(motion, text, seed=seed), parse_brief(key)) for text in texts)
            tally.add("vocabulary: speed", fast > _FASTER * slow)
            tally.add("vocabulary", fast > _FASTER * slow)
    return tally.report()


def score_described(shoot: Shoot, motions: Motions, rows: list[dict[str, Any]], repeats: int) -> dict[str, Any]:
    """Descriptions of real footage, by the net amounts over the whole shot. No move is excused as implied."""
    rng, tally = random.Random(0), Tally()
    for row in with_progress("descriptions", rows * repeats):
        shot = shoot(motions.draw(rng)[1], row["text"], seed=rng.getrandbits(32))
        stage = stage_of(shot)
        directions = m.moves_made(m.net_moves(shot.camera, stage, m.follows(shot.camera, stage)))[0]
        made = {pair[int(way > 0)] for pair, way in zip(AXES.values(), directions, strict=True) if way}
        made |= {"static"} if m.is_still(shot.camera) else set()
        for name, key in (("labelled moves made", "moves"), ("ruled-out moves made", "not_moves")):
            for move in row[key]:
                tally.add(name, move in made)
    return tally.report()


def score_variety(shoot: Shoot, motions: Motions, repeats: int) -> dict[str, Any]:
    """The smallest arc that holds the views of eight seeds, where the prompt leaves the view open."""
    rng, tally = random.Random(0), Tally()
    for text, _ in rng.choices(prompts("moves"), k=15 * repeats):
        motion, first = motions.draw(rng)[1], rng.getrandbits(32)
        middle = len(motion) // 2
        cameras = [shoot(motion, text, seed=first + n).camera.position[middle] for n in range(_SPREAD_SEEDS)]
        views = np.sort(azimuth(cameras - motion.positions[middle, 0]))
        spread = 360 - np.degrees((wrap(np.diff(views, append=views[0]) - np.pi) + np.pi).max())
        tally.add("median spread of eight seeds (°)", spread)
        tally.add(f"spread of {_WIDE_SPREAD}° or more", spread >= _WIDE_SPREAD)
    return tally.report()


def _peak_rate(shot: Shot, brief: Brief) -> float:
    """The largest amount of the asked move in any tenth of the shot."""
    stage = stage_of(shot)
    return float((m.net_moves(shot.camera, stage, m.follows(shot.camera, stage), 10) @ brief.directions()[0]).max())
