"""Installs a wheel outside the checkout, with no PyTorch, and uses it: `python scripts/check_install.py`.

First with the newest libraries, then on NumPy 1.26 beside `transformers`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NEIGHBOURS = {"NumPy 2": ["numpy>=2"], "NumPy 1.26, beside transformers": ["numpy==1.26.*", "transformers>=5"]}
IMPORT_EVERYTHING = """
import importlib, importlib.util, pkgutil, re, aesop
assert not importlib.util.find_spec("torch")
if importlib.util.find_spec("transformers"):
    import transformers
for module in pkgutil.walk_packages(aesop.__path__, "aesop."):
    if not re.search(r"research|__main__|usd|worker", module.name):
        importlib.import_module(module.name)
aesop.read_set("room.obj")
"""
ROOM = "v 3 0 -1\nv 3 0 1\nv 3 3 1\nv 3 3 -1\nf 1 2 3 4\n"


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as folder:
        home, uv = Path(folder), [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "build", "--wheel", "--out-dir", home, ROOT], check=True)
        subprocess.run([*uv, "venv", "--python", sys.executable, home / "venv"], check=True)
        programs = home / "venv" / ("Scripts" if os.name == "nt" else "bin")
        for number, (title, libraries) in enumerate(NEIGHBOURS.items()):
            subprocess.run(
                [*uv, "pip", "install", "--python", home / "venv", *home.glob("*.whl"), *libraries], check=True
            )
            size = sum(path.lstat().st_size for path in (home / "venv").rglob("*") if path.suffix != ".pyc")
            check(programs, home / f"work{number}")
            print(f"runs with no PyTorch on {title}; {size / 1e6:.0f} MB installed")


def check(programs: Path, work: Path) -> None:
    work.mkdir()
    (work / "room.obj").write_text(ROOM)
    aesop, outputs = programs / "aesop", [f"-oa.{kind}" for kind in ("glb", "fbx", "html", "png", "mp4", "otio")]
    for words in (
        [programs / "python", "-c", IMPORT_EVERYTHING],
        [aesop, "generate", "a person walks", "push in", "--seconds", "1", "-o", "actor.bvh"],
        [aesop, "camera", "actor.bvh", "orbit left", *outputs],
    ):
        subprocess.run(words, cwd=work, check=True)
    for extra, words in {
        "usd": ["camera", "actor.bvh", "orbit left", "-o", "a.usda"],
        "train": ["evaluate", ".", "-o", "report.json"],
    }.items():
        refusal = subprocess.run([aesop, *words], cwd=work, capture_output=True, text=True)
        if not (refusal.returncode and f'pip install ".[{extra}]"' in refusal.stderr):
            sys.exit(f"a missing extra should name its install command, but it said: {refusal.stderr}")


if __name__ == "__main__":
    main()
