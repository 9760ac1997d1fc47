"""A shot list as a sheet: a header that names the columns, and a shot a row."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from aesop.errors import AesopError
from aesop.spec.beat import Beat
from aesop.spec.plan import times
from aesop.spec.plan.rows import HEADING, TOTAL, Row, at, check_count, is_camera_words, tidy, words_of

# What a column holds, by its name in lower case, without "shot", "camera", units and punctuation.
_SYNONYMS = {
    "name": "name|id|code|number|no|nr|num|n|#|label|title|slate|setup|set up|beat",
    "scene": "scene|sc|scene (?:#|no|number)",
    "seconds": "seconds?|secs?|s|frames|(?:est |estimated |screen )?(?:duration|dur|length|len)|(?:run|screen) ?time",
    "start": "(?:starts?|begins?|in|from|at|cut (?:at|in|on|point))(?: (?:time|timecode|tc|at|on|point|frame))?"
    "|(?:time|timecode|tc|record|rec) (?:in|start)|timecode|tc|when",
    "end": "(?:ends?|out|to|until|stop)(?: (?:time|timecode|tc|at|on|point|frame))?"
    "|(?:time|timecode|tc|record|rec) out",
    "event": "event|cue|trigger",
    "time": "time|timing",
    "rate": "fps|rate|frame ?rate",
    "intensity": "intensity",
    "seed": "seed",
    "cut": "cut|transition",
    "size": "size|type|framing|frame size|scale",
    "subject": "subject|on",
    "view": "view|position|composition",
    "angle": "angle",
    "height": "height",
    "lens": "lens|focal|focal length|mm",
    "move": "moves?|movements?|motion|equipment|rig|support|gear",
    "camera": "work|directions?",
    "description": "description|desc|descr|prompt|words|text|details?|visuals?|video|picture",
    "notes": "notes?|comments?|action|content|remarks?",
}
_FRAMING = ("size", "subject", "view", "angle", "height", "lens", "move", "camera")
_DESCRIBING = (*_FRAMING, "description", "notes", "shot")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows
_NOTHING = re.compile(r"[-–—?/.]*|n/?a|tb[dca]|auto|open|any|(?:the )?rest|(?:to (?:the )?)?end", re.IGNORECASE)
_UNIT_WORDS = re.compile(r"[(\[]?(?:s|secs?|seconds|ms|min|f|fr|frames|mm|m|deg|°|-|units?|text|[hmsf:]{5,11})[)\]]?")
_FORMULA = ("=", "+", "-", "@", "'")  # a spreadsheet would run a cell that opens so, unless an apostrophe comes first


@dataclass
class _Column:
    kind: str  # a key of `_SYNONYMS`, "shot" where that word stands alone, or "" for one that is ignored
    title: str
    unit: str = ""


def read(text: str, needed: bool) -> list[Row] | None:
    """None if the text has no header and none is `needed`."""
    score, header_at, separator = max((*_best_header(text, each), each) for each in reversed(_SEPARATORS))
    if score < (1 if needed else 2):
        if needed and text.strip():
            raise AesopError("no row names the columns: add a header such as shot, seconds, description")
        return None
    records = list(_records(text, separator))
    header, body = records[-header_at], list(enumerate(records, 1))[1 - header_at :]
    columns = [_column(title) for title in header]
    rate = times.stated_rate(" ".join(cell for record in records[: 1 - header_at] for cell in record))
    body = [(number, cells) for number, cells in body if cells != header and _is_shot(cells, columns)]
    if body and all(_UNIT_WORDS.fullmatch(cell.lower()) for cell in body[0][1] if cell):
        for column, unit in zip(columns, body.pop(0)[1], strict=False):
            column.unit = _unit(unit) or column.unit
    _settle_kinds(columns, [cells for _, cells in body])
    rows = []
    for number, cells in body:
        with at(f"row {number}"):
            rows.append(_row(Row(f"row {number}"), columns, _fitted(cells, columns, separator), rate))
        check_count(rows)
    return rows


def write(beats: Sequence[Beat], separator: str) -> str:
    def cell(value: float | str | None) -> str:
        if isinstance(value, str):
            return "'" * value.startswith(_FORMULA) + value
        return "" if value is None else times.written(value)

    columns = {
        "shot name": [cell(beat.name) for beat in beats],
        "start": [cell(beat.start) for beat in beats],
        "seconds": [cell(beat.seconds) for beat in beats],
        "description": [cell(words_of(beat)) for beat in beats],
        "intensity": [cell(beat.intensity) * (beat.intensity != 1) for beat in beats],
        "seed": ["" if beat.seed is None else str(beat.seed) for beat in beats],
        "cut": ["" if beat.cut else "no" for beat in beats],
    }
    used = {title: cells for title, cells in columns.items() if any(cells) or title == "seconds"}
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [list(used), *zip(*used.values(), strict=True)]
    )
    return text.getvalue()


def _records(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    number = 1
    try:
        for record in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict):
            with at(f"row {number}"):
                yield [tidy(re.sub(r"(?<=\w)[ \t]{0,9}\n(?=\s*\S)", ", " * strict or " ", cell)) for cell in record]
            number += 1
    except csv.Error:
        raise AesopError(f"row {number}: a quotation mark is not closed, or more follows it in its cell") from None


def _best_header(text: str, separator: str) -> tuple[int, int]:
    """How many columns the best row names, and its index negated, so that the greatest is the first of the best."""
    best = (0, 0)
    with suppress(AesopError):
        for index, record in enumerate(islice(_records(text, separator, strict=False), _HEADER_WITHIN)):
            kinds = {_column(title).kind for title in record} - {""}
            if kinds & set(_DESCRIBING) and (len(kinds) > 1 or sum(map(bool, record)) == 1 or "description" in kinds):
                best = max(best, (len(kinds), -index)) if best[0] else (len(kinds), -index)
    return best


def _column(title: str) -> _Column:
    words = re.sub(rf"\(.*?\)|\[.*?\]|@? ?{times.NUMBER} ?fps", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower())
    words = " ".join(re.findall(r"[a-z0-9]+|#", words))
    if words in ("shot", "shots", "camera", "cam"):
        return _Column("shot" if words.startswith("shot") else "camera", title)
    words = re.sub(r"^(?:shot|camera|cam) | (?:of )?shot$", "", words)
    for name in (words, re.sub(r" (?:in )?(?:s|secs?|seconds|ms|frames|mm|m)$", "", words), words.split(" ")[0]):
        if kind := next((kind for kind, names in _SYNONYMS.items() if re.fullmatch(names, name)), ""):
            # Only "Angle / height" and its like go by their first word: "Start location" is no start.
            is_whole = name == words or name.count(" ") or kind in _DESCRIBING or _unit(words.split(" ")[-1])
            return _Column(kind if is_whole else "", title, _unit(title))
    return _Column("", title)


def _unit(title: str) -> str:
    found = re.search(r"\b(?:ms|min|minutes|f|fr|frames?)\b", title.lower().replace("_", " "))
    seconds = re.search(r"\b(?:s|secs?|seconds)\b", title.lower().replace("_", " "))
    return found[0] if found else "s" if seconds else ""


def _is_shot(cells: list[str], columns: list[_Column]) -> bool:
    """Whether a row is more than a gap, a rule, a comment, a scene's heading or a total."""
    filled = [cell for cell in cells if re.search(r"\w", cell)]
    if not filled or re.match(r"#(?![\dA-Z])|//|```", cells[0]) or any(map(TOTAL.match, filled[:1] + cells[:1])):
        return False
    words = [cell for cell in filled if times.seconds(cell, 1000) is None]
    is_heading = len(filled) == 1 and HEADING.match(filled[0]) and not is_camera_words(filled[0])
    return not (is_heading or (len(words) == 1 and TOTAL.match(words[0])))


