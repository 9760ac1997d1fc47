"""Model-written prompts whose words carry their tags, drawn from the rules in the TOML files of `rules`.

Each line of a rule is equally likely, unless it begins with a weight such as `3*`, and so is each choice in a line.

| Written | Means |
|---|---|
| `(a|b)`, `^` | One of the choices; nothing |
| `[a|b]`, `[20% a|b]` | One of them half the time, or that often |
| `{name}`, `{name/s}`, `{name@left}` | A rule; with its verbs in a tense (base, s, ing, ed); with "left" for each `$` |
| `push~` | A verb, which takes the tense |
| `<slow: …>`, `<+slow: …>`, `<: …>` | Words with these tags; with these as well as those around them; with none |
| `<mute: …>` | Words whose own tags are ignored |

A tag is `group=value`, or a value of the first group that has it. Roles, timings and the language reach inner words.
"""

import random
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

from aesop.research.corpus.phrases import conjugate
from aesop.spec.reading.tags import TAGS
from aesop.spec.reading.words import split_words

Tags = tuple[int, ...]  # places in TAGS
_BEGIN = TAGS.index(("begin", "begin"))
_REACHING = ("role", "timing", "language")
_PIECE = re.compile(r"\{[^}]*\}|<[^:]*:|\[\d+% |[()\[\]>|~]|(?:\\.|[^{<()\[\]>|~\\])+")
_PAST = {
    "go": "went", "rise": "rose", "fly": "flew", "swing": "swung", "sweep": "swept", "creep": "crept", "slide": "slid",
    "come": "came", "hold": "held", "spin": "spun", "keep": "kept", "sink": "sank", "draw": "drew", "take": "took",
}  # fmt: skip
_WEIGHT = re.compile(r"([\d.]+)\* ")
_RULE = re.compile(r"\{(\w+)(?:@(\w+))?(?:/(\w+))?\}")


class Token(NamedTuple):
    text: str
    tags: Tags
    is_name: bool = False


@dataclass
class _Page:
    rng: random.Random
    tokens: list[Token] = field(default_factory=list)


class _Context(NamedTuple):
    tags: Tags = ()
    tense: str = "base"
    muted: bool = False


_Writer = Callable[[_Page, _Context], None]
Source = Callable[[random.Random], str]


@cache
def rules() -> dict[str, str]:
    texts = (path.read_text(encoding="utf-8") for path in files(__package__).joinpath("rules").iterdir())
    return {name: rule for text in texts for name, rule in tomllib.loads(text).items()}


class Grammar:
    """`sources` are rules written in Python. The one called "name" gives a single word, marked as a name."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        self._sources = sources
        self._writer = cache(self._compile)

    def draw(self, rng: random.Random, rule: str = "prompt") -> list[Token]:
        draft = _Page(rng)
        self._writer(rule, "")(draft, _Context())
        return draft.tokens

    def _compile(self, name: str, argument: str) -> _Writer:
        if name in self._sources:
            return _sourced(self._sources[name], is_name=name == "name")
        writers, weights = [], []
        for line in rules()[name].replace("$", argument).strip().splitlines():
            weight = _WEIGHT.match(line)
            pieces = _PIECE.findall(line[weight.end() :] if weight else line)[::-1]
            writers.append(self._choices(pieces, "", argument))
            weights.append(float(weight[1]) if weight else 1)
        totals = list(accumulate(weights))
        if len(writers) == 1:
            return writers[0]
        return lambda draft, context: draft.rng.choices(writers, cum_weights=totals)[0](draft, context)

    def _choices(self, pieces: list[str], closer: str, argument: str) -> _Writer:
        """Take from the end of `pieces` up to `closer`."""
        choices: list[list[_Writer]] = [[]]
        while (piece := pieces.pop() if pieces or closer else "") != closer:
            if piece == "|":
                choices.append([])
            elif piece == "(":
                choices[-1].append(self._choices(pieces, ")", argument))
            elif piece[0] == "[":
                choices[-1].append(_optional(int(piece[1:-2] or 50) / 100, self._choices(pieces, "]", argument)))
            elif piece[0] == "<":
                choices[-1].append(_tagged(piece[1:-1], self._choices(pieces, ">", argument)))
            elif piece[0] == "{":
                choices[-1].append(self._called(piece, argument))
            elif piece in (")", "]", ">"):
                raise ValueError(f"a stray {piece} before {''.join(reversed(pieces))!r}")
            elif piece == "~":
                choices[-1].append(_inflect)
            elif not (piece == "-" and choices[-1]):  # that hyphen joins two words
                text = re.sub(r"(?<=\w)-$|\^", "", piece).replace("\\n", "\n").replace("\\", "")
                choices[-1] += [_literal(words)] if (words := _split(text)) else []

        def write(draft: _Page, context: _Context) -> None:
            for writer in choices[int(draft.rng.random() * len(choices))]:
                writer(draft, context)

        return choices[0][0] if len(choices) == len(choices[0]) == 1 else write

    def _called(self, piece: str, argument: str) -> _Writer:
        name, own, tense = _RULE.findall(piece)[0]
        if name not in rules() and name not in self._sources:
            raise KeyError(name)
        argument = own or (argument if "$" in rules().get(name, "") else "")
        return lambda draft, now: self._writer(name, argument)(draft, now._replace(tense=tense) if tense else now)


@cache
def _split(text: str) -> list[str]:
    return [word.text for word in split_words(f"x {text} x")[1:-1]]


def _literal(words: list[str]) -> _Writer:
    return lambda draft, context: draft.tokens.extend([Token(word, context.tags) for word in words])


def _sourced(source: Source, is_name: bool) -> _Writer:
    def write(draft: _Page, context: _Context) -> None:
        text = source(draft.rng)
        draft.tokens += [Token(word, context.tags, is_name) for word in ([text] if is_name else _split(text))]

    return write


def _optional(chance: float, writer: _Writer) -> _Writer:
    return lambda draft, context: writer(draft, context) if draft.rng.random() < chance else None


def _inflect(draft: _Page, context: _Context) -> None:
    draft.tokens[-1] = draft.tokens[-1]._replace(text=_conjugated(draft.tokens[-1].text, context.tense))


@cache
def _conjugated(verb: str, tense: str) -> str:
    if tense == "ed":
        return _PAST.get(verb) or re.sub("(?<=[^aeiou])yed$", "ied", _conjugated(verb, "ing")[:-3] + "ed")
    return conjugate(f"{verb}~", tense)


def _tagged(header: str, writer: _Writer) -> _Writer:
    names = header.removeprefix("+").split()
    own = [
        next(at for at, tag in enumerate(TAGS) if name in (tag[1], "=".join(tag))) for name in names if name != "mute"
    ]
    groups = {TAGS[at][0] for at in own}

    @cache
    def within(context: _Context) -> _Context:
        kept = [at for at in context.tags if TAGS[at][0] not in groups]
        kept = kept if header.startswith("+") else [at for at in kept if TAGS[at][0] in _REACHING]
        return context if context.muted else _Context((*kept, *own), context.tense, "mute" in names)

    def write(draft: _Page, context: _Context) -> None:
        start = len(draft.tokens)
        writer(draft, within(context))
        if "move" in groups and not context.muted:
            for at, token in enumerate(draft.tokens[start:], start):
                if any(TAGS[tag][0] == "move" for tag in token.tags):
                    draft.tokens[at] = token._replace(tags=tuple({*token.tags, _BEGIN}))
                    break

    return write
