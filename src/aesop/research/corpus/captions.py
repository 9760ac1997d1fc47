"""Model-written captions for labels, in many voices. The wording is in the TOML files of `phrases`."""

import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from aesop.generation.labels import AXES, FACETS, MOVES, OPEN, ShotLabels
from aesop.research.corpus.phrases import Wording, conjugate, expand, lines, table, wordings

HOLD = "hold"  # the claim of a part without moves
_PRONOUNS = ({"he": "he", "him": "him", "his": "his"}, {"he": "she", "him": "her", "his": "her"})
_THEM_SHARE = 0.2
_MODIFIER_SHARE = 0.55  # how often a facet joins a move's own phrase where it can
_OPENING_SHARE = 0.12
_OPENING_FACETS = ("size", "view", "angle")
_REPEAT_SHARE = 0.08
_DENIAL_SHARE = 0.06
_DENIABLE = (*MOVES, "angle=high", "angle=low", "angle=overhead", "angle=dutch", "view=back", "view=front")
_TYPO_SHARE = 0.17
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"
_PLACEHOLDER = re.compile(r"<(\d)(?::(\w+))?>")
_PLAIN_FACETS = {
    "carry=locked": "static camera",
    "carry=track": "tracking shot",
    "carry=swivel": "pan to follow the actor",
    "view": "{} view",
    "size": "{} shot",
    "end_size": "ending on a {} shot",
    "angle=eye": "eye level",
    "angle": "{} angle",
    "placement": "actor in the {} of the frame",
    "target": "on the {}",
    "speed": "{}",
    "shake": "{} shake",
    "lens": "{} lens",
}


class CaptionPiece(NamedTuple):
    """A stretch of a caption, the claims it makes (moves, `HOLD` and "facet=value") and the part its moves are in."""

    text: str
    claims: tuple[str, ...] = ()
    part: int = 0


_Writer = Callable[[str], list[CaptionPiece]]  # words something in a given role


def caption(labels: ShotLabels, rng: random.Random) -> str:
    """One of the many ways to ask for exactly these labels."""
    return join(phrases(labels, rng))


def phrases(labels: ShotLabels, rng: random.Random) -> list[CaptionPiece]:
    """A caption in pieces, each knowing what it claims."""
    return _misspell(_tidy(_Author(labels, rng).write(), rng), rng)


def join(pieces: Sequence[CaptionPiece]) -> str:
    return re.sub(r" (?=[,.;:!?])", "", " ".join(piece.text for piece in pieces))


def minimal_caption(labels: ShotLabels) -> str:
    """A plain template, in which opposite moves differ only in the direction word."""
    moves = ", then ".join(" and ".join(part) or HOLD for part in labels.parts) if any(labels.parts) else ""
    words = [moves.replace("_ccw", " counterclockwise").replace("_cw", " clockwise")] if moves else []
    for claim in facet_claims(labels):
        facet, value = claim.split("=")
        words.append((_PLAIN_FACETS.get(claim) or _PLAIN_FACETS[facet]).format(value))
    return ", ".join(words).replace("_", " ") or "any shot"


def facet_claims(labels: ShotLabels) -> list[str]:
    return [f"{facet}={value}" for facet in FACETS if (value := getattr(labels, facet)) != OPEN]


def _subject(claim: str) -> str:
    """The facet or axis that a claim is about."""
    return claim.split("=" if "=" in claim else "_")[0]


