"""A phase's moves, each with the amount, rate and speed that belong to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from aesop.errors import AesopError
from aesop.spec.describing import describe_amount, describe_move
from aesop.spec.reading.quantities import Dimension, measure_rate
from aesop.spec.reading.tagged import TaggedText
from aesop.spec.reading.tags import AXES, GROUPS, TaggedPhrase
from aesop.spec.shot_spec import Framing, Move

_PARTS = {
    "vertigo_in": ("dolly_in", "zoom_out"), "vertigo_out": ("dolly_out", "zoom_in"), "turntable": ("arc",),
    "barrel_roll": ("roll",), "hold": (), "reframe": (),
}  # fmt: skip
_WHOLE_TURNS = ("turntable", "barrel_roll")
_DIMENSIONS: dict[str, Dimension] = {"pan": "turn", "tilt": "turn", "roll": "turn", "arc": "turn", "zoom": "factor"}
_ANOTHER_CLAUSE = 8  # words: what crossing a comma or an "and" adds to the way from an amount to its move

# Where each value of a framing's field lies along an axis, rising in the axis's usual direction, and where a shot
# that does not say is taken to be.
_SIZES = {size: -place for place, size in enumerate(GROUPS["size"])}
_TARGETS = {"feet": 0, "hands": 1, "face": 2}
_SCALES: dict[str, dict[str, tuple[dict[str, float], float]]] = {
    "zoom": {"lens": ({"wide": 24, "long": 100}, 45), "size": ({**_SIZES}, -4.5)},
    "dolly": {"distance": ({}, 3), "size": ({**_SIZES}, -4.5)},
    "tilt": {"target": ({**_TARGETS}, 1.5)},
    "pedestal": {
        "height": ({"ground": 0.1, "knee": 0.5, "hip": 0.9, "chest": 1.3, "shoulder": 1.45}, 1.6),
        "angle": ({"low": -20, "eye": 0, "high": 30, "overhead": 90}, 0),
        "target": ({**_TARGETS}, 1.5),
    },
}


@dataclass
class _MoveWish:
    kind: str  # or only an axis
    phrases: list[TaggedPhrase]
    fields: dict[str, Any] = field(default_factory=dict)


def kinds_of(phrase: TaggedPhrase) -> tuple[str, ...]:
    """The moves, or bare axes, that a phrase asks for."""
    return _PARTS.get(phrase.value, (phrase.value,)) if phrase.has("move") else ()


def axis_of(kind: str) -> str:
    return kind.partition("_")[0]


def read_moves(prompt: TaggedText, phrases: Sequence[TaggedPhrase], framing: Framing, to: Framing) -> tuple[Move, ...]:
    """A move that is named twice is made once. One that names no direction goes from `framing` towards `to`."""
    drafts: dict[str, _MoveWish] = {}
    for phrase in phrases:
        for kind in kinds_of(phrase):
            draft = drafts.setdefault(axis_of(kind), _MoveWish(kind, []))
            draft.phrases.append(phrase)
            draft.kind = kind if draft.kind in AXES else draft.kind
    for draft in drafts.values():
        draft.kind = _direction(draft.kind, framing, to) if draft.kind in AXES else draft.kind
        for phrase in draft.phrases:
            prompt.use(phrase.places, describe_move(Move(draft.kind)))  # type: ignore[arg-type]
    for phrase in phrases:
        if phrase.has("number", "amount", "rate") or phrase.has("speed"):
            nearest = sorted(drafts.values(), key=lambda draft: min(_way(prompt, phrase, p) for p in draft.phrases))
            if phrase.has("speed"):
                _give_speed(prompt, phrase, nearest)
            elif not any(_give_number(prompt, phrase, draft) for draft in nearest):
                prompt.set_aside(prompt.quote_clause(phrase))
    for draft in drafts.values():
        if any(phrase.value in _WHOLE_TURNS for phrase in draft.phrases):
            draft.fields.setdefault("amount", 360)
    return tuple(Move(draft.kind, **draft.fields) for draft in drafts.values())  # type: ignore[arg-type]


def _direction(axis: str, framing: Framing, to: Framing) -> str:
    for name, (scale, usual) in _SCALES.get(axis, {}).items():
        values = (getattr(each, name) for each in (framing, to))
        start, end = (usual if value is None else scale.get(value, value) for value in values)
        if start != end and (getattr(to, name) is not None or name == "target"):
            return AXES[axis][(end < start) != (name == "distance")]
    return AXES[axis][0]


def _way(prompt: TaggedText, phrase: TaggedPhrase, move: TaggedPhrase) -> float:
    """How far a phrase is from a move. Between two, it belongs to the one before."""
    return min(
        abs(at - own) + (at > own) / 2 + _ANOTHER_CLAUSE * abs(prompt.clauses[at] - prompt.clauses[own])
        for at in move.places
        for own in (phrase.first, phrase.last)
    )


def _give_speed(prompt: TaggedText, phrase: TaggedPhrase, nearest: Sequence[_MoveWish]) -> None:
    """To the moves in its clause that are nearest, or from a clause with no move to all that have no speed."""
    clause = prompt.clauses[phrase.first]
    beside = [each for each in nearest if any(prompt.clauses[p.first] == clause for p in each.phrases)]
    of_tracking = any(each.has("carry") and prompt.clauses[each.first] == clause for each in prompt.phrases)
    for draft in [each for each in beside if each.phrases == beside[0].phrases] or (() if of_tracking else nearest):
        if "speed" not in draft.fields or (beside and phrase.value == "whip"):
            draft.fields["speed"] = phrase.value
        prompt.use(phrase.places, phrase.value)


def _give_number(prompt: TaggedText, phrase: TaggedPhrase, draft: _MoveWish) -> bool:
    """Whether the number is in a unit that suits the move, and the move has no other."""
    dimension = _DIMENSIONS.get(axis_of(draft.kind), "length")
    if phrase.value == "rate":
        value = measure_rate(prompt.said(phrase), dimension) if dimension != "factor" else None
    else:
        value = prompt.value(phrase, dimension)
        value = max(value, 1 / value) if value and dimension == "factor" else value
    if not value or draft.fields.get(phrase.value, value) != value:
        return False
    try:
        Move(draft.kind, **{phrase.value: value})  # type: ignore[arg-type]
    except AesopError:
        return False  # out of range
    draft.fields[phrase.value] = value
    prompt.use_amount(phrase, describe_amount(draft.kind, value) + "/s" * (phrase.value == "rate"))
    return True
