"""The model-written phrase book behind the captions, and its template language.

In a template `(a|b)` picks one, `[a|b]` picks one or nothing, `{name}` picks from the word list of that name,
`{name:facet}` from the list `name_<the labels' value of facet>`. `~` follows a verb that takes the sentence's tense,
which `{name/tense}` overrides.
"""

import random
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

_CHOICE = re.compile(r"([(\[])([^()\[\]]*)[)\]]")
_SLOT = re.compile(r"\{(\w+)(?::(\w+))?(?:/(\w+))?\}")
_VERB = re.compile(r"(\w+)~")
_SHORT_STEM = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]|begin")  # doubles its last letter: pan, panning


@dataclass(frozen=True)
class Wording:
    """Ways to say some claims ("pan_left", "size=close", or "size" for any size) or, with none, to say nothing.

    It fits where one fact of every group in `needs` holds and none in `unless`. `forms` holds its templates by part of
    speech.
    """

    says: tuple[str, ...]
    needs: tuple[frozenset[str], ...]
    unless: frozenset[str]
    weight: float
    forms: dict[str, list[str]]

    def fits(self, facts: set[str]) -> bool:
        return self.unless.isdisjoint(facts) and not any(group.isdisjoint(facts) for group in self.needs)


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def lines(text: str) -> list[str]:
    return text.strip().splitlines()


@cache
def wordings() -> dict[str, list[Wording]]:
    """The wordings that make each claim; those that make none are under ""."""
    index: dict[str, list[Wording]] = {}
    for name in ("moves", "facets", "asides"):
        for entry in table(name)["wording"]:
            for row in entry.get("each", [""]):
                wording = _wording(entry, row.split())
                for claim in wording.says or ("",):
                    index.setdefault(claim, []).append(wording)
    return index


def _wording(entry: dict[str, Any], row: list[str]) -> Wording:
    """One row of an entry's `each`, whose words stand in for $0, $1 and so on."""
    texts = {
        key: re.sub(r"\$(\d)", lambda match: row[int(match[1])], value)
        for key, value in entry.items()
        if isinstance(value, str)
    }
    says, needs, unless = (texts.pop(key, "").split() for key in ("says", "needs", "unless"))
    return Wording(
        tuple(says),
        tuple(frozenset(group.split("|")) for group in needs),
        frozenset(unless),
        entry.get("weight", 1),
        {form: lines(text) for form, text in texts.items()},
    )


@cache
def _word_list(name: str) -> list[str]:
    """The choices of a word list: its text, split at each line end and each bar outside brackets."""
    choices, depth = [""], 0
    for letter in table("words")[name].strip():
        depth += (letter in "([") - (letter in ")]")
        if letter in "|\n" and not depth:
            choices.append("")
        else:
            choices[-1] += letter
    return choices


def expand(template: str, bound: Mapping[str, str], rng: random.Random) -> str:
    """Make every choice in a template. `bound` fixes some word lists and holds the labels' facets."""

    def choose(match: re.Match[str]) -> str:
        return "" if match[1] == "[" and rng.random() < 0.55 else rng.choice(match[2].split("|"))

    def look_up(match: re.Match[str]) -> str:
        name = f"{match[1]}_{bound[match[2]]}" if match[2] else match[1]
        words = bound.get(name) or expand(rng.choice(_word_list(name)), bound, rng)
        return conjugate(words, match[3]) if match[3] else words

    while _CHOICE.search(template):
        template = _CHOICE.sub(choose, template)
    return _SLOT.sub(look_up, template)


def conjugate(text: str, tense: str) -> str:
    """Put the marked verbs in the third person ("s"), the gerund ("ing") or, for any other tense, the bare form."""

    def inflect(match: re.Match[str]) -> str:
        verb = match[1]
        if tense == "s":
            return re.sub(r"([^aeiou])y$", r"\1ie", re.sub(r"([sxzo]|sh|ch)$", r"\1e", verb)) + "s"
        if tense == "ing":
            return (verb + verb[-1] if _SHORT_STEM.fullmatch(verb) else re.sub(r"(?<!e)e$", "", verb)) + "ing"
        return verb

    return _VERB.sub(inflect, text)
