"""Timelines, for any actions in any time."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.errors import AesopError
from aesop.generation.action_plan import AGAIN_AND_AGAIN, AskedAction, least_seconds, plan_steps, usual_seconds
from aesop.generation.repertoire import known_action, read_repertoire, write_repertoire
from aesop.research.corpus.segments import entries

REPERTOIRE = {name: known_action(entry) for name, entry in entries().items()}
TOKEN = 0.32
ASKED = st.lists(
    st.builds(
        AskedAction,
        st.sampled_from(sorted(REPERTOIRE)),
        times=st.sampled_from([None, None, 2, AGAIN_AND_AGAIN]),
        seconds=st.sampled_from([None, None, 1.5, 4.0]),
    ),
    min_size=1,
    max_size=4,
)


def planned(*asked, seconds=10):
    asked = [AskedAction(each) if isinstance(each, str) else each for each in asked]
    return plan_steps(asked, REPERTOIRE, round(seconds / TOKEN), TOKEN)


def names(steps):
    return [step.words for step in steps]


@settings(derandomize=True, max_examples=150)
@given(ASKED, st.integers(1, 375))
def test_steps_fill_the_time(asked, tokens):
    counts = [step.tokens for step in plan_steps(asked, REPERTOIRE, tokens, TOKEN)]
    assert sum(counts) == tokens and min(counts) > 0


@settings(derandomize=True, max_examples=150)
@given(ASKED, st.floats(1, 3))
def test_each_step_begins_in_the_posture_that_the_last_left(asked, ease):
    steps = planned(*asked, seconds=ease * least_seconds(asked, REPERTOIRE) + TOKEN)
    for before, after in pairwise(REPERTOIRE[step.action.name] for step in steps):
        assert before.ends in after.starts


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (["fall", "run"], ["fall", "lie still", "get up", "run"]),
        (["fall", "crawl"], ["fall", "lie still", "crawl"]),
        (["walk", "sit down", "get up"], ["walk", "sit down", "stay seated", "stand up"]),
        (["sit down", "wave"], ["sit down", "stay seated", "stay seated wave"]),
        (["walk", "lie still"], ["walk", "lie down", "lie still"]),
        (["turn around"], ["stand", "turn around", "stand"]),
        ([AskedAction("kick", "left", times=2)], ["stand", "kick left", "kick left", "stand"]),
    ],
)
def test_changes_of_posture_are_put_in(asked, expected):
    assert names(planned(*asked)) == expected


def test_spare_time_goes_to_what_lasts_unless_its_time_is_stated():
    walk, jump, run = planned(AskedAction("walk", seconds=3.2), "jump", "run", seconds=12.8)
    assert (walk.tokens, jump.tokens, run.tokens) == (10, 5, 25)


def test_a_fall_on_the_way_takes_longer():
    with_a_fall, without = ([AskedAction("run"), AskedAction(name), AskedAction("walk")] for name in ("fall", "jump"))
    assert usual_seconds(with_a_fall, REPERTOIRE) > usual_seconds(without, REPERTOIRE) + 3


def test_a_repertoire_keeps_its_order_in_its_file(tmp_path):
    assert read_repertoire(tmp_path) is None
    write_repertoire(tmp_path, REPERTOIRE)
    assert list(read_repertoire(tmp_path).items()) == list(REPERTOIRE.items())
    (tmp_path / "repertoire.json").write_text('{"format": "aesop-repertoire", "version": 1, "actions": [1]}')
    with pytest.raises(AesopError, match="is not a repertoire"):
        read_repertoire(tmp_path)


def test_an_action_says_what_was_asked():
    asked = [AskedAction("kick", "left", 2), AskedAction("walk", "right", seconds=2.5, arms="wave"), AskedAction("run")]
    assert list(map(str, asked)) == ["kick (left) ×2", "walk and wave (right) for 2.5 s", "run"]
