"""The transformer that serves as both the human flow and the camera flow."""

from dataclasses import dataclass
from typing import cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from aesop.research.networks.attention import CrossAttention, SelfAttention, rotary


@dataclass(frozen=True)
class FlowConfig:
    layers: int
    width: int
    heads: int
    ffn: int = 4
    dropout: float = 0.1
    attends_text: bool = True
    attends_human: bool = False
    cued: bool = False  # each token also gets a vector of cues
    shared_modulation: bool = False  # one projection of the condition for all the layers
    # Predict the clean latent as shift + gain · (1 − σ) z_σ, so that a still channel is a plain zero.
    predicts_clean: bool = False
    noise_waves: int = 16  # sine and cosine pairs that describe the noise level
    noise_hidden: int = 0  # the hidden width of their MLP; zero for `width`


@dataclass(frozen=True, eq=False)
class Conditions:
    """What a flow is told about a batch of N tokens."""

    valid: Tensor  # (B, N) false for padding
    intensity: Tensor | None = None  # (B, N)
    cues: Tensor | None = None  # (B, N, C)
    text: Tensor | None = None  # (B, L, W)
    text_valid: Tensor | None = None  # (B, L); all false for the unconditional prediction
    human: Tensor | None = None  # (B, N, H)
    look_ahead: int | None = None  # tokens; None for no limit


@dataclass(frozen=True, eq=False)
class Context:
    """Conditions as the layers need them. Nothing here depends on the noise level."""

    condition: Tensor
    turns: Tensor
    mask: Tensor | None
    text_mask: Tensor | None
    memories: list[dict[str, tuple[Tensor, Tensor]]]


class Flow(nn.Module):
    def __init__(self, config: FlowConfig, latent: int, text: int, human: int = 0, cues: int = 0) -> None:
        super().__init__()
        self.config, self.latent = config, latent
        width = config.width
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

    def prepare(self, given: Conditions) -> Context:
        config, (batch, tokens), device = self.config, given.valid.shape, given.valid.device
        turns = rotary(tokens, config.width // config.heads, device)
        condition = torch.zeros(batch, 1, config.width, device=device)
        if given.intensity is not None:
            excess = given.intensity[..., None] - 1
            condition = condition + self.intensity(torch.cat([excess, excess**2], dim=-1))
        if config.cued:
            condition = condition + self.cues(given.cues)
        mask = None if given.valid.all() else given.valid[:, None, None]
        if given.look_ahead is not None:
            mask = given.valid.new_ones(tokens, tokens).tril(given.look_ahead) & given.valid[:, None, None]
        sources: dict[str, tuple[Tensor, Tensor | None]] = {}
        text_mask = None
        if given.text is not None and given.text_valid is not None:
            sources["text"] = (torch.cat([self.no_text.expand(batch, -1, -1), self.text(given.text)], dim=1), None)
            text_mask = F.pad(given.text_valid, (1, 0), value=True)[:, None, None]
        if config.attends_human:
            sources["human"] = (self.human(given.human), turns)
        memories = [cast(_Block, block).memories(sources) for block in self.blocks]
        return Context(condition, turns, mask, text_mask, memories)

    def forward(self, noisy: Tensor, sigma: Tensor, context: Context) -> Tensor:
        """The velocity ε − z at (B, N, latent) z_σ. `sigma` is (B, 1) or (B, N), and zero for a known token."""
        condition = context.condition + self.noise_condition(sigma)
        return self.velocity(noisy, sigma[..., None], condition, self.modulate(condition), context)

    def noise_condition(self, sigma: Tensor) -> Tensor:
        """(...) noise levels to what they add to the (..., width) condition."""
        phases = sigma[..., None] * torch.logspace(0, 1.8, self.config.noise_waves, device=sigma.device)
        return self.noise_level(torch.cat([phases.cos(), phases.sin()], dim=-1))

    def modulate(self, condition: Tensor) -> list[Tensor]:
        """(..., 6 width) shifts, scales and gates for each block, or one set for all."""
        return [project(F.silu(condition)) for project in self.modulations]

    def velocity(
        self, noisy: Tensor, sigma: Tensor, condition: Tensor, modulations: list[Tensor], context: Context
    ) -> Tensor:
        """The part of `forward` that depends on z_σ. Every tensor has three axes."""
        x, chunks = self.embed(noisy) + condition, [each.chunk(6, dim=-1) for each in modulations]
        for number, (block, memories) in enumerate(zip(self.blocks, context.memories, strict=True)):
            x = block(x, chunks[number % len(chunks)], context, memories)
        out = self.out(F.layer_norm(x, x.shape[-1:])).float()
        if not self.config.predicts_clean:
            return out
        shift, gain = out.chunk(2, dim=-1)
        return (noisy - shift - gain * (1 - sigma) * noisy) / sigma.clamp(min=1e-3)


class _Block(nn.Module):
    """Self-attention, text cross-attention, human cross-attention, FFN."""

    def __init__(self, config: FlowConfig) -> None:
        super().__init__()
        sources = {"text": config.attends_text, "human": config.attends_human}
        self.attention = SelfAttention(config.width, config.heads)
        self.cross = nn.ModuleDict({n: CrossAttention(config.width, config.heads) for n, on in sources.items() if on})
        self.ffn = _mlp(config.width, config.ffn * config.width, config.width)
        self.dropout = nn.Dropout(config.dropout)
        _zeroed(self.ffn[-1])
        for attention in (self.attention, *self.cross.values()):
            _zeroed(attention.get_submodule("out"))

    def memories(self, sources: dict[str, tuple[Tensor, Tensor | None]]) -> dict[str, tuple[Tensor, Tensor]]:
        return {name: cast(CrossAttention, self.cross[name]).memory(*source) for name, source in sources.items()}

    def forward(
        self, x: Tensor, modulation: tuple[Tensor, ...], context: Context, memories: dict[str, tuple[Tensor, Tensor]]
    ) -> Tensor:
        shift, ffn_shift, scale, ffn_scale, gate, ffn_gate = modulation
        x = x.addcmul(gate, self.dropout(self.attention(_modulate(x, shift, scale), context.turns, context.mask)))
        if "text" in memories:
            x = x + self.dropout(self.cross["text"](x, memories["text"], context.text_mask))
        if "human" in memories:
            x = x + self.dropout(self.cross["human"](x, memories["human"], context.mask, context.turns))
        return x.addcmul(ffn_gate, self.dropout(self.ffn(_modulate(x, ffn_shift, ffn_scale))))


def _modulate(x: Tensor, shift: Tensor, scale: Tensor) -> Tensor:
    return torch.addcmul(shift, F.layer_norm(x, x.shape[-1:]), scale)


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
