"""Self- and cross-attention with rotary positions."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

_SLOWEST_TURN = 300.0  # tokens a radian


def rotary(tokens: int, head_width: int, device: torch.device) -> Tensor:
    """(tokens, head_width / 2) unit complex numbers that give each token its position."""
    rates = _SLOWEST_TURN ** -torch.linspace(0, 1, head_width // 2, device=device)
    return torch.exp(1j * torch.arange(tokens, device=device)[:, None] * rates)


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, x: Tensor, turns: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = _split(self.project(x), 3 * self.heads).chunk(3, dim=1)
        return self.out(_attend(_turn(query, turns), _turn(key, turns), value, mask))


class CrossAttention(nn.Module):
    """Keys and values come from `memory`, once for all the steps of a sampler."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query, self.project, self.out = (nn.Linear(width, n * width) for n in (1, 2, 1))

    def memory(self, context: Tensor, turns: Tensor | None = None) -> tuple[Tensor, Tensor]:
        key, value = _split(self.project(context), 2 * self.heads).chunk(2, dim=1)
        return key if turns is None else _turn(key, turns), value

    def forward(
        self, x: Tensor, memory: tuple[Tensor, Tensor], mask: Tensor | None, turns: Tensor | None = None
    ) -> Tensor:
        query = _split(self.query(self.norm(x)), self.heads)
        return self.out(_attend(query if turns is None else _turn(query, turns), *memory, mask))


def _split(x: Tensor, heads: int) -> Tensor:
    return x.unflatten(-1, (heads, -1)).transpose(1, 2)


def _turn(x: Tensor, turns: Tensor) -> Tensor:
    pairs = torch.view_as_complex(x.float().unflatten(-1, (-1, 2)))
    return torch.view_as_real(pairs * turns).flatten(-2).to(x.dtype)


def _attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> Tensor:
    return F.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)
