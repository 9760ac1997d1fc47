"""What a take gives up, in turn, when the camera cannot otherwise see its subject and keep out of everything."""

from collections.abc import Iterator
from dataclasses import replace

from aesop.geometry import measures as m
from aesop.solving.setups import half_frame_of
from aesop.solving.take import Choices, Confinement, Take, TimedPhase

_TRAVELS = {m.DOLLY, m.TRUCK, m.PEDESTAL, m.ARC}
_LEVEL, _LONGEST_PLAIN = 1.35, 35.0  # metres and mm
_SMALLER, _STATED_SHARES = 0.4, (0.5, 0.25, 0.1)


def concessions(take: Take) -> Iterator[tuple[Take, bool, list[tuple[TimedPhase, str]]]]:
    """The take itself, and then looser ones: each with whether it keeps all that was stated, and notes on the rest."""
    yield take, True, []
    if take.scene.set is not None:  # the flow chose without knowing of it
        take = replace(take, phases=tuple(replace(p, choices=_plain(p.choices, take.aspect)) for p in take.phases))
        yield take, True, []
    undecided = any(phase.phase.carry is None and not phase.choices.follows for phase in take.phases)
    if undecided and (take.scene.set is not None or take.pins):  # going along may see what standing cannot
        take = replace(take, phases=tuple(replace(p, choices=replace(p.choices, follows=True)) for p in take.phases))
        yield take, True, []
    confined = take.scene.set is not None and any(phase.moves.keys() & _TRAVELS for phase in take.phases)
    if confined:
        yield replace(take, confinement=Confinement(open_moves=_SMALLER)), True, []
    for gives_way, carry, instead in ((("locked",), "swivel", "turns"), (("locked", "swivel"), "track", "goes along")):
        if standing := [phase for phase in take.phases if phase.phase.carry in gives_way]:
            phases = [replace(p, phase=replace(p.phase, carry=carry)) if p in standing else p for p in take.phases]  # type: ignore[arg-type]
            note = f"a camera that stands still cannot keep the subject in view here, so it {instead}"
            yield replace(take, phases=tuple(phases)), False, [(phase, note) for phase in standing]
    if confined:
        if take.states(*_TRAVELS) or any(phase.phase.drone for phase in take.phases):
            for share in _STATED_SHARES:
                yield replace(take, confinement=Confinement(open_moves=_SMALLER, stated_moves=share)), False, []
        yield replace(take, confinement=Confinement(open_moves=0.0, stated_moves=0.0)), False, []


def _plain(choices: Choices, aspect: float) -> Choices:
    """Level, centred and on a lens that needs little room."""
    half_frame = max(choices.half_frame, half_frame_of(_LONGEST_PLAIN, aspect))
    return replace(choices, half_frame=half_frame, height=_LEVEL, side=0.0)
