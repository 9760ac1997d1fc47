"""From motion files to a trained model and its report, through the command line."""

import json
import shutil

import pytest

import aesop
from aesop.cli import main
from aesop.research.corpus.dataset import Dataset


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


def test_another_text_encoder_serves_training_and_generation(tiny, tmp_path, write_clip):
    assert main(tiny(tmp_path / "run", "--text-encoder", str(write_clip(tmp_path / "clip")), "--steps", "2")) == 0
    model = aesop.load(tmp_path / "run")
    assert model.networks.config.text_width == 16 and len(model.generate("walks", "pushes in", seconds=1).camera) == 25


def test_evaluate_reports_with_and_without_the_solver(folder, tmp_path):
    words = ["evaluate", str(folder / "data"), "--repeats", "1", "-o", str(tmp_path / "report.json")]
    assert (
        main([*words, "--model", str(folder / "run"), "--phase", "base", "--only", "reconstruction", "direction"]) == 0
    )
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert report["reconstruction"]["camera position error (m)"]["value"] < 0.2
    assert report["solved"]["direction"].keys() >= report["raw"]["direction"].keys() != set()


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
        ("train {0}/data -o {0}/run --preset tiny --steps 5", "another preset"),
        ("train {0}/data -o {0}/other --steps 0", "steps must be"),
        ("train {0}/data -o {0}/other --from {0}/source", "not a model"),
        ("train {0}/data -o {0}/other --from shipped --preset tiny", "not allowed"),
        ("train {0}/data -o {0}/other --text-encoder {0}/source", "no config.json"),
        ("train {0}/data -o {0}/other --text-encoder ./no/such/folder", "neither a folder"),
        ("data build {0}/source -o {0}/other --splits pure", "for PulpMotion"),
        ("train {0}/data -o {0}/run --preset tiny --only nothing", "no stage"),
        ("evaluate {0}/data -o {0}/report.json --split val", "no val motion"),
    ],
)
def test_bad_input_gets_one_line(folder, capsys, words, cause):
    assert main([word.format(folder) for word in words.split()]) == 1
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1 and not (folder / "other").exists()