def _settle_kinds(columns: list[_Column], body: list[list[str]]) -> None:
    """Columns whose meaning depends on the others, or on what they hold."""
    kinds = {column.kind for column in columns}
    for index, column in enumerate(columns):
        values = [cells[index] for cells in body if index < len(cells) and cells[index]]
        if column.kind == "shot":
            is_alone = not kinds & {*_FRAMING, "description"} and not all(re.search(r"\d", each) for each in values)
            is_words = 2 * sum(map(is_camera_words, values)) > len(values) and "size" not in kinds
            column.kind = "size" if is_words or (is_alone and "notes" not in kinds) else "name"
        elif column.kind == "camera" and all(re.fullmatch(r"(?i)(?:cam\w* ?)?[a-z\d]", each) for each in values):
            column.kind = ""  # which camera, and not what it does
        elif column.kind == "notes" and "description" not in kinds:
            column.kind = "description"
    if "name" not in {column.kind for column in columns}:
        for column in columns:
            column.kind = "name" if column.kind == "scene" else column.kind


def _fitted(cells: list[str], columns: list[_Column], separator: str) -> list[str]:
    """A cell for each column. Typed by hand, a description may hold separators and no quotes."""
    named = max(index for index, column in enumerate(columns) if column.title) + 1
    extra = len(cells) - named
    while extra > 0 and not cells[named + extra - 1]:
        extra -= 1
    if extra <= 0:
        return cells + [""] * (len(columns) - len(cells))
    index = next((index for index, column in enumerate(columns) if column.kind == "description"), None)
    if index is None or any(cell.isdigit() for cell in cells[index : index + extra + 1]):
        raise AesopError(f"it has more cells than the header: put quotes around a cell that holds {separator!r}")
    return [*cells[:index], ", ".join(filter(None, cells[index : index + extra + 1])), *cells[index + extra + 1 :]]


