"""Results as Markdown tables."""

from collections.abc import Iterable, Sequence

from aesop.research.markdown import MISSED, markdown

Row = Sequence[str | float]  # a number is a time in seconds


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.{2 if seconds < 10 else 1}f} s"


def has_a_miss(text: str) -> bool:
    return MISSED in text


def table(rows: Iterable[Row]) -> str:
    """The first row is the header. A shorter row leaves its last cells empty."""
    cells = [[cell if isinstance(cell, str) else duration(cell) for cell in row] for row in rows]
    return markdown([row + [""] * (len(cells[0]) - len(row)) for row in cells])
