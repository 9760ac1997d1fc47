"""The prompt reader: from frozen token features to a brief.

It tags tokens. Each gets a logit for every claim and a guess at the part of the take it speaks of, and the prompt
makes a claim when any of its tokens does. What is learned about a phrase then holds in a prompt of any length.
"""

import torch
from torch import Tensor, nn

from aesop.generation.config import ReaderConfig
from aesop.generation.labels import MAX_PARTS
from aesop.spec.text.claims import CLAIMS

_ABSENT = -1e4  # a logit that adds nothing to a pool and, unlike −inf, has a gradient
_PRIOR_LOGIT = -6.0  # nearly every token claims nothing


class PromptReader(nn.Module):
    def __init__(self, config: ReaderConfig) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(config.text_width, config.width), nn.GELU())
        self.layers = nn.ModuleList(_BothWays(config) for _ in range(config.layers))
        self.mix = nn.Sequential(nn.LayerNorm(config.width), nn.Linear(config.width, config.width), nn.GELU())
        self.claims = nn.Linear(config.width, len(CLAIMS))
        self.parts = nn.Linear(config.width, MAX_PARTS)
        nn.init.constant_(self.claims.bias, _PRIOR_LOGIT)

    def forward(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Token logits of the claims (B, L, claims) and the parts (B, L, parts).

        `features` is (B, L, text_width) and `mask` (B, L) is true for tokens; padding comes last.
        """
        places = torch.arange(mask.shape[1], device=mask.device)
        reverse = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)
        x = self.embed(features)
        for layer in self.layers:
            x = layer(x, reverse)
        x = self.mix(x)
        return self.claims(x), self.parts(x)

    def logits(self, features: Tensor) -> dict[str, Tensor]:
        """(L, claims) and (L, parts) logits of one prompt's (L, text_width) features."""
        claims, parts = self(features[None], torch.ones_like(features[None, :, 0], dtype=torch.bool))
        return {"claims": claims[0], "parts": parts[0]}

    def examples(self, _batch: int, length: int) -> dict[str, dict[str, Tensor]]:
        return {"logits": {"features": torch.randn(length, self.embed.get_parameter("1.weight").shape[1])}}


def pool(logits: Tensor, among: Tensor) -> Tensor:
    """The logit that any of the tokens `among` makes a claim: (..., L, claims) to (..., claims)."""
    return torch.where(among, logits, _ABSENT).logsumexp(-2)


class _BothWays(nn.Module):
    """A residual two-way LSTM. Reversing each row by hand keeps padding out and is faster than packing."""

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.width)
        self.ahead = nn.LSTM(config.width, config.width // 2, batch_first=True)
        self.behind = nn.LSTM(config.width, config.width // 2, batch_first=True)
        self.drop = nn.Dropout(config.dropout)

    def forward(self, x: Tensor, reverse: Tensor) -> Tensor:
        rows = torch.arange(x.shape[0], device=x.device)[:, None]
        normed = self.norm(x)
        behind = self.behind(normed[rows, reverse])[0][rows, reverse]
        return x + self.drop(torch.cat([self.ahead(normed)[0], behind], -1))
