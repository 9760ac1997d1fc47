"""The project's targets for speed, each a ratio of two times that are taken side by side."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import nn

from aesop.research.training.presets import PRESETS
from benchmarks.bench import Bench
from benchmarks.tables import MISSED, Row, duration

_TOKENS, _WORDS = 63, 20  # of a 10 s clip and its caption, in the paper's model


def measure(bench: Bench) -> Iterator[Row]:
    def row(name: str, time: float, other: str, other_time: float, *, most: float = 0, speedup: float = 0) -> Row:
        if most:
            ratio, target, is_met = f"{time / other_time:.2f}× its time", f"≤{most:g}×", time <= most * other_time
        else:
            ratio, target, is_met = f"{other_time / time:.2f}× as fast", f"≥{speedup:g}×", other_time >= speedup * time
        verdict = "" if bench.quick else ", met" if is_met else f", {MISSED}"
        return name, time, f"{other}, {duration(other_time)}", ratio, target + verdict if most or speedup else ""

    yield "Measured", "Time", "Against", "Ratio", "Target"
    seconds, motion = bench.usual, bench.motion(bench.usual)
    torch_alone, camera, helping = bench.medians(
        partial(bench.python, "-c", "import torch"),
        partial(bench.aesop, "camera", bench.file(seconds, ".bvh"), "slow push in", "-o", "shot.glb"),
        partial(bench.aesop, "--help"),
        patience=16,
    )
    yield row(f"Cold `aesop camera`, {seconds} s to GLB", camera, "`import torch`", torch_alone, most=2)
    yield row("`aesop --help`", helping, "`import torch`", torch_alone, most=0.4)

    shot, path = bench.shot(seconds), bench.folder / "shot.mp4"
    shot.spread(1).save(path)  # compiles the renderer, if nothing has yet
    for name, call in {
        "720p preview, close-up": partial(bench.shot(seconds, "close-up").save, path),
        "720p preview, from 120 fps": partial(shot.resampled(120).save, path),
        "720p preview, cold `aesop convert`": partial(bench.aesop, "convert", bench.file(seconds, ".json"), "-o", path),
    }.items():
        yield row(name, bench.medians(call)[0], "real time", seconds, speedup=2)

    paper = PRESETS["paper"].model
    steps = 10 if bench.quick else paper.camera_sampler.steps
    layers = 1 if bench.quick else paper.camera_flow.layers
    (warm,) = bench.medians(lambda: bench.model.camera(motion, bench.prompt(), seed=bench.seed()), patience=3)
    with torch.inference_mode():
        (reference,) = bench.medians(_baseline(layers, steps))
        yield row(f"Warm `camera`, {seconds} s", warm, "the baseline", reference, speedup=60)


def _baseline(layers: int, steps: int) -> Callable[[], None]:
    """A stand-in for the paper's sampler: fp32 passes of a stock decoder over a guided batch of two."""
    decoder = nn.TransformerDecoder(nn.TransformerDecoderLayer(512, 8, 2048, batch_first=True), layers).eval()
    passing = partial(decoder, torch.randn(2, _TOKENS, 512), torch.randn(2, _TOKENS + _WORDS, 512))
    passing()

    def run() -> None:
        for _ in range(steps):
            passing()

    return run
