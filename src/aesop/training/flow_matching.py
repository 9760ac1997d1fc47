"""The loss that both flows learn from."""

import torch
from torch import Tensor

from aesop.networks.flow import Conditions, Flow

TEXT_DROPOUT = 0.1
# A flow that predicts the clean latent has a velocity error that grows as 1/σ; below this it is weighed no higher.
_LOWEST_WEIGHED_SIGMA = 0.25


def flow_loss(flow: Flow, latents: Tensor, noise: Tensor, sigma: Tensor, given: Conditions, per_token: bool) -> Tensor:
    """‖v(z_σ, σ) − (ε − z)‖² over tokens that are neither padding nor known. Clips weigh equally, or else tokens."""
    velocity = flow(latents.lerp(noise, sigma[..., None]), sigma, flow.prepare(given))
    errors = (velocity - (noise - latents)).square().mean(dim=-1)
    if flow.config.predicts_clean:
        errors = errors * (sigma / _LOWEST_WEIGHED_SIGMA).clamp(max=1).square()
    counted = given.valid & (sigma > 0)
    weights = counted if per_token else counted / counted.sum(dim=1, keepdim=True).clamp(min=1)
    return (errors * weights).sum() / torch.clamp(weights.sum(), min=1)
