"""What the parts share: the inputs, and the one way in which a call is timed."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import aesop
from aesop.geometry.arrays import back_and_forth
from benchmarks.tables import Row

ACTION = "a person walks forward, turns round and dances"
PROMPTS = (
    "slow push in",
    "handheld close-up, orbit left",
    "follow her from behind, then crane up",
    "static wide shot",
)
_MOST_RUNS = 15
_GENERATED = 20  # seconds; a longer motion plays these forwards and backwards
_APART = 1.3  # metres between actors
# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Benchmark:
    def __init__(self, folder: Path, quick: bool) -> None:
        self.folder, self.quick = folder, quick
        self.lengths = (2,) if quick else (2, 10, 100)  # seconds
        self.longest = 30 if quick else 900
        self.usual = 2 if quick else 10
        self._motions: dict[int, aesop.Motion] = {}
        self._numbers = count()

    @cached_property
    def model(self) -> aesop.Model:
        return aesop.load()

    def motion(self, seconds: int) -> aesop.Motion:
        """A generated actor at 30 fps, as plain joint positions."""
        if seconds not in self._motions:
            generated = min(max(seconds, 8), _GENERATED)
            actor = self.model.generate(ACTION, "static", seconds=generated, fps=30).actor
            positions = actor.positions[back_and_forth(np.arange(30 * seconds), len(actor))]
            self._motions[seconds] = aesop.Motion(positions, actor.fps, actor.floor)
        return self._motions[seconds]

    def actors(self, seconds: int, count: int) -> list[aesop.Motion]:
        """Copies of one actor, in rows of three."""
        motion = self.motion(seconds)
        places = (_APART * np.array([number % 3, 0, number // 3]) for number in range(count))
        return [replace(motion, positions=motion.positions + place) for place in places]

    def shot(self, seconds: int, size: str = "full shot") -> aesop.Shot:
        """Its camera never rests, so that no picture can reuse the one before."""
        return self.model.camera(self.motion(seconds), f"handheld {size}, orbit left")

    def file(self, seconds: int, ending: str) -> Path:
        path = self.folder / f"input-{seconds}{ending}"
        if not path.exists():
            self.shot(seconds).save(path)
        return path

    def joints_file(self, seconds: int) -> Path:
        """Quick to write at any length."""
        np.savez(path := self.folder / f"joints-{seconds}.npz", joints=self.motion(seconds).positions, fps=30)
        return path

    def stream(self, motion: aesop.Motion, **options: Any) -> None:
        """A frame at a time."""
        stream = self.model.stream(self.prompt(), fps=motion.fps, **options)
        for joints in motion.positions:
            stream.push(joints)
        stream.close()

    def seed(self) -> int:
        """A number that has not been used."""
        return next(self._numbers)

    def prompt(self) -> str:
        """Each of a few in turn."""
        return PROMPTS[self.seed() % len(PROMPTS)]

    def cameras(self, actors: Sequence[aesop.Motion], **options: Any) -> Callable[[], object]:
        """A call that makes a shot of each prompt, so that unlike inputs are timed on the same work."""
        return lambda: [self.model.camera(actors, prompt, seed=self.seed(), **options) for prompt in PROMPTS]

    def python(self, *words: object) -> str:
        """Run a fresh interpreter in the benchmark's folder, and return what it prints."""
        done = subprocess.run([sys.executable, *map(str, words)], cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"python {' '.join(map(str, words))} failed:\n{done.stderr}")
        return done.stdout

    def aesop(self, *words: object) -> str:
        return self.python("-m", "aesop", *words)

    def peak_megabytes(self, *words: object) -> float:
        """Of an `aesop` command. Windows cannot tell."""
        if sys.platform == "win32":
            self.aesop(*words)
            return float("nan")
        peak = int(self.python("-c", _PEAK, "-m", "aesop", *words).split()[-1])
        return peak / (2**20 if sys.platform == "darwin" else 2**10)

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

    def per_shot(self, *calls: Callable[[], object], patience: float = 0.8) -> list[float]:
        """The mean seconds of one shot, for each call that `cameras` gave."""
        return [seconds / len(PROMPTS) for seconds in self.medians(*calls, patience=patience)]

    def header(self, title: str) -> Row:
        return title, *(f"{seconds} s" for seconds in self.lengths)

    def by_length(self, call_for: Callable[[int], Callable[[], object]]) -> Iterator[float]:
        """A time for each length of input. What `call_for` does to prepare the call is not counted."""
        for seconds in self.lengths:
            yield self.medians(call_for(seconds))[0]
