"""Model-written prompts for the action reader to learn from, with the tags of their words."""

import random
import re
from dataclasses import dataclass, field
from functools import cache

from aesop.generation.action_reading import NUMBERS, split_words
from aesop.generation.repertoire import Repertoire
from aesop.research.corpus.phrases import conjugate, expand, lines, table

_COUNTS = (0.04, 0.42, 0.3, 0.16, 0.08)  # how often a prompt has no action, or one to four
_UNABLE, _NEGATED, _NUMBERED, _WRAPPED, _SIDED = 0.17, 0.07, 0.1, 0.1, 0.35  # of its actions
_PLAINEST = 0.25  # how often an action is just called by its name
_DRESSING = (0.0, 0.12, 0.25, 0.45)  # a prompt draws one, as the chance of each kind of scenery
_TENSES = {"s": 10, "is": 2, "ing": 2, "bare": 2, "past": 2}
_ROUND = {"left": ("anticlockwise", "counterclockwise", "counter-clockwise"), "right": ("clockwise",)}
_PARTICLE = re.compile(r"(\w+) (over|out|off|with|in|down)~")
_MARKED = re.compile(r"«(\d+)(\w) ([^»]*)»")  # the words that have one role in one action, by the role's letter
_LETTERS = {"m": "more", "t": "times", "s": "seconds"}


@dataclass(frozen=True)
class Meaning:
    """What a phrase says. An action that the actor cannot do is named by the nearest that they can."""

    role: str
    action: str
    side: str = ""
    order: str = "next"
    again: bool = False


@dataclass(frozen=True)
class TaggedActions:
    words: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    meanings: list[Meaning | None] = field(default_factory=list)  # of the action that each word is part of


def write_prompt(repertoire: Repertoire, rng: random.Random) -> TaggedActions:
    writer = _Writer(repertoire, rng)
    prompt, parts = TaggedActions(), _MARKED.split(writer.sentence())
    for plain, number, letter, marked in zip(*(([*parts, "", "", ""])[start::4] for start in range(4)), strict=True):
        meaning = writer.meanings[int(number)] if number else None
        role = _LETTERS.get(letter, meaning.role) if meaning else "none"
        for text, tags in ((plain, ("none", None)), (marked, (role, meaning))):
            for word in split_words(text):
                prompt.words.append(word)
                prompt.roles.append(tags[0])
                prompt.meanings.append(tags[1])
    return prompt


