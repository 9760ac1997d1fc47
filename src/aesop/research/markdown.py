"""Markdown tables, and their places in a page."""

from collections.abc import Sequence
from pathlib import Path

from aesop.storage.atomic import replacing

MISSED = "**missed**"  # beside a figure that does not meet its target


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """A table that is aligned as plain text too. The first row is its head."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    head, *body = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
    return "\n".join([head, "|" + "|".join("-" * (width + 2) for width in widths) + "|", *body])


def rewrite(page: Path, name: str, text: str) -> None:
    """Replace what lies between the page's comments `<!-- NAME -->` and `<!-- end of NAME -->`."""
    opening, closing = f"<!-- {name} -->\n", f"<!-- end of {name} -->"
    before, rest = page.read_text(encoding="utf-8").split(opening)
    with replacing(page) as scratch:
        scratch.write_text(f"{before}{opening}\n{text}\n\n{rest[rest.index(closing) :]}", "utf-8", newline="\n")
