import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.generation.labels import AXES, FACETS, MOVES, ShotLabels
from aesop.research.corpus.captions import HOLD, caption, facet_claims, join, minimal_caption, phrases
from aesop.research.corpus.phrases import conjugate, expand, wordings
from aesop.research.corpus.random_labels import random_labels

PART_CLAIMS = (*MOVES, HOLD)
CLAIMS = (*PART_CLAIMS, *(f"{facet}={value}" for facet, values in FACETS.items() for value in values))
MARKUP = re.compile(r"[~{}()\[\]|$<]")


@given(st.integers(0, 2**32))
def test_a_caption_claims_exactly_its_labels(seed):
    rng = random.Random(seed)
    for _ in range(10):
        labels = random_labels(rng)
        pieces = phrases(labels, rng)
        claimed = {(claim, piece.part if claim in PART_CLAIMS else 0) for piece in pieces for claim in piece.claims}
        parts = enumerate(labels.parts) if any(labels.parts) else ()
        moves = {(move, index) for index, part in parts for move in part or [HOLD]}
        assert claimed == moves | {(claim, 0) for claim in facet_claims(labels)}
        assert not MARKUP.search(join(pieces))


def test_every_template_expands():
    rng = random.Random(0)
    bound = {facet: values[-1] for facet, values in FACETS.items()} | {"he": "he", "him": "him", "his": "his"}
    for claim, options in wordings().items():
        assert claim in (*CLAIMS, *FACETS, "")
        for template in (template for wording in options for form in wording.forms.values() for template in form):
            assert not MARKUP.search(conjugate(expand(template, bound, rng), "s")), template


def test_one_seed_gives_one_caption_and_seeds_differ():
    labels = ShotLabels((("dolly_in",),))
    captions = [caption(labels, random.Random(seed)) for seed in range(200)]
    assert captions[7] == caption(labels, random.Random(7))
    assert len(set(captions)) > 170


def test_an_empty_brief_has_a_caption():
    assert all(caption(ShotLabels(), random.Random(seed)).strip(".!?") for seed in range(50))
    assert minimal_caption(ShotLabels())


@pytest.mark.parametrize("pair", AXES.values())
def test_minimal_captions_of_opposite_moves_differ_in_one_word(pair):
    one, other = (minimal_caption(ShotLabels(((move,),), size="close", speed="slow")).split() for move in pair)
    assert sum(a != b for a, b in zip(one, other, strict=True)) == 1


@pytest.mark.parametrize(
    ("verb", "third", "gerund"),
    [("pan", "pans", "panning"), ("push", "pushes", "pushing"), ("dolly", "dollies", "dollying"),
     ("crane", "cranes", "craning"), ("orbit", "orbits", "orbiting"), ("stay", "stays", "staying")],
)  # fmt: skip
def test_conjugation(verb, third, gerund):
    assert [conjugate(f"{verb}~", tense) for tense in ("base", "s", "ing")] == [verb, third, gerund]
