"""The loss that both flows learn from."""

from collections.abc import Callable

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from aesop.generation.sampler import noise_level
from aesop.geometry.arrays import Array, pad_rows
from aesop.research.networks.flow import Flow
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.ragged import Ragged
from aesop.research.training.processes import batch_mean, own_rows

TEXT_DROPOUT = 0.1
# A flow that predicts the clean latent has a velocity error that grows as 1/σ; below this it is weighed no higher.
_LOWEST_WEIGHED_SIGMA = 0.25
_TEXT_BLOCK = 16  # tokens that texts are padded to a multiple of, since every new shape costs a kernel of its own


def own_noise(rng: np.random.Generator, tokens: Array, draw_of: Array, width: int) -> Array:
    """(rows, N, width) noise for this process's rows of a batch. Rows with the same `draw_of` get the same."""
    own, seed = own_rows(len(tokens)), int(rng.integers(2**62))
    noise = np.zeros((len(tokens[own]), tokens[own].max(), width), np.float32)
    for row, count, draw in zip(noise, tokens[own], draw_of[own], strict=True):
        np.random.default_rng([seed, draw]).standard_normal(dtype=np.float32, out=row[:count])
    return noise


def flow_loss(
    flow: Flow, latents: Tensor, noise: Tensor, sigma: Tensor, given: dict[str, Tensor], per_token: bool
) -> Tensor:
    """‖v(z_σ, σ) − (ε − z)‖² over tokens that are not padding. Clips weigh equally, or else tokens."""
    if "text" in given:
        more = (0, -(given["text"].shape[1] + 1) % _TEXT_BLOCK)  # the flow adds one token of its own
        given = given | {"text": F.pad(given["text"], (0, 0, *more)), "text_valid": F.pad(given["text_valid"], more)}
    velocity = flow.velocity(latents.lerp(noise, sigma[..., None]), sigma, given)
    errors = (velocity - (noise - latents)).square().mean(dim=-1)
    if flow.config.predicts_clean:
        errors = errors * (sigma / _LOWEST_WEIGHED_SIGMA).clamp(max=1).square()
    valid = given["valid"]
    return batch_mean(errors, valid if per_token else valid / valid.sum(dim=1, keepdim=True))


def unpaired_loss(
    flow: Flow,
    networks: TorchNetworks,
    latents: Ragged,
    drawn: Array,
    conditions: Callable[[Array], dict[str, Array]],
    rng: np.random.Generator,
) -> Tensor:
    """`flow_loss` of the `drawn` clips. `conditions` gives those of this process's rows, from which keep their text."""
    own = own_rows(len(drawn))
    told, u = rng.random(len(drawn))[own] >= TEXT_DROPOUT, rng.random((len(drawn), 1))[own]
    clean = networks.tensor(pad_rows([latents[i] for i in drawn[own]])[0])
    noise = networks.tensor(own_noise(rng, latents.lengths[drawn], np.arange(len(drawn)), flow.latent))
    given = networks.tensors(conditions(told))
    return flow_loss(flow, clean, noise, networks.tensor(noise_level(u)), given, per_token=False)
