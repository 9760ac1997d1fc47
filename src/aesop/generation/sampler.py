"""The straight path z_σ = (1 − σ) z + σ ε between a latent and noise, and the way back along it."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from aesop.generation.config import SHIFT, SamplerConfig
from aesop.generation.networks import Networks
from aesop.geometry.arrays import Array

_BATCH = 32  # rows sampled at once


def noise_level(u: Array, shift: float = SHIFT) -> Array:
    """σ = 5u / (1 + 4u), which dwells on high noise, where a shot's large choices are made."""
    return shift * u / (1 + (shift - 1) * u)


def batches(rows: Iterable[int], length: Callable[[int], int]) -> list[list[int]]:
    """The rows in batches for `sample`, each of similar lengths so that little is padding."""
    ordered = sorted(rows, key=length)
    return [ordered[first : first + _BATCH] for first in range(0, len(ordered), _BATCH)]


def sample(
    networks: Networks,
    flow: str,
    noise: Array,
    conditions: Mapping[str, Array],
    config: SamplerConfig,
    tie: Callable[[Array], Array] | None = None,
) -> Array:
    """Euler steps of the flow of that name from (B, N, latent) noise along v_u + g (v_c − v_u).

    Unless guidance is one, `conditions` have 2B rows: the conditional ones, then the same without their text.
    `tie` edits each step's guided (B, N, latent) velocity, so that rows which overlap in time can agree.
    """
    predict = networks.graph(flow).given(**networks.graph(flow, "prepare")(**conditions))
    sigmas = noise_level(np.linspace(1, 0, config.steps + 1, dtype=np.float32), config.shift)
    latents = noise.astype(np.float32)
    for sigma, step in zip(sigmas[:-1].reshape(-1, 1, 1), np.diff(sigmas), strict=True):
        if config.guidance == 1:
            velocity = predict(noisy=latents, sigma=sigma)
        else:
            told, untold = np.split(predict(noisy=np.concatenate([latents, latents]), sigma=sigma), 2)
            velocity = untold + config.guidance * (told - untold)
        latents = latents + step * (tie(velocity) if tie else velocity)
    return latents
