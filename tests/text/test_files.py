"""The encoder's download, from a stand-in for huggingface.co on loopback."""

import hashlib
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import huggingface_hub
import pytest

import aesop
from aesop.spec.text import files
from aesop.storage.graphs import session_options

CONTENT = b"weights" * 100


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(f"{self.path} {self.headers}")
        self.send_response(200)
        for name, value in {"Content-Length": len(CONTENT), "ETag": '"tag"', "X-Repo-Commit": files._REVISION}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.body = [], CONTENT
        download, endpoint = huggingface_hub.hf_hub_download, f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *a, **k: download(*a, **k, endpoint=endpoint))
        monkeypatch.setattr(huggingface_hub.file_download.time, "sleep", lambda _: None)  # between its retries
        monkeypatch.setattr(files, "_SHA256", {"file": hashlib.sha256(CONTENT).hexdigest()})
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_pinned_revision_is_downloaded_once_and_says_nothing_of_the_machine(hub):
    assert files.minilm_file("file").read_bytes() == CONTENT
    assert all(f"/resolve/{files._REVISION}/file" in request and "torch" not in request for request in hub.requests)
    hub.requests.clear()
    assert files.minilm_file("file").is_file() and not hub.requests


@pytest.mark.parametrize("damaged", [b"", CONTENT[:50], CONTENT.upper()], ids=["empty", "cut", "altered"])
def test_a_damaged_cache_is_mended(hub, damaged):
    files.minilm_file("file").write_bytes(damaged)
    assert files.minilm_file("file").read_bytes() == CONTENT


@pytest.mark.parametrize("sent", [b"", CONTENT.upper()], ids=["cut", "altered"])
def test_a_bad_download_gets_one_line_and_the_next_try_works(hub, sent, caplog):
    hub.body = sent
    with pytest.raises(aesop.AesopError, match=r"^[^\n]*text encoder[^\n]*again[^\n]*$"):
        files.minilm_file("file")
    assert not caplog.records
    hub.body = CONTENT
    assert files.minilm_file("file").read_bytes() == CONTENT


def test_offline_without_a_cache_says_what_to_do(tmp_path):
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    words = [sys.executable, "-m", "aesop", "generate", "a person walks", "push in", "-o", tmp_path / "shot.json"]
    result = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "network connection" in result.stderr


def test_making_a_shot_writes_nothing_in_an_empty_home(encoder, tmp_path):
    (home := tmp_path / "home").mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_"))}
    environment = kept | {"HOME": str(home), "HF_HUB_CACHE": str(files._cache()), "OMP_NUM_THREADS": "2,1"}
    words = [sys.executable, "-m", "aesop", "generate", "a person walks", "push in", "--seconds", "1"]
    subprocess.run([*words, "-o", tmp_path / "shot.glb"], env=environment, check=True)
    assert not list(home.iterdir())


@pytest.mark.parametrize(("setting", "threads"), [("2,1", 2), (" 3 ", 3), ("", 0), ("auto", 0), ("-1", 0)])
def test_any_thread_setting_is_understood(monkeypatch, setting, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert session_options().intra_op_num_threads == threads
