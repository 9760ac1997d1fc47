"""What a phase means after the one before it: a framing holds until another is named, or a move has changed it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from aesop.directing.actors import Actors
from aesop.directing.moments import Note
from aesop.directing.subjects import subject_of
from aesop.geometry import measures as m
from aesop.solving.take import Subject, axis_and_sign
from aesop.spec.shot_spec import Framing, Phase

_UNSAID = Framing()
# Naming one of a group lets go of the others; a move lets go of what it changes.
_TOGETHER = (
    ("size", "target", "distance"),
    ("view", "facing"),
    ("angle", "height"),
    ("subject", "over", "point_of_view", "reverse"),
)
_CHANGED_BY = {
    m.DOLLY: ("size", "distance"),
    m.TRUCK: ("view", "facing", "placement", "distance"),
    m.PEDESTAL: ("height", "angle"),
    m.PAN: ("placement",),
    m.TILT: ("angle",),
    m.ROLL: ("dutch",),
    m.ZOOM: ("size", "lens"),
    m.ARC: ("view", "facing"),
}
_STRAYING = (m.DOLLY, m.ZOOM, m.PEDESTAL, m.PAN, m.TILT)  # moves that change the framing for good
_PHASES_BEFORE_RECOVERY = 8


@dataclass
class Continuity:
    """What the camera is doing as a phase begins. `after` moves it on by one."""

    actors: Actors
    lens: float | None  # to hold throughout
    framing: Framing = _UNSAID
    subject: Subject | None = None
    phase: Phase | None = None  # None at a cut
    net_moves: Counter[int] = field(default_factory=Counter)
    phases_since_framing: int = 0

    def cut(self) -> None:
        self.phase = None

    def after(self, phase: Phase, same_prompt: bool, note: Note) -> tuple[Phase, Subject, Subject, bool]:
        """The phase with all that it inherits, its first and last subject, and whether it names a new framing."""
        earlier, asked = self.phase, _said(phase.framing)
        # A cut starts afresh, but a reverse still matches the shot before.
        standing = _said(self.framing) if earlier or phase.framing.reverse else {}
        reframes = any(standing.get(name) != value for name, value in asked.items())
        kept = _without(standing, _let_go(asked)) if reframes else standing
        framing = Framing(**kept | asked)
        framing = replace(framing, lens=self.lens or framing.lens)

        usual = self.subject if earlier and self.subject else Subject(tuple(range(len(self.actors))))
        subject = subject_of(
            phase.framing, self.actors, replace(usual, target=framing.target or "face"), self.subject, note
        )
        target = phase.to.target or ("face" if phase.to.size else subject.target)
        last = subject_of(phase.to, self.actors, replace(subject, target=target), None, note)
        if earlier is not None:
            carries = earlier.carry == "track" or (same_prompt and (earlier.carry == "swivel" or not phase.moves))
            phase = replace(phase, carry=phase.carry or (earlier.carry if carries else None))
            if same_prompt:
                phase = replace(phase, shake=phase.shake or earlier.shake, drone=phase.drone or earlier.drone)
        reframes |= self._has_strayed(phase, reframes or earlier is None)

        changed = {name for move in phase.moves for name in _CHANGED_BY[axis_and_sign(move)[0]]}
        ending = _without(_said(framing), {"reverse", *changed, *_let_go(_said(phase.to))}) | _said(phase.to)
        self.framing, self.subject, self.phase = Framing(**ending), last, phase
        return replace(phase, framing=framing), subject, last, reframes

    def _has_strayed(self, phase: Phase, reframes: bool) -> bool:
        """Whether many moves have added up, so that the framing should come back in a phase that can spare it."""
        signs = dict(map(axis_and_sign, phase.moves))
        strayed = (
            self.phases_since_framing >= _PHASES_BEFORE_RECOVERY
            and not signs.keys() & set(_STRAYING)
            and any(abs(self.net_moves[axis]) > 1 for axis in _STRAYING)
        )
        if reframes or strayed:
            self.net_moves, self.phases_since_framing = Counter(), 0
        self.net_moves.update(signs)
        self.phases_since_framing += 1
        return strayed


def _said(framing: Framing) -> dict[str, Any]:
    return {name: value for name, value in vars(framing).items() if value is not getattr(_UNSAID, name) and value != ()}


def _let_go(said: dict[str, Any]) -> set[str]:
    return {name for group in _TOGETHER if said.keys() & set(group) for name in group}


def _without(said: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in said.items() if name not in names}
