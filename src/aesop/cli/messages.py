"""What a command says about its work. It goes to standard error, and only the files that were written to the output."""

import sys
from collections.abc import Callable, Iterable

from aesop.geometry.footage import Footage
from aesop.geometry.names import printable


def say(line: str) -> None:
    """Names and words come from files, and could otherwise hold a terminal's control codes."""
    print(printable(line), file=sys.stderr)


def say_notes(notes: Iterable[str], about: str = "") -> None:
    for note in notes:
        say(f"note: {about}{note}")


def say_beats(shot: Footage, meaning: Callable[[int], str]) -> None:
    """A line for each beat: its name, when it starts, and the `meaning` of the beat with that index."""
    names = [printable(title.name) or str(number) for number, title in enumerate(shot.titles, 1)]
    width = max(3, *map(len, names))
    for index, (name, title) in enumerate(zip(names, shot.titles, strict=True)):
        print(f"{name:>{width}} {title.frame / shot.fps:6.2f} s  {printable(meaning(index))}", file=sys.stderr)
