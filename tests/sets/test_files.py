import base64
import json
import tarfile

import numpy as np
import pytest

from aesop import AesopError, read_set
from aesop.geometry.body.motion import Source
from aesop.geometry.rotations import Z_UP

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "<f4")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def area(set):
    a, b, c = set.vertices[set.triangles].swapaxes(0, 1)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def saved(path, content):
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def gltf(nodes=({"mesh": 0},), mode=5, uri=None, **more):
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(SQUARE.tobytes()).decode()
    return {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"uri": uri, "byteLength": 48}],
    } | more


def test_a_concave_wall_keeps_its_doorway(tmp_path):
    outline = [(0, 0), (1, 0), (1, 2), (2, 2), (2, 0), (3, 0), (3, 3), (0, 3)]
    text = "".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6 7 8\n"
    wall = read_set(saved(tmp_path / "wall.obj", text))
    assert area(wall) == pytest.approx(7)
    assert wall.first_hit([[1.5, 1, -1], [0.5, 1, -1]], [[1.5, 1, 1], [0.5, 1, 1]]).tolist() == [np.inf, 0.5]


def test_an_obj_file_in_any_of_its_dialects(tmp_path):
    text = (
        "\ufeffv 0 0 0 1 0 0\r\nv\t1 0 0 # é\r\n v 1 1 0\r\nv 0 1e0 0\r\nvt 0 0\r\nvn 0 0 1\r\nmtllib absent.mtl\r\n"
        "f -4/1/1 -3/1/1 \\\r\n -2/1/1 -1/1/1\r\no second\r\nv 0 0 5\r\nv 2 0 5\r\nv 0 2 5\r\nl 1 2\r\nf -3//1 6 -1"
    )
    (tmp_path / "a.OBJ").write_bytes(text.encode())
    found = read_set(tmp_path / "a.OBJ")
    assert (area(found), found.name, found.vertices[found.triangles, 2].sum()) == (3, "a.OBJ", 15)


def test_a_set_may_be_in_the_motion_files_own_space(tmp_path):
    path = saved(tmp_path / "a.obj", "v 0 0 0\nv 100 0 0\nv 0 200 300\nf 1 2 3")
    np.testing.assert_allclose(read_set(path, Source(unit=0.01, axes=Z_UP)).vertices[2], [0, 3, -2])


def test_nodes_place_each_instance_and_only_the_scene_counts(tmp_path):
    quarter_turn = [0, np.sqrt(0.5), 0, np.sqrt(0.5)]
    nodes = [
        {"translation": [10, 0, 0], "rotation": quarter_turn, "children": [1]},
        {"mesh": 0, "scale": [2, 3, 1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -5, 0, 1]},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
        {"mesh": 0, "skin": 0},
        {"mesh": 0, "translation": [99, 0, 0]},
    ]
    found = read_set(saved(tmp_path / "a.gltf", gltf(nodes, scenes=[{"nodes": [0, 2, 3, 4]}])))
    assert area(found) == pytest.approx(6 + 1 + 4)
    np.testing.assert_allclose([found.vertices.min(axis=0), found.vertices.max(axis=0)], [[0, -5, -2], [10, 3, 0]])


def test_real_pieces_stand_on_the_floor_at_their_size(shared_data, tmp_path):
    with tarfile.open(shared_data / "sets" / "furniture.tar.xz") as archive:
        for member in archive:
            if member.name.endswith(("/couch.gltf", "/couch.bin")):
                (tmp_path / member.name.rpartition("/")[2]).write_bytes(archive.extractfile(member).read())
    couch = read_set(tmp_path / "couch.gltf")
    stated = json.loads((tmp_path / "couch.gltf").read_text())["accessors"][0]
    np.testing.assert_allclose([couch.vertices.min(axis=0), couch.vertices.max(axis=0)], [stated["min"], stated["max"]])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "", "empty"),
        ("a.obj", TRIANGLE, "no faces"),
        ("a.obj", TRIANGLE + "f 1 2", "three vertices"),
        ("a.obj", TRIANGLE + "f 0 1 2", "numbered from 1"),
        ("a.obj", TRIANGLE + "f 1 2 4", "not among its 3"),
        ("a.obj", TRIANGLE + "f 1 2 -4", "not among its 3"),
        ("a.obj", TRIANGLE + "f 1 2 x", "other than vertex numbers"),
        ("a.obj", TRIANGLE + "f 1 2 3\nv 1 2", "three numbers"),
        ("a.obj", "v \n" + TRIANGLE + "f 1 2 3", "three numbers"),
        ("a.obj", TRIANGLE + "v nan 0 0\nf 1 2 4", "NaN"),
        ("a.fbx", "x", "must end in"),
        ("a.glb", "glTF", "cut short"),
        ("a.gltf", "{", "not valid glTF"),
        ("a.gltf", gltf(nodes=[]), "no static surfaces"),
        ("a.gltf", gltf(mode=1), "no static surfaces"),
        ("a.gltf", gltf([{"children": [0]}], scenes=[{"nodes": [0]}]), "cyclic"),
        ("a.gltf", gltf(uri="../a.bin"), "outside"),
        ("a.gltf", gltf(uri="b.bin"), "missing"),
        ("a.gltf", gltf(extensionsRequired=["KHR_draco_mesh_compression"]), "Draco"),
        ("a.gltf", gltf([{"mesh": 0}] * 10, accessors=[{"count": 10**6}]), "may have 5,000,000 triangles"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_broken_set_gets_one_line(tmp_path, name, content, cause):
    with pytest.raises(AesopError, match=f"{name}: .*{cause}.*$"):
        read_set(saved(tmp_path / name, content))
