"""Writing a data set piece by piece, as worker processes make the pieces, so that little is ever in memory."""

import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.progress import progress_bar
from aesop.research.corpus.dataset import FORMAT, Action, ShotSetup, row_line
from aesop.research.ragged import writing
from aesop.research.text.store import storing_text

Item = TypeVar("Item")
Made = TypeVar("Made")

_JOBS_AHEAD = 4  # for each worker
_SKIPS_SHOWN = 50


@dataclass(frozen=True)
class Piece:
    """One motion of the set, with all that is made from it. Its windows name motion 0."""

    about: dict[str, object]
    positions: Array
    features: Array
    shots: list[tuple[ShotSetup, Array]]  # with the packed camera
    actions: list[Action]
    tags: list[Array] = field(default_factory=list)  # of each shot, in a set that came with them
    text: dict[str, Array] = field(default_factory=dict)  # the features that came with the captions


class Workers:
    """Processes that work through clips. A clip that fails is named and skipped."""

    def __init__(self, count: int | None) -> None:
        self.count = count or os.cpu_count() or 1
        self.pool = ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"))
        self.skipped: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown(cancel_futures=True)

    def each(self, title: str, make: Callable[[Item], Made], items: Sequence[Item], at_once: int = 1) -> Iterator[Made]:
        """What `make` gives for each item, in order. An item's `str` is its name."""
        jobs: deque[tuple[Sequence[Item], Future[list[Made | AesopError]]]] = deque()
        waiting = deque(items[start : start + at_once] for start in range(0, len(items), at_once))
        with progress_bar(title, len(items)) as advance:
            while waiting or jobs:
                while waiting and len(jobs) < _JOBS_AHEAD * self.count:
                    jobs.append((waiting[0], self.pool.submit(_attempt, make, waiting.popleft())))
                batch, job = jobs.popleft()
                for item, result in zip(batch, job.result(), strict=True):
                    if isinstance(result, AesopError):
                        self._skip(str(item), str(result))
                    else:
                        yield result
                    advance("")

    def _skip(self, name: str, cause: str) -> None:
        self.skipped[name] = cause
        if len(self.skipped) <= _SKIPS_SHOWN:
            print(f"skipped {name}: {cause}", file=sys.stderr)


def _attempt(make: Callable[[Item], Made], items: Sequence[Item]) -> list[Made | AesopError]:
    results: list[Made | AesopError] = []
    for item in items:
        try:
            results.append(make(item))
        except (AesopError, OSError) as error:
            results.append(AesopError(str(error)))
    return results


def write_set(folder: Path, pieces: Iterable[Piece], about: dict[str, Any], tags: bool = False) -> None:
    """Features that come with captions are kept if `about` names their "text_encoder"."""
    with ExitStack() as stack:
        positions, features, cameras = (
            stack.enter_context(writing(folder / name, kind))
            for name, kind in (("positions", np.float32), ("features", np.float16), ("cameras", np.float32))
        )
        motions, shots, actions = (
            stack.enter_context((folder / f"{name}.jsonl").open("w", encoding="utf-8"))
            for name in ("motions", "shots", "actions")
        )
        if tags:
            stored_tags = stack.enter_context(writing(folder / "tags", np.uint8))
        if "text_encoder" in about:
            store_text = stack.enter_context(storing_text(folder / "text"))
        for number, piece in enumerate(pieces):
            motions.write(row_line(piece.about))
            positions.append(piece.positions)
            features.append(piece.features)
            for action in piece.actions:
                actions.write(row_line(replace(action, window=replace(action.window, motion=number))))
            for setup, camera in piece.shots:
                shots.write(row_line(replace(setup, window=replace(setup.window, motion=number))))
                cameras.append(camera)
            for each in piece.tags:
                stored_tags.append(each)
            for text, tokens in piece.text.items():
                store_text(text, tokens)
    if not positions.lengths:
        raise AesopError("no clip could be used, so there is no data set to write")
    FORMAT.write(folder / "dataset.json", about)