class _Writer:
    def __init__(self, repertoire: Repertoire, rng: random.Random) -> None:
        self.repertoire, self.rng = repertoire, rng
        self.meanings: list[Meaning] = []
        self.dressing, self.gender = rng.choice(_DRESSING), rng.choice(("she", "he"))
        self.tense = rng.choices(list(_TENSES), list(_TENSES.values()))[0]

    def sentence(self) -> str:
        count = self.rng.choices(range(len(_COUNTS)), _COUNTS)[0]
        if not count and self.rng.random() < 0.3:
            return self._say("({nonsense} [{nonsense}]|{any_thing} [{place}]|{look}|{happening})")
        text = self._say("{state}", self.tense) if not count else self._clause(self.tense)
        subject = self._subject() if count == 0 or "~" in self._template else ""
        if count > 1 and subject and self.rng.random() < 0.15:
            opening, order = self.rng.choice((("after", "next"), ("before", "earlier"), ("while", "meanwhile")))
            self.meanings.clear()
            first = f"{self._clause('ing')} ," if self.rng.random() < 0.7 else f"{self.gender} {self._clause('s')} ,"
            if self.rng.random() < 0.15 and order != "meanwhile":
                verb = self._clause("past" if order == "next" else "ing")
                opening, first = "having" if order == "next" else "prior to", f"{verb} ,"
            text, count = f"{opening} {first} {subject} {self._clause(self.tense, order)}", count - 1
        else:
            text = f"{subject} {self._maybe('{state} and', self.tense, 0.2)} {text}"
        for _ in range(count - 1):
            text += self._joined()
        openings = "({place} [,]|{attire} ,|{aside} ,|{happening} (.|and|as|,)|as {happening} ,)"
        before = self._maybe("({look} (,|:)|1 .)", share=0.4) + self._maybe(openings)
        after = self._maybe("(, {look}|{time}|(as|while|.|,) {happening}|. {look})") + self._maybe(
            ", {look}", share=0.3
        )
        if self.rng.random() < 0.5 * self.dressing:
            link, who = self.rng.choice(("as", "while", "and", ".")), self.rng.choice(("{bystander}", "{onlookers}"))
            other = self._by_others(who if link in ("as", "while") else "{bystander}")
            text = f"{text} {link} {other}" if self.rng.random() < 0.7 or not subject else f"{other} {link} {text}"
        return f"{before} {text} {after} {'.' * (self.rng.random() < 0.35)}"

    def _by_others(self, who: str) -> str:
        _, template, _ = _draw_phrase(tuple(self.repertoire), self.rng.random() < 0.5, self.rng)
        phrase = re.sub(r"[_#*]|\$side\w*", "", _PARTICLE.sub(r"\1~ \2", self._choose(template)))
        return f"{self._say(who)} {self._say(phrase, 's' if who == '{bystander}' else 'bare')}"

    def _subject(self) -> str:
        if self.tense == "bare":
            return self._say("[[make the character|have {them}|I want {them} to]]")
        if self.tense != "is" and self.rng.random() < 0.22:
            return ""
        plain = self.rng.random() > 1.6 * self.dressing
        who = self._say("{someone}" if plain else "(a|a|the) [{adjective}] {noun}")
        if self.rng.random() < 0.04:
            return f"{who} {self._say('(who|that)')}" + " is" * (self.tense == "is")
        return who + self._maybe("({attire}|{attire}|, {attire} ,|, {aside} ,|{place})") + " is" * (self.tense == "is")

    def _joined(self) -> str:
        tense = "ing" if self.tense == "is" else self.tense
        rows = table("scenery")["joins"]
        _, join, order, form = self.rng.choices(rows, [row[0] for row in rows])[0]
        if self.meanings[-1].role == "not done" and self.rng.random() < 0.25:
            join, order, form = "(or|or|nor)", "not", self.rng.choice(("bare", "same"))
        if join in (",", "") and tense == "ing":  # a list, since its verbs are all alike
            order = "next"
        form = {"same": tense, "finite": "past" if tense == "past" else "s"}.get(form, form)
        return f" {self._say(join)} {self._clause(form, order)}" + self._maybe("(and|,) {state}", tense, 0.15)

    def _clause(self, tense: str, order: str = "next") -> str:
        rng, number, tense = self.rng, len(self.meanings), "ing" if tense == "is" else tense
        unable = rng.random() < _UNABLE
        name, self._template, again = _draw_phrase(tuple(self.repertoire), unable, rng)
        if not unable and rng.random() < _PLAINEST:
            self._template, again = re.sub(r"^\w+", r"\g<0>~", name), False
        known, side = self.repertoire[name], rng.choice(("left", "right"))
        template = self._template if rng.random() < _SIDED else re.sub(r"\{(to|with)_\w+\}", "", self._template)
        phrase = self._template = _PARTICLE.sub(r"\1~ \2", self._choose(template))
        negated, wrapper = rng.random() < _NEGATED, "$ "
        if order == "not":  # the words that join it to the last have negated it
            negated, order = True, "next"
        elif "~" in phrase and (negated or rng.random() < _WRAPPED):
            wrapper = self._choose("{negation}" if negated and tense != "ing" else "{not}" if negated else "{wrapper}")
        elif "~" not in phrase:
            wrapper = "no $ " if negated else wrapper
        before, inner = wrapper.split("$")
        amount, count = "", rng.choice(("two", "two", "three", "three", "four", "five", "2", "3", "4", "ten"))
        if not (negated or again or "#" in phrase) and rng.random() < _NUMBERED:
            amount = self._amount(number, known.kind == "lasting")
            again = "«" not in amount and known.kind != "lasting"
        again |= "keep" in before and known.kind == "repeated"
        role = "not done" if negated else "unable" if unable else "done"
        self.meanings.append(Meaning(role, name, side if "$side" in phrase else "", order, again))
        sided = phrase.replace("$sidewise", rng.choice(_ROUND[side])).replace("$side", side)
        marked = _marked(_inflected(sided, inner.strip() or tense), number)
        marked = marked.replace("#", f"» «{number}t {count}» «{number}m ")
        place = self._say("{place}") if "_" in phrase else self._maybe("({place}|{place}|{place}|{purpose})", share=1.3)
        marked = marked.replace("_", f"» {place} «{number}m ") + f" {amount} {place * ('_' not in phrase)}"
        manner = "" if name.startswith(("walk", "run")) else self._maybe("{adverb}", share=0.3)
        first, last = (manner, "") if rng.random() < 0.5 else ("", manner)
        return f"{self._say(before, tense)} {first} {marked} {last}" + self._maybe("(, {aside}|{attire})", share=0.3)

    def _amount(self, number: int, lasts: bool) -> str:
        value = self.rng.choice([*list(NUMBERS)[:10], *"22334556789", "10", "12", "20", "1.5", "2.5"])
        if self.rng.random() < (0.8 if lasts else 0.2):
            return self._choose(f"for [about] «{number}s {value}» (seconds|seconds|s|sec|secs)")
        counted = f"«{number}t {value}» times|«{number}t (twice|twice|once|thrice)» |a «{number}t couple» of times"
        return self._choose("{a_while}" if lasts else f"({counted}|{{again}}|{{again}})")

    def _maybe(self, template: str, tense: str = "s", share: float = 1.0) -> str:
        return f" {self._say(template, tense)} " if self.rng.random() < share * self.dressing else ""

    def _say(self, template: str, tense: str = "s") -> str:
        return _inflected(self._choose(template), "ing" if tense == "is" else tense).replace("~", "")

    def _choose(self, template: str) -> str:
        def look_up(match: re.Match[str]) -> str:
            return self._choose(table("scenery")[self.gender].get(match[1]) or self.rng.choice(_list(match[1])))

        return expand(re.sub(r"\{(\w+)\}", look_up, template), {}, self.rng)


