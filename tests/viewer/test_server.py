"""The server, without a browser."""

import json
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import numpy as np
import pytest

import aesop
from aesop.cli import main
from aesop.viewer.app import MAX_UPLOAD_BYTES

from .running import MARKUP, rows, unpack, viewing


def test_it_listens_on_loopback_and_cannot_be_framed(server):
    assert server.address.startswith("http://127.0.0.1:")
    with urlopen(server.address) as response:
        assert response.headers["Content-Security-Policy"] == "frame-ancestors 'none'"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),  # as through a forwarded port
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "rebound.example:9000", "Origin": "http://rebound.example:9000"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_page_may_drive_it(server, headers, status):
    assert server.ask("/shot", headers=headers)[0] == status
    assert server.send("/", headers=headers, method="GET")[0] == status


def test_too_large_an_upload_is_refused_before_it_is_sent(server):
    headers = {"Content-Length": str(2 * MAX_UPLOAD_BYTES), "Content-Type": "multipart/form-data; boundary=edge"}
    assert server.send("/upload", headers=headers, name="huge.bvh") == (
        413,
        b"huge.bvh: an upload may be 400 MB at most",
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.bvh", b"HIERARCHY\nROOT Hips\n{", "cut.bvh: "),
        ("empty.glb", b"", "empty.glb: the file is empty"),
        ("empty.obj", b"", "empty.obj: the file is empty"),
        ("notes", b"text", "notes: the name of a motion file must end in"),
        ("../../plan.json", b"{}", ".._.._plan.json: "),
    ],
)
def test_a_bad_upload_gets_one_line_with_its_own_name(server, name, content, cause):
    message = server.open({name: content})["message"]
    assert message.startswith(cause) and "\n" not in message


def test_a_gltf_file_with_its_buffer_is_a_set_if_it_holds_no_motion(server, model, tmp_path):
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "wall.bin", "byteLength": 36}],
    }
    files = {"wall.gltf": json.dumps(document).encode(), "wall.bin": (9 * np.eye(3, dtype="<f4")).tobytes()}
    assert server.open(files)["set"]["name"] == "wall.gltf"
    model.camera(aesop.example_motion(1), "static").save(tmp_path / "actor.glb")
    assert server.open({"actor.glb": (tmp_path / "actor.glb").read_bytes()})["files"][0]["name"] == "actor.glb"


@pytest.mark.parametrize(
    ("fields", "cause", "about", "is_unfinished"),
    [
        ({"beats": rows({"prompt": " "})}, "the camera prompt is empty", ["beats.0.prompt"], False),
        ({"beats": rows({"seconds": "0.5"}, {"prompt": "qwfp zxcv"})}, "Beat 2: ", ["beats.1.prompt"], False),
        ({"beats": rows({"seconds": "0."}, {})}, "Beat 1: seconds must be", ["beats.0.seconds"], True),
        ({"intensity": "3"}, "Intensity must be", ["intensity"], False),
        ({"seed": "1.5"}, "Seed must be a whole number", ["seed"], False),
        ({"seconds": "1e9"}, "Seconds must be", ["seconds"], False),
        ({"seconds": ""}, "Seconds must be", ["seconds"], True),
        ({"lens": "nan"}, "Lens must be", ["lens"], False),
        ({"set": {"id": "../journals", "name": "a.obj"}}, "a.obj: the viewer no longer has this file", [], False),
        ({"pins": 5}, "the request is not one that the page makes", [], False),
    ],
)
def test_a_bad_request_names_its_field_and_the_server_lives_on(server, fields, cause, about, is_unfinished):
    status, body = server.ask("/shot", fields)
    error = json.loads(body)
    assert status == 400 and error["message"].startswith(cause)
    assert (error["fields"], error["is_unfinished"]) == (about, is_unfinished)
    assert server.ask("/shot")[0] == 200


def test_the_cast_and_the_set_are_sent_only_to_a_page_that_lacks_them(server, room):
    fields = server.open({room.name: room.read_bytes()})
    has = list(unpack(server.ask("/shot", fields)[1])["digests"].values())
    assert unpack(server.ask("/shot", fields | {"seed": "1"}, has=has)[1])["parts"] == {}
    assert list(unpack(server.ask("/shot", fields | {"actor_seed": "1"}, has=has)[1])["parts"]) == ["cast"]


def test_requests_at_once_get_what_they_get_alone(server):
    forms = [
        {"beats": rows({"prompt": prompt}), "seed": str(n)} for n, prompt in enumerate(["pan left", "rise", "zoom in"])
    ]
    with ThreadPoolExecutor(len(forms)) as pool:
        together = list(pool.map(lambda form: server.ask("/shot", form), forms))
    assert together == [server.ask("/shot", form) for form in forms]


def test_an_export_is_the_file_that_the_library_writes(server, walk, model, tmp_path):
    name = MARKUP.replace("/", "") + ".bvh"
    form = server.open({name: walk.read_bytes()}) | {"options": {"start": "1"}}
    model.camera(aesop.read_motion(walk, start=1), "push in").save(tmp_path / "own.chan", space="source")
    status, body = server.ask("/export", form, ending=".chan", source_space="")
    assert status == 200
    np.testing.assert_allclose(np.loadtxt(body.splitlines()), np.loadtxt(tmp_path / "own.chan"), atol=1e-5)
    assert json.loads(server.ask("/export", form, ending=".json")[1])["source"]["name"] == name
    assert server.ask("/export", form, ending="/../shot.json")[0] == 400


def test_ctrl_c_exits_cleanly_while_a_video_is_being_written(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with viewing(tmp_path / "store") as viewer, ThreadPoolExecutor() as pool:
        export = pool.submit(viewer.ask, "/export", {"seconds": "10"}, ending=".mp4")
        while not (list(tmp_path.glob("aesop-*/.*.mp4")) or export.done()):
            time.sleep(0.02)
        viewer.process.send_signal(signal.SIGINT)
        assert (viewer.process.wait(), viewer.process.stderr.read()) == (0, "")
    assert isinstance(export.exception(), ConnectionError)
    assert not list(tmp_path.glob("aesop-*"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--port BUSY", "already in use; choose another with --port"),
        ("--port 70000", "the port must be"),
        ("absent.bvh", "absent.bvh: there is no such file"),
        ("absent.json", "absent.json: no such file"),
        ("--set absent.obj", "absent.obj: there is no such file"),
        ("absent.json --end 1", "--end applies to motion files"),
        ("--start 1", "need a motion file"),
    ],
)
def test_a_bad_start_gets_one_line(capsys, tmp_path, words, cause):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert main(["view", "--store", str(tmp_path), *words.replace("BUSY", str(busy.getsockname()[1])).split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
