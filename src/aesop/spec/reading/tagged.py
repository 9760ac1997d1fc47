"""A tagged prompt, and the record of what became of its words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from aesop.spec.reading.quantities import Dimension, is_unit, measure, ordinal, units_in
from aesop.spec.reading.tags import TaggedPhrase
from aesop.spec.reading.words import Word
from aesop.spec.shot_spec import Span

LETTERS = "ABCDEFGH"
_SENTENCE_ENDS = frozenset(".!?\n")
_CLAUSE_ENDS = _SENTENCE_ENDS | frozenset(",;:|–—")
_PRONOUNS = {"he", "she", "it", "they", "him", "her", "them", "his", "their", "us", "me", "both", "everyone", "the"}
# These join a span that they stand beside, so that "1.5 m high" is not shown as half ignored. They decide nothing.
_GLUE = (
    "the a an camera shot it we her him his them 's is and on of to at with for from in into over by about around "
    "toward towards high up away off out floor ground lens front height distance radius mark start end please"
)
_NEXT_NUMBER = 3  # words from "from 10" to "3 feet"


def whole_numbers(phrases: Sequence[TaggedPhrase], spellings: Sequence[str]) -> list[TaggedPhrase]:
    """The phrases with each number's missed digits or unit: "m" or "40" alone, of "40 cm", would be a wrong amount."""
    taken = {at for phrase in phrases if phrase.has("number") for at in phrase.places}
    free = {at: word for at, word in enumerate(spellings) if at not in taken}
    whole = []
    for phrase in phrases:
        places, first, last = phrase.places, spellings[phrase.first], spellings[phrase.last]
        if phrase.has("number"):
            if is_unit(first) and free.get(phrase.first - 1, " ")[-1].isdecimal():
                places = (phrase.first - 1, *places)
            elif last[-1].isdecimal() and is_unit(free.get(phrase.last + 1, "")):
                places = (*places, phrase.last + 1)
            elif not any(spellings[at][-1].isalnum() for at in places):
                continue  # the apostrophe of "we're" is not a foot
        whole.append(replace(phrase, places=places))
    return whole


class TaggedText:
    """`spellings` are the words in lower case with slips mended."""

    def __init__(
        self, text: str, words: Sequence[Word], spellings: Sequence[str], phrases: Sequence[TaggedPhrase]
    ) -> None:
        self.text, self.words, self.spellings, self.phrases = text, words, spellings, phrases
        links = {phrase.first for phrase in phrases if phrase.has("link")}
        self.clauses = list(accumulate(at in links or word in _CLAUSE_ENDS for at, word in enumerate(spellings)))
        self.sentences = list(accumulate(word in _SENTENCE_ENDS for word in spellings))
        self.unsupported: list[str] = []
        self._meanings: dict[int, list[str]] = {}
        self._amounts: dict[int, tuple[str, str]] = {}  # each one's value, and what it measures

    def quote(self, *phrases: TaggedPhrase) -> str:
        """The prompt from the first of the phrases' words to the last."""
        first, last = min(phrase.first for phrase in phrases), max(phrase.last for phrase in phrases)
        return " ".join(self.text[self.words[first].start : self.words[last].end].split())

    def quote_clause(self, phrase: TaggedPhrase) -> str:
        """The phrase with the rest of its clause, for words that make no sense alone."""
        own = self.clauses[phrase.first]
        places = [at for at, each in enumerate(self.clauses) if each == own and self.spellings[at] not in _CLAUSE_ENDS]
        return self.quote(phrase, TaggedPhrase(tuple(places) or phrase.places, "", ""))

    def with_words_before(self, phrase: TaggedPhrase) -> range:
        """The places from the start of a phrase's clause, or the phrase before, to its end: "don't" with "pan"."""
        ends = [other.last + 1 for other in self.phrases if other.last < phrase.first]
        start = self.clauses.index(self.clauses[phrase.first])
        return range(max([start + (self.spellings[start] in _CLAUSE_ENDS), *ends]), phrase.last + 1)

    def said(self, phrase: TaggedPhrase) -> list[str]:
        return [self.spellings[at] for at in phrase.places]

    def value(self, phrase: TaggedPhrase, dimension: Dimension) -> float | None:
        """A number's value. In "from 10 to 3 feet" the first takes the second's unit."""
        said = self.said(phrase)
        if not units_in(said, dimension):
            for other in self.phrases:
                if other.has("number", phrase.value) and 0 < other.first - phrase.last <= _NEXT_NUMBER:
                    said += units_in(self.said(other), dimension)[:1]
        return measure(said, dimension)

    def actors(self, phrase: TaggedPhrase) -> list[str]:
        """Whom a phrase names: actors by name or letter, and anything else as typed. A pronoun names nobody."""
        said = self.said(phrase)
        if names := [name for at in phrase.places if (name := self.words[at].name)]:
            return names
        if all(len(word) == 1 and word.upper() in LETTERS for word in said):
            return [word.upper() for word in said]
        if len(said) == 1 and 0 < (place := ordinal(said) or 0) <= len(LETTERS):
            return [LETTERS[place - 1]]
        return [] if _PRONOUNS.issuperset(said) else [self.quote(phrase)]

    def use(self, places: Iterable[int], meaning: str) -> None:
        for at in places:
            if meaning not in self._meanings.setdefault(at, []):
                self._meanings[at].append(meaning)

    def use_amount(self, phrase: TaggedPhrase, meaning: str) -> None:
        """An amount has a span to itself, so that it can be edited in place."""
        self._amounts |= dict.fromkeys(phrase.places, (meaning, phrase.value))

    def set_aside(self, words: str) -> None:
        """Record a wish that the spec cannot hold."""
        if words not in self.unsupported:
            self.unsupported.append(words)

    def set_aside_stray_numbers(self) -> None:
        """A quantity that stands in a move's clause with no tag was missed, and must not go unremarked."""
        tagged = {at for phrase in self.phrases if not phrase.has("move") for at in phrase.places}
        moves = {self.clauses[phrase.first] for phrase in self.phrases if phrase.has("move")}
        for at, (word, unit) in enumerate(pairwise(self.spellings)):
            if word[-1].isdecimal() and is_unit(unit) and at not in tagged and self.clauses[at] in moves:
                self.set_aside(self.quote(TaggedPhrase((at, at + 1), "number", "amount")))

    def spans(self) -> tuple[Span, ...]:
        places, glue = range(len(self.words)), _GLUE.split()
        meanings = [", ".join(self._meanings.get(at, ())) for at in places]
        for at, (_, measured) in self._amounts.items():
            meanings[at] = meanings[at] or measured
        for (is_used, clause), group in groupby(places, lambda at: (bool(meanings[at]), self.clauses[at])):
            gap = [at for at in group if self.spellings[at] not in _CLAUSE_ENDS]
            if gap and not is_used and all(self.spellings[at] in glue for at in gap):
                beside = (at for at in (gap[-1] + 1, gap[0] - 1) if at in places and self.clauses[at] == clause)
                meaning = next((meanings[at] for at in beside if meanings[at]), "")
                meanings[gap[0] : gap[-1] + 1] = [meaning] * len(gap)
        for at, (amount, _) in self._amounts.items():
            meanings[at] = amount
        runs = ((meaning, list(run)) for meaning, run in groupby(places, meanings.__getitem__) if meaning)
        return tuple(Span(self.words[run[0]].start, self.words[run[-1]].end, meaning) for meaning, run in runs)
