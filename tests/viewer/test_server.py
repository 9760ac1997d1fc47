"""The server, without a browser."""

import json
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest

import aesop
from aesop.cli import main
from aesop.viewer.app import KEPT_UPLOADS, MAX_UPLOAD_BYTES

from .running import MARKUP, unpack, viewing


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
    status, body = server.send("/open", headers={"Content-Length": str(MAX_UPLOAD_BYTES + 1)}, name="huge.bvh")
    assert (status, body) == (413, b"huge.bvh: an upload may be 400 MB at most")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.bvh", b"HIERARCHY\nROOT Hips\n{", "cut.bvh: "),
        ("empty.glb", b"", "empty.glb: the file is empty"),
        ("notes", b"text", "notes: the name of a motion file must end in"),
        ("../../plan.json", b"{}", "../../plan.json: not in the aesop-shot format"),
    ],
)
def test_a_bad_upload_gets_one_line_with_its_own_name(server, name, content, cause):
    status, body = server.send("/open", content, name=name)
    assert status == 400
    assert body.decode().startswith(cause) and b"\n" not in body


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"beats": [{"prompt": " "}]}, "the camera prompt is empty"),
        ({"beats": [{"prompt": "pan", "seconds": 1}, {"prompt": "pan", "seconds": 0}]}, "beat 2: "),
        ({"intensity": 3}, "intensity must be"),
        ({"seed": "1.5"}, "a seed must be a whole number"),
        ({"seconds": 1e9}, "seconds must be"),
        ({"pins": [{"frame": 999, "position": [0, 1, 3]}]}, "999"),
        ({"pins": 5}, "not one that the page makes"),
    ],
)
def test_a_bad_request_names_its_cause_and_the_server_lives_on(server, form, cause):
    status, body = server.ask("/shot", form)
    assert status == 400 and cause in body.decode()
    assert server.ask("/shot")[0] == 200


def test_the_figure_is_sent_only_to_a_page_that_lacks_it(server):
    first = unpack(server.ask("/shot")[1])
    assert unpack(server.ask("/shot", {"seed": "1"}, has=first["shot"]["actor"])[1])["figure"] is None
    assert unpack(server.ask("/shot", {"actor_seed": "1"}, has=first["shot"]["actor"])[1])["figure"]


def test_requests_at_once_get_what_they_get_alone(server):
    forms = [{"beats": [{"prompt": prompt}], "seed": str(n)} for n, prompt in enumerate(["pan left", "rise", "zoom"])]
    with ThreadPoolExecutor(len(forms)) as pool:
        together = list(pool.map(lambda form: server.ask("/shot", form), forms))
    assert together == [server.ask("/shot", form) for form in forms]


def test_the_least_recently_used_upload_is_dropped(server, walk):
    used, unused = (server.upload(walk, end=0.5)["key"] for _ in range(2))
    assert server.ask("/shot", {"file": used})[0] == 200
    for _ in range(KEPT_UPLOADS - 1):
        server.upload(walk, end=0.5)
    assert [server.ask("/shot", {"file": key})[0] for key in (used, unused)] == [200, 410]


def test_an_export_is_the_file_that_the_library_writes(server, walk, model, tmp_path):
    form = {"file": server.upload(walk, f"{MARKUP}.bvh", start=1)["key"]}
    model.camera(aesop.read_motion(walk, start=1), "push in").save(tmp_path / "own.chan", space="source")
    assert server.ask("/export", form, ending=".chan", source_space="") == (200, (tmp_path / "own.chan").read_bytes())
    assert json.loads(server.ask("/export", form, ending=".json")[1])["source"]["name"] == f"{MARKUP}.bvh"
    assert server.ask("/export", form, ending="/../shot.json")[0] == 400


def test_ctrl_c_exits_cleanly_while_a_video_is_being_written(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with viewing() as viewer, ThreadPoolExecutor() as pool:
        export = pool.submit(viewer.ask, "/export", {"seconds": 10}, ending=".mp4")
        while not (list(tmp_path.glob("aesop-*/.shot*")) or export.done()):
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
        ("--start 1", "need a motion file"),
    ],
)
def test_a_bad_start_gets_one_line(capsys, words, cause):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert main(["view", *words.replace("BUSY", str(busy.getsockname()[1])).split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
