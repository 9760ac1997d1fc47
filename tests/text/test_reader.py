import random

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from aesop.generation.config import ReaderConfig
from aesop.generation.labels import AXES, FACETS, MAX_PARTS, OPEN, ShotLabels
from aesop.research.corpus.random_labels import random_labels
from aesop.research.networks.reader import PromptReader
from aesop.research.training.loop import fit
from aesop.research.training.reader import reader_task
from aesop.research.training.schedule import Schedule
from aesop.spec.text.claims import CLAIMS, HOLD, facet_claims, likeliest_brief

NOTHING = dict.fromkeys(CLAIMS, 0.0)


def sure(claims):
    return NOTHING | dict.fromkeys(claims, 1.0)


@given(st.integers(0, 2**32))
def test_sure_claims_give_back_their_brief(seed):
    brief = random_labels(random.Random(seed))
    parts = [sure(part or [HOLD]) for part in brief.parts if any(brief.parts)]
    assert likeliest_brief(parts, sure(facet_claims(brief))) == brief


@given(st.integers(0, 2**32), st.integers(1, 40))
def test_any_chances_give_a_consistent_brief(seed, rarity):
    rng = random.Random(seed)
    facets, *parts = ({claim: rng.random() ** rarity for claim in CLAIMS} for _ in range(MAX_PARTS + 1))
    brief = likeliest_brief(parts, facets)
    assert 1 <= len(brief.parts) <= MAX_PARTS
    assert all(getattr(brief, facet) in values for facet, values in FACETS.items())
    assert not any(set(pair) <= set(part) for pair in AXES.values() for part in brief.parts)
    assert brief.carry in (OPEN, "track") if any(brief.parts) else brief.parts == ((),)


def test_no_claims_give_an_open_brief():
    assert likeliest_brief([NOTHING] * MAX_PARTS, NOTHING) == ShotLabels()


def test_a_move_in_doubt_is_still_a_move():
    assert likeliest_brief([NOTHING | {"arc_cw": 0.35, "arc_ccw": 0.4}], NOTHING).parts == (("arc_ccw",),)
    assert likeliest_brief([NOTHING | {"pan_left": 0.4, "truck_left": 0.35}], NOTHING).parts == (("pan_left",),)


def test_padding_changes_nothing():
    torch.manual_seed(0)
    reader = PromptReader(ReaderConfig()).eval()
    assert sum(weight.numel() for weight in reader.parameters()) < 1e6
    features = torch.randn(2, 9, 384)
    mask = torch.arange(9) < torch.tensor([[9], [4]])
    for padded, alone in zip(reader(features, mask), reader(features[1:, :4], mask[1:, :4]), strict=True):
        torch.testing.assert_close(padded[1:, :4], alone, atol=1e-4, rtol=0)


def test_training_teaches_captions_and_descriptions(encoder, tmp_path):
    described = [{"text": "the view drifts off", "moves": ["dolly_out"], "not_moves": ["static", "dolly_in"]}]
    config = ReaderConfig(width=32, layers=1, dropout=0)
    reader, loss_fn = reader_task(config, encoder, captions=12, described=described, cache=tmp_path, seed=0, batch=6)
    before = loss_fn(0, np.random.default_rng(0)).item()
    fit(reader, loss_fn, Schedule(steps=50, batch=6, lr=1e-2), tmp_path / "reader.safetensors")
    assert loss_fn(0, np.random.default_rng(0)).item() < before / 2
    assert reader.logits(torch.from_numpy(encoder.encode(["pan left"])[0]))["claims"].isfinite().all()
