import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.errors import AesopError
from aesop.io.exports import shot_json
from aesop.shot import read_shot

from .samples import expected_in, wandering_shot

SHOT = wandering_shot(frames=3)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    SHOT.save(path := tmp_path_factory.mktemp("json") / "shot.json")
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


def test_a_file_with_only_the_required_keys_stands_its_actor_on_a_floor(saved):
    document = json.loads(saved.read_text())
    bare = {key: document[key] for key in ("format", "version", "fps", "aspect", "camera", "actor")}
    (path := saved.with_name("bare.json")).write_text(json.dumps(bare, indent=1), encoding="utf-8-sig", newline="\r\n")
    assert read_shot(path).actor.floor == pytest.approx(SHOT.actor.positions[..., 1].min(), abs=0.03)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("format", "other", "not a saved shot"),
        ("version", 2, "version 2"),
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
    ],
)
def test_a_faulty_value_is_named(saved, key, value, cause):
    with pytest.raises(AesopError, match=cause):
        read_shot(edited(saved, key, value))


KEYS = "version fps aspect request seed model notes space floor source source.unit source.axes source.start camera"
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=15)
@given(value=anything)
def test_any_value_anywhere_gives_a_sound_shot_or_one_line(saved, value):
    for key in [*KEYS.split(), "camera.rotation", "camera.fov_y", "actor", "actor.positions"]:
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
