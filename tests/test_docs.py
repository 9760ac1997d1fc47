"""Every fenced command and snippet in the manual is run, page by page and in order, and every link leads somewhere."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import aesop
from aesop.cli import main
from aesop.geometry.arrays import turn_about_y

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The README's commands that set things up, each with what runs it in `.ci/run`.
SETTING_UP = {
    "python3 -m venv .venv": "python3 -m venv .venv\n",
    ".venv/bin/pip install .": "scripts/check_install.py\n",
    ".venv/bin/pip install -r requirements-dev.txt": " -r requirements-dev.txt",
    ".venv/bin/pytest -n auto": ".venv/bin/pytest -n auto\n",
}
# Words that are added to a command, so that it takes seconds. A later option overrides an earlier one.
SHORTER = {
    "aesop data build house": "--shots 5",
    "aesop train": "--steps 2 --batch 8",
    "aesop train pulp": "--preset tiny",  # tests/training/test_paper.py trains `paper` itself
    "aesop evaluate": "--repeats 1 --workers 1 --only reconstruction",
    "aesop claims": "--budget 0.0001 --shots 2",
    "aesop generate": "--height 120",
    "python -m benchmarks": "--quick calls",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory, sets):
    """What the pages take for granted: a walk, and two people who face one another in a room."""
    folder, model = tmp_path_factory.mktemp("docs"), aesop.load()
    model.camera(aesop.example_motion(8), "static").save(folder / "walk.bvh")
    standing = aesop.example_motion(6, walking=0)
    for name, turn in (("ann", 0), ("ben", np.pi)):
        placed = replace(standing, positions=turn_about_y(standing.positions - np.array([0, 0, 0.7]), turn))
        model.camera(placed, "static").save(folder / f"{name}.bvh")
    sets.write_obj(sets.room(7, 7), folder / "room.obj")
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_page_runs(page, files, write_pulpmotion, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path, dirs_exist_ok=True))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    text, names = page.read_text(encoding="utf-8"), {}
    if "pulpmotion-data -o" in text:
        write_pulpmotion(tmp_path / "pulpmotion-data")
    if page.name in ("model-card.md", "evaluation.md", "claims.md"):
        stand_ins_for_the_corpus()
    for language, file, code in FENCE.findall(text):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for command in re.split(r"\n| && ", code.strip()):
                run(command)
        elif file:
            Path(file).write_text(code, encoding="utf-8")
        else:
            assert language in ("json", "text") and not re.search(r"^(aesop|python|torchrun) ", code, re.MULTILINE)


def run(command):
    if command in SETTING_UP:
        assert SETTING_UP[command] in (ROOT / ".ci" / "run").read_text()
        return
    command = command.removeprefix(".venv/bin/")
    words = shlex.split(command, comments=True)
    words += [word for start, added in SHORTER.items() if command.startswith(start) for word in added.split()]
    if words[:2] == ["aesop", "view"]:
        with subprocess.Popen([*words, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
            assert "http://" in server.stdout.readline()
            server.send_signal(signal.SIGINT)
        assert server.returncode == 0
    elif words[0] == "aesop":
        assert main(words[1:]) == 0, command
    else:
        subprocess.run(words, check=True, cwd=ROOT if words[0] == "python" else None)


def stand_ins_for_the_corpus():
    for folder in ("mocap", "camera"):
        Path(folder).mkdir()
    for name in ("walk.bvh", "ann.bvh"):
        shutil.copy(name, "mocap")
    clips = [{"file": "walk.bvh", "label": "walk"}, {"file": "ann.bvh", "label": "stand", "split": "test"}]
    Path("mocap/clips.jsonl").write_text("\n".join(map(json.dumps, clips)))
    shake = {"fps": 24, "frames": np.random.default_rng(0).normal(0, 0.01, (100, 6)).tolist()}
    Path("camera/shakes.json").write_text(json.dumps({"handheld": shake}))
    row = {"text": "The camera pans left.", "moves": ["pan_left"], "not_moves": ["pan_right"]}
    Path("camera/camerabench.jsonl").write_text(json.dumps(row))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", FENCE.sub("", page.read_text(encoding="utf-8"))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], link
