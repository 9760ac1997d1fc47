"""Putting a tagged prompt together as a `ShotSpec`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from aesop.spec.reading.framings import FACETS, is_framing, read_framing
from aesop.spec.reading.moves import axis_of, kinds_of, read_moves
from aesop.spec.reading.sequence import by_phase
from aesop.spec.reading.tagged import TaggedText
from aesop.spec.reading.tags import AXES, TaggedPhrase
from aesop.spec.reading.times import read_times
from aesop.spec.shot_spec import Framing, Move, Phase, ShotSpec

_TRACKING = {"track": None, "follow": "back", "lead": "front"}  # and the view that each implies
_ON_THE_SPOT = ("pan", "tilt", "roll", "zoom")
_FLAGS = ("drone", "entrance", "exit")


def assemble(prompt: TaggedText, names: Sequence[str] = ()) -> ShotSpec:
    phases: list[Phase] = []
    elapsed = 0.0
    for phrases in by_phase(prompt):
        phase = _phase(prompt, [phrase for phrase in phrases if phrase.role != "negated"], names, elapsed, not phases)
        if not phases and any(phrase.has("number", "closing") for phrase in phrases):  # until then, it holds
            phases.append(Phase(framing=phase.framing, shake=phase.shake, drone=phase.drone))
            phase = replace(phase, framing=Framing())
        phases.append(phase)
        for moment in (phase.start, phase.end):
            elapsed = moment.seconds if moment and not moment.event else elapsed
        elapsed += 0 if phase.end else phase.seconds or 0
    wished = [phrase for phrase in prompt.phrases if phrase.role != "negated"]
    if phases == [Phase()] and any(phrase.has("move", "hold") for phrase in wished):
        phases = [replace(phases[0], carry="locked")]
    for phrase in wished:
        if phrase.has("wish", "unsupported"):
            prompt.set_aside(prompt.quote(phrase))
        elif phrase.has("wish", "loop"):
            prompt.use(phrase.places, "seamless loop")
    loop = any(
        phrase.has("wish", "loop") or (phrase.has("move", "turntable") and len(phases) == 1) for phrase in wished
    )
    if loop and len(phases) == 1:  # only a whole orbit comes back to its start
        moves = (replace(m, amount=m.amount or 360) if axis_of(m.kind) == "arc" else m for m in phases[0].moves)
        phases = [replace(phases[0], moves=tuple(moves))]
    phases, avoid = _deny(prompt, phases)
    prompt.set_aside_stray_numbers()
    return ShotSpec(tuple(phases), loop, avoid, tuple(prompt.unsupported), prompt.text, prompt.spans())


def _phase(
    prompt: TaggedText, phrases: Sequence[TaggedPhrase], names: Sequence[str], elapsed: float, is_first: bool
) -> Phase:
    framing, to = (
        read_framing(prompt, [p for p in phrases if is_framing(p) and (p.role == "to") == arrives], names)
        for arrives in (False, True)
    )
    moves = read_moves(prompt, phrases, framing, to)
    fields: dict[str, Any] = read_times(prompt, phrases, elapsed)
    for phrase in phrases:
        if phrase.group in ("shake", "easing", "join"):
            if fields.get(phrase.group) in (None, "none") or phrase.value == "heavy":
                fields[phrase.group] = phrase.value
            elif {fields[phrase.group], phrase.value} == {"in", "out"}:
                fields["easing"] = "in_out"
            prompt.use(phrase.places, f"{phrase.group}: {phrase.value.replace('_', ' and ')}")
        elif phrase.has("wish", *_FLAGS):
            fields[phrase.value] = True
            prompt.use(phrase.places, phrase.value)
        elif phrase.has("move", "hold", "reframe") or phrase.has("carry"):
            prompt.use(phrase.places, phrase.value)
    if any(phrase.has("move", "turntable") for phrase in phrases):
        fields.setdefault("easing", "linear")
    carries = [phrase.value for phrase in phrases if phrase.has("carry")]
    fields["carry"] = _carry(carries, moves)
    if fields["carry"] == "track" and framing.view is None and framing.angle != "overhead":
        framing = replace(framing, view=next(filter(None, map(_TRACKING.get, carries)), None))  # type: ignore[arg-type]
    moving = moves or to != Framing()
    if "during" in fields and "start" not in fields and (fields.get("join") == "cut" or not (is_first or moving)):
        fields["start"] = fields.pop("during")  # "then a close-up when she kicks"
    own = [phrase for phrase in phrases if phrase.role != "throughout"]
    return Phase(moves, framing, to, **fields, words=prompt.quote(*own) if own else "")


def _carry(said: Sequence[str], moves: Sequence[Move]) -> str | None:
    travels = any(each in _TRACKING for each in said)
    stands = "locked" in said or (moves and all(axis_of(move.kind) in _ON_THE_SPOT for move in moves))
    if "swivel" in said or (travels and "locked" in said) or ("keep" in said and stands and not travels):
        return "swivel"
    return "track" if travels or "keep" in said else "locked" if said else None


def _deny(prompt: TaggedText, phases: list[Phase]) -> tuple[list[Phase], tuple[Any, ...]]:
    """The phases with what "no shake", "no cuts" and "don't follow" imply, and the moves and sizes to avoid."""
    avoid: list[str] = []
    implied: dict[str, Any] = {}
    for phrase in (each for each in prompt.phrases if each.role == "negated" and not each.has("link")):
        if phrase.has("move") or phrase.has("size"):
            avoid += [each for kind in kinds_of(phrase) or [phrase.value] for each in AXES.get(kind, [kind])]
        elif phrase.has("shake", "light", "heavy"):
            implied["shake"] = "none"
        elif phrase.has("carry", *_TRACKING):
            implied["carry"] = "locked"
        elif phrase.has("join", "cut") and len(phases) > 1:
            implied["join"] = "glide"
        elif (phrase.group in FACETS and phrase.group != "dutch") or phrase.has("number", "lens"):
            prompt.set_aside(prompt.quote_clause(phrase))
            continue
        prompt.use(prompt.with_words_before(phrase), f"no {phrase.value.replace('_', ' ')}")
    asked = {"hold", "reframe"} | {move.kind for phase in phases for move in phase.moves}
    asked |= {framing.size or "" for phase in phases for framing in (phase.framing, phase.to)}
    phases = [replace(p, **{name: value for name, value in implied.items() if not getattr(p, name)}) for p in phases]
    return phases, tuple(each for each in dict.fromkeys(avoid) if each not in asked)
