"""The project's targets for speed. The two times of a ratio are taken in one run."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
from torch import nn

import aesop
from aesop.research.training.presets import PRESETS
from benchmarks.benchmark import Benchmark
from benchmarks.halls import hall, write_gltf
from benchmarks.tables import MISSED, Row, duration

_MOST_MEGABYTES = 300
_TOKENS, _WORDS = 63, 20  # of a 10 s clip and its caption, in the paper's model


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
    paper = PRESETS["paper"].model
    layers, steps = (1, 10) if benchmark.quick else (paper.camera_flow.layers, paper.camera_sampler.steps)
    with torch.inference_mode():
        (reference,) = benchmark.medians(_baseline(layers, steps))
    yield faster(f"Warm `camera`, {seconds} s", one, "the baseline", reference, 250)
    yield at_most("Two actors", two, "one", one, 1.5)
    yield at_most(f"In a set of {triangles:,} triangles", in_a_set, "no set", one, 5)
    (loading,) = benchmark.medians(partial(_load_and_index, path), patience=1)
    yield "Reading and indexing that set", loading, "", "", f"≤1 s{verdict(loading <= 1)}"

    scene = benchmark.motion(seconds * 3)
    (covering,) = benchmark.medians(lambda: benchmark.model.cover(scene, seed=benchmark.seed()), patience=3)
    yield faster("`cover`", covering, "real time", scene.seconds, 20)
    shot, path = benchmark.shot(seconds, "close-up"), benchmark.folder / "shot.mp4"
    shot.spread(1).save(path)  # compiles the renderer, if nothing has yet
    yield faster("720p preview of a close-up", benchmark.medians(partial(shot.save, path))[0], "real time", seconds, 2)


def _load_and_index(path: Path) -> None:
    scenery = aesop.read_set(path)
    scenery.first_hit((0, 1, 0), (1, 1, 0))
    scenery.nearest((0, 1, 0))


def _baseline(layers: int, steps: int) -> Callable[[], None]:
    """A stand-in for the paper's sampler: fp32 passes of a stock decoder over a guided batch of two."""
    decoder = nn.TransformerDecoder(nn.TransformerDecoderLayer(512, 8, 2048, batch_first=True), layers).eval()
    passing = partial(decoder, torch.randn(2, _TOKENS, 512), torch.randn(2, _TOKENS + _WORDS, 512))
    passing()

    def run() -> None:
        for _ in range(steps):
            passing()

    return run
