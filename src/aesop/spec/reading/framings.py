"""A `Framing` from the phrases that speak of it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from aesop.errors import AesopError
from aesop.spec.describing import describe_framing, describe_number
from aesop.spec.reading.quantities import Dimension
from aesop.spec.reading.tagged import LETTERS, TaggedText
from aesop.spec.reading.tags import GROUPS, TaggedPhrase
from aesop.spec.shot_spec import Framing

FACETS = ("size", "view", "facing", "angle", "dutch", "height", "lens", "placement", "target")
_MEASURED: dict[str, tuple[Dimension, str]] = {
    "lens": ("lens", " mm"), "distance": ("length", " m"), "height": ("length", " m"),
    "view": ("turn", "°"), "angle": ("turn", "°"), "dutch": ("turn", "°"),
}  # fmt: skip
_VALUES = {"rear_quarter": 135.0, "either": "left"}
_GROUP_SHOTS = {"two_shot": 2, "three_shot": 3}
_VIEWPOINTS = {"over_shoulder": "over", "first_person": "point_of_view"}
# A camera "at eye level, looking down" is at a high angle, and one "high above, straight down" is overhead.
_WEAKER = {"eye": ("high", "low", "overhead"), "high": ("overhead",), "either": ("left", "right")}


def is_framing(phrase: TaggedPhrase) -> bool:
    return (
        phrase.group in FACETS
        or phrase.has("number", *_MEASURED)
        or phrase.has("who", "subject", *_VIEWPOINTS.values())
        or phrase.has("wish", "reverse", *_GROUP_SHOTS, *_VIEWPOINTS)
    )


def read_framing(prompt: TaggedText, phrases: Sequence[TaggedPhrase], names: Sequence[str]) -> Framing:
    """Of two values for one field the first holds, and the second is set aside as unsupported."""
    fields = _people(prompt, phrases, names)
    for facet in FACETS:
        said = [phrase for phrase in phrases if phrase.group == facet]
        values = {phrase.value for phrase in said}
        said = [phrase for phrase in said if values.isdisjoint(_WEAKER.get(phrase.value, ()))]
        for phrase in said:
            if _agree(said[0], phrase):
                fields[facet] = _VALUES.get(said[0].value, said[0].value)
                prompt.use(phrase.places, describe_framing(Framing(**{facet: fields[facet]})))
            else:
                prompt.set_aside(prompt.quote(phrase))
    framing = Framing(**fields)
    for phrase in phrases:
        if phrase.has("number", *_MEASURED):
            framing = _with_number(prompt, framing, phrase)
    return framing


def _agree(one: TaggedPhrase, other: TaggedPhrase) -> bool:
    """A "wide, full-body shot" is one wish in two sizes."""
    values = GROUPS[one.group]
    return abs(values.index(one.value) - values.index(other.value)) <= (one.group == "size")


def _with_number(prompt: TaggedText, framing: Framing, phrase: TaggedPhrase) -> Framing:
    dimension, unit = _MEASURED[phrase.value]
    value, before = prompt.value(phrase, dimension), getattr(framing, phrase.value)
    if value is not None and (not isinstance(before, float) or abs(before) == value):
        sign = -1 if before in ("low", "right") or (isinstance(before, float) and before < 0) else 1
        try:
            framing = replace(framing, **{phrase.value: sign * value})  # type: ignore[arg-type]
        except AesopError:
            pass  # out of range
        else:
            prompt.use_amount(phrase, describe_number(value) + unit)
            return framing
    prompt.set_aside(prompt.quote_clause(phrase))
    return framing


def _people(prompt: TaggedText, phrases: Sequence[TaggedPhrase], names: Sequence[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    subject: list[str] = []
    for phrase in phrases:
        if phrase.has("who") and (actors := prompt.actors(phrase)):
            prompt.use(phrase.places, " and ".join(actors))
            if phrase.value == "subject":
                subject += actors
            else:
                fields.setdefault(phrase.value, actors[0])
    for phrase in (each for each in phrases if each.has("wish")):
        prompt.use(phrase.places, phrase.value.replace("_", " "))
        if phrase.value in _VIEWPOINTS:  # unless it is said whose, the first actor who is not the subject
            fields.setdefault(_VIEWPOINTS[phrase.value], "B" if subject[:1] in (["A"], [*names[:1]] or ["A"]) else "A")
        elif phrase.value == "reverse":
            fields["reverse"] = True
        else:  # "a two-shot favouring Ben" still holds two
            others = [each for each, name in zip_longest(LETTERS, names) if each not in subject and name not in subject]
            subject += others[: max(0, _GROUP_SHOTS[phrase.value] - len(subject))]
    return fields | {"subject": tuple(dict.fromkeys(subject))}
