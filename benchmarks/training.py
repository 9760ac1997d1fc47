"""Building a corpus, and a step of each stage of training."""

import io
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from aesop.cli import main
from aesop.research.training import loop
from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row

_CLIPS = {"walk": "train", "run": "train", "dance": "train", "wave": "test"}
_STEPS = 3


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield f"On {len(_CLIPS)} clips of {benchmark.usual} s", "Time"
    source, data = _source(benchmark, benchmark.folder / "source", benchmark.usual), benchmark.folder / "data"
    for name, words in (("build", (source, "-o", data)), ("pairs", (data,))):
        yield f"`aesop data {name}`", *benchmark.medians(partial(benchmark.aesop, "data", name, *words), patience=0)
    for stage, step in _steps(data, benchmark.folder / "run", "tiny" if benchmark.quick else "compact").items():
        yield f"A step of `{stage}`", step


def _source(benchmark: Benchmark, folder: Path, seconds: int) -> Path:
    folder.mkdir(parents=True)
    actors = benchmark.model.perform(
        [f"a person {verb}s" for verb in _CLIPS], [seconds] * len(_CLIPS), range(len(_CLIPS))
    )
    for verb, actor in zip(_CLIPS, actors, strict=True):
        np.savez(folder / f"{verb}.npz", joints=actor.positions, fps=actor.fps)
    clips = ({"file": f"{verb}.npz", "label": verb, "split": split} for verb, split in _CLIPS.items())
    (folder / "clips.jsonl").write_text("\n".join(map(json.dumps, clips)))
    return folder


def _steps(data: Path, run: Path, preset: str) -> dict[str, float]:
    """Each stage's median seconds from one step's start to the next's, in a short `aesop train`."""
    starts: dict[str, list[float]] = defaultdict(list)

    def watched(model: Any, loss_fn: loop.LossFn, schedule: Any, checkpoint: Path, *more: Any, **named: Any) -> None:
        def noting(step: int, rng: np.random.Generator) -> Any:
            starts[checkpoint.stem].append(time.perf_counter())
            return loss_fn(step, rng)

        loop.fit(model, noting, schedule, checkpoint, *more, **named)

    with (
        patch("aesop.research.training.run.fit", watched),
        redirect_stdout(io.StringIO()) as said,
        redirect_stderr(said),
    ):
        failed = main(["train", str(data), "--preset", preset, "--steps", str(_STEPS), "-o", str(run)])
    if failed:
        raise SystemExit(said.getvalue())
    return {stage: statistics.median(b - a for a, b in pairwise(times)) for stage, times in starts.items()}
