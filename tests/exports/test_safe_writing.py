"""No write loses a file that the user did not mean to replace, or leaves a piece of one behind."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from aesop.cli import main
from aesop.errors import AesopError
from aesop.saving.takes import take_path
from aesop.shot import read_shot

from .samples import wandering_shot

SHOT = wandering_shot(frames=4)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOT.save("shot.json")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def python(script, **options):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, **options)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("convert shot.json --fps 5 -o shot.json", "would replace"),
        ("convert shot.json -o run/../shot.json", "would replace"),
        ("convert shot.json -o hard.glb", "would replace shot.json"),
        ("convert shot.json -o soft.glb", "would replace shot.json"),
        ("convert soft.glb -o shot.json", "would replace soft.glb"),
        ("camera a.bvh static -o a.bvh", "would replace"),
        ("camera a.bvh static --with b.bvh -o b.bvh", "would replace"),
        ("camera a.bvh static --joint-map map.json -o map.json", "would replace"),
        ("camera a.bvh --plan map.json -o map.json", "would replace"),
        ("camera a.bvh static --keep o-2.json 0 3 --takes 2 -o o.json", "o-2.json: this output would replace"),
        ("camera a.bvh static --joint-map o-takes.png --takes 2 -o o.glb", "o-takes.png: this output would replace"),
        ("camera a.bvh static --model run -o run/config.json", "would replace"),
        ("camera a.bvh static --set room.gltf -o map.json", "would replace"),
        ("camera room.gltf static -o map.json", "would replace"),
        ("camera a.bvh static --set hard.glb -o hard.glb", "would replace"),
        ("cover a.bvh --shot-list new.txt -o new.txt", "two outputs"),
        ("generate walks static --keep shot.json 0 1 -o shot.json", "would replace"),
        ("convert shot.json -o new.glb -o ./new.glb", "two outputs"),
        ("convert shot.json -o new.glb -o dangling.fbx", "two outputs"),
        ("convert shot.json -o new.glb -o locked.glb", "locked.glb: this file is read-only"),
        ("convert shot.json -o new.glb -o pipe.glb", "not an ordinary file"),
        ("convert shot.json -o new.glb -o loop.glb", "not an ordinary file"),
    ],
)
def test_an_output_that_would_lose_a_file_is_refused_before_anything_is_written(capsys, command, cause):
    Path("run").mkdir()
    for name in ("a.bvh", "b.bvh", "map.json", "o-2.json", "o-takes.png", "run/config.json", "locked.glb"):
        shutil.copy("shot.json", name)
    Path("locked.glb").chmod(0o444)
    Path("hard.glb").hardlink_to("shot.json")
    Path("room.gltf").write_text('{"asset": {"version": "2.0"}, "buffers": [{"uri": "m%61p.json"}]}')
    os.mkfifo("pipe.glb")
    for link, target in (("soft.glb", "shot.json"), ("dangling.fbx", "new.glb"), ("loop.glb", "loop.glb")):
        Path(link).symlink_to(target)
    before = contents()
    assert main(command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert contents() == before


def test_save_respects_a_read_only_file():
    Path("shot.json").chmod(0o444)
    with pytest.raises(AesopError, match="read-only"):
        SHOT.save("shot.json")


def test_a_symlink_is_written_through_in_its_own_format_and_the_file_keeps_its_mode():
    (target := Path("store/42")).parent.mkdir()
    target.touch(0o600)
    Path("latest.glb").symlink_to(target)
    SHOT.save("latest.glb")
    assert Path("latest.glb").is_symlink()
    assert (target.read_bytes()[:4], target.stat().st_mode & 0o777) == (b"glTF", 0o600)


def test_threads_that_save_to_one_path_leave_one_whole_shot():
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda seed: wandering_shot(seed, frames=60).save("shot.json"), range(16)))
    assert read_shot("shot.json").seed in range(16)
    assert list(contents()) == [Path("shot.json")]


def test_the_first_usd_is_saved_while_another_thread_loads_libraries():
    pytest.importorskip("pxr", reason="needs the usd extra")
    done = python(
        "import aesop, ctypes, sys, threading\n"
        "sys.setswitchinterval(1e-4)\n"
        "saver = threading.Thread(target=aesop.read_shot('shot.json').save, args=['shot.usda'])\n"
        "saver.start()\n"
        "while saver.is_alive(): ctypes.CDLL(None); saver.join(1e-4)"
    )
    assert done.stderr == b""
    SHOT.save("direct.usda")
    assert len(Path("shot.usda").read_text().splitlines()) == len(Path("direct.usda").read_text().splitlines())


@pytest.mark.parametrize("replace", ["replacing(Path('shot.json'))", "replacing_folder(Path('data'))"])
def test_sigterm_leaves_no_scratch_file(replace):
    before = contents()
    done = python(
        "import signal; from pathlib import Path; from aesop.storage.atomic import *\n"
        f"with {replace} as scratch:\n"
        "    scratch.touch(); signal.raise_signal(signal.SIGTERM)"
    )
    assert done.returncode == 128 + signal.SIGTERM
    assert (list(Path().iterdir()), contents()) == ([Path("shot.json")], before)


@pytest.mark.parametrize("ending", [".json", ".glb", ".fbx", ".usda", ".usdc", ".bvh", ".txt", ".otio", ".png", ".mp4"])
def test_a_disk_that_fills_up_names_the_file_and_keeps_the_old_one(capsys, ending):
    if ending.startswith(".usd"):
        pytest.importorskip("pxr.UsdSkel", reason="needs the usd extra")
    command = ["convert", "shot.json", "--height", "64", "-o", f"out{ending}"]
    assert main(command) == 0
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    capsys.readouterr()
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        status = main(command)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    (line,) = capsys.readouterr().err.splitlines()
    assert (status, line.split(": ")[1], contents()) == (1, f"out{ending}", before)
    assert ".part" not in line


@pytest.mark.parametrize(
    "locale", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_names_that_the_console_cannot_show_are_all_written(locale):
    pytest.importorskip("pxr", reason="needs the usd extra")
    Path("走る").mkdir()
    names = [f"走る/café 走{ending}" for ending in (".glb", ".usdc", ".otio", ".fbx", ".mp4", ".chan")]
    words = [sys.executable, "-m", "aesop", "convert", "shot.json", "--height=64", *(f"-o{name}" for name in names)]
    done = subprocess.run(words, capture_output=True, env=os.environ | locale)
    assert (done.returncode, done.stderr) == (0, b"")
    assert all(Path(name).stat().st_size for name in names)


@pytest.mark.parametrize(
    ("name", "second", "sheet"),
    [
        ("sc.1.glb", "sc.1-2.glb", "sc.1-takes.png"),
        ("v1.2.Depth.MP4", "v1.2-2.Depth.MP4", "v1.2-takes.png"),
        ("depth.mp4", "take-2.depth.mp4", "take-takes.png"),
    ],
)
def test_a_take_is_numbered_just_before_its_ending(name, second, sheet):
    assert (take_path(Path(name), 2), take_path(Path(name), "takes", "png")) == (Path(second), Path(sheet))
