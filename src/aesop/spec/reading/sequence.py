"""Sorting a prompt's phrases into the phases that they speak of."""

from collections.abc import Sequence

from aesop.spec.reading.framings import is_framing
from aesop.spec.reading.moves import axis_of, kinds_of
from aesop.spec.reading.tagged import TaggedText
from aesop.spec.reading.tags import AXES, TaggedPhrase
from aesop.spec.reading.times import time_field

_PARTS_OF_A_MOMENT = ("time", "delay", "after", "before", "ordinal")


def by_phase(prompt: TaggedText) -> list[list[TaggedPhrase]]:
    """Each phase's phrases, in the order of time. A phase ends at a link, or where the next wish contradicts it."""
    phases: list[list[TaggedPhrase]] = [[]]
    current = phases[0]
    for phrase in _orders(prompt):
        if phrase.has("link", "then", "earlier"):
            prompt.use(phrase.places, phrase.value)
            phases.insert(len(phases) - (phrase.value == "earlier"), current := [])
        elif not phrase.has("link"):
            if rival := next((each for each in reversed(current) if _contradicts(prompt, each, phrase)), None):
                clause = prompt.clauses[phrase.first]
                moved = [p for p in current if prompt.clauses[p.first] == clause and p.first > rival.last]
                current[:] = [each for each in current if each not in moved]
                phases.append(current := moved)
            current.append(phrase)
    merged: list[list[TaggedPhrase]] = []
    for phrases in filter(_is_phase, phases):
        if merged and (_is_ending(merged[-1], phrases) or (len(merged) == 1 and _is_opening(merged[0], phrases))):
            merged[-1] += phrases
        else:
            merged.append(phrases)
    merged = merged or [[]]
    merged[0] += [phrase for phrase in prompt.phrases if phrase.role == "throughout" and phrase.group != "link"]
    return merged


def _orders(prompt: TaggedText) -> list[TaggedPhrase]:
    """The phrases that belong to a phase. An event in a sentence that orders nothing is the actor's own business."""
    events = [phrase for phrase in prompt.phrases if phrase.has("event")]
    timed = {at for phrase in prompt.phrases if phrase.has("timing") for at in phrase.places}
    orders = [
        phrase
        for phrase in prompt.phrases
        if phrase.role != "throughout"
        and not (phrase.has("event") or phrase.has("number", *_PARTS_OF_A_MOMENT) or phrase.has("wish", "unsupported"))
        and not (phrase.has("who") and (phrase.value == "doer" or phrase.first in timed))
    ]
    ordering = {prompt.sentences[phrase.first] for phrase in orders if phrase.group not in ("timing", "link")}
    return [
        phrase
        for phrase in orders
        if prompt.sentences[phrase.first] in ordering
        or not (phrase.has("timing") and any(event.first in phrase.places for event in events))
    ]


def _contradicts(prompt: TaggedText, earlier: TaggedPhrase, later: TaggedPhrase) -> bool:
    if "negated" in (earlier.role, later.role):
        return False
    if later.has("join", "cut"):
        return not time_field(earlier) and prompt.clauses[earlier.first] != prompt.clauses[later.first]
    if time_field(later):
        return time_field(later) == time_field(earlier)
    return any({one, other} == {*AXES.get(axis_of(one), ())} for one in kinds_of(earlier) for other in kinds_of(later))


def _is_phase(phrases: Sequence[TaggedPhrase]) -> bool:
    """Not so for a stray "slowly" or "no shake" after a link. "Then stop orbiting" is a hold."""
    return any(phrase.has("move") or not (phrase.role == "negated" or phrase.has("speed")) for phrase in phrases)


def _is_opening(first: Sequence[TaggedPhrase], second: Sequence[TaggedPhrase]) -> bool:
    """Whether the first only says how the second begins, as in "start wide, then push in"."""
    describes = all(p.role != "to" and (is_framing(p) or p.has("shake") or p.has("wish", "drone")) for p in first)
    reframes = any(p.has("join") or (p.has("size") and p.role != "to") for p in second)
    recasts = all(any(_casts(phrase) for phrase in phrases) for phrases in (first, second))
    return describes and not (reframes or recasts) and any(kinds_of(phrase) for phrase in second)


def _casts(phrase: TaggedPhrase) -> bool:
    """Whether it says whom a phase begins on."""
    return phrase.role != "to" and (phrase.has("who") or phrase.has("wish", "two_shot", "three_shot"))


def _is_ending(first: Sequence[TaggedPhrase], second: Sequence[TaggedPhrase]) -> bool:
    """Whether the second only says how the first ends, as in "push in, then finish on her face"."""
    return all(phrase.role == "to" for phrase in second) and not any(
        phrase.role == "to" or phrase.has("move", "hold") for phrase in first
    )
