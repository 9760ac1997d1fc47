"""The command on the page makes the shot on the page."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aesop
from aesop.cli import main
from aesop.viewer.direction import PLAN_NAME, Direction
from aesop.viewer.downloads import plan_file
from aesop.viewer.opened import Opened

from .running import FORM, MARKUP

BEATS = [{"prompt": "push in", "seconds": 1.5}, {"prompt": MARKUP, "seconds": 1.5, "intensity": 1.4, "cut": True}]
PINS = [{"frame": 5, "position": [-1, 1.5, 4]}, {"frame": 60, "position": [0, 1, 6], "rotation": [0, 0, 0, 1]}]


def shell_words(command):
    """The arguments that a real shell hands to `aesop`."""
    script = f"aesop() {{ printf '%s\\0' \"$@\"; }}; {command}"
    return subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout.decode().split("\0")[:-1]


def assert_reproduced(direction, model, output="shot.json"):
    if direction.beats:
        Path(PLAN_NAME).write_bytes(plan_file(direction.beats))
    assert main(shell_words(direction.command(None))) == 0
    shown, made = direction.shoot(model), aesop.read_shot(output)
    assert (made.request["prompt"], made.aspect, made.cuts) == (shown.request["prompt"], shown.aspect, shown.cuts)
    for name in ("position", "matrix", "fov_y"):
        np.testing.assert_allclose(getattr(made.camera, name), getattr(shown.camera, name), atol=1e-9)
    np.testing.assert_allclose(made.actor.positions, shown.actor.positions, atol=1e-9)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "form",
    [
        {"beats": [{"prompt": f"orbit left {MARKUP}"}], "intensity": 0.55, "aspect": "9:16", "seed": str(2**63 - 1)},
        {"beats": [{"prompt": "--raw"}], "action": "-run", "lens": 50, "raw": True, "actor_seed": "4"},
        {"beats": BEATS, "pins": PINS, "seconds": 3, "seed": "2", "actor_seed": "2", "guidance": 1.5},
    ],
)
def test_for_a_described_actor(model, form):
    assert_reproduced(Direction.parse(FORM | form, None), model)


@pytest.mark.parametrize(("name", "form"), [("my walk's.bvh", {"pins": PINS}), ("-o.bvh", {"beats": BEATS})])
def test_for_a_file_with_reading_options(model, walk, name, form):
    opened = Opened.read(Path(shutil.copy(walk, name)), {"up": "-y" if "pins" not in form else "y", "end": 3.0})
    assert_reproduced(Direction.parse(FORM | form, opened), model)


def test_a_saved_shot_fills_the_controls_with_what_made_it(model, walk):
    form = {"beats": BEATS, "pins": PINS, "lens": 40, "sensor": 24, "aspect": "2.2", "seed": "9", "intensity": 0.8}
    first = Direction.parse(FORM | form, Opened.read(walk, {})).shoot(model)
    first.save("shot.json")
    opened = Opened.read(Path("shot.json"), {})
    untouched = Direction.parse({"as_saved": True}, opened)
    assert untouched.shoot(model) is opened.shot
    assert untouched.command(None) == "aesop convert shot.json -o shot-2.glb"
    again = Direction.parse(opened.summary()["settings"], opened)
    np.testing.assert_allclose(again.shoot(model).camera.position, first.camera.position, atol=1e-6)
    assert_reproduced(again, model, "shot-2.json")


@pytest.mark.parametrize("asked", [{}, {"prompt": 3}, {"prompt": "pan", "lens": "x"}, {"prompt": "pan", "pins": 1}])
def test_a_shot_from_another_program_opens_with_plain_controls(model, asked):
    replace(model.camera(aesop.example_motion(1), "static", aspect=1.0), request=asked).save("other.json")
    assert Opened.read(Path("other.json"), {}).summary()["settings"] == {"aspect": "1:1"}


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_any_prompt_is_one_word_to_the_shell(text):
    command = Direction.parse(FORM | {"beats": [{"prompt": f"{text}x"}]}, None).command(None)
    assert f"{text}x" in shell_words(command)
