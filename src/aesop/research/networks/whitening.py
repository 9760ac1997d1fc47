"""Latent normalisation."""

import torch
from torch import Tensor, nn

_RIDGE = 1e-4


class Whitening(nn.Module):
    """An invertible affine map that gives latents zero mean and unit variance. It is the identity until fitted."""

    mean: Tensor
    matrix: Tensor
    inverse: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("matrix", torch.eye(width))
        self.register_buffer("inverse", torch.eye(width))

    def forward(self, latents: Tensor) -> Tensor:
        return (latents - self.mean) @ self.matrix

    def undo(self, latents: Tensor) -> Tensor:
        return latents @ self.inverse + self.mean

    def fit(self, latents: Tensor, strength: float) -> None:
        """Fit to (N, D) latents.

        Strength 1 is the paper's: z-score, then the inverse Cholesky factor. A lower one leaves the main directions
        larger than the rest, so that a small flow spends itself on what shows; variance is then one on average.
        """
        covariance = torch.cov(latents.double().T, correction=0)
        identity = torch.eye(len(covariance), dtype=torch.double, device=latents.device)
        if strength == 1:
            std = (covariance.diag() + 1e-12).sqrt()
            factor = torch.linalg.cholesky(covariance / std / std[:, None] + _RIDGE * identity)
            matrix = torch.linalg.inv(factor).T / std[:, None]
        else:
            variances, axes = torch.linalg.eigh(covariance + _RIDGE * identity)
            matrix = axes * variances ** (-strength / 2) / (variances ** (1 - strength)).mean().sqrt()
        self.mean.copy_(latents.mean(dim=0))
        self.matrix.copy_(matrix)
        self.inverse.copy_(torch.linalg.inv(matrix))
