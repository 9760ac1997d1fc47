from dataclasses import replace

import numpy as np
import pytest
import torch

from aesop.errors import AesopError
from aesop.training import loop
from aesop.training.batches import Batches
from aesop.training.presets import PRESETS
from aesop.training.schedule import Schedule

SCHEDULE = Schedule(12, 8, 1e-2, warmup=2, decay="linear", ema=0.8, muon=True)


def task(fail_at=None, failure=KeyboardInterrupt):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(96, 96), torch.nn.Dropout(0.1), torch.nn.Linear(96, 1))

    def loss(step, rng):
        if step == fail_at and failure:
            raise failure
        x = torch.tensor(rng.normal(size=(8, 96)), dtype=torch.float32)
        return (model(x) - x[:, :1]).square().mean() * (np.nan if step == fail_at else 1)

    return model, loss


@pytest.mark.parametrize(("failure", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (None, AesopError)])
def test_a_run_stopped_by_a_kill_or_a_nan_resumes_to_the_same_weights(tmp_path, monkeypatch, failure, raised):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    (whole, loss), (resumed, later_loss) = task(), task()
    loop.fit(whole, loss, SCHEDULE, tmp_path / "whole.safetensors")
    with pytest.raises(raised):
        loop.fit(*task(7, failure), SCHEDULE, tmp_path / "broken.safetensors")
    steps = []
    loop.fit(
        resumed,
        lambda step, rng: steps.append(step) or later_loss(step, rng),
        SCHEDULE,
        tmp_path / "broken.safetensors",
    )
    assert steps == [7, 8, 9, 10, 11]
    assert all(torch.equal(a, b) for a, b in zip(whole.parameters(), resumed.parameters(), strict=True))


@pytest.mark.parametrize("muon", [False, True])
def test_training_lowers_the_loss(tmp_path, muon):
    model, loss = task()
    loop.fit(model, loss, replace(SCHEDULE, steps=150, muon=muon), tmp_path / "fit.safetensors")
    assert np.mean([loss(0, np.random.default_rng(seed)).item() for seed in range(20)]) < 0.2


def test_the_paper_preset_has_the_published_schedules():
    paper = PRESETS["paper"]
    assert [paper.dpa.pairs("direction", step) for step in (0, 2000, 19_999, 25_000, 34_000)] == [0, 5, 5, 2, 1]
    assert [paper.ipa.pairs(kind, 5000) for kind in ("direction", "active", "null")] == [2, 4, 1]
    assert [paper.human_flow.lr_share(step) for step in (999, 79_999, 80_000)] == pytest.approx([0.5, 1, 0.1])
    assert paper.human_autoencoder.lr * paper.human_autoencoder.lr_share(210_000) == pytest.approx(1e-6)


def test_buckets_keep_the_weights():
    batches, rng = Batches(np.array([5, 1, 9, 3]), 4, np.array([1.0, 2, 3, 4])), np.random.default_rng(0)
    drawn = np.concatenate([batches.draw(rng, 20, step) for step in range(500)])
    assert np.bincount(drawn) / len(drawn) == pytest.approx([0.1, 0.2, 0.3, 0.4], abs=0.02)
