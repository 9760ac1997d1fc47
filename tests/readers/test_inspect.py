import re
import subprocess
import sys

from aesop.cli import main

from . import rigs

RIG = rigs.human(rigs.tips, rigs.sparse)


def rows(capsys):
    return {row[0]: row[1:] for row in (re.split(r"\s{2,}", line) for line in capsys.readouterr().out.splitlines())}


def test_it_shows_what_was_guessed(saved, capsys):
    assert main(["inspect", str(saved(rigs.bvh_text(RIG, unit=0.01, up="z")))]) == 0
    report = rows(capsys)
    assert report["rate"] == ["30 fps", "stated"]
    assert report["up axis"] == ["z", "guessed; --up overrides"]
    assert report["unit"] == ["cm", "guessed; --unit overrides"]
    assert report["left_knee"] == ["2 left_knee", "guessed"]
    assert report["neck"] == ["-", "interpolated"]


def test_it_shows_the_clips_and_what_was_given(saved, capsys):
    path = saved(rigs.Gltf(RIG).bake("idle\x1b[2J").bake("walk").glb(), "a.glb")
    joint_map = saved('{"head": "crown"}', "map.json")
    options = ["--clip", "walk", "--source-fps", "10", "--start", "0.5", "--end", "1", "--joint-map", str(joint_map)]
    assert main(["inspect", str(path), *options]) == 0
    report = rows(capsys)
    assert (report["clip 0"], report["clip 1"]) == (["idle [2J"], ["walk", "read: given"])
    assert report["frames"] == ["5 (0.50 s)", "of 20, from 0.5 s"]
    assert (report["unit"], report["rate"], report["head"][1]) == (["m", "stated"], ["10 fps", "given"], "given")


def test_a_bad_file_is_one_line(saved, capsys):
    path = saved("HIERARCHY")
    assert main(["inspect", str(path)]) == 1
    assert capsys.readouterr().err == f"aesop: {path}: it is cut short: there is no MOTION section\n"


def test_it_imports_no_heavy_library(saved):
    script = "import sys; from aesop.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "inspect", str(saved(rigs.Gltf(RIG).bake().glb(), "a.glb"))]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1].split()
    assert "numpy" in modules and not {"torch", "scipy", "pygltflib"} & set(modules)
