"""Track Row Column files: named markers or keypoints, as Pose2Sim, OpenCap, OpenSim and capture systems write them."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.clips import choose_clip
from aesop.io.readers.formats.fields import number_in
from aesop.io.readers.rates import nominal_rate
from aesop.io.readers.recording import Recording, check_size, on_frames, pose_from
from aesop.io.readers.world import UNITS

_FEWEST_MARKERS = 12  # of a subject; a prop has fewer
_RATE_ROUNDING = 0.005  # 29.97 is written for 30000/1001
_Row = tuple[int, list[str]]  # a line's number and its cells


def read(path: Path, clip: str | None) -> list[Recording]:
    choose_clip([""], clip)
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    rows = _rows(text)
    header = _header(rows)
    names = [name for name in next(rows, (0, []))[1][2:] if name]
    check_size(1, len(names))
    table = _table(rows, 2 + 3 * len(names), is_whole=text.endswith("\n"))
    rate = number_in(header.get("datarate", "").replace(",", "."))
    fps = nominal_rate(1 / rate, _RATE_ROUNDING / rate**2) if 0.1 < rate < 1e6 else math.nan
    declared = number_in(header.get("numframes", ""))
    # A file that was trimmed by hand keeps its old count.
    notes = [f"it declares {declared:,.0f} frames and holds {len(table):,}"] if declared > len(table) + 1 else []
    points, steps = table[:, 2:].reshape(len(table), -1, 3), np.diff(table[:, 0])
    recordings = [
        Recording(
            "TRC",
            names=[names[marker] for marker in markers],
            parents=None,
            frames=len(table),
            pose=pose_from(points[:, markers]),
            fps=fps,
            unit=UNITS.get(re.sub(r"^met(er|re)s?$", "m", header.get("units", "").lower())),
            start=float(np.nan_to_num(table[0, 1], posinf=0, neginf=0)),
            notes=notes,
            name=subject,
        )
        for subject, markers in _subjects(names).items()
    ]
    if len(steps) and steps.min() >= 1 and np.median(steps) == 1 and steps.max() > 1:  # rows were left out
        check_size(steps.sum() + 1, len(names))
        numbers = (table[:, 0] - table[0, 0]).astype(int)
        return [on_frames(recording, numbers, numbers[-1] + 1) for recording in recordings]
    return recordings


def _rows(text: str) -> Iterator[_Row]:
    """The lines that are not blank. Cells are parted by tabs, or by whatever a spreadsheet put in their place."""
    found = re.search(r"DataRate\W*?([\t,;])", text, re.IGNORECASE)
    for number, line in enumerate(text.split("\n"), start=1):
        cells = [cell.strip(' "') for cell in line.split(found[1] if found else None)]
        if any(cells):
            yield number, cells


def _header(rows: Iterator[_Row]) -> dict[str, str]:
    keys = next((cells for _, cells in rows if "datarate" in map(str.lower, cells)), None)
    if keys is None:
        raise AesopError("it is not a TRC file: no line names the DataRate")
    return dict(zip(filter(None, map(str.lower, keys)), filter(None, next(rows, (0, []))[1]), strict=False))


def _table(rows: Iterator[_Row], width: int, is_whole: bool) -> Array:
    """(T, width) frame numbers, times and coordinates, with NaN for an empty cell."""
    table: list[Array] = []
    cells: list[str] = []
    for line, cells in rows:
        if not table and re.fullmatch(r"X\d*", next(filter(None, cells)), re.IGNORECASE):
            continue
        if len(cells) <= 2 and " " in cells[-1]:  # some writers part the numbers, but not the header, with spaces
            cells = " ".join(cells).split()
        try:
            values = [float(cell.replace(",", ".") or "nan") for cell in cells[:width]]
        except ValueError as error:
            raise AesopError(f"line {line:,} holds something other than numbers ({error!s:.80})") from None
        table.append(np.array(values + [math.nan] * (width - len(values))))
        check_size(len(table), 0)
    check_size(len(table), 0)
    if len(cells) < width and not is_whole:
        raise AesopError(f"it is cut short: its last row has {len(cells)} of {width} values")
    return np.array(table)


def _subjects(names: Sequence[str]) -> dict[str, list[int]]:
    """The markers of each subject, where names such as "Ann:LASI" tell of several."""
    subjects: dict[str, list[int]] = {}
    for marker, name in enumerate(names):
        subjects.setdefault(name.rpartition(":")[0], []).append(marker)
    named = {subject: markers for subject, markers in subjects.items() if subject and len(markers) >= _FEWEST_MARKERS}
    return named or {"": list(range(len(names)))}
