"""Putting tags together, with no network: each word is followed by its tags, as in `40/amount`."""

import numpy as np

from aesop.spec.reading.assembly import assemble
from aesop.spec.reading.tagged import TaggedText, whole_numbers
from aesop.spec.reading.tags import TAGS, find_phrases
from aesop.spec.reading.words import split_words
from aesop.spec.shot_spec import Moment, Move

NAMES = ("Ann", "Ben")


def assembled(marked):
    parts = [each.split("/") for each in marked.split()]
    text = " ".join(word for word, *_ in parts)
    chances = np.zeros((len(parts), len(TAGS)))
    for row, (_, *tags) in zip(chances, parts, strict=True):
        row[[[value for _, value in TAGS].index(tag) for tag in tags]] = 1
    spellings = text.lower().split()
    phrases = whole_numbers(find_phrases(chances), spellings)
    return assemble(TaggedText(text, split_words(text, NAMES), spellings, phrases), NAMES)


def test_a_number_that_was_half_tagged_is_read_whole():
    for amount in ("40/amount cm", "40 cm/amount"):
        assert assembled(f"push/dolly_in {amount}").phases[0].moves == (Move("dolly_in", 0.4),)


def test_a_number_that_was_missed_is_quoted():
    assert assembled("push/dolly_in for 3 s").unsupported == ("3 s",)


def test_an_ordinal_counts_the_event_named_before():
    spec = assembled(
        "in/dolly_in on/during first/during/ordinal kick/during/kick then/then out/dolly_out on/during "
        "second/during/ordinal"
    )
    assert [phase.during for phase in spec.phases] == [Moment(event="kick", number=number) for number in (1, 2)]


def test_a_two_shot_holds_two_whoever_it_favours():
    assert assembled("twoshot/two_shot favouring Ben/subject").phases[0].framing.subject == ("Ben", "A")


def test_a_move_on_another_subject_is_a_phase_of_its_own():
    spec = assembled("twoshot/two_shot then/then push/dolly_in on Ben/subject")
    assert [phase.framing.subject for phase in spec.phases] == [("A", "B"), ("Ben",)]
