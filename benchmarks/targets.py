"""The project's targets for speed, each a ratio of two times that are taken side by side."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor, nn

from aesop.research.networks.flow import Conditions, Flow
from aesop.research.networks.sampler import noise_level, sample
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

        flow, noise, given = _paper_flow(layers)
        config, ends = replace(paper.camera_sampler, steps=steps), []
        plain = partial(_plain_loop, flow, noise, given, steps, config.guidance)
        fast, slow, hoisted = bench.medians(
            lambda: ends.append(sample(flow, noise, given, config)),
            lambda: ends.append(plain(prepares_once=False)),
            lambda: plain(prepares_once=True),
        )
    yield row("The `paper` sampler", fast, "a plain fp32 loop", slow, speedup=2)
    yield row("The same", fast, "that loop, with its context projected once", hoisted)
    yield (
        f"Its relative error after {steps} steps",
        "",
        "the plain loop",
        f"{(ends[0] - ends[1]).norm() / ends[1].norm():.0e}",
    )


def _baseline(layers: int, steps: int) -> Callable[[], None]:
    """A stand-in for the paper's sampler: fp32 passes of a stock decoder over a guided batch of two."""
    decoder = nn.TransformerDecoder(nn.TransformerDecoderLayer(512, 8, 2048, batch_first=True), layers).eval()
    passing = partial(decoder, torch.randn(2, _TOKENS, 512), torch.randn(2, _TOKENS + _WORDS, 512))
    passing()

    def run() -> None:
        for _ in range(steps):
            passing()

    return run


def _paper_flow(layers: int) -> tuple[Flow, Tensor, Conditions]:
    """The camera flow with random weights, its noise, and a guided pair of rows."""
    torch.manual_seed(0)
    paper = PRESETS["paper"].model
    latent, human = paper.camera_autoencoder.latent, paper.human_autoencoder.latent
    flow = Flow(replace(paper.camera_flow, layers=layers), latent, paper.text_width, human).eval()
    for weight in flow.parameters():
        if weight.ndim > 1 and not weight.any():  # these start at zero, and would hide any error
            weight.normal_(std=0.02)
    given = Conditions(
        valid=torch.ones(2, _TOKENS, dtype=torch.bool),
        intensity=torch.full((2, _TOKENS), 1.2),
        text=torch.randn(1, _WORDS, paper.text_width).repeat(2, 1, 1),
        text_valid=torch.tensor([[True], [False]]).repeat(1, _WORDS),
        human=torch.randn(1, _TOKENS, human).repeat(2, 1, 1),
    )
    return flow, torch.randn(1, _TOKENS, latent), given


def _plain_loop(flow: Flow, z: Tensor, given: Conditions, steps: int, guidance: float, prepares_once: bool) -> Tensor:
    """Euler steps that call the network as training does, with both rows of the guidance in one batch."""
    sigmas, context = noise_level(torch.linspace(1, 0, steps + 1)), flow.prepare(given) if prepares_once else None
    for sigma, step in zip(sigmas, sigmas.diff(), strict=False):
        told, untold = flow(z.repeat(2, 1, 1), sigma.view(1, 1), context or flow.prepare(given))
        z = z + step * (untold + guidance * (told - untold))
    return z
