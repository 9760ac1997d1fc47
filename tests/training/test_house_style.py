"""From a folder of shot files to a fine-tuned model, through the command line."""

import numpy as np

import aesop
from aesop.cli import main
from aesop.generation.architecture import SHIPPED
from aesop.generation.labels import ShotLabels
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.camera import Camera
from aesop.research.corpus.dataset import Dataset
from aesop.research.judge import judge


def test_a_dutch_tilt_becomes_the_default_and_other_moves_still_work(tmp_path, capsys):
    source, data, run = (tmp_path / name for name in ("source", "data", "run"))
    (source / "takes").mkdir(parents=True)
    (source / "notes.json").write_text("{}")
    np.save(source / "walk.npy", aesop.example_motion(3, 20).positions)
    actor = aesop.example_motion(3, 25, 0)
    for name, (near, request) in {"a": (3.2, {"prompt": "slow push in"}), "b": (4, {})}.items():
        z, ones = np.linspace(4, near, 75), np.ones(75)
        camera = Camera.from_angles(np.column_stack([0 * z, ones, z]), 0 * z, 0 * z, 0.25 * ones, 0.6 * ones)
        aesop.Shot(camera, actor, 16 / 9, request).save(source / "takes" / f"{name}.json")

    assert main(["data", "build", str(source), "-o", str(data), "--shots", "30"]) == 0
    assert "skipped notes.json" in capsys.readouterr().err
    first, second = Dataset(data).shots[:2]
    assert (first.caption, first.labels) == ("slow push in", ShotLabels((("dolly_in",),), speed="slow"))
    assert second.labels.carry == "locked"

    assert main(["train", str(data), "--from", "shipped", "--steps", "110", "--batch", "8", "-o", str(run)]) == 0
    assert (run / "human_flow.safetensors").read_bytes() == (SHIPPED / "human_flow.safetensors").read_bytes()
    unseen = aesop.example_motion(5, 25, 0.4)
    before, after = (aesop.load(folder).camera(unseen, "orbit left") for folder in (None, run))
    assert abs(before.camera.angles[2].mean()) < 0.02 and after.camera.angles[2].mean() > 0.15
    assert judge(after.camera, ActorTrack(unseen.positions), 16 / 9, ShotLabels((("arc_cw",),)))["move"]
    assert after.model == "compact-tuned"
