"""Whatever is done to a file, reading it gives a sound motion or one line."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.errors import AesopError
from aesop.io.readers import read_motion
from aesop.io.readers.formats.fbx_settings import read_settings

from . import rigs
from .test_numpy import amass, mdm_results, npy, npz

pytestmark = pytest.mark.filterwarnings("error")

RIG = rigs.human(frames=3)
GLTF = rigs.Gltf(RIG).bake()
FILES = {
    "a.bvh": rigs.bvh_text(RIG).encode(),
    "a.glb": GLTF.glb(),
    "a.npy": npy(RIG.truth()),
    "results.npy": npy(mdm_results() | {"motion": RIG.truth().astype(np.float16).transpose(1, 2, 0)}),
    "a.npz": npz(**amass()),
}
WORDS = [
    "{", "}", "ROOT", "JOINT", "End Site", "OFFSET", "CHANNELS", "MOTION", "Frames:", "\n", "",
    "0", "-1", "nan", "1e400", "1e-320", "9" * 30, "²",
]  # fmt: skip
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 60)
    | st.sampled_from([10**9, 10**400])
    | st.floats()
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["node", "count", "a"]), inner, max_size=2)
    ),
    max_leaves=4,
)
PLACES = st.floats(0, 1, exclude_max=True) | st.integers(0, 9999).map(lambda n: n * 0.618034 % 1)
EDITS = st.lists(st.tuples(PLACES, st.integers(0, 6), st.binary(max_size=6)), min_size=1, max_size=3)
more = settings(max_examples=60)


def check(source, **options):
    try:
        motion = read_motion(source, **options)
    except AesopError as error:
        assert len(str(error).splitlines()) == 1 and len(str(error)) < 500
    else:
        assert motion.positions.shape[1:] == (22, 3) and len(motion) > 0
        assert np.isfinite(motion.positions).all() and np.isfinite([motion.floor, motion.fps]).all()


def edited(content, edits):
    for place, removed, added in edits:
        at = int(place * len(content))
        content = content[:at] + added + content[at + removed :]
    return content


@pytest.mark.parametrize("name", FILES)
@more
@given(edits=EDITS, keep_length=st.booleans())
def test_damaged_bytes(saved, name, edits, keep_length):
    edits = [(place, len(added) if keep_length else removed, added) for place, removed, added in edits]
    check(saved(edited(FILES[name], edits), name))


@pytest.mark.parametrize("name", FILES)
@given(place=PLACES)
def test_cut_files(saved, name, place):
    check(saved(FILES[name][: int(place * len(FILES[name]))], name))


@more
@given(st.lists(st.tuples(PLACES, st.sampled_from(WORDS)), min_size=1, max_size=3))
def test_swapped_bvh_words(saved, swaps):
    words = FILES["a.bvh"].decode().replace("\n", " \n ").split(" ")
    for place, word in swaps:
        words[int(place * len(words))] = word
    check(saved(" ".join(words)))


@more
@given(st.data())
def test_swapped_gltf_values(saved, data):
    document = json.loads(GLTF.text())
    holder, key = document, data.draw(st.sampled_from(sorted(document)))
    for _ in range(data.draw(st.integers(0, 5))):
        if isinstance(inner := holder[key], dict | list) and inner:
            holder, key = (
                inner,
                data.draw(st.sampled_from(sorted(inner) if isinstance(inner, dict) else range(len(inner)))),
            )
    holder[key] = data.draw(VALUES)
    check(saved(json.dumps(document), "a.gltf"))


@more
@given(st.sampled_from(["motion", "text", "lengths", "fps", "poses", "trans", "posed_joints"]), VALUES, st.booleans())
def test_swapped_pickled_values(saved, key, value, is_smpl):
    check(saved(npy((amass() if is_smpl else mdm_results()) | {key: value}), "a.npy"))


@given(
    st.dictionaries(
        st.sampled_from(["head", "neck", "pelvis", "left_knee", "right_wrist", "spine1"]), st.integers(0, 21) | VALUES
    )
)
def test_any_joint_map(joint_map):
    check(RIG.truth(), joint_map=joint_map)


@given(EDITS)
def test_damaged_fbx_settings(edits):
    header = b'; FBX\nP: "UpAxis", "int", "Integer", "",1\nP: "TimeMode", "enum", "", "",11\n'
    stated = read_settings(edited(header, edits))
    assert stated.up in (None, "x", "y", "z") and (stated.fps is None or stated.fps >= 1)
