"""The `paper` preset at its true sizes, on a folder in PulpMotion's layout."""

import shutil

import pytest
import torch

import aesop
from aesop.cli import main
from aesop.generation.config import write_config
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.pairs.store import PairStore
from aesop.research.text import clip as clip_module
from aesop.research.text.loading import load_encoder
from aesop.research.training.examples import ShotEncoder
from aesop.research.training.presets import PRESETS
from aesop.research.training.stages import PHASES
from aesop.spec.text import CLIP


def test_the_flows_have_the_reported_sizes(tmp_path):
    write_config(tmp_path, PRESETS["paper"].model)
    with torch.device("meta"):
        flows = [TorchNetworks(tmp_path, "meta").untrained(name) for name in ("human_flow", "camera_flow")]
    sizes = [sum(weight.numel() for weight in flow.parameters()) for flow in flows]
    assert sizes == pytest.approx([71.9e6, 84.5e6], abs=0.08e6)


@pytest.fixture
def run(tmp_path):
    yield tmp_path / "run"
    shutil.rmtree(tmp_path)  # gigabytes


def test_every_phase_runs(run, tmp_path, write_pulpmotion, write_clip, monkeypatch, capsys):
    clip = write_clip(tmp_path / "clip", width=512)
    encoder = load_encoder(str(clip))
    write_pulpmotion(tmp_path / "pulp", frames=48, embed=lambda text: encoder.encode([text])[0])
    assert main(["data", "build", str(tmp_path / "pulp"), "-o", str(tmp_path / "data")]) == 0

    fetched = []
    monkeypatch.setattr(
        clip_module, "try_to_load_from_cache", lambda name, file: fetched.append(name) or str(clip / file)
    )
    # Autoencoders of two steps would fail every pair.
    monkeypatch.setattr(ShotEncoder, "reconstruct", lambda _self, _setup, camera: (camera, 0.0))

    def train(*only):
        words = ["train", str(tmp_path / "data"), "--preset", "paper", "--steps", "2", "--batch", "8", "-o", str(run)]
        assert main([*words, "--only", *only]) == 0
        shutil.rmtree(run / "checkpoints")

    train("human_autoencoder", "camera_autoencoder", "human_flow", "base")
    assert not fetched  # the stored features served
    train(*PHASES)
    assert set(fetched) == {CLIP} and "misread" not in capsys.readouterr().err
    assert {kind for kind, *_ in PairStore(run / "cache" / "pairs").pairs} == {"direction", "active", "null"}
    assert {path.stem for path in (run / "phases").iterdir()} == set(PHASES)
    assert len(aesop.load(run).generate("a person walks", "push in", seconds=0.4).camera) == 10