class _Author:
    """Writes one caption, drawing wordings until every claim of the labels is made once."""

    def __init__(self, labels: ShotLabels, rng: random.Random) -> None:
        self.labels, self.rng = labels, rng
        voices = list(table("voices")["voices"].values())
        self.voice = rng.choices(voices, [voice["weight"] for voice in voices])[0] | table("voices")["frames"]
        self.bound = vars(labels) | rng.choice(_PRONOUNS)
        if rng.random() < _THEM_SHARE:
            self.bound |= {"he": "the subject", "him": "them", "his": "their"}
        self.unsaid = facet_claims(labels)
        moves = [move for part in labels.parts for move in part]
        states = {"moving": moves, "single": len(moves) == 1, "sequence": len(labels.parts) > 1}
        self.facts = {name for claim in moves + self.unsaid for name in (claim, _subject(claim))}
        self.facts |= {state for state, holds in states.items() if holds}
        self.last_move = ""

    def write(self) -> list[CaptionPiece]:
        rng = self.rng
        rng.shuffle(self.unsaid)
        repeatable = [] if self.facts & {"sequence", "end_size"} else [*self.labels.parts[0], *self.unsaid]
        if any(self.labels.parts):
            text = self._frame("statement", "", {1: self._parts, 2: lambda _: self._modifier("adj", self.facts)})
        elif self.unsaid:
            text = self._frame("statement", "", {1: self._facet, 2: lambda _: []})
        else:
            text = self._aside("tag")
        while self.unsaid:
            opens = "moving" in self.facts and _subject(self.unsaid[0]) in _OPENING_FACETS
            text = self._add(text, "opening" if opens and rng.random() < _OPENING_SHARE else "more", self._facet)
        if repeatable and rng.random() < _REPEAT_SHARE:
            again = rng.choice(repeatable)
            text = self._add(text, "more", lambda role: self._say(again, role, self.facts, [again]))
        while rng.random() < self.voice["padding"]:
            text = self._add(text, "more", self._aside)
        return self._add(text, "denial", self._denial) if rng.random() < _DENIAL_SHARE else text

    def _add(self, text: list[CaptionPiece], frame: str, writer: _Writer) -> list[CaptionPiece]:
        return self._frame(frame, "", {0: lambda _: text, 1: writer})

    def _frame(self, name: str, role: str, writers: dict[int, _Writer]) -> list[CaptionPiece]:
        return self._fill(self.rng.choice(lines(self.voice[name])), role, writers)

    def _fill(self, template: str, role: str, writers: dict[int, _Writer]) -> list[CaptionPiece]:
        text, *rest = _PLACEHOLDER.split(conjugate(expand(template, self.bound, self.rng), role))
        pieces = [CaptionPiece(text)]
        for number, asked, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            writer = writers[int(number)]
            # Only some moves can borrow the verb before them; the others come back empty and take the usual role.
            pieces += [*(writer(asked or role) or writer(role)), CaptionPiece(after)]
        return pieces

    def _parts(self, role: str) -> list[CaptionPiece]:
        parts = self.labels.parts
        writers = {index + 1: self._part(index) for index in range(len(parts))}
        if len(parts) == 1:
            return writers[1](role)
        reverses = len(parts) == 2 and tuple(sorted(parts[0] + parts[1])) in map(tuple, map(sorted, AXES.values()))
        if reverses and all(parts) and self.rng.random() < 0.5:
            return self._frame("reversal", role, writers)
        return self._frame("two" if len(parts) == 2 else "three", role, writers)

    def _part(self, index: int) -> _Writer:
        moves = self.rng.sample(self.labels.parts[index], len(self.labels.parts[index])) or [HOLD]

        def write(role: str) -> list[CaptionPiece]:
            if role == "rest" and len(moves) > 1:
                return []
            first = self._move(moves, index, role)
            if not (first and moves):
                return first
            return self._frame("together", role, {1: lambda _: first, 2: write})

        return write

    def _move(self, moves: list[str], part: int, role: str) -> list[CaptionPiece]:
        """Word the first of `moves`, and take from the list all that the wording covers."""
        move = moves[0]
        near = {f"{when}_{name}" for when, m in (("now", move), ("after", self.last_move)) for name in (m, _subject(m))}
        if part and self.last_move not in self.labels.parts[part - 1] + self.labels.parts[part]:
            near = {fact for fact in near if fact.startswith("now")}  # told out of order: nothing to refer back to
        text = self._say(move, role, self.facts | near, moves, part)
        if text:
            self.last_move = move
            text += self._modifier("tail", self.facts | near)
        return text

    def _facet(self, role: str) -> list[CaptionPiece]:
        return self._say(self.unsaid[0], role, self.facts)

    def _aside(self, role: str) -> list[CaptionPiece]:
        return self._say("", role, self.facts)

    def _denial(self, role: str) -> list[CaptionPiece]:
        """Something that the labels do not hold, for a frame that denies it."""
        claim = self.rng.choice([claim for claim in _DENIABLE if claim not in self.facts])
        return self._say(claim, role, set(), [claim], denied=True)

    def _modifier(self, role: str, facts: set[str]) -> list[CaptionPiece]:
        """An adjective, adverb or tail that makes a claim still unsaid, or means nothing, or is empty."""
        for claim in self.unsaid:
            if self.rng.random() < _MODIFIER_SHARE and (text := self._say(claim, role, facts)):
                return text
        return self._say("", role, facts) if self.rng.random() < self.voice["padding"] else []

    def _say(
        self,
        claim: str,
        role: str,
        facts: set[str],
        moves: list[str] | None = None,
        part: int = 0,
        denied: bool = False,
    ) -> list[CaptionPiece]:
        """Word a claim in a role, striking off every claim that the wording makes; empty if no wording fits."""
        lists = [moves or [], [] if denied else self.unsaid]
        sayable = {name: said for claims in lists for said in claims for name in (said, said.split("=")[0])}
        fillers = table("voices")["roles"][role]
        options: list[tuple[Wording, str]] = [
            (wording, form)
            for name in dict.fromkeys((claim, claim.split("=")[0]))
            for wording in wordings().get(name, ())
            if wording.fits(facts) and all(said in sayable for said in wording.says)
            for form in wording.forms
            if form in fillers
        ]
        if not options:
            return []
        wording, form = self.rng.choices(options, [w.weight * fillers[form][0] for w, form in options])[0]
        claims = tuple(sayable[said] for said in wording.says)
        for remaining in lists:
            remaining[:] = [said for said in remaining if said not in claims]
        _, tense, frame = fillers[form]
        if tense == "any":
            tense = self.rng.choices(("base", "ing", "s"), (7, 2, 1))[0]
        body = CaptionPiece(
            expand(self.rng.choice(wording.forms[form]), self.bound, self.rng), () if denied else claims, part
        )
        pieces = self._modified(body, form, facts) if body.claims else [body]
        pieces = [piece._replace(text=conjugate(piece.text, tense)) for piece in pieces]
        return self._fill(frame, tense, {1: lambda _: pieces})

    def _modified(self, body: CaptionPiece, form: str, facts: set[str]) -> list[CaptionPiece]:
        if form == "noun":
            return [*self._modifier("adj", facts), *self._modifier("adj", facts), body]
        if form != "verb" or body.claims == (HOLD,) or not (adverb := self._modifier("adverb", facts)):
            return [body]
        verb, mark, rest = body.text.partition("~")
        split = [body._replace(text=verb + mark), *adverb, body._replace(text=rest)]
        return self.rng.choices(([*adverb, body], [body, *adverb], split), (5, 3, 2))[0]


