"""What a spec implies without saying it, spelled out in phases that the solver can take as they stand."""

from collections.abc import Iterator
from dataclasses import replace

from aesop.directing.moments import Note
from aesop.geometry import measures as m
from aesop.solving.take import axis_and_sign
from aesop.spec.describing import describe
from aesop.spec.shot_spec import Framing, Move, Phase, ShotSpec

_FROM_BEHIND = 155.0  # degrees off the front


def spelled_out(spec: ShotSpec, actors: int, lens: float | None, note: Note) -> list[Phase]:
    """For so many actors, and perhaps a fixed lens."""
    phases = [each for phase in spec.phases for each in _with_viewpoints_apart(phase)]
    first = phases[0]
    if is_a_hold(first) and first.framing != Framing() and (first.start or (first.during and first.join)):
        phases.insert(0, Phase(carry=first.carry, shake=first.shake))  # "cut to a close-up at 3 s" needs a shot before
    if spec.loop and len(phases) == 1:
        turns = tuple(replace(move, amount=move.amount or 360) if "arc" in move.kind else move for move in first.moves)
        phases[0] = replace(first, moves=turns, easing=first.easing or "linear")
    phases = [_with_a_start(_finding(_one_move_an_axis(phase, note))) for phase in phases]
    if actors == 1:
        phases = [_alone(phase) for phase in phases]
    return phases if lens is None else [_on_one_lens(phase, lens, note) for phase in phases]


def is_a_hold(phase: Phase) -> bool:
    return not phase.moves and phase.to == Framing()


def begins_with_a_cut(phase: Phase, reframes: bool) -> bool:
    """For a phase that does not begin its prompt."""
    starts_elsewhere = phase.entrance or any(move.kind == "fly_by" for move in phase.moves)
    return phase.join == "cut" or (phase.join is None and ((reframes and is_a_hold(phase)) or starts_elsewhere))


def quoted(phase: Phase) -> str:
    return f"“{phase.words or describe(ShotSpec((phase,)))}”"


def _with_viewpoints_apart(phase: Phase) -> Iterator[Phase]:
    """A move cannot arrive over a shoulder or at someone's eyes, so the camera makes the move and then glides there."""
    if phase.to.over is phase.to.point_of_view is None and not phase.to.reverse:
        yield phase
    else:
        yield from (replace(phase, to=Framing()), Phase(framing=phase.to, join="glide", words=phase.words))


def _one_move_an_axis(phase: Phase, note: Note) -> Phase:
    moves: dict[int, Move] = {}
    for move in phase.moves:
        if moves.setdefault(axis_and_sign(move)[0], move).kind != move.kind:
            note(f"{quoted(Phase((move,)))} is left out, since it opposes a move made at the same time")
    return replace(phase, moves=tuple(moves.values()))


def _finding(phase: Phase) -> Phase:
    """A turn to a framing of nobody else cannot change the framing, so it is the one in which the subject is found."""
    turns = {axis_and_sign(move)[0] for move in phase.moves} in ({m.PAN}, {m.TILT}, {m.PAN, m.TILT})
    to = phase.to
    if turns and phase.framing.size is None and to.size and not (to.subject or to.target):
        return replace(phase, framing=Framing.from_dict(to.to_dict() | phase.framing.to_dict()), to=Framing())
    return phase


def _with_a_start(phase: Phase) -> Phase:
    """A tilt or a crane along the body runs from one end of it to the other."""
    signs, framing, to = dict(map(axis_and_sign, phase.moves)), phase.framing, phase.to
    way = signs.get(m.TILT) or signs.get(m.PEDESTAL)
    if framing.target == "feet" and way == 1 and to.target is None:
        to = replace(to, target="face")
    if to.target and framing.target is None and way == (-1 if to.target == "feet" else 1):
        framing = replace(framing, target="feet" if way > 0 else "face", size=framing.size or to.size)
    if to.target and framing.target:
        framing = replace(framing, size=framing.size or to.size or "medium")
    if to.size == framing.size and not signs.keys() & {m.DOLLY, m.ZOOM}:
        to = replace(to, size=None)
    return replace(phase, framing=framing, to=to)


def _alone(phase: Phase) -> Phase:
    """With nobody to see over an actor's shoulder, the camera looks past it."""
    framing = phase.framing
    if (framing.over is None and not framing.reverse) or framing.view is not None:
        return phase
    return replace(phase, framing=replace(framing, view=_FROM_BEHIND, size=framing.size or "medium"))


def _on_one_lens(phase: Phase, lens: float, note: Note) -> Phase:
    if any(each.lens not in (None, lens) for each in (phase.framing, phase.to)):
        note(f"the lens in the prompt gave way to the fixed lens of {lens:g} mm")
    moves = {axis_and_sign(move)[0]: move for move in phase.moves}
    if zoom := moves.pop(m.ZOOM, None):
        note("the lens is fixed, so a dolly stands in for the zoom")
        moves.setdefault(m.DOLLY, Move("dolly_in" if zoom.kind == "zoom_in" else "dolly_out", speed=zoom.speed))
    framing, to = replace(phase.framing, lens=None), replace(phase.to, lens=None)
    return replace(phase, moves=tuple(moves.values()), framing=framing, to=to)
