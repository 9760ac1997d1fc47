"""What the parts share: the inputs, and the one way in which a call is timed."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from pathlib import Path

import aesop
from benchmarks.tables import Row

ACTION = "a person walks forward, turns round and dances"
_PROMPTS = (
    "slow push in",
    "handheld close-up, orbit left",
    "follow her from behind, then crane up",
    "static wide shot",
)
_MOST_RUNS = 15


class Bench:
    def __init__(self, folder: Path, quick: bool) -> None:
        self.folder, self.quick = folder, quick
        self.lengths = (2,) if quick else (2, 10, 100)  # seconds
        self.usual = 2 if quick else 10
        self._motions: dict[int, aesop.Motion] = {}
        self._numbers = count()

    @cached_property
    def model(self) -> aesop.Model:
        return aesop.load()

    def motion(self, seconds: int) -> aesop.Motion:
        """A generated actor at 30 fps, as plain joint positions."""
        if seconds not in self._motions:
            actor = self.model.generate(ACTION, "static", seconds=seconds, fps=30).actor
            self._motions[seconds] = aesop.Motion(actor.positions, actor.fps, actor.floor)
        return self._motions[seconds]

    def shot(self, seconds: int, size: str = "full shot") -> aesop.Shot:
        """Its camera never rests, so that no picture can reuse the one before."""
        return self.model.camera(self.motion(seconds), f"handheld {size}, orbit left")

    def file(self, seconds: int, ending: str) -> Path:
        path = self.folder / f"input-{seconds}{ending}"
        if not path.exists():
            self.shot(seconds).save(path)
        return path

    def seed(self) -> int:
        """A number that has not been used."""
        return next(self._numbers)

    def prompt(self) -> str:
        """A sentence that no cache has seen."""
        number = self.seed()
        return f"{_PROMPTS[number % len(_PROMPTS)]}, take {number}"

    def python(self, *words: object) -> str:
        """Run a fresh interpreter in the bench's folder, and return what it prints."""
        done = subprocess.run([sys.executable, *map(str, words)], cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"python {' '.join(map(str, words))} failed:\n{done.stderr}")
        return done.stdout

    def aesop(self, *words: object) -> str:
        return self.python("-m", "aesop", *words)

    def medians(self, *calls: Callable[[], object], patience: float = 0.4) -> list[float]:
        """Each call's wall seconds, over as many rounds as start within `patience` seconds.

        The calls take turns, so that a busy spell slows them alike. The first of several rounds only warms up.
        """
        rounds: list[list[float]] = []
        while not rounds or (not self.quick and len(rounds) < _MOST_RUNS and sum(map(sum, rounds)) < patience):
            rounds.append([])
            for call in calls:
                started = time.perf_counter()
                call()
                rounds[-1].append(time.perf_counter() - started)
        return [statistics.median(times) for times in zip(*(rounds[1:] or rounds), strict=True)]

    def header(self, title: str) -> Row:
        return title, *(f"{seconds} s" for seconds in self.lengths)

    def by_length(self, call_for: Callable[[int], Callable[[], object]]) -> Iterator[float]:
        """A time for each length of input. What `call_for` does to prepare the call is not counted."""
        for seconds in self.lengths:
            yield self.medians(call_for(seconds))[0]
