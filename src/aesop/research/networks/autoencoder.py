"""The asymmetric autoencoders: an encoder sees only its own stream, and the camera's decoder also reads the human."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from aesop.research.networks.whitening import Whitening


@dataclass(frozen=True)
class AutoencoderConfig:
    latent: int
    width: int
    stride: int = 4  # frames in a token
    whitening: float = 1.0  # see `Whitening.fit`
    linear_path: bool = False  # add a least-squares linear codec, so that the layers need learn only what it misses


class Autoencoder(nn.Module):
    """(B, T, features) to whitened (B, ⌈T / stride⌉, latent) and back."""

    mean: Tensor
    scale: Tensor
    first_frame: Tensor  # zero for the features that mean nothing in the first frame
    analysis: Tensor
    synthesis: Tensor

    def __init__(self, config: AutoencoderConfig, features: int, context: int = 0) -> None:
        super().__init__()
        self.config = config
        latent, width, stride = config.latent, config.width, config.stride
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.register_buffer("first_frame", torch.ones(features))
        to_latent, to_features = nn.Conv1d(width, latent, stride - 1, stride), nn.Conv1d(width, features, 1)
        self.encoder = nn.Sequential(nn.Conv1d(features, width, 3, padding=1), nn.SiLU(), to_latent)
        self.decoder = nn.Sequential(
            nn.ConvTranspose1d(latent + context, width, stride, stride),
            *(nn.SiLU(), nn.Conv1d(width, width, 3, padding=1), nn.SiLU(), to_features),
        )
        self.whitening = Whitening(latent)
        if config.linear_path:
            self.register_buffer("analysis", torch.zeros(stride * features, latent))
            self.register_buffer("synthesis", torch.zeros(2 * latent, stride * features))
            for weight in (*to_latent.parameters(), *to_features.parameters()):
                nn.init.zeros_(weight)

    def encode(self, features: Tensor) -> Tensor:
        frames = self.normalise(features)
        latents = self.encoder(frames.mT).mT
        if self.config.linear_path:
            latents = latents + self._tokens(frames) @ self.analysis
        return self.whitening(latents)

    def decode(self, latents: Tensor, context: Tensor | None = None) -> Tensor:
        """Features for every frame of every token."""
        latents = self.whitening.undo(latents)
        frames = self.decoder((latents if context is None else torch.cat([latents, context.detach()], -1)).mT).mT
        if self.config.linear_path:
            half = self.config.stride // 2
            frames = (
                frames + (_neighbours(latents) @ self.synthesis).view(len(frames), -1, len(self.mean))[:, half:-half]
            )
        return frames * self.scale + self.mean

    def normalise(self, features: Tensor) -> Tensor:
        """Normalised features, with the last frame repeated to fill the last token."""
        frames = (features - self.mean) / self.scale
        frames[:, 0] *= self.first_frame
        return F.pad(frames, (0, 0, 0, -frames.shape[1] % self.config.stride), "replicate")

    def fit_linear_path(self, clips: list[Tensor]) -> None:
        """Fit to (T, features) clips: principal components of a token, and the best linear way back.

        The way back gives the frames between the middles of two tokens, so that no seam shows at their border.
        """
        half, frames = self.config.stride // 2, [self.normalise(clip[None]) for clip in clips]
        tokens = torch.cat([self._tokens(clip)[0] for clip in frames])
        axes = torch.linalg.eigh((tokens.T @ tokens).double())[1][:, -self.config.latent :]
        self.analysis.copy_(axes / self.config.stride**0.5)
        pairs = torch.cat([_neighbours(self._tokens(clip) @ self.analysis)[0] for clip in frames])
        targets = torch.cat([self._tokens(F.pad(clip, (0, 0, half, half), "replicate"))[0] for clip in frames])
        gram = pairs.double().T @ pairs.double()
        gram.diagonal().add_(1e-6 * len(pairs))
        self.synthesis.copy_(torch.linalg.solve(gram, pairs.double().T @ targets.double()))

    def _tokens(self, frames: Tensor) -> Tensor:
        return frames.reshape(len(frames), -1, self.config.stride * frames.shape[-1])


def _neighbours(latents: Tensor) -> Tensor:
    """(B, N, D) to (B, N + 1, 2D): the tokens on both sides of each border, with the ends repeated."""
    padded = F.pad(latents, (0, 0, 1, 1), "replicate")
    return torch.cat([padded[:, :-1], padded[:, 1:]], dim=-1)
