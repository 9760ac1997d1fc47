from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from aesop.errors import AesopError
from aesop.research.training import loop, processes
from aesop.research.training.batches import Batches
from aesop.research.training.flow_matching import own_noise
from aesop.research.training.presets import PRESETS
from aesop.research.training.schedule import Schedule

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


def test_a_nan_gradient_stops_training_before_it_reaches_the_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    model, loss = task()

    def with_a_kink(step, rng):
        return loss(step, rng) + (0 * model[0].bias.sum() + (step != 3)).sqrt()

    with pytest.raises(AesopError, match="gradient is nan at step 3"):
        loop.fit(model, with_a_kink, SCHEDULE, tmp_path / "fit.safetensors")
    saved = load_file(tmp_path / "fit.safetensors")
    assert saved["step"] == 3 and all(value.isfinite().all() for value in saved.values())


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_processes_share_a_batch_out_without_parting_a_pair(monkeypatch, count):
    for batch in range(8, 30):
        shares = []
        for number in range(count):
            stand_in = SimpleNamespace(num_processes=count, process_index=number)
            monkeypatch.setattr(processes, "accelerator", lambda stand_in=stand_in: stand_in)
            shares.append(range(batch)[processes.own_rows(batch)])
        assert [row for share in shares for row in share] == list(range(batch))
        assert all(share[0] % 2 == 0 for share in shares)


def test_the_rows_of_a_pair_share_their_noise():
    noise = own_noise(np.random.default_rng(0), np.array([5, 5, 7]), np.array([0, 0, 2]), 4)
    assert (noise[0] == noise[1]).all() and noise[0, :5].all() and (noise[2] != noise[0]).all()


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
