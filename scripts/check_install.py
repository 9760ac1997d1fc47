"""Installs the project as a stranger would, outside the checkout, and runs it: `python scripts/check_install.py`.

First from a wheel built here, then from this repository's last commit by a git URL.
"""

import os
import subprocess
import sys
import tempfile
import venv
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        venv.create(home / "venv", with_pip=True)
        programs = home / "venv" / ("Scripts" if os.name == "nt" else "bin")
        pip = [programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", home, ROOT], check=True)
        torch = f"torch=={version('torch').partition('+')[0]}"  # the release that is known to install here
        for number, source in enumerate((*home.glob("*.whl"), f"git+{ROOT.as_uri()}")):
            subprocess.run([*pip, "install", "--no-compile", torch, source], check=True)
            check(programs / "aesop", home / f"work{number}")
            subprocess.run([*pip, "uninstall", "--yes", "aesop-camera"], check=True)
            print(f"installs and runs from {source}")


def check(aesop: Path, work: Path) -> None:
    work.mkdir()
    subprocess.run(
        [aesop, "generate", "a person walks", "push in", "--seconds", "1", "-o", "a.bvh"], cwd=work, check=True
    )
    camera = [aesop, "camera", "a.bvh", "orbit left", "-o"]
    subprocess.run([*camera, "a.glb", "-o", "a.html", "-o", "a.png"], cwd=work, check=True)
    refusal = subprocess.run([*camera, "a.usda"], cwd=work, capture_output=True, text=True)
    if not (refusal.returncode and 'pip install ".[usd]"' in refusal.stderr):
        sys.exit(f"a missing extra should name its install command, but it said: {refusal.stderr}")


if __name__ == "__main__":
    main()
