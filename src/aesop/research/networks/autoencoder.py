"""The asymmetric autoencoders: an encoder sees only its own stream, and the camera's decoder also reads the human."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from aesop.generation.config import AutoencoderConfig
from aesop.research.networks.whitening import Whitening


class Autoencoder(nn.Module):
    """(B, T, features) to whitened (B, ⌈T / stride⌉, latent) and back."""

    mean: Tensor
    scale: Tensor
    first_frame: Tensor  # zero for the features that mean nothing in the first frame
    analysis: Tensor
    synthesis: Tensor

    def __init__(self, config: AutoencoderConfig, features: int, context: int = 0) -> None:
        super().__init__()
        self.config, self.context_width = config, context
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
        else:
            self._start_linear()

    @torch.no_grad()
    def _start_linear(self) -> None:
        """Pair each hidden unit with its negative. As SiLU(x) − SiLU(−x) = x, the layers then start as a linear map.

        From the usual start, a short run never finds the features of small variance, such as a camera's rotation.
        """
        half, latent = self.config.width // 2, self.config.latent
        parameters: list[Tensor] = [*self.encoder.parameters(), *self.decoder.parameters()]
        (first, to_latent, from_latent, hidden, to_features), biases = parameters[::2], parameters[1::2]
        for weight in (first, to_latent, hidden):
            weight.normal_(0, ((1 if weight is first else 0.5) * weight[0].numel()) ** -0.5)
        from_latent[:latent].normal_(0, latent**-0.5)
        for weight in (first, from_latent.transpose(0, 1), hidden):
            weight[half : 2 * half] = -weight[:half]
        for weight in (to_latent, hidden):
            weight[:, half : 2 * half] = -weight[:, :half]
        for weight in (from_latent[latent:], to_features, *biases):
            weight.zero_()

    def encode(self, features: Tensor) -> Tensor:
        frames = self.normalise(features)
        latents = _along_time(self.encoder, frames)
        if self.config.linear_path:
            latents = latents + self._tokens(frames) @ self.analysis
        return self.whitening(latents)

    def decode(self, latents: Tensor, context: Tensor | None = None) -> Tensor:
        """Features for every frame of every token."""
        latents = self.whitening.undo(latents)
        frames = _along_time(self.decoder, latents if context is None else torch.cat([latents, context.detach()], -1))
        if self.config.linear_path:
            half = self.config.stride // 2
            linear = (_neighbours(latents) @ self.synthesis).view(frames.shape[0], -1, len(self.mean))
            frames = frames + linear[:, half:-half]
        return frames * self.scale + self.mean

    def normalise(self, features: Tensor) -> Tensor:
        """Normalised features, with the last frame repeated to fill the last token."""
        frames = (features - self.mean) / self.scale
        frames = torch.cat([frames[:, :1] * self.first_frame, frames[:, 1:]], dim=1)
        return torch.cat([frames, frames[:, -1:].repeat(1, -frames.shape[1] % self.config.stride, 1)], dim=1)

    def examples(self, batch: int, length: int) -> dict[str, dict[str, Tensor]]:
        """Inputs for the methods that are exported."""
        context = {"context": torch.randn(batch, length, self.context_width)} if self.context_width else {}
        return {
            "encode": {"features": torch.randn(batch, length, len(self.mean))},
            "decode": {"latents": torch.randn(batch, length, self.config.latent)} | context,
        }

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
        return frames.reshape(frames.shape[0], -1, self.config.stride * len(self.mean))


def _along_time(convolutions: nn.Module, rows: Tensor) -> Tensor:
    return convolutions(rows.transpose(1, 2)).transpose(1, 2)


def _neighbours(latents: Tensor) -> Tensor:
    """(B, N, D) to (B, N + 1, 2D): the tokens on both sides of each border, with the ends repeated."""
    padded = torch.cat([latents[:, :1], latents, latents[:, -1:]], dim=1)
    return torch.cat([padded[:, :-1], padded[:, 1:]], dim=-1)
