import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from aesop.research.markdown import rewrite

ROOT = Path(__file__).parents[1]


def test_a_quick_run_times_every_call_and_format():
    command = [sys.executable, "-m", "benchmarks", "--quick", "machine", "calls", "reading", "large_files", "writing"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for row in ("`stream`, a frame at a time", "`.npy`, HumanML3D", "`.glb`", "`.depth.mp4`"):
        assert re.search(rf"\| {re.escape(row)} +\| [\d.]+ m?s +\|", done.stdout)


def test_every_part_imports_and_rewrites_only_its_own_table(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.__main__ import PAGE, PARTS
    from benchmarks.tables import table

    def prose(path):
        return [line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != "|"]

    page = Path(shutil.copy(PAGE, tmp_path))
    for part in 2 * PARTS:
        assert callable(import_module(f"benchmarks.{part}").measure)
        rewrite(page, part, table([("Call", "2 s"), (part, 0.25)]))
    assert prose(page) == prose(PAGE)
    assert re.findall(r"\| (\w+) +\| 250 ms \|", page.read_text(encoding="utf-8")) == list(PARTS)
