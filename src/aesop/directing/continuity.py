"""What a phase means after the one before it: a framing holds until another is named, or a move has changed it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from aesop.directing.actors import Actors
from aesop.geometry import measures as m
from aesop.solving.take import Subject, axis_and_sign
from aesop.spec.shot_spec import Framing, Move, Phase

_UNSAID = Framing()
_WHO = ("subject", "over", "point_of_view", "reverse")
# Naming one of a group lets go of the others; a move lets go of what it changes.
_TOGETHER = (("size", "target", "distance"), ("view", "facing"), ("angle", "height"), _WHO)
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
    """What the camera is doing as a phase begins. `take` moves it on by one."""

    actors: Actors
    lens: float | None  # to hold throughout
    framing: Framing = _UNSAID
    subject: Subject | None = None
    phase: Phase | None = None
    net_moves: Counter[int] = field(default_factory=Counter)
    phases_since_framing: int = 0

    def cut(self) -> None:
        """Start afresh; only a reverse still looks back."""
        self.framing, self.phase = _UNSAID, None

    def take(
        self, phase: Phase, same_prompt: bool, note: Callable[[str], None]
    ) -> tuple[Phase, Subject, Subject, bool]:
        """The phase with all that it inherits, its first and last subject, and whether it names a new framing."""
        phase, earlier = self._on_the_lens(_with_a_start(phase), note), self.phase
        asked, standing = _said(phase.framing), _said(self.framing)
        reframes = any(standing.get(name) != value for name, value in asked.items()) or phase.framing.reverse
        dropped = {name for group in _TOGETHER if asked.keys() & set(group) for name in group} if reframes else set()
        framing = Framing(**{name: value for name, value in standing.items() if name not in dropped} | asked)
        framing = replace(framing, lens=self.lens or framing.lens)
        inherits = earlier is not None and self.subject is not None and not asked.keys() & set(_WHO)
        subject = self._subject(framing, self.subject if inherits else None, note)
        last = self._subject(phase.to, subject, note) if phase.to != _UNSAID else subject
        if earlier is not None:
            carries = earlier.carry == "track" or (same_prompt and (earlier.carry == "swivel" or not phase.moves))
            phase = replace(phase, carry=phase.carry or (earlier.carry if carries else None))
            if same_prompt:
                phase = replace(phase, shake=phase.shake or earlier.shake, drone=phase.drone or earlier.drone)
        reframes |= self._has_strayed(phase, reframes or earlier is None)

        changed = {name for move in phase.moves for name in _CHANGED_BY[axis_and_sign(move)[0]]} | {"reverse"}
        changed |= {name for group in _TOGETHER if _said(phase.to).keys() & set(group) for name in group}
        self.framing = Framing(**{n: v for n, v in _said(framing).items() if n not in changed} | _said(phase.to))
        self.subject, self.phase = last, phase
        return replace(phase, framing=framing), subject, last, reframes

    def _has_strayed(self, phase: Phase, reframes: bool) -> bool:
        """Whether many moves have added up, so that the framing should come back in a phase whose own move that spares."""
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

    def _on_the_lens(self, phase: Phase, note: Callable[[str], None]) -> Phase:
        """On a fixed lens, a dolly stands in for a zoom."""
        if self.lens is None:
            return phase
        if any(each.lens not in (None, self.lens) for each in (phase.framing, phase.to)):
            note(f"the lens in the prompt gave way to the fixed lens of {self.lens:g} mm")
        moves = [move for move in phase.moves if axis_and_sign(move)[0] != m.ZOOM]
        if len(moves) < len(phase.moves):
            note("the lens is fixed, so a dolly stands in for the zoom")
            zoom = next(move for move in phase.moves if move not in moves)
            if not any(axis_and_sign(move)[0] == m.DOLLY for move in moves):
                moves.append(Move("dolly_in" if zoom.kind == "zoom_in" else "dolly_out", speed=zoom.speed))
        return replace(
            phase, moves=tuple(moves), framing=replace(phase.framing, lens=None), to=replace(phase.to, lens=None)
        )

    def _subject(self, framing: Framing, usual: Subject | None, note: Callable[[str], None]) -> Subject:
        actors, everyone = self.actors, tuple(range(len(self.actors)))

        def found(name: str | None, role: str) -> int | None:
            if name is None or (number := actors.find(name)) is not None:
                return None if name is None else number
            if len(actors) > 1 or not name.strip().istitle() or len(name.strip()) == 1 or actors.names[0]:
                instead = (
                    "the actor is filmed"
                    if len(actors) == 1
                    else f"the actors are {', '.join(map(actors.called, everyone))}"
                )
                note(f"there is no “{name}” {role}; {instead}")
                return None
            return 0  # a lone actor with no name answers to any

        target = framing.target or (usual.target if usual and framing.size is None else "face")
        if (usual is not None and not _said(framing).keys() & set(_WHO)) or (
            usual is not None
            and framing == replace(framing, **{n: getattr(self.framing, n) for n in _WHO})
            and not framing.reverse
        ):
            return replace(usual, target=target)
        named = tuple(dict.fromkeys(n for name in framing.subject if (n := found(name, "to film")) is not None))
        over, viewer = found(framing.over, "to look past"), found(framing.point_of_view, "to look from")
        if framing.reverse and not named and over is viewer is None:
            return replace(self._reversed(note), target=target)
        near = viewer if viewer is not None else over
        if near is None:
            return Subject(named or (usual.actors if usual else everyone), target)
        others = tuple(each for each in named if each != near) or self._partner(near)
        if viewer is None and not others:
            note("there is no second actor to see over the shoulder, so the camera looks past it from behind")
            return Subject((near,), target)
        return Subject(others or (near,), target, None if viewer is not None else over, viewer)

    def _partner(self, actor: int) -> tuple[int, ...]:
        """The nearest other actor, if there is one."""
        places = self.actors.scene.joints[:, :, 0].mean(axis=0)
        others = [other for other in range(len(places)) if other != actor]
        return tuple(sorted(others, key=lambda other: ((places[other] - places[actor]) ** 2).sum())[:1])

    def _reversed(self, note: Callable[[str], None]) -> Subject:
        before = (
            self.subject
            if self.subject and len(self.subject.actors) == 1
            else Subject((0,), over=min(1, len(self.actors) - 1))
        )
        if len(self.actors) == 1:
            note("a reverse needs a second actor, so this is the view from behind")
            return Subject((0,))
        (was,) = before.actors
        near = before.viewer if before.viewer is not None else before.over
        seen = self._partner(was) if near in (None, was) else (near,)
        return Subject(seen, over=None if before.over is None else was, viewer=None if before.viewer is None else was)  # type: ignore[arg-type]


def _said(framing: Framing) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(framing).items()
        if value != getattr(_UNSAID, name) or (value is not None and value == 0 and not isinstance(value, bool))
    }


def _with_a_start(phase: Phase) -> Phase:
    """A tilt or a crane to a part of the body starts from the other end of it, and a move to a size has a direction."""
    signs, framing, to = dict(map(axis_and_sign, phase.moves)), phase.framing, phase.to
    way = signs.get(m.TILT) or signs.get(m.PEDESTAL)
    if framing.target == "feet" and way == 1 and to.target is None:
        to = replace(to, target="face")
    if to.target and way and framing.target is None and way == (-1 if to.target == "feet" else 1):
        size = framing.size or to.size or "medium"
        framing, to = replace(framing, target="feet" if way > 0 else "face", size=size), replace(to, size=None)
    elif to.target and framing.target and framing.size is None:
        framing = replace(framing, size=to.size or "medium")
    if to.size == framing.size and not signs.keys() & {m.DOLLY, m.ZOOM}:
        to = replace(to, size=None)
    return replace(phase, framing=framing, to=to)
