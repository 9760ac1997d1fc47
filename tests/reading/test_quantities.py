import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.spec.reading.quantities import measure, measure_rate, ordinal
from aesop.spec.reading.words import split_words


def words(text):
    return [word.text.lower() for word in split_words(text)]


@pytest.mark.parametrize(
    ("dimension", "values"),
    [
        (
            "length",
            {"20cm": 0.2, "a metre and a half": 1.5, "1½ ft": 0.4572, "5'6\"": 1.6764, "2-3 m": 2.5, "1,5 m": 1.5},
        ),
        ("length", {"two hundred and fifty millimetres": 0.25, "1,000 m": 1000, "2 1/2 yards": 2.286, ".5m": 0.5}),
        ("length", {"0,25 m": 0.25, "12,50 m": 12.5}),
        ("turn", {"one-eighty": 180, "three quarters of a turn": 270, "twice": 720, "a full 360": 360, "half": 180}),
        ("factor", {"2x": 2, "×3": 3, "50%": 1.5, "200 percent": 2, "a factor of four": 4}),
        ("time", {"1:05": 65, "48 frames": 2, "half a second": 0.5, "second 0": 0, "one point five s": 1.5}),
        ("time", {"third second": 3, "a third of a second": 1 / 3}),
        ("lens", {"twenty-four mil": 24, "135": 135, "one thirty-five": 135}),
    ],
)
def test_numbers_in_any_form_and_unit(dimension, values):
    assert {text: measure(words(text), dimension) for text in values} == pytest.approx(values)


def test_a_unit_of_another_kind_gives_no_value():
    assert measure(words("30 degrees"), "length") is measure(words("2 m"), "turn") is None
    assert measure(words("3 blocks"), "length") is measure_rate(words("2 m"), "length") is None


def test_rates_and_ordinals():
    assert measure_rate(words("36 km/h"), "length") == pytest.approx(10)
    assert measure_rate(words("1 rpm"), "turn") == measure_rate(words("six degrees a second"), "turn") == 6
    assert [ordinal(words(text)) for text in ("very last", "next", "3rd", "second")] == [-1, 0, 3, 2]


@given(st.lists(st.sampled_from(words("0 2 1.5 a half and to / : m ft ° turn s x % point hundred - ٣ ²")), min_size=1))
def test_any_words_give_a_number_or_none(said):
    for dimension in ("length", "turn", "factor", "time", "lens"):
        assert (measure(said, dimension) or 0) >= 0


@given(st.text(), st.lists(st.text(), max_size=2))
def test_words_lie_in_order_within_the_text(text, names):
    edges = [edge for word in split_words(text, names) for edge in (word.start, word.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
