"""When a phase begins and ends, from the phrases that speak of time."""

from collections.abc import Sequence
from typing import Any

from aesop.spec.describing import describe_moment, describe_number
from aesop.spec.limits import LONGEST_MOTION
from aesop.spec.reading.quantities import ordinal
from aesop.spec.reading.tagged import TaggedText
from aesop.spec.reading.tags import TaggedPhrase
from aesop.spec.shot_spec import Moment

_RELATIONS = {"during": "as", "start": "from", "end": "until"}
_MOST_TIMES = 1000


def time_field(phrase: TaggedPhrase) -> str | None:
    """The field of a phase that a phrase gives."""
    return phrase.value if phrase.has("timing") else "seconds" if phrase.has("number", "seconds", "closing") else None


def read_times(prompt: TaggedText, phrases: Sequence[TaggedPhrase], elapsed: float) -> dict[str, Any]:
    """Fields for a phase. "After 2 s" counts from `elapsed`, the time that earlier phases are known to take."""
    fields: dict[str, Any] = {}
    for phrase in phrases:
        if name := time_field(phrase):
            value = _seconds(prompt, phrase) if name == "seconds" else read_moment(prompt, phrase, elapsed)
            if value is None or fields.setdefault(name, value) != value:
                prompt.set_aside(prompt.quote_clause(phrase))
    return fields


def read_moment(prompt: TaggedText, timing: TaggedPhrase, elapsed: float = 0.0) -> Moment | None:
    """The moment that a timing phrase names, or None if it holds a number that is no time."""
    fields: dict[str, Any] = {}
    for phrase in prompt.phrases:
        if phrase.last < timing.first or phrase.first > timing.last:
            continue
        if phrase.has("event"):
            fields.setdefault("event", phrase.value)
        elif phrase.has("who"):
            fields["actor"] = next(iter(prompt.actors(phrase)), None)
        elif phrase.has("number", "ordinal"):
            fields["number"] = min(ordinal(prompt.said(phrase)) or 0, _MOST_TIMES)
        elif phrase.has("number", "time", "delay", "after", "before"):
            if (seconds := _seconds(prompt, phrase)) is None:
                return None
            counted = {"delay": min(elapsed + seconds, LONGEST_MOTION), "before": -seconds}
            fields["seconds"] = counted.get(phrase.value, seconds)
    earlier = [phrase.value for phrase in prompt.phrases if phrase.has("event") and phrase.last < timing.first]
    if "number" in fields and earlier:  # "in on the first kick, and out on the second"
        fields.setdefault("event", earlier[-1])
    if "event" not in fields:
        fields = {"seconds": fields["seconds"]} if fields.get("seconds", -1) >= 0 else fields | {"event": "other"}
    moment = Moment(**fields, words=prompt.quote(timing))
    prompt.use(timing.places, describe_moment(moment, _RELATIONS[timing.value]))
    return moment


def _seconds(prompt: TaggedText, phrase: TaggedPhrase) -> float | None:
    seconds = prompt.value(phrase, "time")
    if seconds is None or seconds > LONGEST_MOTION:
        return None
    prompt.use_amount(phrase, f"{describe_number(seconds)} s")
    return seconds
