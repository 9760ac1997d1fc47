"""Runs that are killed, shared among processes, or older than this release."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import aesop
from aesop.cli import main
from aesop.research.corpus.dataset import Dataset
from aesop.research.training.recipe import Recipe
from aesop.research.training.record import preset_for
from aesop.research.training.run import Run

FIRST_PRESETS = json.loads(Path(__file__).with_name("first_release_presets.json").read_bytes())
SAVING_EVERY_STEP = """
import sys
from aesop.cli import main
from aesop.research.training import loop
loop._SECONDS_BETWEEN_CHECKPOINTS = -1
main(sys.argv[1:])
"""


def weights(run):
    return {path.name: path.read_bytes() for path in run.glob("*.safetensors")}


def losses(run, stage):
    events = EventAccumulator(str(run / "logs" / stage), purge_orphaned_data=True).Reload().Scalars("loss")
    return {event.step: event.value for event in events}


def without_the_last_phase(folder, tmp_path):
    return shutil.copytree(folder / "run", tmp_path / "run", ignore=shutil.ignore_patterns("logs", "*ipa*"))


def as_of_the_first_release(record, preset, run):
    kept = {key: json.loads(record.read_bytes())[key] for key in ("format", "seed", "data")}
    (run / "run.json").write_text(json.dumps(kept | {"version": 1, "preset": FIRST_PRESETS[preset]}))


def test_a_run_killed_twice_resumes_to_the_same_weights(folder, tiny, tmp_path):
    for moment in ("checkpoints/camera_autoencoder.safetensors", "cache/pair-members.bin"):
        with subprocess.Popen([sys.executable, "-c", SAVING_EVERY_STEP, *tiny(tmp_path)]) as process:
            while process.poll() is None and not (tmp_path / moment).exists():
                time.sleep(0.005)
            process.kill()
        assert (tmp_path / moment).exists() and not (tmp_path / "camera_flow.safetensors").exists()
    assert main(tiny(tmp_path)) == 0
    assert len(weights(tmp_path)) == 4 and weights(tmp_path) == weights(folder / "run")


def test_two_processes_learn_what_one_does(folder, tiny, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    words = [*torchrun, "--nproc-per-node", "2", "-m", "aesop", *tiny(tmp_path)]
    result = subprocess.run(words, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for line in ("shots: ", "pair-members: ", "sources used", "camera_flow-ipa: 30/30"):
        assert result.stderr.count(line) == 1
    stages = ("human_autoencoder", "camera_autoencoder", "human_flow", "camera_flow-dpa", "camera_flow-ipa")
    for stage in stages:
        assert len(list((tmp_path / "logs" / stage).iterdir())) == 1
        alone = losses(folder / "run", stage)
        assert list(alone) == list(range(1, 31)) and losses(tmp_path, stage) == pytest.approx(alone, rel=0.01)


def test_bfloat16_gives_nearly_the_same_losses(folder, tiny, tmp_path):
    run = without_the_last_phase(folder, tmp_path)
    assert main(tiny(run, "--bf16")) == 0
    half, whole = (losses(each, "camera_flow-ipa") for each in (run, folder / "run"))
    assert half != whole and half == pytest.approx(whole, rel=0.05)
    assert np.isfinite(aesop.load(run).camera(aesop.example_motion(2), "push in").camera.position).all()


def test_a_compiled_flow_learns_the_same(folder, tiny, tmp_path):
    run, traced = without_the_last_phase(folder, tmp_path), []
    with torch.compiler.set_stance(force_backend=lambda graph, _inputs: traced.append(graph) or graph):
        assert main(tiny(run, "--compile")) == 0
    assert 1 <= len(traced) <= 2  # with an intensity for each row, and for each token
    assert losses(run, "camera_flow-ipa") == pytest.approx(losses(folder / "run", "camera_flow-ipa"), rel=1e-3)


def test_a_failure_to_compile_is_one_line(folder, tiny, tmp_path, capsys):
    def no_compiler(_graph, _inputs):
        raise RuntimeError("no C++ compiler\nand much more")

    with torch.compiler.set_stance(force_backend=no_compiler):
        assert main(tiny(without_the_last_phase(folder, tmp_path), "--compile")) != 0
    last = capsys.readouterr().err.splitlines()[-1]
    assert "--compile failed" in last and "no C++ compiler" in last


@pytest.mark.parametrize("name", ["compact", "paper"])
def test_a_run_keeps_the_preset_that_it_began_with(folder, tmp_path, name):
    as_of_the_first_release(folder / "run" / "run.json", name, tmp_path)
    run = Run(Dataset(folder / "data"), preset_for(Recipe(name), tmp_path), tmp_path)
    assert run.networks.config.text_width == 384 and run.networks.config.camera_flow.noise_waves == 16
    assert run.preset != Recipe(name).make()


def test_a_trial_keeps_the_shape_of_every_schedule():
    paper = Recipe("paper", steps=105, batch=60).make()
    assert (paper.human_flow.steps, paper.human_flow.warmup, paper.human_flow.decay_from) == (105, 2, 80)
    assert [paper.dpa.pairs("direction", step) for step in (0, 30, 70, 100)] == [0, 2, 1, 1]
    for name in ("tiny", "compact", "small", "paper"):
        for batch in range(8, 40):
            ipa = Recipe(name, steps=2, batch=batch).make().ipa
            counts = [ipa.pairs(kind, 1) for kind in ("direction", "active", "null")]
            assert min(counts) > 0 and 2 * sum(counts) <= batch
