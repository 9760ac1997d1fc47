import random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from safetensors.torch import load_file  # noqa: E402

from aesop.research.networks.tagger import Tagger  # noqa: E402
from aesop.research.reading import training  # noqa: E402
from aesop.research.reading.grammar import Grammar, rules  # noqa: E402
from aesop.spec.reading import PromptReader  # noqa: E402
from aesop.spec.reading.lexicon import Lexicon  # noqa: E402
from aesop.spec.reading.reader import LEXICON, SHIPPED_READER, TAGGER  # noqa: E402
from aesop.spec.reading.tags import TAGS  # noqa: E402
from aesop.spec.reading.words import split_words  # noqa: E402
from aesop.spec.shot_spec import Move  # noqa: E402

SOURCES = ("name", "word", "foreign_word", "gibberish", "real_scenery", "real_scenery_clause", "real_action")


def test_the_grammar_uses_every_tag_and_gives_a_word_one_of_each_group():
    grammar, rng = Grammar(dict.fromkeys(SOURCES, lambda rng: "x")), random.Random(0)
    tags = {token.tags for _ in range(6000) for token in grammar.draw(rng)}
    assert {tag for each in tags for tag in each} == set(range(len(TAGS)))
    assert all(len({TAGS[tag][0] for tag in each}) == len(each) for each in tags)
    assert all(grammar.draw(rng, name) is not None for name, rule in rules().items() if "$" not in rule)


def test_the_shipped_graph_is_the_network(reader):
    tagger, lexicon = Tagger().eval(), Lexicon.load(SHIPPED_READER / LEXICON)
    tagger.load_state_dict(load_file(SHIPPED_READER / TAGGER))
    inputs = lexicon.inputs(lexicon.rows(split_words("MS, oribt left 90° as the acrobat kicks"))[None])
    expected = tagger.chances(**{name: torch.from_numpy(array) for name, array in inputs.items()})
    np.testing.assert_allclose(reader._tagger(**inputs), expected.detach(), atol=1e-4)


def test_a_short_run_goes_on_from_a_reader(shared_data, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_WORDS_A_STEP", 250)
    folder = training.train_reader(shared_data, tmp_path, steps=3, start=SHIPPED_READER)
    assert PromptReader(folder).read("pan left").phases[0].moves == (Move("pan_left"),)
    assert not torch.equal(*(load_file(each / TAGGER)["tags.weight"] for each in (folder, SHIPPED_READER)))
