"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

_SECONDS_BETWEEN_LINES = 30
_ASKED_FOR = ContextVar("progress", default=False)

T = TypeVar("T")


@contextmanager
def progress_bar(name: str, total: int, done: int = 0) -> Iterator[Callable[[str], None]]:
    """Yield a function to call after each step, with a remark to show."""
    from rich.console import Console  # slow to import
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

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


@contextmanager
def show_progress(wanted: bool = True) -> Iterator[None]:
    """Within this block, making and saving shots shows progress bars on standard error."""
    token = _ASKED_FOR.set(wanted)
    try:
        yield
    finally:
        _ASKED_FOR.reset(token)


def optional_bar(name: str, total: int) -> AbstractContextManager[Callable[[str], None]]:
    """A `progress_bar` within `show_progress`, and otherwise silent."""
    return progress_bar(name, total) if _ASKED_FOR.get() else nullcontext(lambda _remark: None)


def with_progress(name: str, items: Collection[T], *, optional: bool = False) -> Iterator[T]:
    with (optional_bar if optional else progress_bar)(name, len(items)) as advance:
        for item in items:
            yield item
            advance("")
