"""`Shot.save` and `aesop convert`."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from aesop.cli import main
from aesop.errors import AesopError
from aesop.render.preview import Preview
from aesop.saving import formats
from aesop.saving.takes import write_contact_sheet
from aesop.shot import read_shot

from .samples import wandering_shot

SHOT = wandering_shot(frames=4)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOT.save("shot.json")
    return tmp_path / "shot.json"


@pytest.mark.parametrize("space", ["shot", "source"])
def test_a_saved_shot_converts_to_what_the_shot_itself_writes(saved, space):
    for suffix in (".bvh", ".chan", ".png"):
        SHOT.save(f"direct{suffix}", space=space)
        assert main(["convert", "shot.json", "-o", f"converted{suffix.upper()}", "--space", space]) == 0
        assert (
            saved.with_name(f"converted{suffix.upper()}").read_bytes()
            == saved.with_name(f"direct{suffix}").read_bytes()
        )


def test_convert_changes_the_rate_and_keeps_the_length(saved):
    assert main(["convert", "shot.json", "--fps", "60", "-o", "fast.json"]) == 0
    fast = read_shot("fast.json")
    assert (fast.fps, fast.actor.seconds) == (60, SHOT.actor.seconds)
    np.testing.assert_allclose(fast.camera.matrix[::2], SHOT.camera.matrix, atol=1e-12)
    np.testing.assert_allclose(fast.camera.angles[0, 1], SHOT.camera.angles[0, :2].mean(), atol=0.02)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o shot.abc", "must end in one of"),
        ("-o glb", "must end in one of"),
        ("-o absent/shot.glb", "does not exist"),
        ("-o shot.txt --frames 0", "frames must be"),
        ("--frames 16", "--frames applies only to"),
        ("--handles -1", "handles must be"),
        ("--sensor nan", "sensor must be"),
        ("--height 721", "even"),
        ("--height 100000", "height must be"),
        ("--space world", "invalid choice"),
        ("--fps 0", "frame rate"),
        ("--fps nan", "frame rate"),
    ],
)
def test_an_impossible_request_gets_one_line_and_writes_nothing(saved, capsys, words, cause):
    assert main(["convert", "shot.json", "-o", "first.glb", *words.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(saved.parent.iterdir()) == [saved]


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "find_spec", lambda name: None)
    with pytest.raises(AesopError, match=r'pip install "\.\[usd\]"'):
        SHOT.save(tmp_path / "shot.usda")


def test_a_failure_part_way_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    (path := tmp_path / "shot.mp4").write_bytes(b"the last good take")
    draw = Preview.picture

    def interrupted(preview, frame):
        if frame == 2:
            raise KeyboardInterrupt
        return draw(preview, frame)

    monkeypatch.setattr(Preview, "picture", interrupted)
    with pytest.raises(KeyboardInterrupt):
        SHOT.save(path, height=64)
    with pytest.raises(AesopError, match="fov_y"):
        replace(SHOT, camera=replace(SHOT.camera, fov_y=SHOT.camera.fov_y * np.nan)).save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"the last good take"


def test_the_takes_sheet_labels_lenses_on_the_given_sensor(tmp_path):
    for sensor in (36, 24):
        write_contact_sheet([SHOT], tmp_path / f"{sensor}.png", sensor=sensor)
    assert (tmp_path / "36.png").read_bytes() != (tmp_path / "24.png").read_bytes()


def test_writing_a_glb_imports_no_heavy_library(saved):
    script = (
        "import sys; from aesop.cli import main; main('convert shot.json -o shot.glb'.split()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "aesop.io.exports.glb" in loaded
    assert not {"torch", "scipy", "av", "PIL", "pxr", "pygltflib"} & set(loaded)
