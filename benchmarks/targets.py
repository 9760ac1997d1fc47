"""The project's targets for speed. The two times of a ratio are taken in one run."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import aesop
from aesop.research.markdown import MISSED
from benchmarks import paper
from benchmarks.benchmark import Benchmark
from benchmarks.halls import hall, write_gltf
from benchmarks.tables import Row, duration

_MOST_MEGABYTES = 300
_MOST_GROWTH = 11  # of the time, for ten times the length
_SAMPLER_STEPS = 10


def measure(benchmark: Benchmark) -> Iterator[Row]:
    def verdict(is_met: bool) -> str:
        return "" if benchmark.quick else ", met" if is_met else f", {MISSED}"

    def at_most(name: str, time: float, other: str, other_time: float, most: float) -> Row:
        ratio = time / other_time
        return (
            name,
            time,
            f"{other}, {duration(other_time)}",
            f"{ratio:.2f}× its time",
            f"≤{most:g}×{verdict(ratio <= most)}",
        )

    def faster(name: str, time: float, other: str, other_time: float, least: float) -> Row:
        ratio = other_time / time
        return (
            name,
            time,
            f"{other}, {duration(other_time)}",
            f"{ratio:.3g}× as fast",
            f"≥{least:g}×{verdict(ratio >= least)}",
        )

    yield "Measured", "Result", "Against", "Ratio", "Target"
    seconds, motion = benchmark.usual, benchmark.motion(benchmark.usual)
    words = "camera", benchmark.file(seconds, ".bvh"), "slow push in", "-o", "shot.glb"
    torch_alone, cold, helping = benchmark.medians(
        partial(benchmark.python, "-c", "import torch"),
        partial(benchmark.aesop, *words),
        partial(benchmark.aesop, "--help"),
        patience=8,
    )
    yield at_most(f"Cold `aesop camera`, {seconds} s to GLB", cold, "`import torch`", torch_alone, 0.6)
    peak = benchmark.peak_megabytes(*words)
    yield "Its peak memory", f"{peak:.0f} MB", "", "", f"≤{_MOST_MEGABYTES} MB{verdict(not peak > _MOST_MEGABYTES)}"
    yield at_most("`aesop --help`", helping, "`import torch`", torch_alone, 0.4)

    triangles, path = 2_000 if benchmark.quick else 200_000, benchmark.folder / "hall.gltf"
    write_gltf(scenery := hall(motion, triangles), path)
    calls = [benchmark.cameras(benchmark.actors(seconds, count)) for count in (1, 2)]
    one, two, in_a_set = benchmark.per_shot(*calls, benchmark.cameras([motion], set=scenery), patience=6)
    layers, steps = (1, 2) if benchmark.quick else (paper.PAPER.camera_flow.layers, paper.PAPER.camera_sampler.steps)
    (reference,) = benchmark.medians(paper.baseline(layers, steps))
    yield faster(f"Warm `camera`, {seconds} s", one, "the baseline", reference, 250)
    yield at_most("Two actors", two, "one", one, 1.5)
    yield at_most(f"In a set of {triangles:,} triangles", in_a_set, "no set", one, 5)
    (loading,) = benchmark.medians(partial(_load_and_index, path), patience=1)
    yield "Reading and indexing that set", loading, "", "", f"≤1 s{verdict(loading <= 1)}"

    lengths = benchmark.longest // 10, benchmark.longest
    motions, model = list(map(benchmark.motion, lengths)), benchmark.model
    for name, call in {
        "`camera`": partial(model.camera, prompt="medium shot, orbit left"),
        "`cover`": model.cover,
    }.items():
        (short,), (long,) = (benchmark.medians(partial(call, each), patience=2) for each in motions)
        yield at_most(f"{name}, {lengths[1]} s", long, f"{lengths[0]} s", short, _MOST_GROWTH)
    for name, count in (("one actor", 1), ("two actors", 2)):
        cast = benchmark.actors(seconds * 3, count)
        (covering,) = benchmark.medians(lambda cast=cast: model.cover(cast, seed=benchmark.seed()), patience=2)
        yield faster(f"`cover`, {name}", covering, "real time", cast[0].seconds, 20)
    (streaming,) = benchmark.medians(partial(benchmark.stream, cast[0]), patience=1)
    yield faster("`stream`, a frame at a time", streaming, "real time", cast[0].seconds, 10)
    shot, path = benchmark.shot(seconds, "close-up"), benchmark.folder / "shot.mp4"
    shot.spread(1).save(path)  # compiles the renderer, if nothing has yet
    yield faster("720p preview of a close-up", benchmark.medians(partial(shot.save, path))[0], "real time", seconds, 2)
    steps = min(steps, _SAMPLER_STEPS)
    ours, plain = benchmark.medians(*paper.samplers(benchmark.folder / "paper", layers, steps))
    yield (
        f"The `paper` sampler, {steps} steps",
        ours,
        f"a plain loop, {duration(plain)}",
        f"{plain / ours:.2f}× as fast",
    )


def _load_and_index(path: Path) -> None:
    scenery = aesop.read_set(path)
    scenery.first_hit((0, 1, 0), (1, 1, 0))
    scenery.nearest((0, 1, 0))
