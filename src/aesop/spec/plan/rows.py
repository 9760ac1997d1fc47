"""What a line and a sheet's row have in common: one shot, whose timing may depend on the others."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

from aesop.errors import AesopError
from aesop.spec.beat import Beat
from aesop.spec.describing import describe
from aesop.spec.limits import MOST_BEATS, has_words

LONGEST_ROW = 4000  # characters
HEADING = re.compile(r"(?:scene|sc\.|seq(?:uence)?|act) ?#?\d|(?:int|ext)[./]|.{0,60}\bshot ?list\b", re.IGNORECASE)
TOTAL = re.compile(r"(?:grand |sub)?(?:totals?|sum|trt|running time)\b(?: \w+)?\W*(?:\d.{0,20})?$", re.IGNORECASE)
# In "Close-up: push in", what stands where a name would is part of the description.
_CAMERA_WORDS = re.compile(
    r"\b(?:[emxv]?(?:cu|ws|ls|fs)|ms|ots|pov|wide|medium|mid|full|close|closeup|cowboy|two|reverse|angle|overhead|over"
    r"|establishing|push|pull|dolly|truck|pan|tilt|zoom|orbit|arc|crane|drone|track(?:ing)?|follow|static|handheld"
    r"|\d+ ?mm)\b",
    re.IGNORECASE,
)
_HOUR = 3600


@dataclass
class Row:
    place: str  # "line 3" or "row 3"
    words: str = ""
    name: str = ""
    seconds: float | None = None
    start: float | str | None = None
    end: float | str | None = None
    time: float | None = None  # a start or a length; the whole list shows which
    is_clock: bool = False  # whether `time` was written with colons
    intensity: float = 1.0
    cut: bool = True
    seed: int | None = None


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except AesopError as error:
        raise AesopError(f"{place}: {error}") from None


def tidy(text: str) -> str:
    """Plain letters, digits and single spaces, without emphasis, a terminal's colours or control characters."""
    if len(text) > LONGEST_ROW:
        raise AesopError(f"a shot may have {LONGEST_ROW:,} characters, not {len(text):,}")
    plain = unicodedata.normalize("NFKC", text.replace("º", "°"))
    return " ".join(re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\ufeff\u200b]|\*\*|</?[biup]>|&nbsp;", "", plain).split())


def is_camera_words(label: str) -> bool:
    return bool(_CAMERA_WORDS.search(label))


def words_of(beat: Beat) -> str:
    return tidy(beat.prompt if isinstance(beat.prompt, str) else describe(beat.prompt))


def check_count(rows: list[Row]) -> None:
    if len(rows) > MOST_BEATS:
        raise AesopError(f"a shot list may hold {MOST_BEATS:,} shots")


def beats_of(rows: list[Row]) -> list[Beat]:
    if not rows:
        raise AesopError("it lists no shots")
    _settle_times(rows)
    beats = []
    for row, following in pairwise([*rows, Row("")]):
        with at(f"{row.place} (shot {row.name})" if row.name else row.place):
            if not has_words(row.words):
                raise AesopError("it has no description")
            _settle_end(row, following)
            beats.append(Beat(row.words, row.seconds, row.intensity, row.cut, row.name, row.start, row.seed, row.place))
    return beats


def _settle_times(rows: list[Row]) -> None:
    """A bare time is a start if the list begins at zero, or if such times read as a clock that only runs on."""
    timed = [(row, row.time) for row in rows if row.time is not None]
    times = [time for _, time in timed]
    is_clock = all(row.is_clock for row, _ in timed) and all(a < b for a, b in pairwise(times))
    are_starts = bool(times) and (times[0] % _HOUR == 0 or is_clock)
    for row, time in timed:
        if row.start is None and (are_starts or row.seconds is not None):
            row.start = time
        elif row.seconds is None:
            row.seconds = time
    # An editor's timeline begins at 01:00:00:00, and no motion lasts an hour.
    first = next((time for row in rows for time in (row.start, row.end) if isinstance(time, float)), 0.0)
    for row in rows:
        row.start, row.end = (
            round(time - first // _HOUR * _HOUR, 9) if isinstance(time, float) and first >= _HOUR else time
            for time in (row.start, row.end)
        )


def _settle_end(row: Row, following: Row) -> None:
    """An end gives a shot its length, or else the next shot its start."""
    if isinstance(row.end, float) and isinstance(row.start, float):
        if row.end <= row.start:
            raise AesopError(f"it ends at {row.end:g} s, and starts at {row.start:g} s")
        if row.seconds is None:
            row.seconds = round(row.end - row.start, 9)
    if row.end is not None and following.start is None:
        following.start = re.sub(r"(?i)^(?:until|till) ", "when ", row.end) if isinstance(row.end, str) else row.end
