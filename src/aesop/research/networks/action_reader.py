"""The action reader: it tags each word of a prompt, from the frozen features of the words."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from aesop.generation.action_reading import ATTRIBUTES, ROLES
from aesop.generation.config import ActionReaderConfig
from aesop.research.networks.attention import SelfAttention, Turns, key_mask, rotary


class ActionReader(nn.Module):
    def __init__(self, config: ActionReaderConfig, text: int) -> None:
        super().__init__()
        self.config, self.text = config, text
        self.drop, self.embed = nn.Dropout(config.dropout), nn.Linear(text, config.width)
        self.blocks = nn.ModuleList(_TaggingBlock(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(config.width)
        sizes = {"role": len(ROLES), "action": config.most_actions} | {k: len(v) for k, v in ATTRIBUTES.items()}
        self.tags = nn.ModuleDict({name: nn.Linear(config.width, size) for name, size in sizes.items()})

    def forward(self, words: Tensor, valid: Tensor) -> dict[str, Tensor]:
        """(B, L, classes) logits of each tag, from (B, L, text) features and (B, L) flags, false for padding."""
        turns = rotary(words.shape[1], self.config.width // self.config.heads, words.device)
        x = self.embed(self.drop(words))
        for block in self.blocks:
            x = block(x, turns, valid)
        return {name: tag(self.norm(x)) for name, tag in self.tags.items()}

    def examples(self, batch: int, length: int) -> dict[str, dict[str, Tensor]]:
        return {"forward": {"words": torch.randn(batch, length, self.text), "valid": torch.ones(batch, length) > 0}}


class _TaggingBlock(nn.Module):
    """Each word looks at its two neighbours, and then at the whole prompt."""

    def __init__(self, config: ActionReaderConfig) -> None:
        super().__init__()
        width = config.width
        self.near = nn.Sequential(nn.Linear(3 * width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.attention = SelfAttention(width, config.heads)
        self.near_norm, self.far_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, x: Tensor, turns: Turns, valid: Tensor) -> Tensor:
        padded = F.pad(self.near_norm(x) * valid[..., None], (0, 0, 1, 1))
        x = x + self.near(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], dim=-1))
        return x + self.attention(self.far_norm(x), turns, key_mask(valid))
