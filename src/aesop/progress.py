"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

_SECONDS_BETWEEN_LINES = 30

T = TypeVar("T")


@contextmanager
def progress_bar(name: str, total: int, done: int = 0) -> Iterator[Callable[[str], None]]:
    """Yield a function to call after each step, with a remark to show."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[remark]}"))
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task(name, total=total, completed=done, remark="")
        started = printed = time.monotonic()

        def advance(remark: str) -> None:
            nonlocal done, printed
            done += 1
            bar.update(task, completed=done, remark=remark)
            if bar.disable and (done == total or time.monotonic() - printed > _SECONDS_BETWEEN_LINES):
                printed = time.monotonic()
                console.out(f"{name}: {done}/{total} in {printed - started:.0f} s {remark}", highlight=False)

        yield advance


def with_progress(name: str, items: Collection[T]) -> Iterator[T]:
    with progress_bar(name, len(items)) as advance:
        for item in items:
            yield item
            advance("")
