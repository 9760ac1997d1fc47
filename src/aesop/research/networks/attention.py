"""Self- and cross-attention with rotary positions. A mask is added to the scores."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

_SLOWEST_TURN = 300.0  # tokens a radian

Turns = tuple[Tensor, Tensor]  # (tokens, head_width) cosines and sines, each twice


def rotary(tokens: int, head_width: int, device: torch.device) -> Turns:
    """The turn of each pair of a head's channels that gives a token its position."""
    rates = _SLOWEST_TURN ** -torch.linspace(0, 1, head_width // 2, device=device)
    angles = torch.arange(tokens, device=device)[:, None] * torch.stack([rates, rates], dim=1).flatten()
    return angles.cos(), angles.sin()


def key_mask(valid: Tensor) -> Tensor:
    """(B, L) flags to a (B, 1, 1, L) mask that hides the keys which are not valid."""
    return torch.where(valid, 0.0, -torch.inf)[:, None, None]


class _Attention(nn.Module):
    quarter_turn: Tensor  # takes each pair (a, b) to (−b, a); a product is faster than shuffling the channels
    out: nn.Linear

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        turn = torch.kron(torch.eye(self.head_width // 2), torch.tensor([[0.0, 1.0], [-1.0, 0.0]]))
        self.register_buffer("quarter_turn", turn, persistent=False)

    def _split(self, x: Tensor, count: int) -> tuple[Tensor, ...]:
        """(B, N, count · width) to `count` of (B, heads, N, head_width)."""
        heads = x.reshape(x.shape[0], x.shape[1], count * self.heads, self.head_width).transpose(1, 2)
        return heads.split(self.heads, dim=1)

    def _turn(self, x: Tensor, turns: Turns | None) -> Tensor:
        return x if turns is None else x * turns[0].to(x.dtype) + (x @ self.quarter_turn) * turns[1].to(x.dtype)

    def _attend(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
        scale = self.head_width**-0.5
        if query.is_cpu and query.dtype == torch.bfloat16:  # PyTorch's own kernels for it take several times as long
            mixed = mask.to(query.dtype).add(query @ key.mT, alpha=scale).softmax(dim=-1) @ value
        else:
            mixed = F.scaled_dot_product_attention(query, key, value, mask, scale=scale)
        mixed = mixed.transpose(1, 2)
        return self.out(mixed.reshape(mixed.shape[0], mixed.shape[1], self.heads * self.head_width))


class SelfAttention(_Attention):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads)
        self.project, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, x: Tensor, turns: Turns, mask: Tensor) -> Tensor:
        query, key, value = self._split(self.project(x), 3)
        return self._attend(self._turn(query, turns), self._turn(key, turns), value, mask)


class CrossAttention(_Attention):
    """Keys and values come from `memory`, once for all the steps of a sampler."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads)
        self.norm = nn.LayerNorm(width)
        self.query, self.project, self.out = (nn.Linear(width, n * width) for n in (1, 2, 1))

    def memory(self, context: Tensor, turns: Turns | None) -> tuple[Tensor, Tensor]:
        key, value = self._split(self.project(context), 2)
        return self._turn(key, turns), value

    def forward(self, x: Tensor, key: Tensor, value: Tensor, mask: Tensor, turns: Turns | None) -> Tensor:
        (query,) = self._split(self.query(self.norm(x)), 1)
        return self._attend(self._turn(query, turns), key, value, mask)
