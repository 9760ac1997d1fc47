"""A set-up as a spec, in the manner that a prompt asks for."""

import math
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.coverage.candidates import ShotKind
from aesop.directing.legibility import SEEN_WHOLE
from aesop.geometry.arrays import wrap
from aesop.geometry.sizes import SIZES
from aesop.spec.describing import describe
from aesop.spec.shot_spec import Framing, Move, Phase, ShotSpec

_VIEW_STEP = 15  # degrees
_NAMED_VIEWS: dict[int, Any] = {0: "front", 45: "three_quarter", 90: "side", 180: "back"}
_LONG_ENOUGH_TO_MOVE = 2.2  # seconds
_STILL = 0.3  # metres by which the eyes stray
_MOVING_SHARE, _ANGLED_SHARE = 0.35, 0.4  # of the shots that would suit it


class Manner:
    """What a prompt asks of every shot, such as shake, a lens or a move. A size or an actor is only favoured."""

    def __init__(self, spec: ShotSpec, actors: Actors, lens: float | None) -> None:
        self.spec, first = spec, spec.phases[0]
        asked = first.framing
        self.size, self.avoid = asked.size, spec.avoid
        self.actors = {number for name in asked.subject if (number := actors.find(name)) is not None}
        self.over_shoulders = asked.over is not None
        framing = Framing(
            angle=asked.angle,
            dutch=asked.dutch,
            height=asked.height,
            lens=lens or asked.lens,
            placement=asked.placement,
        )
        self.phase = Phase(
            first.moves, framing, easing=first.easing, carry=first.carry, drone=first.drone, shake=first.shake
        )
        self.is_lively = bool(first.moves) or first.shake in ("light", "heavy")
        self._strangers = tuple(name for name in asked.subject if actors.find(name) is None)

    def favours(self, kind: ShotKind) -> int:
        """How many of the wishes a kind of shot meets."""
        is_over = self.over_shoulders and kind.subject.over is not None
        return (kind.size == self.size) + (set(kind.subject.actors) == self.actors) + is_over

    def notes(self) -> Iterator[str]:
        first, asked = self.spec.phases[0], self.spec.phases[0].framing
        framing = Framing(
            view=asked.view,
            facing=asked.facing,
            distance=asked.distance,
            target=asked.target,
            subject=self._strangers,
            point_of_view=asked.point_of_view,
        )
        rest = replace(first, moves=(), framing=framing, easing=None, carry=None, drone=False, shake=None, join=None)
        left_out = [phase for phase in (rest, *self.spec.phases[1:]) if phase != Phase()]
        if left_out or self.spec.loop:
            words = describe(ShotSpec(tuple(left_out) or (Phase(),), self.spec.loop))
            yield f"“{words}” is left out, since a prompt only sets the manner of coverage: ask for it in a shot list"
        if self.size or self.actors or self.over_shoulders:
            favoured = replace(Framing(), size=self.size, over=asked.over, subject=asked.subject * bool(self.actors))
            yield f"“{describe(ShotSpec((Phase(framing=favoured),)))}” is favoured, among other shots"


def plain_spec(kind: ShotKind, names: list[str], manner: Manner) -> ShotSpec:
    """With the view left open. `names` are what each actor is called."""
    actors, over = kind.subject.actors, kind.subject.over
    framing = replace(
        manner.phase.framing,
        size=kind.size,
        subject=tuple(names[actor] for actor in actors) if len(actors) < len(names) else (),
        over=None if over is None else names[over],
    )
    moves_to_avoid = tuple(each for each in manner.avoid if each not in SIZES)
    return ShotSpec((replace(manner.phase, framing=framing),), avoid=moves_to_avoid)


def letters(actors: Actors) -> list[str]:
    """Each actor's letter, unless that is another's name."""
    return [
        letter if actors.find(letter) == number else actors.called(number)
        for number, letter in enumerate(ascii_uppercase[: len(actors)])
    ]


def with_view(spec: ShotSpec, off_front: float, is_group: bool) -> ShotSpec:
    """Seen from so many radians anticlockwise of the subject's front; over a shoulder, only from that side."""
    off_front = float(wrap(np.array(off_front)))
    degrees = _VIEW_STEP * round(abs(math.degrees(off_front)) / _VIEW_STEP)
    framing = replace(spec.phases[0].framing, facing="left" if off_front > 0 else "right")
    if framing.over is None:
        framing = replace(framing, view=degrees if is_group else _NAMED_VIEWS.get(degrees, degrees))
    return replace(spec, phases=(replace(spec.phases[0], framing=framing),))


def with_flourish(spec: ShotSpec, kind: ShotKind, actors: Actors, span: slice, chance: float) -> ShotSpec:
    """Now and then, by a `chance` from 0 to 1, an angle or a slow move that suits what happens."""
    phase, start, end = spec.phases[0], span.start / actors.fps, span.stop / actors.fps
    happening = {
        event.kind
        for each in SEEN_WHOLE
        for event in actors.events(each, kind.subject.actors)
        if start < event.peak < end
    }
    eyes = actors.scene.eyes[span, kind.subject.actors] / actors.scene.scales.mean()
    if phase.framing.angle is phase.framing.height is None and not phase.drone and kind.subject.over is None:
        is_down = np.median(eyes[..., 1]) - actors.scene.floor / actors.scene.scales.mean() < 0.6
        if is_down or "fall" in happening:
            phase = replace(phase, framing=replace(phase.framing, angle="high"))
        elif happening and kind.size == "full" and chance < _ANGLED_SHARE:
            phase = replace(phase, framing=replace(phase.framing, angle="low"))
        elif not kind.is_whole:
            phase = replace(phase, framing=replace(phase.framing, angle="eye"))
    is_free = not (phase.moves or phase.carry or happening) and end - start > _LONG_ENOUGH_TO_MOVE
    if is_free and chance > 1 - _MOVING_SHARE and kind.subject.over is None:
        is_still = np.ptp(eyes, axis=0).max() < _STILL
        if (is_still or kind.size == "wide") and "dolly_in" not in spec.avoid:
            phase = replace(phase, moves=(Move("dolly_in", speed="slow"),))
        elif kind.size == "full" and len(actors) == 1 and not {"arc_cw", "arc_ccw"} & set(spec.avoid):
            phase = replace(
                phase, moves=(Move("arc_cw" if chance > 1 - _MOVING_SHARE / 2 else "arc_ccw", speed="slow"),)
            )
    return replace(spec, phases=(phase,))
