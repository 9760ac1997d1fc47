"""Random specs: random labels, some of them made exact with amounts, times and numbers."""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from aesop.generation.labels import ShotLabels, labels_of, spec_of
from aesop.research.corpus.captions import caption
from aesop.research.corpus.random_labels import random_labels
from aesop.spec.describing import describe
from aesop.spec.shot_spec import Framing, Moment, Move, Phase, ShotSpec

_EXACT, _NAMED, _ONE_MOVE = 0.3, 0.05, 0.15  # shares of the specs
_AMOUNTS = {
    "dolly": (0.4, 4), "truck": (0.4, 4), "pedestal": (0.3, 3), "pan": (8, 90), "tilt": (6, 45), "roll": (8, 90),
    "zoom": (1.3, 4), "arc": (20, 360),
}  # fmt: skip
_FINER = {
    "close_up": ("medium_close_up",), "medium": ("medium_full", "medium_close_up"), "wide": ("wide", "extreme_wide"),
    None: ("medium_close_up", "medium_full", "close_up", "extreme_wide"),
}  # fmt: skip
_OF_A_PAIR = (Framing(), Framing(subject=("A",)), Framing(subject=("A",), over="B"))


def random_spec(rng: random.Random, seconds: float, actors: int) -> ShotSpec:
    """For a shot of this length."""
    labels, kind = random_labels(rng), rng.random()
    if kind > 1 - _ONE_MOVE and any(labels.parts):  # as most prompts are
        labels = ShotLabels((labels.parts[0][:1],), speed=labels.speed)
    spec = spec_of(labels)
    if kind < _NAMED:
        spec = _named_move(rng)
    elif kind < _NAMED + _EXACT:
        for made_exact in rng.sample(_WAYS, rng.choice((1, 1, 2))):
            spec = replace(spec, phases=made_exact(spec.phases, rng, seconds))
    if actors > 1:
        (first, *rest), who = spec.phases, rng.choice(_OF_A_PAIR)
        kept = Framing(size=first.framing.size) if who.over else replace(first.framing, target=None)
        spec = replace(spec, phases=(replace(first, framing=replace(kept, subject=who.subject, over=who.over)), *rest))
    return spec


def caption_of(spec: ShotSpec, rng: random.Random) -> str:
    """Model-written: in one of many voices where labels can hold the spec, and otherwise plainly."""
    labels = labels_of(spec)
    return caption(labels, rng) if spec_of(labels) == spec else describe(spec)


def _between(rng: random.Random, least: float, most: float) -> float:
    return float(f"{math.exp(rng.uniform(math.log(least), math.log(most))):.2g}")


def _with_amounts(phases: tuple[Phase, ...], rng: random.Random, seconds: float) -> tuple[Phase, ...]:
    def stated(move: Move) -> Move:
        least, most = _AMOUNTS[move.kind.partition("_")[0]]
        return replace(move, amount=_between(rng, least, max(most * min(seconds / len(phases) / 5, 1), 1.1 * least)))

    return tuple(
        replace(p, moves=(*map(stated, p.moves[:1]), *p.moves[1:])) if p.to == Framing() else p for p in phases
    )


def _with_times(phases: tuple[Phase, ...], rng: random.Random, seconds: float) -> tuple[Phase, ...]:
    first, *rest = phases
    early, late = (Moment(round(seconds * rng.uniform(*shares), 1)) for shares in ((0.1, 0.45), (0.6, 0.95)))
    if not first.moves or seconds < 2:
        return phases
    if rest:
        return (replace(first, seconds=early.seconds + 0.5), *rest)
    ways: list[dict[str, Any]] = [
        {"start": early}, {"end": late}, {"start": early, "end": late},
        {"during": Moment(round(seconds * rng.uniform(0.2, 0.8), 1))}, {"easing": rng.choice(("linear", "in", "out"))},
    ]  # fmt: skip
    if rng.random() < 0.25:
        return Phase(framing=first.framing, seconds=early.seconds + 0.3), replace(first, framing=Framing())
    return (replace(first, **rng.choice(ways)),)


def _with_a_finer_size(phases: tuple[Phase, ...], rng: random.Random, _seconds: float) -> tuple[Phase, ...]:
    first, *rest = phases
    sizes = _FINER.get(first.framing.size) if first.to.size is first.framing.target is None else None
    return (replace(first, framing=replace(first.framing, size=rng.choice(sizes))), *rest) if sizes else phases  # type: ignore[arg-type]


def _with_a_number(phases: tuple[Phase, ...], rng: random.Random, _seconds: float) -> tuple[Phase, ...]:
    first, *rest = phases
    numbers: list[dict[str, Any]] = [
        *[{"lens": _between(rng, 16, 200)}] * 4,
        {"height": _between(rng, 0.25, 4), "angle": None},
        {"height": rng.choice(("ground", "knee", "hip", "chest", "shoulder")), "angle": None},
        {"distance": _between(rng, 1.5, 12)},
        {"view": float(rng.randrange(0, 181, 15))},
        {"facing": rng.choice(("left", "right"))},
        {"angle": float(rng.randrange(-20, 61, 5))},
        {"dutch": float(rng.choice((-1, 1)) * rng.randrange(5, 31, 5))},
        {"placement": "lead_room"},
    ]
    return (replace(first, framing=replace(first.framing, **rng.choice(numbers))), *rest)


_WAYS: list[Callable[[tuple[Phase, ...], random.Random, float], tuple[Phase, ...]]] = [
    _with_amounts, _with_times, _with_a_finer_size, _with_a_number,
]  # fmt: skip


def _named_move(rng: random.Random) -> ShotSpec:
    def one_of(*kinds: Any, **how: Any) -> tuple[Move, ...]:
        return (Move(rng.choice(kinds), **how),)

    turntable = Phase(one_of("arc_cw", "arc_ccw", amount=360.0), easing="linear")
    phase = rng.choice(
        [
            *[Phase(one_of("pan_left", "pan_right", "zoom_in", "zoom_in", "zoom_out", speed="whip"))] * 2,
            Phase(one_of("pedestal_up", "pedestal_down", "dolly_in", "dolly_out", "arc_cw", "arc_ccw"), drone=True),
            Phase(one_of("fly_by")),
            rng.choice((Phase(entrance=True), Phase(exit=True))),
            turntable,
        ]
    )
    return ShotSpec((phase,), loop=phase is turntable)
