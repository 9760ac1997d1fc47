"""Does the camera do what the prompt says, and keep the actor framed?"""

import random
from typing import Any

import numpy as np

from aesop.directing.request import Request
from aesop.generation.labels import AXES, ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.arrays import azimuth
from aesop.research.evaluation.cases import PROMPTS, Case, Motions, parse_labels, prompts
from aesop.research.evaluation.makers import Makers
from aesop.research.evaluation.observed import judge_prompt, track_of
from aesop.research.evaluation.tally import Tally
from aesop.shot import Shot

_ASPECTS = (16 / 9, 16 / 9, 16 / 9, 2.39, 1.0, 9 / 16)
_FASTER = 1.25  # the factor by which a fast move must beat a slow one
_STILL = 1e-6  # metres or radians; less is rounding error
_SPREAD_SEEDS, _WIDE_SPREAD = 8, 60  # degrees


def score_prompts(makers: Makers, motions: Motions, rng: random.Random) -> None:
    cases, kinds = [], []
    for section in ("moves", "combined", "vocabulary"):
        for text, labels in motions.some(prompts(section), rng):
            group, motion = motions.draw(rng, labels)
            cases.append(Case(motion, Request(text, seed=rng.getrandbits(32), aspect=rng.choice(_ASPECTS)), labels))
            kinds.append((section, group, labels))
    for tally, shots in makers.film(cases):
        for shot, kind in zip(shots, kinds, strict=True):
            _add_verdicts(tally, shot, *kind)
    speeds = [(parse_labels(key), texts) for key, pairs in PROMPTS["speed"].items() for texts in pairs]
    for labels, texts in motions.some(speeds, rng):
        motion, seed = motions.draw(rng)[1], rng.getrandbits(32)
        for tally, shots in makers.film([Case(motion, Request(text, seed=seed), labels) for text in texts]):
            slow, fast = (_peak_rate(shot, labels) for shot in shots)
            for name in ("vocabulary: speed", "vocabulary"):
                tally.add(name, fast > max(_FASTER * slow, _STILL))


def _add_verdicts(tally: Tally, shot: Shot, section: str, group: str, labels: ShotLabels) -> None:
    tally.add_quality(shot, labels, group)
    verdicts = judge_prompt(shot.camera, track_of(shot), shot.aspect, labels)
    if section != "vocabulary":
        made, unasked = verdicts.pop("move"), not verdicts["no_unasked"]
        for suffix in ("", f", {group}", f", {'single' if section == 'moves' else 'combined'}"):
            tally.add(f"move made{suffix}", made)
            tally.add(f"unasked move{suffix}", unasked)
    for name, right in verdicts.items():
        if name not in ("move", "no_unasked"):
            tally.add(f"vocabulary: {name}", right)
            tally.add("vocabulary", right)


def score_described(makers: Makers, motions: Motions, rng: random.Random, rows: list[dict[str, Any]]) -> None:
    """Descriptions of real footage, by the net amounts over the whole shot. No move is excused as implied."""
    cases = [Case(motions.draw(rng)[1], Request(row["text"], seed=rng.getrandbits(32))) for row in rows]
    for tally, shots in makers.film(cases):
        for row, shot in zip(rows, shots, strict=True):
            track = track_of(shot)
            directions = m.moves_made(m.net_moves(shot.camera, track, m.follows(shot.camera, track)))[0]
            made = {pair[int(way > 0)] for pair, way in zip(AXES.values(), directions, strict=True) if way}
            made |= {"static"} if m.is_still(shot.camera) else set()
            for name, key in (("labelled moves made", "moves"), ("ruled-out moves made", "not_moves")):
                for move in row[key]:
                    tally.add(name, move in made)


def score_variety(makers: Makers, motions: Motions, rng: random.Random) -> None:
    """The smallest arc that holds the views of eight seeds, where the prompt leaves the view open."""
    for text, labels in motions.some(rng.choices(prompts("moves"), k=15), rng):
        motion, first = motions.draw(rng)[1], rng.getrandbits(32)
        middle = len(motion) // 2
        for tally, shots in makers.film(
            [Case(motion, Request(text, seed=first + n), labels) for n in range(_SPREAD_SEEDS)]
        ):
            views = np.sort(
                azimuth(np.array([shot.camera.position[middle] for shot in shots]) - motion.positions[middle, 0])
            )
            spread = 360 - np.degrees(np.diff(views, append=views[0] + 2 * np.pi).max())
            tally.add("median spread of eight seeds (°)", spread)
            tally.add(f"spread of {_WIDE_SPREAD}° or more", spread >= _WIDE_SPREAD)


def _peak_rate(shot: Shot, labels: ShotLabels) -> float:
    """The largest amount of the asked move in any tenth of the shot."""
    track = track_of(shot)
    return float((m.net_moves(shot.camera, track, m.follows(shot.camera, track), 10) @ labels.directions()[0]).max())
