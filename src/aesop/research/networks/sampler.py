"""The straight path z_σ = (1 − σ) z + σ ε between a latent and noise, and the way back along it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from aesop.research.networks.flow import Conditions, Flow
from aesop.research.networks.hastened import gains, hastened

SHIFT = 5.0


@dataclass(frozen=True)
class SamplerConfig:
    steps: int
    guidance: float
    shift: float = SHIFT  # a lower one leaves more steps for fine detail


def noise_level(u: Tensor, shift: float = SHIFT) -> Tensor:
    """σ = 5u / (1 + 4u), which dwells on high noise, where a shot's large choices are made."""
    return shift * u / (1 + (shift - 1) * u)


@torch.no_grad()
def sample(
    flow: Flow,
    noise: Tensor,
    given: Conditions,
    config: SamplerConfig,
    known: Tensor | None = None,
    tie: Callable[[Tensor], Tensor] | None = None,
) -> Tensor:
    """Euler steps from (B, N, latent) noise along v_u + g (v_c − v_u).

    Unless guidance is one, `given` has 2B rows: the conditional ones, then the same without their text.
    Where the (B, N) mask `known` is true, `noise` holds a clean token, which stays as context for the rest.
    `tie` edits each step's guided (B, N, latent) velocity, so that rows which overlap in time can agree.
    """
    context, guidance = flow.prepare(given), config.guidance
    sigmas = noise_level(torch.linspace(1, 0, config.steps + 1, device=noise.device), config.shift)
    free = noise.new_ones(1, 1) if known is None else (~known).float()
    levels = free if guidance == 1 or known is None else free.repeat(2, 1)
    if gains(flow, config.steps):
        predictors: Iterable[Callable[[Tensor], Tensor]] = hastened(flow, context, sigmas[:-1], levels)
    else:
        predictors = (partial(flow, sigma=sigma * levels, context=context) for sigma in sigmas[:-1])
    latents = noise
    for predict, step in zip(predictors, sigmas.diff(), strict=True):
        velocity = predict(latents if guidance == 1 else latents.repeat(2, 1, 1))
        if guidance != 1:
            told, untold = velocity.chunk(2)
            velocity = untold.lerp(told, guidance)
        if tie is not None:
            velocity = tie(velocity)
        latents = latents + step * free[..., None] * velocity
    return latents
