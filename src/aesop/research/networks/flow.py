"""The transformer that serves as both the human flow and the camera flow."""

from typing import cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from aesop.generation.config import FlowConfig
from aesop.research.networks.attention import CrossAttention, SelfAttention, key_mask, rotary


class Flow(nn.Module):
    wave_rates: Tensor

    def __init__(self, config: FlowConfig, latent: int, text: int, human: int = 0, cues: int = 0) -> None:
        super().__init__()
        self.config, self.latent = config, latent
        width = config.width
        self.register_buffer("wave_rates", torch.logspace(0, 1.8, config.noise_waves), persistent=False)
        self.embed = nn.Linear(latent, width)
        self.noise_level = _mlp(2 * config.noise_waves, config.noise_hidden or width, width)
        if human:
            # With no biases, intensity 1 adds nothing; with a zero last layer, neither does an untrained dial.
            self.intensity = _mlp(2, 64, width, bias=False)
            nn.init.zeros_(self.intensity.get_parameter("2.weight"))
        if config.cued:
            self.cues = _mlp(cues, 2 * width, width)
        if config.attends_text:
            self.text, self.no_text = nn.Linear(text, width), nn.Parameter(torch.zeros(1, 1, width))
        if config.attends_human:
            self.human = nn.Linear(human, width)
        self.modulations = nn.ModuleList(
            _modulation(width) for _ in range(1 if config.shared_modulation else config.layers)
        )
        self.blocks = nn.ModuleList(_Block(config) for _ in range(config.layers))
        self.out = _zeroed(nn.Linear(width, latent * (2 if config.predicts_clean else 1)))

    def prepare(
        self,
        valid: Tensor,  # (B, N) false for padding
        intensity: Tensor | None = None,  # (B, N) or (B, 1)
        cues: Tensor | None = None,  # (B, N, C)
        text: Tensor | None = None,  # (B, L, W)
        text_valid: Tensor | None = None,  # (B, L); all false for the unconditional prediction
        human: Tensor | None = None,  # (B, N, H)
    ) -> dict[str, Tensor]:
        """The context of `forward`: conditions as the layers need them. Nothing here depends on the noise level."""
        config, (batch, tokens) = self.config, valid.shape
        cos, sin = rotary(tokens, config.width // config.heads, valid.device)
        condition = torch.zeros(batch, 1, config.width, device=valid.device)
        if intensity is not None:
            excess = intensity[..., None] - 1
            condition = condition + self.intensity(torch.cat([excess, excess**2], dim=-1))
        if config.cued:
            condition = condition + self.cues(cues)
        context = {"condition": condition, "cos": cos, "sin": sin, "mask": key_mask(valid)}
        sources: dict[str, tuple[Tensor, tuple[Tensor, Tensor] | None]] = {}
        if text is not None and text_valid is not None:
            sources["text"] = torch.cat([self.no_text.repeat(batch, 1, 1), self.text(text)], dim=1), None
            context["text_mask"] = F.pad(key_mask(text_valid), (1, 0))
        if config.attends_human:
            sources["human"] = self.human(human), (cos, sin)
        for number, block in enumerate(self.blocks):
            for name, source in sources.items():
                attention = cast(CrossAttention, block.get_submodule(f"cross.{name}"))
                context[f"{name}_key{number}"], context[f"{name}_value{number}"] = attention.memory(*source)
        return context

    def forward(self, noisy: Tensor, sigma: Tensor, **context: Tensor) -> Tensor:
        """The velocity ε − z at (B, N, latent) z_σ. `sigma` is (B, 1), or (1, 1) for all rows."""
        sigma = sigma[..., None]
        phases = sigma * self.wave_rates
        condition = context["condition"] + self.noise_level(torch.cat([phases.cos(), phases.sin()], dim=-1))
        modulations = [project(F.silu(condition)).split(self.config.width, dim=-1) for project in self.modulations]
        x = self.embed(noisy) + condition
        for number, block in enumerate(self.blocks):
            x = block(x, modulations[number % len(modulations)], context, number)
        out = self.out(F.layer_norm(x, [self.config.width])).float()
        if not self.config.predicts_clean:
            return out
        shift, gain = out.split(self.latent, dim=-1)
        return (noisy - shift - gain * (1 - sigma) * noisy) / sigma.clamp(min=1e-3)

    def velocity(self, noisy: Tensor, sigma: Tensor, given: dict[str, Tensor]) -> Tensor:
        """`prepare` and `forward` in one call, as training needs them."""
        return self.forward(noisy, sigma, **self.prepare(**given))

    def examples(self, batch: int, length: int) -> dict[str, dict[str, Tensor]]:
        """Inputs for the methods that are exported."""
        given = {"valid": torch.arange(length) < length - torch.arange(batch)[:, None]}
        if hasattr(self, "intensity"):
            given["intensity"] = 2 * torch.rand(batch, 1)
        if self.config.cued:
            given["cues"] = torch.randn(batch, length, self.cues.get_parameter("0.weight").shape[1])
        if self.config.attends_text:
            given["text"] = torch.randn(batch, length + 2, self.text.in_features)
            given["text_valid"] = torch.rand(batch, length + 2) < 0.7
        if self.config.attends_human:
            given["human"] = torch.randn(batch, length, self.human.in_features)
        step = {"noisy": torch.randn(batch, length, self.latent), "sigma": torch.full((1, 1), 0.6)}
        return {"prepare": given, "forward": step | self.prepare(**given)}


class _Block(nn.Module):
    """Self-attention, text cross-attention, human cross-attention, FFN."""

    def __init__(self, config: FlowConfig) -> None:
        super().__init__()
        sources = {"text": config.attends_text, "human": config.attends_human}
        self.width = config.width
        self.attention = SelfAttention(config.width, config.heads)
        self.cross = nn.ModuleDict({n: CrossAttention(config.width, config.heads) for n, on in sources.items() if on})
        self.ffn = _mlp(config.width, config.ffn * config.width, config.width)
        self.dropout = nn.Dropout(config.dropout)
        _zeroed(self.ffn[-1])
        for attention in (self.attention, *self.cross.values()):
            _zeroed(attention.get_submodule("out"))

    def forward(self, x: Tensor, modulation: tuple[Tensor, ...], context: dict[str, Tensor], number: int) -> Tensor:
        shift, ffn_shift, scale, ffn_scale, gate, ffn_gate = modulation
        turns, mask = (context["cos"], context["sin"]), context["mask"]
        x = x + gate * self.dropout(self.attention(self._modulate(x, shift, scale), turns, mask))
        for name, attention in self.cross.items():
            memory = context[f"{name}_key{number}"], context[f"{name}_value{number}"]
            keys = (context["text_mask"], None) if name == "text" else (mask, turns)
            x = x + self.dropout(attention(x, *memory, *keys))
        return x + ffn_gate * self.dropout(self.ffn(self._modulate(x, ffn_shift, ffn_scale)))

    def _modulate(self, x: Tensor, shift: Tensor, scale: Tensor) -> Tensor:
        return shift + F.layer_norm(x, [self.width]) * scale


def _modulation(width: int) -> nn.Linear:
    """Gives two shifts, which start at zero, then two scales and two gates, which start at one."""
    layer = nn.Linear(width, 6 * width)
    nn.init.zeros_(layer.weight)
    layer.bias.data = (torch.arange(6 * width) >= 2 * width).float()
    return layer


def _mlp(inputs: int, hidden: int, outputs: int, bias: bool = True) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden, bias), nn.SiLU(), nn.Linear(hidden, outputs, bias))


def _zeroed(layer: nn.Module) -> nn.Module:
    for weight in layer.parameters():
        nn.init.zeros_(weight)
    return layer
