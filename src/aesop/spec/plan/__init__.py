"""The beats of a take or the shots of an edit, in a file: `plan.json`, a shot a line, or a sheet."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from aesop.errors import AesopError
from aesop.geometry.footage import Footage
from aesop.spec.beat import Beat
from aesop.spec.limits import MOST_BEATS
from aesop.spec.plan import document, lines, sheet
from aesop.spec.plan.rows import beats_of
from aesop.storage.atomic import replacing
from aesop.storage.json_file import read_json

MAX_BYTES, MOST_LINES = 4 * 2**20, 20_000
LIST_ENDINGS = (".txt", ".md", ".csv", ".tsv")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def read_plan(path: str | PathLike[str]) -> list[Beat]:
    """The beats in a .json plan, or the shots in a list: lines such as "1A: WS, push in (3 s)", or a sheet's rows."""
    path = Path(path)
    try:
        text = "{" if path.suffix.lower() == ".json" else _text(path)
        if text.lstrip().startswith("{"):
            return document.read(read_json(path, MAX_BYTES))
        text = text.rstrip(",;\t \n")  # a spreadsheet may save a million empty rows
        if text.count("\n") > MOST_LINES:
            raise AesopError(f"a shot list may have {MOST_LINES:,} lines")
        rows = sheet.read(text, needed=path.suffix.lower() in _SEPARATORS)
        return beats_of(lines.read(text) if rows is None else rows)
    except AesopError as error:
        raise AesopError(f"{path}: {error}") from None


def write_plan(beats: Sequence[Beat] | Footage, path: str | PathLike[str]) -> None:
    """As lines for .txt and .md, as a sheet for .csv and .tsv, and else as JSON. Only JSON holds a spec as such.

    An edit gives the beats that it was made from.
    """
    if isinstance(beats, Footage):
        if "beats" not in beats.request:
            raise AesopError("this shot was made from one prompt, and has no beats to write")
        beats = document.read({"beats": beats.request["beats"]})
    path = Path(path)
    ending = path.suffix.lower()
    if not 1 <= len(beats) <= MOST_BEATS:
        raise AesopError(f"a plan holds 1 to {MOST_BEATS:,} beats, not {len(beats):,}")
    if ending in _SEPARATORS:
        text = "\ufeff" + sheet.write(beats, _SEPARATORS[ending])  # without the mark, Excel misreads "°"
    else:
        text = lines.write(beats) if ending in LIST_ENDINGS else document.write(beats)
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


def _text(path: Path) -> str:
    if not path.is_file():
        raise AesopError("not a file" if path.exists() else "no such file")
    if path.suffix.lower() in _WORKBOOKS:
        raise AesopError('a workbook cannot be read: save its sheet as "CSV UTF-8"')
    if path.stat().st_size > MAX_BYTES:
        raise AesopError(f"a shot list may be {MAX_BYTES >> 20} MB at most")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AesopError(f'line {line} is not UTF-8 text: save the file as UTF-8, in Excel as "CSV UTF-8"') from None
