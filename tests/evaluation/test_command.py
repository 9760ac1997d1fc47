import json
import os
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import aesop
from aesop.cli import main
from aesop.errors import AesopError
from aesop.generation.config import write_config
from aesop.research.corpus.build import build
from aesop.research.corpus.dataset import Dataset, write_rows
from aesop.research.evaluation.evaluators import Evaluators
from aesop.research.evaluation.report import FORMAT
from aesop.research.evaluation.settings import SECTIONS
from aesop.research.evaluation.summary import summarise
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.training.presets import PRESETS

ROOT = Path(__file__).resolve().parents[2]


def evaluate(data, output, *options):
    assert main(["evaluate", str(data), "-o", str(output), "--workers", "1", *options]) == 0
    return json.loads(output.read_bytes())


def with_splits(data, folder, split):
    """A copy of a data set in which every motion is in one split."""
    shutil.copytree(data.folder, folder, ignore=shutil.ignore_patterns("evaluators"))
    write_rows(folder / "motions.jsonl", [about | {"split": split} for about in data.motions])
    return folder


@pytest.fixture(scope="module")
def whole(filmed_walks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_rows(
        folder / "described.jsonl",
        [{"text": "push in", "moves": ["dolly_in"], "not_moves": ["static"], "split": "test"}],
    )
    options = ("--shots", "8", "--repeats", "2", "--baselines", "--described", str(folder / "described.jsonl"))
    return folder, evaluate(filmed_walks.folder, folder / "report.json", *options)


def test_a_whole_report_has_every_section_a_spread_and_a_plot(whole):
    folder, report = whole
    assert report["solved"].keys() | {"reconstruction", "two-actors", "real-shots"} == set(SECTIONS)
    assert report["solved"]["sets"]["collision"]["value"] == 0 and report["solved"]["exact"]["met"]["n"] > 0
    assert {"rule, best of two", "slow search", "zeroed latent", "follow rig"} < report.keys()
    assert report["solved"]["given-task"]["ADE (m)"].keys() == {"value", "spread", "n"}
    assert report["reconstruction"]["human MPJPE (m)"]["value"] < 0.2
    assert report["solved"]["sweep"]["path length at 1.5 (m)"] != report["solved"]["sweep"]["path length at 1 (m)"]
    assert report["follow rig"]["prompts"]["move made"]["value"] < report["solved"]["prompts"]["move made"]["value"]
    assert (folder / "report-sweep.png").read_bytes().startswith(b"\x89PNG")


def test_two_actors_are_measured_on_a_list_of_pairs(filmed_walks, tmp_path):
    walk = aesop.example_motion(1.5, 20, 0).positions
    for name, positions in (("a", walk), ("b", walk * [-1, 1, -1] + [0, 0, 1.5])):
        np.save(tmp_path / f"{name}.npy", positions)
    write_rows(tmp_path / "pairs.jsonl", [{"a": "a.npy", "b": "b.npy", "split": "test"}])
    options = ("--repeats", "1", "--only", "two-actors", "--pairs", str(tmp_path / "pairs.jsonl"))
    figures = evaluate(filmed_walks.folder, tmp_path / "report.json", *options)["solved"]["two-actors"]
    assert figures["met: two-shot"]["value"] > 0.8 and figures["collision"]["value"] == 0


def test_a_version_1_report_keeps_every_figure_under_todays_names():
    turn = {"value": 63.0, "n": 738}
    figures = {"prompts": {"move made": {"value": 0.97, "n": 411}}, "joint-task": {"rotation error (°)": turn}}
    stored = {
        "format": "aesop-report",
        "version": 1,
        "note": "",
        "finished": figures,
        "nearest shot, finished": figures,
    }
    report = FORMAT.content(stored)
    assert report["solved"] == report["nearest shot, solved"] == figures and "finish of release 0.2" in report["note"]
    assert report["solved"]["joint-task"] == {"rotation error, actors aligned (°)": turn}


def test_what_needs_more_shots_is_left_out_with_the_reason(whole):
    report = whole[1]
    assert "FDC" not in report["solved"]["given-task"]
    assert "Left out of given-task: FDC, because it needs 64 shots, and there are only 8." in summarise(report)


def test_a_paper_model_on_pulpmotion_gets_the_papers_tables_from_stored_text(write_pulpmotion, tmp_path, capsys):
    write_pulpmotion(tmp_path / "source", frames=30)
    data, paper = build(tmp_path / "source", tmp_path / "data", workers=1), PRESETS["paper"].model
    flows = {name: replace(getattr(paper, name), layers=1, width=16) for name in ("human_flow", "camera_flow")}
    samplers = {name: replace(getattr(paper, name), steps=2) for name in ("human_sampler", "camera_sampler")}
    write_config(tmp_path, replace(paper, **flows, **samplers))
    torch.manual_seed(0)
    for name in ("human_autoencoder", "camera_autoencoder", *flows):
        network = TorchNetworks(tmp_path).untrained(name)
        if name == "human_autoencoder":  # untrained, it decodes to its mean, which must be a body
            network.mean.copy_(torch.tensor(data.features.rows.mean(axis=0, dtype=float)))
        elif name == "camera_autoencoder":
            torch.nn.init.normal_(network.decoder[-1].weight, std=0.02)
        TorchNetworks(tmp_path).save(name, network)
    report = evaluate(
        data.folder, tmp_path / "report.json", "--model", str(tmp_path), "--shots", "all", "--repeats", "1"
    )
    assert report["ground truth"]["given-task"]["caption F1"] == {"value": 1, "n": 2}
    assert {"TMR score", "CLaTr score", "r-FPD"} <= report["raw"]["joint-task"].keys()
    assert "no test motion lasts 2 s" in report["left_out"]["prompts: every measure"]
    assert "rig codec" in report["left_out"]["directing: every measure"]
    assert "Paper: AESOP" in capsys.readouterr().out
    assert "Paper" not in summarise(report | {"source": None}) + summarise(report | {"split": "train"})


def test_more_workers_give_the_same_figures(filmed_walks, whole, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    options = ("--shots", "8", "--repeats", "2", "--only", "given-task", "--workers", "2")
    figures = evaluate(filmed_walks.folder, tmp_path / "report.json", *options)["raw"]["given-task"]
    assert figures.keys() == whole[1]["raw"]["given-task"].keys()
    for name, figure in figures.items():
        assert figure == pytest.approx(whole[1]["raw"]["given-task"][name], abs=0.01)


def test_without_a_test_split_it_measures_on_train_and_says_so(filmed_walks, tmp_path, capsys):
    data = with_splits(filmed_walks, tmp_path / "data", "train")
    assert evaluate(data, tmp_path / "report.json", "--shots", "2", "--only", "reconstruction")["split"] == "train"
    assert "These are training clips" in capsys.readouterr().out


def test_without_a_train_split_only_the_evaluators_measures_are_left_out(filmed_walks, tmp_path):
    data = with_splits(filmed_walks, tmp_path / "data", "test")
    report = evaluate(data, tmp_path / "report.json", "--shots", "2", "--repeats", "1", "--only", "given-task")
    assert "caption F1" in report["raw"]["given-task"] and "CLaTr score" not in report["raw"]["given-task"]
    assert "train split has no shot" in "".join(report["left_out"].values())


def test_an_evaluator_is_trained_once_and_kept_elsewhere_for_a_read_only_set(filmed_walks, tmp_path, monkeypatch):
    evaluators = Evaluators(Dataset(with_splits(filmed_walks, tmp_path / "data", "train")))
    assert evaluators.fingerprint != Evaluators(filmed_walks).fingerprint
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(os, "access", lambda path, mode: path != evaluators.data.folder)  # modes do not bind root
    evaluators.train("motion")
    (kept,) = (tmp_path / "home").rglob("*.safetensors")
    assert evaluators.load("motion") and not (tmp_path / "data" / "evaluators").exists()
    kept.write_bytes(b"damaged")
    evaluators.train("motion")
    with pytest.raises(AesopError, match="damaged; delete it"):
        evaluators.load("motion")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--shots 0", "above 0, or all"),
        ("--repeats 0", "from 1 to 20"),
        ("--workers 0", "from 1 to 64"),
        ("--split val", "no val motion"),
        ("--phase late", "no phases/late"),
        ("--only speed", "invalid choice"),
        ("-o nowhere/report.json", "does not exist"),
    ],
)
def test_bad_input_gets_one_line_and_no_report(filmed_walks, tmp_path, capsys, options, cause):
    words = ["evaluate", str(filmed_walks.folder), "-o", str(tmp_path / "report.json"), "--workers", "1"]
    assert main([*words, *options.split()]) == 1
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1 and not any(tmp_path.iterdir())


def test_the_results_page_shows_the_stored_reports(tmp_path):
    page = Path(shutil.copy(ROOT / "docs" / "results.md", tmp_path))
    runpy.run_path(ROOT / "scripts" / "results.py")["write"](page)
    assert page.read_bytes() == (ROOT / "docs" / "results.md").read_bytes()
