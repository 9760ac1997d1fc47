"""Results as Markdown tables, and their places in a page."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from aesop.research.markdown import markdown
from aesop.storage.atomic import replacing

Row = Sequence[str | float]  # a number is a time in seconds
MISSED = "**missed**"


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.{2 if seconds < 10 else 1}f} s"


def table_lines(rows: Iterable[Row]) -> list[str]:
    """The first row is the header. A shorter row leaves its last cells empty."""
    cells = [[cell if isinstance(cell, str) else duration(cell) for cell in row] for row in rows]
    return markdown([row + [""] * (len(cells[0]) - len(row)) for row in cells]).splitlines() if cells else []


def rewrite(page: Path, part: str, lines: list[str]) -> None:
    """Replace what lies between the page's two comments that name the part."""
    opening, closing = f"<!-- {part} -->\n", f"<!-- end of {part} -->"
    before, rest = page.read_text(encoding="utf-8").split(opening)
    table = "".join(f"{line}\n" for line in lines)
    with replacing(page) as scratch:
        scratch.write_text(f"{before}{opening}\n{table}\n{rest[rest.index(closing) :]}", encoding="utf-8", newline="\n")
