"""What release 0.2.0 stored, each in version 1 of its format.

The archive was written by that release: a data set of two example motions, a run and its report, and a model of the
paper's kind, both with narrow networks; and the config.json of its shipped model.
"""

import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

import aesop
from aesop import Move, Phase
from aesop.cli import main
from aesop.generation.cameras import Query, encode_actor, propose
from aesop.generation.networks import Networks
from aesop.generation.rig import rig_to_camera
from aesop.generation.spec_cues import CuedPhase
from aesop.geometry.actor_track import ActorTrack
from aesop.loading import open_networks
from aesop.research.corpus.dataset import Dataset, row_line
from aesop.research.evaluation import report
from aesop.research.evaluation.summary import summarise

FIRST_AND_LAST_POSITION = {  # as that release gave them
    "tiny": [[3.04644, 1.767282, 1.431677], [5.039545, 1.677345, 1.556104]],
    "paper": [[0.828275, 1.339447, 0.564182], [2.648635, 1.330782, 0.867856]],
}


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("release-0.2.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.mark.parametrize("name", FIRST_AND_LAST_POSITION)
def test_a_model_proposes_what_it_did_and_makes_shots(stored, name):
    networks = open_networks(stored / name)
    track = ActorTrack(aesop.example_motion(2, 25).positions[..., ::-1] * [1, 1, -1])  # a quarter turn
    (rig,) = propose(
        networks, [Query(track, encode_actor(networks, track), "push in", [CuedPhase(Phase((Move("dolly_in"),)))])]
    )
    np.testing.assert_allclose(rig_to_camera(rig, track).position[[0, -1]], FIRST_AND_LAST_POSITION[name], atol=1e-4)
    shot = aesop.load(stored / name).generate("a person walks", "push in", seconds=1)
    assert len(shot.camera) == 25 and np.isfinite(shot.camera.position).all()


def test_a_compact_model_needs_no_pytorch_though_it_has_no_graphs(weights_0_2):
    model = aesop.load(weights_0_2)
    assert type(model.networks) is Networks and len(model.camera(aesop.example_motion(1, 25), "push in").camera) == 25


def test_any_other_model_names_the_install_line_where_pytorch_is_absent(stored, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "aesop.research.networks.torch_networks", raising=False)
    with pytest.raises(aesop.AesopError, match=r'needs torch.*pip install ".\[train\]"'):
        aesop.load(stored / "tiny")


@pytest.mark.parametrize("read", ["data/dataset.json", "tiny/config.json"])
def test_a_report_never_replaces_what_it_measures(stored, read, capsys):
    assert main(["evaluate", str(stored / "data"), "--model", str(stored / "tiny"), "-o", str(stored / read)]) == 1
    assert "would replace" in capsys.readouterr().err


def test_a_run_resumes_and_gains_its_graphs(stored):
    for name in ("camera_flow", "phases/ipa"):
        (stored / "tiny" / f"{name}.safetensors").unlink()
    assert main(["train", str(stored / "data"), "--preset", "tiny", "--steps", "4", "-o", str(stored / "tiny")]) == 0
    model = aesop.load(stored / "tiny")
    assert type(model.networks) is Networks and len(model.camera(aesop.example_motion(1, 25), "push in").camera) == 25


def test_a_data_set_is_read_whole_and_its_rows_are_written_as_they_were(stored):
    data = Dataset(stored / "data")
    assert "".join(map(row_line, data.shots)) == (stored / "data" / "shots.jsonl").read_text(encoding="utf-8")
    assert data.actions and all(len(data.camera(n)) == shot.window.frames for n, shot in enumerate(data.shots))


def test_a_report_is_read(stored):
    assert "Errors of the autoencoders" in summarise(report.FORMAT.read(stored / "report.json"))


def test_a_data_set_trains_a_model_of_today(stored):
    assert main(["train", str(stored / "data"), "--preset", "tiny", "--steps", "2", "-o", str(stored / "new")]) == 0
    assert aesop.load(stored / "new").networks.config.camera_flow.reads_spec


def test_a_model_of_the_papers_kind_takes_beats_pins_a_lens_and_a_stream(stored):
    model, motion = aesop.load(stored / "paper"), aesop.example_motion(4, 25, 0)
    beats, pin = [aesop.Beat("push in", 2), aesop.Beat("close-up", 2, cut=True)], aesop.Pin(20, (1, 1.2, 3))
    shot = model.camera(motion, beats, pins=[pin], lens=50)
    assert shot.cuts == (50,) and shot.camera.position[20] == pytest.approx(pin.position, abs=0.01)
    assert 10.125 / np.tan(shot.camera.fov_y / 2) == pytest.approx(50)
    assert shot.camera.sees(motion.positions[:, [15]], shot.aspect).mean() > 0.95
    stream = model.stream("orbit left", fps=25, seconds=2)
    assert len(stream.push(motion.positions[:50])) + len(stream.close()) == 50
