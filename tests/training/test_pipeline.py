"""From motion files to a trained model and its report, through the command line."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop.cli import main
from aesop.corpus.dataset import Dataset
from aesop.training.presets import PRESETS
from aesop.training.run import Run
from aesop.training.stages import PHASES, train


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    (folder / "source").mkdir()
    clips = [{"file": "broken.bvh"}]
    (folder / "source" / "broken.bvh").write_text("HIERARCHY\nROOT")
    for number, walking in enumerate((1, 0.5, 0, 0.8)):
        np.save(folder / "source" / f"{number}.npy", aesop.example_motion(4, 20, walking).positions)
        clips.append({"file": f"{number}.npy", "label": "walk", "split": "test" if number == 3 else "train"})
    (folder / "source" / "clips.jsonl").write_text("\n".join(map(json.dumps, clips)))
    assert main(["data", "build", str(folder / "source"), "-o", str(folder / "data")]) == 0
    assert main(["train", str(folder / "data"), "--preset", "tiny", "-o", str(folder / "run")]) == 0
    return folder


def test_the_set_is_mirrored_captioned_and_keeps_its_splits_apart(folder):
    data = Dataset(folder / "data")
    assert {(motion["file"], motion["split"]) for motion in data.motions} == {
        *((f"{number}.npy", "train") for number in range(3)),
        ("3.npy", "test"),
    }
    assert {motion["mirrored"] for motion in data.motions} == {False, True}
    assert all(shot.caption and len(data.camera(n)) == shot.window.frames for n, shot in enumerate(data.shots))


def test_a_run_loads_as_a_model(folder):
    shot = aesop.load(folder / "run").generate("a person walks", "push in", seconds=2)
    assert shot.model == "tiny" and len(shot.camera) == 50


def test_training_again_redoes_only_what_is_missing_and_ends_the_same(folder, tmp_path):
    run = shutil.copytree(folder / "run", tmp_path / "run")
    for lost in ("camera_flow", "phases/ipa", "checkpoints/camera_flow-ipa"):
        (run / f"{lost}.safetensors").unlink()
    assert main(["train", str(folder / "data"), "--preset", "tiny", "-o", str(run)]) == 0
    assert (run / "camera_flow.safetensors").read_bytes() == (folder / "run" / "camera_flow.safetensors").read_bytes()


def test_the_paper_preset_runs_every_phase_at_a_small_size(folder, tmp_path):
    paper = PRESETS["paper"]
    flows = {name: replace(getattr(paper.model, name), layers=1, width=16) for name in ("human_flow", "camera_flow")}
    schedules = {name: getattr(paper, name) for name in ("human_autoencoder", "camera_autoencoder", "human_flow")}
    phases = {name: getattr(paper, name) for name in ("base", "dpa", "ipa")}
    small = replace(
        paper,
        model=replace(paper.model, **flows),
        **{name: replace(schedule, steps=2, batch=4) for name, schedule in schedules.items()},
        **{name: replace(phase, schedule=replace(phase.schedule, steps=2, batch=8)) for name, phase in phases.items()},
    )
    run = Run(Dataset(folder / "data"), small, tmp_path)
    train(run)
    train(run, ["matched"])
    assert all(run.parts.path(f"phases/{name}").exists() for name in PHASES)
    assert len(aesop.load(tmp_path).generate("a person walks", "push in", seconds=1).camera) == 25


def test_evaluate_reports_with_and_without_the_finish(folder, tmp_path):
    words = ["evaluate", str(folder / "data"), "--repeats", "1", "-o", str(tmp_path / "report.json")]
    assert (
        main([*words, "--model", str(folder / "run"), "--phase", "base", "--only", "reconstruction", "direction"]) == 0
    )
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert report["reconstruction"]["camera position error (m)"]["value"] < 0.2
    assert report["finished"]["direction"].keys() == report["raw"]["direction"].keys() != set()


def test_data_pairs_prints_what_each_check_kept(folder, capsys):
    assert main(["data", "pairs", str(folder / "data"), "--model", str(folder / "run")]) == 0
    assert "decoded: path ratio" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("data build {0}/source -o {0}/data", "already exists"),
        ("data build {0}/data -o {0}/other", "no clips.jsonl"),
        ("train {0}/source -o {0}/other", "not a data set"),
        ("train {0}/data -o {0}/source", "not a run"),
        ("train {0}/data -o {0}/run --preset paper", "another preset"),
        ("train {0}/data -o {0}/run --preset tiny --only nothing", "no stage"),
        ("evaluate {0}/data -o {0}/report.json --split val", "no val motion"),
    ],
)
def test_bad_input_gets_one_line(folder, capsys, words, cause):
    assert main([word.format(folder) for word in words.split()]) == 1
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1
