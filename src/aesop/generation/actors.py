"""Actors from the human flow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from aesop.generation.cameras import BATCH
from aesop.generation.conditions import guided, human_conditions
from aesop.generation.human_features import LONGEST_CLIP, features_to_positions
from aesop.generation.noise import ACTOR, seeded_noise
from aesop.generation.parts import Parts
from aesop.geometry.arrays import Array, pad_rows
from aesop.geometry.body.grounding import ground
from aesop.geometry.body.motion import FPS, Motion
from aesop.research.networks.sampler import sample

_WINDOW = 8 * FPS  # frames of a longer action that the flow sees at once
_OVERLAP = 0.4  # the least share of a window that the next one covers too


@dataclass(frozen=True, eq=False)
class Performance(Motion):
    """A generated actor, with the latents that they were decoded from, for the camera flow to read."""

    latents: Array = field(kw_only=True)


@torch.inference_mode()
def perform(
    parts: Parts, actions: Sequence[str], seconds: Sequence[float], seeds: Sequence[int], fps: float
) -> list[Performance]:
    frames, text = [round(each * FPS) for each in seconds], parts.text_features(actions)
    width = parts.config.human_autoencoder.latent
    noise = [seeded_noise(seed, ACTOR, _tokens(parts, n), width) for seed, n in zip(seeds, frames, strict=True)]
    latents = {i: _long(parts, text[i], noise[i]) for i, count in enumerate(frames) if count > LONGEST_CLIP}
    short = sorted(set(range(len(frames))) - latents.keys(), key=frames.__getitem__)
    for first in range(0, len(short), BATCH):
        batch = short[first : first + BATCH]
        sampled = _sample(parts, [text[i] for i in batch], [noise[i] for i in batch])
        latents |= {i: row[: len(noise[i])] for i, row in zip(batch, sampled, strict=True)}
    return [_decode(parts, latents[i], count, fps) for i, count in enumerate(frames)]


def _long(parts: Parts, text: Array, noise: Array) -> Tensor:
    """Overlapping windows sampled together. Each step gives a shared token one velocity, so the windows agree."""
    size = _tokens(parts, _WINDOW)
    count = 1 + int(np.ceil((len(noise) - size) / (size * (1 - _OVERLAP))))
    windows = np.linspace(0, len(noise) - size, count).round().astype(int)[:, None] + np.arange(size)
    places = torch.as_tensor(windows, device=parts.device)
    weights = parts.tensor(np.hanning(size + 2)[1:-1, None])

    def summed(rows: Tensor) -> Tensor:
        return rows.new_zeros(len(noise), rows.shape[-1]).index_add(0, places.flatten(), rows.flatten(0, 1))

    def blended(rows: Tensor) -> Tensor:
        return summed(rows * weights) / summed(weights.expand(count, -1, -1))

    return blended(_sample(parts, [text] * count, list(noise[windows]), lambda velocity: blended(velocity)[places]))


def _sample(
    parts: Parts, text: list[Array], noise: list[Array], tie: Callable[[Tensor], Tensor] | None = None
) -> Tensor:
    sampler = parts.config.human_sampler
    rows, told = guided(list(range(len(text))), sampler.guidance)
    given = human_conditions(parts, np.array([len(noise[i]) for i in rows]), [text[i] for i in rows], told)
    return sample(parts.human_flow, parts.tensor(pad_rows(noise)[0]), given, sampler, tie=tie)


def _decode(parts: Parts, latents: Tensor, frames: int, fps: float) -> Performance:
    features = parts.human_autoencoder.decode(latents[None])[0, :frames].double().cpu().numpy()
    decoded = Motion(features_to_positions(features), FPS).resampled(fps)
    return Performance(ground(decoded.positions, fps), fps, latents=latents.cpu().numpy())


def _tokens(parts: Parts, frames: int) -> int:
    return -(-frames // parts.config.stride)
