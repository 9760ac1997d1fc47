"""The single statements that a prompt can make about a shot, and how likely ones add up to a brief."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from aesop.generation.labels import AXES, FACETS, MAX_PARTS, MOVES, OPEN, ShotLabels
from aesop.geometry.arrays import Array

HOLD = "hold"  # a part without moves
PART_CLAIMS = (*MOVES, HOLD)
FACET_CLAIMS = tuple(f"{facet}={value}" for facet, values in FACETS.items() for value in values if value != OPEN)
CLAIMS = PART_CLAIMS + FACET_CLAIMS

_BELIEVED = 0.5  # the chance from which a claim, or one of a set of rival claims, counts as made


def facet_claims(brief: ShotLabels) -> list[str]:
    return [f"{facet}={value}" for facet in FACETS if (value := getattr(brief, facet)) != OPEN]


def labels_from_logits(claims: Array, parts: Array) -> ShotLabels:
    """The likeliest labels for a prompt's (L, claims) and (L, parts) token logits."""
    in_part = parts.argmax(-1) == np.arange(MAX_PARTS)[:, None]
    odds = np.vstack([in_part, in_part.any(0)]) @ np.exp(claims.astype(float))
    chances = [dict(zip(CLAIMS, row, strict=True)) for row in (odds / (1 + odds)).tolist()]
    return likeliest_brief(chances[:-1], chances[-1])


def likeliest_brief(parts: Sequence[Mapping[str, float]], facets: Mapping[str, float]) -> ShotLabels:
    """The brief for the chances of `PART_CLAIMS` in each part and of `FACET_CLAIMS`, free of contradictions."""
    said = {}
    for facet, values in FACETS.items():
        if claim := _winner([f"{facet}={value}" for value in values if value != OPEN], facets):
            said[facet] = claim.split("=")[1]
    asked = [moves for part in parts if (moves := _moves(part)) or part[HOLD] > _BELIEVED]
    merged = tuple(moves for moves, _ in groupby(asked))
    made = {move for part in merged for move in part}
    if not made:
        said.pop("speed", None)  # it belongs to a move
        if merged:
            said.setdefault("carry", "locked")
    elif said.get("carry") != "track":
        said.pop("carry", None)  # a camera that makes a move does not stand as it was
    if "end_size" in said and made.isdisjoint(AXES["dolly"] + AXES["zoom"]):
        said.setdefault("size", said.pop("end_size"))
    if said.get("size") == said.get("end_size"):
        said.pop("size", None)
    return ShotLabels(merged or ((),), **said)


def _moves(chances: Mapping[str, float]) -> tuple[str, ...]:
    found = {axis: move for axis, pair in AXES.items() if (move := _winner(pair, chances))}
    if not found and (move := _winner(MOVES, chances)):
        return (move,)  # surely some move, though the wording leaves the axis in doubt
    implied = ("truck", "pan") if "arc" in found else ()
    return tuple(move for axis, move in found.items() if axis not in implied)


def _winner(rivals: Sequence[str], chances: Mapping[str, float]) -> str | None:
    return max(rivals, key=chances.__getitem__) if sum(chances[claim] for claim in rivals) > _BELIEVED else None
