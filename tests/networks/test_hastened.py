from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.research.networks import hastened, sampler
from aesop.research.networks.flow import Conditions, Flow, FlowConfig
from aesop.research.networks.sampler import SamplerConfig, sample
from aesop.research.training.presets import PRESETS

CONFIG = FlowConfig(layers=2, width=32, heads=2, attends_human=True)
HERE = hastened.product_dtype(torch.device("cpu"))
FLOAT32 = [None, torch.float32] if HERE else [None]


def woken(config):
    """Untrained layers start at zero, which would hide them from a comparison."""
    torch.manual_seed(0)
    flow = Flow(config, 4, 5, 7 * config.attends_human, 3).eval()
    for weight in flow.parameters():
        weight.data += torch.randn_like(weight) * 0.5 / weight.shape[-1] ** 0.5
    return flow


def conditions(words, copies, tokens=6):
    """A row for each number of words, and with two `copies` the same rows again without their text."""
    cues, text, human = (torch.randn(len(words), *shape) for shape in ((tokens, 3), (max(words) + 1, 5), (tokens, 7)))
    told = torch.arange(text.shape[1]) < torch.tensor([*words, *[0] * len(words) * (copies - 1)])[:, None]
    cues, text, human = (each.repeat(copies, 1, 1) for each in (cues, text, human))
    return Conditions(
        torch.ones(len(told), tokens, dtype=bool), torch.full((len(told), tokens), 1.3), cues, text, told, human
    )


def relative_error(dtype, flow, noise, *arguments, layer=hastened._PackedLinear):
    """Of the end of a whole trajectory, against the plain flow in float32."""
    ends = []
    for is_fast in (False, True):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sampler, "gains", lambda *_, is_fast=is_fast: is_fast)
            patch.setattr(hastened, "product_dtype", lambda _: dtype)
            patch.setattr(hastened, "_PackedLinear", layer)
            ends.append(sample(flow, noise, *arguments))
    return float((ends[1] - ends[0]).norm() / ends[0].norm())


@settings(max_examples=30)
@given(
    dtype=st.sampled_from(FLOAT32),
    words=st.lists(st.sampled_from([0, 1, 4, 30]), min_size=1, max_size=3),
    guidance=st.sampled_from([1.0, 1.5]),
    change=st.sampled_from([{}, {"cued": True}, {"shared_modulation": True, "predicts_clean": True}]),
    quirks=st.sets(st.sampled_from(["known", "beats", "padding", "look ahead", "no text", "no human"])),
)
def test_the_hastened_flow_is_the_plain_one_whatever_it_is_told(dtype, words, guidance, change, quirks):
    flow = woken(
        replace(CONFIG, attends_text="no text" not in quirks, attends_human="no human" not in quirks, **change)
    )
    told, token = conditions(words, 1 if guidance == 1 else 2), torch.arange(6)
    for quirk, changed in {
        "beats": {"intensity": told.intensity * (1 + (token > 2))},
        "padding": {"valid": told.valid & (token < 5)},
        "look ahead": {"look_ahead": 1},
        "no text": {"text": None, "text_valid": None},
    }.items():
        told = replace(told, **changed) if quirk in quirks else told
    told = replace(told, intensity=None) if "no human" in quirks else told
    known = token < torch.arange(len(words))[:, None] + 1 if "known" in quirks else None
    assert relative_error(dtype, flow, torch.randn(len(words), 6, 4), told, SamplerConfig(8, guidance), known) < 1e-5


class Rounded(torch.nn.Module):
    """What a bfloat16 product gives, on any processor."""

    def __init__(self, layer, dtype):
        super().__init__()
        self.weight, self.bias = (each.to(dtype).float() for each in (layer.weight, layer.bias))

    def forward(self, x):
        return F.linear(x.bfloat16().float(), self.weight, self.bias).bfloat16().float()


def test_bfloat16_products_stay_near_float32_over_fifty_steps():
    layer = hastened._PackedLinear if torch.bfloat16 == HERE else Rounded
    arguments = woken(CONFIG), torch.randn(1, 6, 4), conditions([4], 2), SamplerConfig(50, 1.5)
    assert 1e-5 < relative_error(torch.bfloat16, *arguments, layer=layer) < 5e-3


def test_only_a_large_flow_that_is_not_learning_is_hastened():
    with torch.device("meta"):
        paper, compact = (Flow(PRESETS[name].model.camera_flow, 4, 5, 7, 3).eval() for name in ("paper", "compact"))
    assert hastened.gains(paper, 50)
    assert not hastened.gains(compact, 50)
    assert not hastened.gains(paper.train(), 50)
