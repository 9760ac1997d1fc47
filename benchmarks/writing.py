"""`Shot.save` in every format whose extra is installed. Videos have 720 lines, and the longest is left out."""

import warnings
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

from aesop.saving.formats import FORMATS
from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield benchmark.header("File")
    shots = {seconds: benchmark.shot(seconds).spread(3 if benchmark.quick else None) for seconds in benchmark.lengths}
    warnings.filterwarnings("ignore", ".* points at")  # a timeline's preview
    for ending, found in FORMATS.items():
        if not found.needs or find_spec(found.needs[0]):
            path = benchmark.folder / f"shot{ending}"
            shots[benchmark.usual].spread(1).save(path)  # imports the writer
            lengths = [each for each in shots if each <= benchmark.usual or not ending.endswith(".mp4")]
            yield (
                f"`{ending}`",
                *(benchmark.medians(partial(shots[each].save, path), patience=0.2)[0] for each in lengths),
            )
