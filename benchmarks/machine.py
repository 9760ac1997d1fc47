"""The machine that the figures come from, and the room that aesop takes on it."""

import os
import platform
import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution, version
from pathlib import Path

from packaging.requirements import Requirement

import aesop
from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row


def measure(_benchmark: Benchmark) -> Iterator[Row]:
    cpus = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", cpus.read_text()) if cpus.exists() else None
    yield "Machine", ""
    yield "Processor", f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores"
    yield "Threads for each library", os.environ.get("OMP_NUM_THREADS", "One for each core")
    yield "Python, onnxruntime, PyTorch", f"{platform.python_version()}, {version('onnxruntime')}, {version('torch')}"
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    files = {*Path(aesop.__file__).parent.rglob("*"), *_files(project["dependencies"], set())}
    size = sum(path.stat().st_size for path in files if path.is_file() and path.suffix != ".pyc")
    yield "aesop and its libraries, without extras", f"{size / 1e6:.0f} MB"


def _files(requirements: Iterable[str], seen: set[str]) -> Iterator[Path]:
    """Those of some installed packages, and of all that they require."""
    for needed in map(Requirement, requirements):
        if needed.name not in seen and (not needed.marker or needed.marker.evaluate({"extra": ""})):
            seen.add(needed.name)
            package = distribution(needed.name)
            yield from (Path(file.locate()) for file in package.files or ())
            yield from _files(package.requires or (), seen)
