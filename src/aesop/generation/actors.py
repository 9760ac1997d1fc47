"""Actors from the human flow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from aesop.generation.conditions import guided, human_conditions
from aesop.generation.human_features import LONGEST_CLIP
from aesop.generation.networks import Networks
from aesop.generation.noise import ACTOR, seeded_noise
from aesop.generation.sampler import BATCH, sample
from aesop.geometry.arrays import Array, pad_rows
from aesop.geometry.body.grounding import ground
from aesop.geometry.body.motion import FPS, Motion

_WINDOW = 8 * FPS  # frames of a longer action that the flow sees at once
_OVERLAP = 0.4  # the least share of a window that the next one covers too


@dataclass(frozen=True, eq=False)
class Performance(Motion):
    """A generated actor, with the latents that they were decoded from, for the camera flow to read."""

    latents: Array = field(kw_only=True)


def perform(
    networks: Networks, actions: Sequence[str], seconds: Sequence[float], seeds: Sequence[int], fps: float
) -> list[Performance]:
    frames, text = [round(each * FPS) for each in seconds], networks.text_features(actions)
    width = networks.config.human_autoencoder.latent
    noise = [seeded_noise(seed, ACTOR, _tokens(networks, n), width) for seed, n in zip(seeds, frames, strict=True)]
    latents = {i: _long(networks, text[i], noise[i]) for i, count in enumerate(frames) if count > LONGEST_CLIP}
    short = sorted(set(range(len(frames))) - latents.keys(), key=frames.__getitem__)
    for first in range(0, len(short), BATCH):
        batch = short[first : first + BATCH]
        sampled = _sample(networks, [text[i] for i in batch], [noise[i] for i in batch])
        latents |= {i: row[: len(noise[i])] for i, row in zip(batch, sampled, strict=True)}
    return [_decode(networks, latents[i], count, fps) for i, count in enumerate(frames)]


def _long(networks: Networks, text: Array, noise: Array) -> Array:
    """Overlapping windows sampled together. Each step gives a shared token one velocity, so the windows agree."""
    size = _tokens(networks, _WINDOW)
    count = 1 + int(np.ceil((len(noise) - size) / (size * (1 - _OVERLAP))))
    windows = np.linspace(0, len(noise) - size, count).round().astype(int)[:, None] + np.arange(size)
    weights = np.hanning(size + 2)[1:-1]
    shares = (weights / np.bincount(windows.ravel(), np.tile(weights, count))[windows])[..., None]

    def blended(rows: Array) -> Array:
        tokens = np.zeros_like(noise)
        np.add.at(tokens, windows, shares * rows)
        return tokens

    return blended(_sample(networks, [text] * count, list(noise[windows]), lambda velocity: blended(velocity)[windows]))


def _sample(
    networks: Networks, text: list[Array], noise: list[Array], tie: Callable[[Array], Array] | None = None
) -> Array:
    sampler = networks.config.human_sampler
    rows, told = guided(list(range(len(text))), sampler.guidance)
    given = human_conditions(
        networks.config.human_flow, np.array([len(noise[i]) for i in rows]), [text[i] for i in rows], told
    )
    return sample(networks, "human_flow", pad_rows(noise)[0], given, sampler, tie)


def _decode(networks: Networks, latents: Array, frames: int, fps: float) -> Performance:
    features = networks.graph("human_autoencoder", "decode")(latents=latents[None])[0, :frames].astype(float)
    decoded = Motion(networks.codec.human_positions(features), FPS).resampled(fps)
    return Performance(ground(decoded.positions, fps), fps, latents=latents)


def _tokens(networks: Networks, frames: int) -> int:
    return -(-frames // networks.config.stride)