def _row(row: Row, columns: list[_Column], cells: list[str], rate: float | None) -> Row:
    given = [
        (column, cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA) else cell)
        for column, cell in zip(columns, cells, strict=False)
        if cell and (column.kind == "name" or not _NOTHING.fullmatch(cell))
    ]
    rate = next((times.number(cell) or times.stated_rate(cell) for each, cell in given if each.kind == "rate"), rate)
    for column, cell in given:
        if column.kind == "name":  # of a number and a name, the name
            row.name = row.name if row.name and cell.isdigit() else cell
        elif column.kind in ("seconds", "start", "end", "time", "event"):
            _set_time(row, column, cell, rate)
        elif column.kind == "intensity":
            if (intensity := times.number(cell)) is None:
                raise AesopError(f"the intensity {cell!r:.40} is not a number")
            row.intensity = intensity
        elif column.kind == "seed":
            if not re.fullmatch(r"[0-9]{1,20}(?:[.,]0+)?", cell):
                raise AesopError(f"the seed {cell!r:.40} is not a whole number")
            row.seed = int(re.split("[.,]", cell)[0])
        elif column.kind == "cut":
            row.cut = cell.lower() not in ("no", "n", "false", "0", "none", "no cut", "glide", "continuous")
    order = (*_FRAMING, "description")
    row.words = ", ".join(_phrase(kind, cell) for kind in order for column, cell in given if column.kind == kind)
    return row


def _set_time(row: Row, column: _Column, cell: str, rate: float | None) -> None:
    kind, time = column.kind, times.seconds(cell, rate, column.unit)
    if time is not None:
        setattr(row, "start" if kind == "event" else kind, time)
        row.is_clock |= kind == "time" and ":" in cell
    elif (stretch := times.stretch(cell, rate, column.unit)) and kind != "seconds":
        row.start, row.end = stretch
    elif re.match(r"(?i)(?:at|from|@) ?\d", cell) and (time := times.seconds(cell.lstrip("AFatfrom@ "), rate)):
        row.start = time
    elif re.match(r"(?i)(?:until|till) ", cell):
        row.end = times.seconds(cell.partition(" ")[2], rate) or cell
    elif re.fullmatch(r"(?i)[-+]?(?:nan|inf\w*)|#.*|\D{0,12}[\d\W]+", cell) or (
        kind == "seconds" and not re.match(r"(?i)when|as |after|on ", cell)
    ):
        raise AesopError(f'{cell!r:.40} under "{column.title}" is not a time such as 2.5, 0:03 or 72f')
    elif kind == "end":
        row.end = cell
    elif row.start is None:
        row.start = cell


def _phrase(kind: str, cell: str) -> str:
    """A cell in words that stand without their column's name."""
    value, word = times.number(cell), cell.lower().rstrip(".")
    if value is not None and kind in ("lens", "height"):
        return f"{value:g}mm" if kind == "lens" else f"{value:g} m high"
    if kind == "subject":
        return f"on {cell}"
    if (kind, word) == ("move", "none"):
        return "static"
    bare = {
        "size": ("shot", "wide|medium|mid|full|long|extreme wide|medium (?:wide|full|long)"),
        "angle": ("angle", "low|high|dutch"),
        "height": ("height", "ground|knee|hip|waist|chest|shoulder|eye"),
        "lens": ("lens", "wide|long|normal"),
    }
    noun, words = bare.get(kind, ("", ""))
    return f"{word} {noun}" if noun and re.fullmatch(words, word) else cell
