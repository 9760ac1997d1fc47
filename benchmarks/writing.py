"""`Shot.save` in every format whose extra is installed. Videos have 720 lines."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

from aesop.saving.formats import FORMATS
from benchmarks.bench import Bench
from benchmarks.tables import Row


def measure(bench: Bench) -> Iterator[Row]:
    yield bench.header("File")
    shots = {seconds: bench.shot(seconds).spread(3 if bench.quick else None) for seconds in bench.lengths}
    for ending, found in FORMATS.items():
        if not found.needs or find_spec(found.needs[0]):
            path = bench.folder / f"shot{ending}"
            shots[bench.usual].spread(1).save(path)  # imports the writer
            yield f"`{ending}`", *bench.by_length(lambda seconds, path=path: partial(shots[seconds].save, path))