def _tidy(pieces: list[CaptionPiece], rng: random.Random) -> list[CaptionPiece]:
    """Mend spaces, articles and stray commas, and vary the hyphens and the final stop."""
    tidied: list[CaptionPiece] = []
    for piece in pieces:
        text = " ".join(piece.text.split())
        text = re.sub(r"(?<=\w)-(?=\w)", lambda _: rng.choices(("-", " ", ""), (55, 42, 3))[0], text)
        if not tidied or tidied[-1].text[-1] in ",.;:":
            text = text.lstrip(",.; ")
        if tidied and re.match("[aeio]", text):
            tidied[-1] = tidied[-1]._replace(text=re.sub(r"\ba$", "an", tidied[-1].text))
        if text:
            tidied.append(piece._replace(text=re.sub(r"\ba(?= [aeio])", "an", text)))
    stop = rng.choices(("", ".", "!", "?"), (62, 34, 3, 1))[0]
    return [*tidied, CaptionPiece(stop)] if stop else tidied


def _misspell(pieces: list[CaptionPiece], rng: random.Random) -> list[CaptionPiece]:
    """Now and then mistype a word, mostly one that matters."""
    words = [(index, word) for index, piece in enumerate(pieces) for word in re.finditer(r"\b[a-z]{3,}\b", piece.text)]
    if not words or rng.random() > _TYPO_SHARE:
        return pieces
    index, word = rng.choices(words, [len(word[0]) ** 0.5 * (4 if pieces[i].claims else 1) for i, word in words])[0]
    text, at = pieces[index].text, rng.randrange(word.start() + 1, word.end())
    key = _KEY_ROWS.index(text[at])
    neighbour = rng.choice(_KEY_ROWS[max(key - 1, 0) : key + 2].replace(text[at], "").strip())
    swap = min(at, word.end() - 2)
    slips = (
        text[:swap] + text[swap + 1] + text[swap] + text[swap + 2 :],
        text[:at] + text[at + 1 :],
        text[:at] + text[at] + text[at:],
        text[:at] + neighbour + text[at + 1 :],
    )
    return [*pieces[:index], pieces[index]._replace(text=rng.choices(slips, (4, 3, 2, 1))[0]), *pieces[index + 1 :]]
