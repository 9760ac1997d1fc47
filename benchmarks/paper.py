"""The paper's sampler at its published size, with random weights, and a stand-in made of stock layers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from aesop.generation.conditions import CameraRow, camera_conditions, guided
from aesop.generation.config import write_config
from aesop.generation.sampler import noise_level, sample
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.training.presets import PRESETS

PAPER = PRESETS["paper"].model
_TOKENS, _WORDS = 63, 20  # of a 10 s clip and its caption


class _Untrained(TorchNetworks):
    def load(self, name: str, module: nn.Module) -> nn.Module:
        return module.eval()


def baseline(layers: int, steps: int) -> Callable[[], None]:
    """Float32 passes of a stock decoder over a guided batch of two."""
    decoder = nn.TransformerDecoder(nn.TransformerDecoderLayer(512, 8, 2048, batch_first=True), layers).eval()
    passing = torch.inference_mode()(
        partial(decoder, torch.randn(2, _TOKENS, 512), torch.randn(2, _TOKENS + _WORDS, 512))
    )
    passing()

    def run() -> None:
        for _ in range(steps):
            passing()

    return run


def samplers(folder: Path, layers: int, steps: int) -> tuple[Callable[[], object], Callable[[], object]]:
    """aesop's sampler, and a plain loop that calls the whole network at each step as training does."""
    folder.mkdir()
    write_config(folder, replace(PAPER, camera_flow=replace(PAPER.camera_flow, layers=layers)))
    networks, sampler, rng = _Untrained(folder), replace(PAPER.camera_sampler, steps=steps), np.random.default_rng(0)
    human, text = (
        rng.normal(size=(_TOKENS, PAPER.human_autoencoder.latent)),
        rng.normal(size=(_WORDS, PAPER.text_width)),
    )
    row = CameraRow(human=human, cues=np.empty((0, 0)), intensity=np.array([1.2]), text=text)
    conditions = camera_conditions(PAPER.camera_flow, *guided([row], sampler.guidance))
    noise, flow = rng.normal(size=(1, _TOKENS, PAPER.camera_autoencoder.latent)), networks.module("camera_flow")

    @torch.inference_mode()
    def plain() -> None:
        latents, given = networks.tensor(noise), networks.tensors(conditions)
        sigmas = noise_level(torch.linspace(1, 0, steps + 1))
        for sigma, step in zip(sigmas, sigmas.diff(), strict=False):
            told, untold = flow(latents.repeat(2, 1, 1), sigma.view(1, 1), **flow.prepare(**given))
            latents = latents + step * (untold + sampler.guidance * (told - untold))

    return partial(sample, networks, "camera_flow", noise, conditions, sampler), plain