@cache
def _list(name: str) -> list[str]:
    return [choice.strip() for choice in re.split("[;\n]", table("scenery")["lists"][name].strip())]


@cache
def _phrases(names: tuple[str, ...], unable: bool) -> tuple[list[tuple[str, str, bool]], list[float]]:
    """Each action's name, a template for it and whether that asks for it again and again; and their weights."""
    book, phrases, weights = table("repertoire"), [], []
    for name in names:
        entry = {"say": book["unable"].get(name, "")} if unable else book["actions"][name]
        said = [(name, line, key == "again") for key in ("say", "again") for line in lines(entry.get(key, ""))]
        # A line counts for more the more verbs it holds, and an action the more it is practised.
        sizes = [(1 + line.count("|")) ** (0.9 if unable else 0.5) for _, line, _ in said]
        phrases += said
        weights += [size * (1 if unable else entry.get("share", 1) ** 0.8 / sum(sizes)) for size in sizes]
    return phrases, weights


def _draw_phrase(names: tuple[str, ...], unable: bool, rng: random.Random) -> tuple[str, str, bool]:
    return rng.choices(*_phrases(names, unable))[0]


def _inflected(text: str, tense: str) -> str:
    """Put the marked verbs in a tense. They keep their marks."""

    def inflect(match: re.Match[str]) -> str:
        verb = match[1]
        if tense == "bare":
            return match[0]
        if forms := table("scenery")["verbs"].get(verb):
            return forms.split()[("s", "ing", "past").index(tense)] + "~"
        if tense == "past":
            return re.sub(r"([^aeiou])ying$", r"\1iing", conjugate(match[0], "ing")).removesuffix("ing") + "ed~"
        return conjugate(match[0], tense) + "~"

    return re.sub(r"(\w+)~", inflect, text)


def _marked(phrase: str, number: int) -> str:
    """The first verb, or the word that stands in for it, and the words after it."""
    verb = re.search(r"(\w+)~", phrase) or re.search(r"\*(\w+)", phrase)
    assert verb, phrase
    return f"{phrase[: verb.start()]} «{number}v {verb[1]}» «{number}m {phrase[verb.end() :].replace('~', '')}»"
