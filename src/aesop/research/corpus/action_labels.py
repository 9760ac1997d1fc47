"""The text that comes with a clip: tidying it, mirroring it, and checking it against what a window shows."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache

from aesop.research.corpus.phrases import table

_OPPOSITES = {"left": "right", "right": "left", "clockwise": "counterclockwise"}
_SIDE = re.compile(
    r"\b(left|right(?! (?:before|after|away|angle)\b)|(?:counter|anti)?[ -]?clock ?wise)\b", re.IGNORECASE
)
_LONGEST_LIST = 3  # a label with more parts lists what happens at different times of a long clip


@dataclass(frozen=True)
class Style:
    """Model-written `phrases` for labels that match `pattern`, true of a window with one of the facts in `needs`."""

    pattern: str
    needs: str
    phrases: str
    lift: float = 1.0


def tidy(label: str | None) -> str:
    """A database's label as plain lower-case words, without its subject notes, take numbers and typos."""
    text = re.sub(r"\(.*?\)|0\d+$|(?<=[a-z])\d$", "", label or "")
    text = re.sub(r"(?<=[a-z])(?=[A-Z\d])|_", " ", text).lower()
    text = re.sub(r"[a-z]+", lambda word: table("actions")["labels"]["typos"].get(word[0], word[0]), text)
    return " ".join(text.split()).strip(" ,.")


def swap_sides(text: str) -> str:
    """What a text says of the mirrored motion."""

    def opposite(match: re.Match[str]) -> str:
        word = match[0].lower()
        gap = word[0] if word[0] in " -" else ""
        return gap + ("clockwise" if word.startswith(("counter", "anti")) else _OPPOSITES[re.sub("[ -]", "", word)])

    return _SIDE.sub(opposite, text)


def needs_prop(text: str) -> bool:
    return bool(re.search(table("actions")["labels"]["props"], text.lower()))


def holds(text: str, facts: Set[str]) -> bool:
    """Whether each action that the text names, and geometry can check, is among the facts."""
    return all(_any_of(needs, facts) for needs in _claims(text))


def usable_label(label: str, facts: Set[str]) -> bool:
    """Whether a tidied label can caption a window as it stands."""
    meaningless = re.search(table("actions")["labels"]["meaningless"], label)
    busy = bool(_claims(label)) or not facts.isdisjoint({"gesture", "steps"})
    return not meaningless and label.count(",") < _LONGEST_LIST and busy and holds(label, facts)


def styles(label: str, topic: str, facts: Set[str]) -> list[Style]:
    """The paraphrases of a tidied label and its topic that are true of a window."""
    return [style for style in _matching_styles(label, topic.lower()) if _any_of(style.needs, facts)]


def _any_of(needs: str, facts: Set[str]) -> bool:
    return not needs or not facts.isdisjoint(needs.split("|"))


@cache
def _claims(text: str) -> list[str]:
    return [needs for pattern, needs in table("actions")["claims"].items() if re.search(pattern, text.lower())]


@cache
def _matching_styles(label: str, topic: str) -> list[Style]:
    # A topic that lists several subjects does not say which one this clip is about; a note in brackets covers them all.
    subject = re.sub(r"^[^(]*[,;][^(]*", "", topic)
    every = [Style(*row) for row in table("actions")["styles"]["rows"]]
    return [style for style in every if re.search(style.pattern, f"{label} / {subject}")]
