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
from aesop.viewer.command import Command
from aesop.viewer.direction import Direction
from aesop.viewer.downloads import plan_file
from aesop.viewer.inputs import Inputs
from aesop.viewer.start import Start
from aesop.viewer.store import Store
from aesop.viewer.work import Work

from .running import MARKUP, rows, work

BEATS = rows(
    {"prompt": "push in", "seconds": "1.5", "name": "1A"},
    {"prompt": f"truck left. {MARKUP}", "intensity": "1.4", "cut": True, "seed": "7"},
)
PINS = [
    {"frame": 5, "position": [-1, 1.5, 4], "lens": 28},
    {"frame": 60, "position": [0, 1, 6], "rotation": [0, 0, 0, 1], "lens": 50.5},
]


def shell_words(command):
    """The arguments that a real shell hands to `aesop`."""
    script = f"aesop() {{ printf '%s\\0' \"$@\"; }}; {command}"
    return subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout.decode().split("\0")[:-1]


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Inputs(Store(tmp_path / "store"))


def command_of(asked, inputs):
    return Command.of(Direction.parse(asked, inputs), "", inputs.store, None)


def assert_reproduced(asked, inputs, model):
    direction, command = Direction.parse(asked, inputs), command_of(asked, inputs)
    if command.plan:
        Path(command.plan).write_bytes(plan_file(direction.beats))
    assert main(shell_words(command.line)) == 0
    shown, made = direction.shoot(model), aesop.read_shot(f"shot-{command.tag}.json")
    assert (made.request["prompt"], made.aspect, made.cuts) == (shown.request["prompt"], shown.aspect, shown.cuts)
    assert made.request.get("action") == shown.request.get("action")
    for name in ("position", "matrix", "fov_y"):
        np.testing.assert_allclose(getattr(made.camera, name), getattr(shown.camera, name), atol=1e-6)
    np.testing.assert_allclose(made.actor.positions, shown.actor.positions, atol=1e-6)
    return shown


@pytest.mark.parametrize(
    "fields",
    [
        {
            "beats": rows({"prompt": f"orbit left. {MARKUP}"}),
            "intensity": "0,55",
            "aspect": "9:16",
            "seed": str(2**63 - 1),
        },
        {"beats": rows({"prompt": "--push in"}), "action": "-run", "lens": "50", "finish": False, "actor_seed": "4"},
        {"beats": BEATS, "pins": PINS, "seconds": "3", "seed": "2", "actor_seed": "2", "carried": {"guidance": 1.5}},
    ],
)
def test_for_a_described_actor(inputs, model, fields):
    assert_reproduced(work(**fields), inputs, model)


@pytest.mark.parametrize(("name", "fields"), [("my walk's.bvh", {"pins": PINS}), ("-o.bvh", {"beats": BEATS})])
def test_for_a_file_with_reading_options(inputs, model, walk, name, fields):
    start = Start.of(inputs, [Path(shutil.copy(walk, name))], options={"up": "y", "end": 2.5})
    assert_reproduced(replace(start.work, **fields), inputs, model)


def test_for_actors_of_different_lengths_and_rates(inputs, model, walk, room):
    longer = aesop.example_motion(5, 24)
    longer.positions[..., 0] += 1.5
    model.camera(longer, "static").save("longer.bvh")
    start = Start.of(inputs, [walk, Path("longer.bvh")], "Ann,Ben", set_file=room)
    shot = assert_reproduced(replace(start.work, beats=BEATS), inputs, model)
    assert sum(beat["seconds"] for beat in shot.request["beats"]) == pytest.approx(shot.actor.seconds)


def test_a_covered_work_is_filmed_as_the_library_covers_it(inputs, model, walk, partner):
    asked = replace(Start.of(inputs, [walk, partner]).work, seed="2", pace="1", aspect="2.39:1")
    direction = Direction.parse(asked, inputs)
    shot = Direction.parse(replace(asked, **direction.cover(model)), inputs).shoot(model)
    edit = model.cover(direction.cast.actors, seed=2, pace=1, aspect="2.39:1")
    assert shot.cuts == edit.cuts != ()
    np.testing.assert_allclose(shot.camera.position, edit.camera.position, atol=1e-4)


def test_a_saved_shot_fills_the_controls_with_what_made_it(inputs, model):
    beats = [
        aesop.Beat(aesop.ShotSpec((aesop.Phase((aesop.Move("dolly_in", 0.5),)),))),
        aesop.Beat("pan left", start=2),
    ]
    options = {"pins": [aesop.Pin(5, (-1, 1.5, 7), lens=28)], "sensor": 24, "aspect": 2.2, "seed": 9, "intensity": 0.8}
    first = model.generate("a person walks", beats, seconds=3, **options)
    first.save("shot.json")
    opened = Start.of(inputs, [Path("shot.json")]).work
    assert Direction.parse(opened, inputs).unchanged
    assert shell_words(command_of(opened, inputs).line)[:2] == ["convert", "shot.json"]
    again = assert_reproduced(replace(opened, intensity="0.80"), inputs, model)
    np.testing.assert_allclose(again.camera.position, first.camera.position, atol=1e-3)


@pytest.mark.parametrize("asked", [{}, {"prompt": 3}, {"prompt": "pan", "lens": "x"}, {"prompt": "pan", "pins": 1}])
def test_a_shot_from_another_program_opens_with_plain_controls(inputs, model, asked):
    replace(model.camera(aesop.example_motion(1), "static", aspect=1.0), request=asked).save("other.json")
    opened = Start.of(inputs, [Path("other.json")]).work
    assert opened == Work("files", files=opened.files, aspect="1:1")
    assert Direction.parse(opened, inputs).unchanged


def test_a_shot_of_the_first_version_is_shown_and_can_be_edited(inputs, model):
    opened = Start.of(inputs, [Path(__file__).parents[1] / "exports" / "version-1.json"]).work
    assert Direction.parse(opened, inputs).unchanged
    assert_reproduced(replace(opened, seed="5"), inputs, model)


def test_a_saved_shot_that_could_not_be_asked_for_is_still_shown(inputs, model):
    replace(model.camera(aesop.example_motion(1), "static"), request={"prompt": "", "lens": 2}).save("odd.json")
    opened = Start.of(inputs, [Path("odd.json")]).work
    assert Direction.parse(opened, inputs).shoot(model).request["lens"] == 2
    with pytest.raises(aesop.AesopError, match="prompt is empty"):
        Direction.parse(replace(opened, seed="1"), inputs)


def test_no_command_names_an_output_that_exists_or_that_another_shot_has(inputs):
    outputs = [shell_words(command_of(asked, inputs).line)[-1] for asked in (work(), work(seed="1"))]
    Path(outputs[0]).touch()
    outputs.append(shell_words(command_of(work(), inputs).line)[-1])
    assert len(set(outputs)) == 3


def test_any_prompt_is_one_word_to_the_shell(inputs):
    @given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
    def check(text):
        assert f"{text}x" in shell_words(command_of(work(beats=rows({"prompt": f"{text}x"})), inputs).line)

    check()
