"""The value of words that were tagged as a number: "two and a half feet", "a quarter turn", "0:04", "20°/s"."""

import math
from collections.abc import Sequence
from typing import Literal

Dimension = Literal["length", "turn", "factor", "time", "lens"]


def _table(values: dict[str, float]) -> dict[str, float]:
    return {word: value for words, value in values.items() for word in words.split()}


_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = (
    {word: float(count) for count, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
    | {word: 10.0 * count for count, word in enumerate(_TENS.split(), 2)}
    | _table({"couple": 2, "few": 3, "several": 4, "½": 0.5, "¼": 0.25, "¾": 0.75, "split": 0.3})
)
_TIMES = _table(
    {
        "once": 1, "twice double doubles doubling twofold halve halves halving": 2,
        "thrice triple triples tripling threefold": 3, "quadruple quadruples quadrupling fourfold": 4,
    }
)  # fmt: skip
_MULTIPLES = _table({"dozen": 12, "hundred": 100, "thousand": 1000})
_SHARES = _table({"half halfway semi": 1 / 2, "third thirds": 1 / 3, "quarter quarters": 1 / 4, "eighth": 1 / 8})
_PLACES = "last next first second third fourth fifth sixth seventh eighth ninth tenth"
_ORDINALS = {word: place for place, word in enumerate(_PLACES.split(), -1)} | {"final": -1, "again": 0}
_INCH, _FILM_FRAME = 0.0254, 1 / 24
_UNITS: dict[Dimension, dict[str, float]] = {
    "length": _table(
        {
            "m metre metres meter meters mtr mtrs": 1, "cm cms centimetre centimetres centimeter centimeters": 0.01,
            "mm millimetre millimetres millimeter millimeters": 0.001, 'in inch inches "': _INCH,
            "km kilometre kilometres kilometer kilometers": 1000, "ft foot feet '": 12 * _INCH,
            "yd yds yard yards": 36 * _INCH, "mile miles": 1609.344, "step steps pace paces arm": 0.75,
            "storey storeys story stories floor floors": 3,
        }
    ),
    "turn": _table(
        {
            "° deg degs degree degrees": 1, "rad radian radians": math.degrees(1), "angle": 90,
            "semicircle semicircular upside": 180,
            "turn turns circle circles revolution revolutions rotation rotations lap laps orbit orbits loop loops "
            "spin spins times x × way": 360,
        }
    ),
    "factor": _table({"x × times fold": 1, "% percent cent": 0.01}),
    "time": _table(
        {
            "s sec secs second seconds beat beats": 1, "ms millisecond milliseconds": 0.001,
            "min mins minute minutes": 60, "h hr hour": 3600, "f fr frame frames": _FILM_FRAME,
        }
    ),
    "lens": _table({"mm mil millimetre millimetres millimeter millimeters": 1, "normal standard": 50}),
}  # fmt: skip
_EVERYDAY = ("in", "'", '"', "angle", "orbit", "circle", "turn", "loop", "spin", "rotation", "way", "f", "h")
_RATES = {"kph": "km / h", "kmh": "km / h", "mph": "miles / h", "mps": "m / s", "rpm": "turns / min"}
_PER = ("/", "per", "a", "an", "each", "every")
_RANGE = ("-", "–", "to", "or")
_WHOLE = ("full", "fully", "complete", "completely", "whole", "all")
_GLUE = "a an the of and . , = 's ( ) ~ t per as more factor around round about right down length st nd rd th"
_FILLERS = {*_WHOLE, *_GLUE.split(), "lens", "nifty", "close", "tight", "wide", "big", "roll", "rolls", "flip", "flips"}
_MOST_TURNS = 20  # "a 360 turn" is in degrees


def measure(words: Sequence[str], dimension: Dimension) -> float | None:
    """Lower-case `words` in metres, degrees, a factor, seconds or a lens's millimetres, or None if they are not that.

    A range gives its middle, and a number with no unit is in the plain one.
    """
    if dimension == "time" and ":" in words:
        parts = [_number([word]) for word in words if word[-1].isdecimal()]
        return sum(60**place * (part or 0) for place, part in enumerate(reversed(parts[:3])))
    if dimension == "time" and list(words[1:]) == ["second"] and _ORDINALS.get(words[0], 0) > 0:
        return float(_ORDINALS[words[0]])  # "the third second" is no fraction
    units = _UNITS[dimension]
    terms: list[tuple[list[str], float | None]] = [([], None)]  # each is a count and then its unit
    for word in words:
        if word not in units:
            terms[-1][0].append(word)
        elif terms[-1][0] or len(terms) == 1:
            terms[-1:] = [(terms[-1][0], units[word]), ([], None)]
    counts = [_number(count) for count, _ in terms]
    if any(count is not None and math.isnan(count) for count in counts):
        return None
    *stated, rest = counts
    if not stated:
        return _without_unit(words, rest, dimension)
    scales = [unit or 1.0 for _, unit in terms[:-1]]
    if stated == [None] and rest is not None and terms[-1][0][0] != "and":  # the unit came first, as in "frame 48"
        stated, rest = [rest], None
    values = [
        (count or 0) if scale == 360 and (count or 0) >= _MOST_TURNS else scale * (1 if count is None else count)
        for count, scale in zip(stated, scales, strict=True)
    ]
    if len(values) == 2 and terms[1][0][0] in _RANGE:
        return sum(values) / 2
    total = sum(values) + (rest or 0) * (_INCH if rest and rest >= 1 and dimension == "length" else scales[-1])
    if dimension == "factor" and scales[0] < 1 and total <= 1:
        return 1 + total  # "by 20%"
    return total


def measure_rate(words: Sequence[str], dimension: Dimension) -> float | None:
    """Metres or degrees a second."""
    words = [part for word in words for part in _RATES.get(word, word).split()]
    if len(words) < 3 or words[-2] not in _PER or not (seconds := _UNITS["time"].get(words[-1])):
        return None
    amount = measure(words[:-2], dimension)
    return amount and amount / seconds


def units_in(words: Sequence[str], dimension: Dimension) -> list[str]:
    return [word for word in words if word in _UNITS[dimension]]


def is_unit(word: str) -> bool:
    """Whether a word after digits is surely their unit."""
    return word not in _EVERYDAY and any(word in _UNITS[dimension] for dimension in ("length", "turn", "time"))


def ordinal(words: Sequence[str]) -> int | None:
    """1 for "first", "1st" or "one", −1 for "last" and 0 for "next"."""
    for word in words:
        if word in _ORDINALS:
            return _ORDINALS[word]
        if (count := _plain_count(word)) is not None:
            return round(count)
    return None


def _without_unit(words: Sequence[str], count: float | None, dimension: Dimension) -> float | None:
    if any(_plain_count(word) is not None for word in words) and not (dimension == "turn" and (count or 0) < 1):
        return count
    if dimension == "turn":  # "twice", "half" or "full"
        return 360 * (count or 1) if count or any(word in _WHOLE for word in words) else None
    return count if dimension == "factor" else None


def _plain_count(word: str) -> float | None:
    if not word[-1].isdecimal():
        return _COUNTS.get(word)
    whole, comma, decimals = word.partition(",")
    return min(1e9, float(f"{whole}.{decimals}" if comma and len(decimals) < 3 else word.replace(",", "")))


def _number(words: Sequence[str]) -> float | None:
    """None if the words hold no number, and NaN if one of them is not understood."""
    for at, word in enumerate(words):
        if word in _RANGE and (low := _number(words[:at])) is not None and (high := _number(words[at + 1 :])):
            return (low + high) / 2
    parts: list[float] = []  # to be added up
    before, decimal = "", 0.0
    for word in words:
        count = _TIMES.get(word, _plain_count(word))
        if word == "point":
            decimal = 0.1
        elif count is not None and decimal:
            parts.append(count * decimal)
            decimal /= 10
        elif count and before == "/" and parts:
            parts[-1] /= count
        elif count is not None:
            if count >= 10 and parts and parts[-1] < 10 and before in _COUNTS:  # "one eighty"
                parts[-1] *= 100
            parts.append(count)
        elif scale := _MULTIPLES.get(word) or _SHARES.get(word):
            parts.append(scale * (parts.pop() if parts and before not in ("a", "an", "and") else 1))
        elif word not in _FILLERS and word not in ("/", *_RANGE):
            return math.nan
        before = word
    return sum(parts) if parts else None
