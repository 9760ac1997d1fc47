import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.errors import AesopError
from aesop.io.exports import shot_json
from aesop.shot import read_shot

from .samples import edit_of_two, expected_in, wandering_shot

SHOT, EDIT = wandering_shot(frames=3), edit_of_two(3)
EDIT = replace(EDIT, titles=EDIT.titles[::2])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    EDIT.save(path := tmp_path_factory.mktemp("json") / "shot.json")
    return path


def edited(saved, key, value):
    document = inner = json.loads(saved.read_text())
    *parents, name = key.split(".")
    for parent in parents:
        inner = inner[parent]
    inner[name] = value
    (path := saved.with_name("edited.json")).write_text(json.dumps(document))
    return path


@pytest.mark.parametrize("space", ["shot", "source"])
def test_the_file_holds_the_shot_and_reads_back_as_it(tmp_path, space):
    SHOT.save(path := tmp_path / "shot.json", space=space)
    document, (joints, position, matrix, _) = json.loads(path.read_text()), expected_in(SHOT, space)
    assert (document["format"], document["version"], document["fps"]) == ("aesop-shot", 1, 30)
    np.testing.assert_allclose(document["actor"]["positions"], joints)
    np.testing.assert_allclose(document["camera"]["position"], position)
    np.testing.assert_allclose(Rotation.from_quat(document["camera"]["rotation"]).as_matrix(), matrix, atol=1e-12)

    shot = read_shot(path)
    for name in ("request", "seed", "model", "notes", "aspect", "fps"):
        assert getattr(shot, name) == getattr(SHOT, name)
    assert (shot.actor.floor, shot.actor.source.name) == (SHOT.actor.floor, SHOT.actor.source.name)
    for found, wanted in zip(expected_in(shot, "source"), expected_in(SHOT, "source"), strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-10)


@pytest.mark.parametrize("space", ["shot", "source"])
def test_actors_set_focus_and_titles_are_all_inside_the_file(tmp_path, space):
    EDIT.save(path := tmp_path / "shot.json", space=space)
    document, shot = json.loads(path.read_text()), read_shot(path)
    (ben,) = document["others"]
    assert (document["version"], ben["name"]) == (2, "Ben Öz")
    np.testing.assert_allclose(
        ben["positions"], expected_in(replace(EDIT, actor=replace(EDIT.others[0], source=EDIT.actor.source)), space)[0]
    )
    assert (shot.actor_names, shot.titles, shot.cuts, shot.set.name) == (
        ["Ann", "Ben Öz"],
        EDIT.titles,
        (1, 2),
        "wall.obj",
    )
    assert (shot.actor.gaze, shot.others[0].source.name) == (None, "ben.bvh")
    arrays = ((s.others[0].positions, s.others[0].gaze, s.focus, s.set.vertices, s.set.triangles) for s in (shot, EDIT))
    for found, wanted in zip(*arrays, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-6)


@pytest.mark.parametrize("name", ["version-1.json", "version-1-source.json"])
def test_a_file_of_release_0_2_0_opens_whole_and_is_written_again_with_all_its_values(tmp_path, name):
    old = json.loads((path := Path(__file__).with_name(name)).read_text())
    (shot := read_shot(path)).save(tmp_path / name, space=old["space"])
    np.testing.assert_allclose(shot.actor.positions, SHOT.actor.positions, atol=1e-10)
    new = json.loads((tmp_path / name).read_text())
    for part, key in (("camera", "position"), ("camera", "rotation"), ("actor", "positions")):
        np.testing.assert_allclose(new[part].pop(key), old[part].pop(key), atol=1e-10)
    assert new["actor"].pop("name") == ""
    assert {key: new[key] for key in old} == old


def test_a_file_with_only_the_required_keys_stands_its_actor_on_a_floor(saved):
    document = json.loads(saved.read_text())
    bare = {key: document[key] for key in ("format", "version", "fps", "aspect", "camera", "actor")}
    (path := saved.with_name("bare.json")).write_text(json.dumps(bare, indent=1), encoding="utf-8-sig", newline="\r\n")
    assert read_shot(path).actor.floor == pytest.approx(SHOT.actor.positions[..., 1].min(), abs=0.03)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("format", "other", "not in the aesop-shot format"),
        ("version", 3, "version 3"),
        ("fps", 0, "frame rate"),
        ("fps", "30", "fps must be a finite number"),
        ("aspect", None, "aspect is missing"),
        ("camera.fov_y", [40, 40, 40], "radians"),
        ("camera.fov_y", [1, 1], r"shape \(3,\)"),
        ("camera.position", [[0, 0, float("nan")]] * 3, "finite"),
        ("camera.position", [[0, 0, 0], [0, 0], [0, 0, 0]], "camera.position"),
        ("camera.rotation", [[0, 0, 0, 0]] * 3, "length one"),
        ("actor.joint_names", ["hips"], "22 joints"),
        ("actor.positions", [], "actor.positions"),
        ("source.axes", [[-1, 0, 0], [0, 1, 0], [0, 0, 1]], "mirror"),
        ("source.unit", 0, "above zero"),
        ("notes", [1], "texts"),
        ("others", [{"name": "Ben"}], r"others\[0\].positions is missing"),
        ("others", [{"name": "Ben", "positions": [[[0, 0, 0]] * 22]}], "Ben's positions must have the shape"),
        ("focus", [1], "focus must have the shape"),
        ("cuts", [10**400], "a cut's frame"),
        ("titles", [{"frame": 3}], "a title's frame"),
        ("set.triangles", "eJw=", "set.triangles is damaged"),
        ("set.vertices", "é", "set.vertices is damaged"),
    ],
)
def test_a_faulty_value_is_named(saved, key, value, cause):
    with pytest.raises(AesopError, match=cause):
        read_shot(edited(saved, key, value))


KEYS = "version fps aspect request seed model notes space floor source source.unit source.axes source.start camera"
MORE_KEYS = "camera.rotation camera.fov_y actor actor.positions actor.gaze others set set.vertices focus titles cuts"
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=15)
@given(value=anything)
def test_any_value_anywhere_gives_a_sound_shot_or_one_line(saved, value):
    for key in [*KEYS.split(), *MORE_KEYS.split()]:
        try:
            read_shot(edited(saved, key, value)).check()
        except AesopError as error:
            assert "\n" not in str(error)


@given(share=st.floats(0, 0.999))
def test_a_cut_file_is_refused(saved, share):
    data = saved.read_bytes()
    (path := saved.with_name("cut.json")).write_bytes(data[: int(share * len(data))])
    with pytest.raises(AesopError, match="not a whole JSON file"):
        read_shot(path)


def test_missing_deep_and_oversized_files_are_refused(tmp_path):
    with pytest.raises(AesopError, match="no such file"):
        read_shot(path := tmp_path / "shot.json")
    path.write_text("[" * 100_000)
    with pytest.raises(AesopError, match="JSON"):
        read_shot(path)
    with path.open("wb") as file:
        file.truncate(shot_json.MAX_BYTES + 1)
    with pytest.raises(AesopError, match="MB at most"):
        read_shot(path)


def test_numpy_numbers_in_a_request_are_stored_as_numbers(tmp_path):
    replace(SHOT, seed=np.int64(7), request={"intensity": np.float32(0.5)}).save(tmp_path / "shot.json")
    shot = read_shot(tmp_path / "shot.json")
    assert (shot.seed, shot.request) == (7, {"intensity": 0.5})
