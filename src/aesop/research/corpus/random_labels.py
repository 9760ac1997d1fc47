"""Random labels, in the proportions that the corpus is made in."""

import random
from dataclasses import replace

from aesop.generation.labels import AXES, FACETS, OPEN, ShotLabels

_AXIS_WEIGHTS = {"dolly": 5, "truck": 3, "pedestal": 2.5, "pan": 2.5, "tilt": 2.5, "roll": 1.5, "zoom": 2.5, "arc": 3.5}
# How often a caption speaks of each facet, when it says an average amount.
_SAID = {"view": 0.25, "size": 0.36, "angle": 0.24, "placement": 0.14, "target": 0.12, "shake": 0.13, "lens": 0.05}
_VALUE_WEIGHTS = {"size": (0.3, 1.2, 1, 1, 1), "angle": (0.4, 1, 1, 0.8, 0.3), "view": (1, 1, 1, 0.4)}
_LADDER = FACETS["size"][1:]
_TARGET_SIZES = (OPEN, "extreme_close", "close", "medium")


def random_labels(rng: random.Random) -> ShotLabels:
    """Labels whose parts do not contradict one another."""
    detail = rng.choice((0.3, 1.0, 1.7))
    said = {
        facet: rng.choices(FACETS[facet][1:], _VALUE_WEIGHTS.get(facet))[0]
        for facet, share in _SAID.items()
        if rng.random() < share * detail
    }
    kinds = {_moving: 52, _sequence: 13, _unmoving: 22, _resizing: 6, _dolly_zoom: 3, _reveal: 4}
    labels = rng.choices(list(kinds), list(kinds.values()))[0](rng, ShotLabels(((),), **said))
    if any(labels.parts) and rng.random() < 0.36:
        labels = replace(labels, speed=rng.choice(("slow", "fast")))
    if any(labels.parts) and rng.random() < 0.14:
        labels = replace(labels, carry="track")
    if labels.carry == "track" and rng.random() < 0.6:
        labels = replace(labels, view=rng.choice(("back", "front", "side")))
    if labels.target != OPEN and labels.size not in _TARGET_SIZES and labels.end_size == OPEN:
        labels = replace(labels, size=OPEN)
    return labels


def _moves(rng: random.Random, count: int) -> tuple[str, ...]:
    axes = set(rng.choices(list(_AXIS_WEIGHTS), list(_AXIS_WEIGHTS.values()), k=count))
    if "arc" in axes:
        axes -= {"truck", "pan"}  # an arc brings its own
    return tuple(rng.choice(pair) for axis, pair in AXES.items() if axis in axes)


def _moving(rng: random.Random, labels: ShotLabels) -> ShotLabels:
    return replace(labels, parts=(_moves(rng, rng.choices((1, 2, 3, 4), (60, 28, 10, 2))[0]),))


def _sequence(rng: random.Random, labels: ShotLabels) -> ShotLabels:
    parts = [_moves(rng, rng.choices((1, 2), (4, 1))[0])]
    for _ in range(rng.choices((1, 2), (3, 1))[0]):
        while (part := _moves(rng, rng.choices((1, 2), (4, 1))[0])) == parts[-1]:
            pass
        parts.append(part)
    if rng.random() < 0.15:
        parts[rng.randrange(len(parts))] = ()
    return replace(labels, parts=tuple(parts))


def _unmoving(rng: random.Random, labels: ShotLabels) -> ShotLabels:
    carry = rng.choices(FACETS["carry"], (30, 30, 33, 7))[0]
    if carry == OPEN and labels == ShotLabels():
        labels = replace(labels, size=rng.choice(_LADDER))
    return replace(labels, carry=carry)


def _resizing(rng: random.Random, labels: ShotLabels) -> ShotLabels:
    start, end = rng.sample(range(len(_LADDER)), 2) if rng.random() < 0.6 else rng.sample((1, 4), 2)
    move = rng.choices(("dolly", "zoom"), (7, 3))[0] + ("_in" if end < start else "_out")
    return replace(
        labels,
        parts=((move, *(rng.sample(AXES["arc"], 1) if rng.random() < 0.1 else ())),),
        size=_LADDER[start] if rng.random() < 0.65 else OPEN,
        end_size=_LADDER[end],
        target=labels.target if min(start, end) < 2 else OPEN,
    )


def _dolly_zoom(rng: random.Random, labels: ShotLabels) -> ShotLabels:
    return replace(labels, parts=(rng.choice((("dolly_in", "zoom_out"), ("dolly_out", "zoom_in"))),), lens=OPEN)


def _reveal(rng: random.Random, labels: ShotLabels) -> ShotLabels:
    way, target = rng.choices((("up", "face"), ("down", "feet")), (3, 2))[0]
    move = f"{rng.choices(('tilt', 'pedestal'), (2, 1))[0]}_{way}"
    return replace(labels, parts=((move,),), target=target, angle=OPEN)
