"""A large flow's sampler steps, with less arithmetic and faster products.

In float32 the result differs from the plain flow's by rounding alone. Nothing is kept between calls, so a flow that is
still being trained can never be sampled with stale weights.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from typing import Any, cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from aesop.research.networks.attention import CrossAttention
from aesop.research.networks.flow import Context, Flow

_LEAST_WIDTH, _LEAST_STEPS = 384, 10  # below these, rearranging the weights takes longer than it saves
_MODULATION_ROWS = 256  # for one product: enough that it is not spent on reading the weights


def gains(flow: Flow, steps: int) -> bool:
    """Whether `hastened` is worth using. It has no dropout, and needs gradients to be off."""
    is_large = flow.config.width >= _LEAST_WIDTH and steps >= _LEAST_STEPS
    return is_large and not flow.training


def product_dtype(device: torch.device) -> torch.dtype | None:
    """The type in which oneDNN multiplies fastest here, or None where PyTorch's own products are as good."""
    has, onednn = torch.cpu.get_capabilities(), torch.backends.mkldnn
    if device.type != "cpu" or not (has.get("avx2") and onednn.is_available() and onednn.enabled):
        return None
    # Intel's bfloat16 instructions outrun float32 only with AMX. AMD's, told by SSE4a, always do.
    is_quick = has.get("amx_bf16") or (has.get("avx512_bf16") and has.get("sse4a"))
    return torch.bfloat16 if is_quick and torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32


def hastened(flow: Flow, context: Context, sigmas: Tensor, levels: Tensor) -> Iterator[Callable[[Tensor], Tensor]]:
    """For each of the `sigmas`, the function from z_σ to `flow(z_σ, sigma * levels, context)`."""
    fast = _rearranged(flow, context)
    # Tokens with the same condition and noise level share one modulation, and usually that is all of them.
    condition, levels = torch.broadcast_tensors(context.condition, levels[..., None])
    rows = torch.cat([condition, levels[..., :1]], dim=-1)
    kinds, kind = rows.flatten(0, 1).unique(dim=0, return_inverse=True)
    spread = partial(F.embedding, kind.view(rows.shape[:2]) if len(kinds) > 1 else kind[:1, None])
    for some in sigmas.split(max(1, _MODULATION_ROWS // len(kinds))):
        noise_levels = some[:, None] * kinds[:, -1]
        conditions = kinds[:, :-1] + flow.noise_condition(noise_levels)
        for level, condition, *modulations in zip(noise_levels, conditions, *flow.modulate(conditions), strict=True):
            yield partial(
                fast.velocity,
                sigma=spread(level[:, None]),
                condition=spread(condition),
                modulations=[spread(each) for each in modulations],
                context=context,
            )


def _rearranged(flow: Flow, context: Context) -> Flow:
    """A copy that shares the flow's weights, with faster stand-ins for the layers in its blocks."""
    stand_ins: dict[int, Any] = {id(weight): weight for weight in flow.parameters()}
    dtype = product_dtype(context.condition.device)
    for name, layer in flow.blocks.named_modules():
        if dtype and isinstance(layer, nn.Linear) and ".cross.text" not in name and not name.endswith("human.project"):
            stand_ins[id(layer)] = _PackedLinear(layer, dtype)
    if context.text_mask is not None:
        for block, memories in zip(flow.blocks, context.memories, strict=True):
            attention = cast(CrossAttention, block.get_submodule("cross.text"))
            stand_ins[id(attention)] = _TextAttention(attention, *memories["text"], context.text_mask)
    return deepcopy(flow, stand_ins)


class _PackedLinear(nn.Module):
    """A linear layer laid out once for oneDNN, through the operators that `torch.compile` uses. It gives float32."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.to(dtype))
        self.bias = layer.bias.to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x.to(self.bias.dtype), self.weight, self.bias, "none", [], "").float()


class _TextAttention(nn.Module):
    """Attention to one fixed text for each row.

    The rows without text come last. They see one key, so their answer is a constant. A short text's keys and values are
    multiplied into the query and output layers, which leaves two much narrower products.
    """

    def __init__(self, attention: CrossAttention, key: Tensor, value: Tensor, mask: Tensor) -> None:
        super().__init__()
        rows, places = mask[:, 0, 0, 1:].nonzero(as_tuple=True)  # of the words, which follow the key for no text
        self.told, length = (int(rows.max()) + 1, int(places.max()) + 2) if len(rows) else (0, 1)
        self.untold = attention.out(value[self.told :, :, 0].flatten(1))[:, None]
        key, value, mask = key[: self.told, :, :length], value[: self.told, :, :length], mask[: self.told, ..., :length]
        self.attention, self.memory, self.mask = attention, (key, value), mask
        heads, head_width = key.shape[1], key.shape[-1]
        self.is_folded = self.told * length <= head_width  # so that the products' matrices only shrink
        if self.is_folded:
            key = key / head_width**0.5
            self.to_scores = (key @ attention.query.weight.view(heads, head_width, -1)).flatten(1, 2).mT
            bias = key @ attention.query.bias.view(heads, head_width, 1)
            self.score_bias = bias.masked_fill(~mask.mT, -torch.inf).flatten(1)[:, None]
            self.to_output = (value @ attention.out.weight.T.reshape(heads, head_width, -1)).flatten(1, 2)

    def forward(self, x: Tensor, *_: object) -> Tensor:
        attention, told = self.attention, x[: self.told]
        if self.is_folded:
            scores = torch.baddbmm(self.score_bias, attention.norm(told), self.to_scores)
            shares = scores.unflatten(-1, (attention.heads, -1)).softmax(dim=-1).flatten(-2)
            answer = torch.baddbmm(attention.out.bias, shares, self.to_output)
        else:
            answer = attention(told, self.memory, self.mask)
        return torch.cat([answer, self.untold.expand(-1, x.shape[1], -1)])
