"""A model's whole report: every section at every seed, shared among processes."""

import multiprocessing
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain
from signal import SIG_DFL, SIGINT, signal
from typing import Any

from aesop.errors import AesopError
from aesop.progress import with_progress
from aesop.research.evaluation.makers import RAW, SOLVED
from aesop.research.evaluation.sections import AUTOENCODED, Evaluation
from aesop.research.evaluation.settings import MEASURED_ONCE, Settings
from aesop.research.evaluation.tally import Tally, pooled
from aesop.storage.versions import Document, StoredFormat


def _to_version_2(report: Document) -> Document:
    """Version 1 had a finish where there is now the solver, and aligned the actors for the joint rotation error."""
    renamed = {key.replace("finished", SOLVED): value for key, value in report.items()}
    for maker in renamed.values():
        if isinstance(maker, dict) and "rotation error (°)" in (joint := maker.get("joint-task", {})):
            joint["rotation error, actors aligned (°)"] = joint.pop("rotation error (°)")
    changes = "Here, Solved stands for the finish of release 0.2, and r-FPD clamps screen positions at ±4, not ±2."
    return renamed | {"note": f"{report['note']} {changes}"}


FORMAT = StoredFormat("aesop-report", [_to_version_2])
NOT_COMPARABLE = (
    "FDC, the CLaTr score, PRDC, FD-TMR and the TMR score come from small evaluators trained on this data set's train "
    "split, not from the published CLaTr and TMR. They do not compare with the paper's figures."
)
_LONGEST = ("coverage", "real-shots", "directing", "joint-task")

Job = tuple[str, int]  # a section and a seed


def evaluate(settings: Settings, workers: int = 1) -> dict[str, Any]:
    """Figures by who made the shots, then section, then measure. They do not depend on the number of `workers`."""
    evaluation = Evaluation(settings)
    sections = settings.measured
    jobs = [
        (section, seed) for section in sections for seed in range(1 if section in MEASURED_ONCE else settings.repeats)
    ]
    jobs.sort(key=lambda job: job[0] not in _LONGEST)  # so that no worker is left alone with one at the end
    waiting = [job for job in jobs if evaluation.evaluators_for(job[0])]
    ready = [job for job in jobs if job not in waiting]
    seeds: dict[tuple[str, str], list[Tally]] = defaultdict(list)
    with _workers(evaluation, min(workers, len(jobs))) as start:
        begun = start(ready)  # these run while the evaluators train
        for kind in sorted({kind for section in sections for kind in evaluation.evaluators_for(section)}):
            evaluation.evaluators.train(kind)
        for (section, _), tallies_by_maker in zip(
            with_progress("measuring", ready + waiting), chain(begun, start(waiting)), strict=True
        ):
            for maker, tally in tallies_by_maker.items():
                seeds[maker, section].append(tally)

    report: dict[str, Any] = {
        "model": evaluation.model.networks.config.name,
        "phase": settings.phase,
        "source": evaluation.data.about.get("source"),
        "split": evaluation.split,
        "seeds": settings.repeats,
        "note": NOT_COMPARABLE,
        "left_out": {},
        SOLVED: {},
        RAW: {},
        "misses": {},
    }
    for (maker, section), tallies in seeds.items():
        report["left_out"] |= {f"{section}: {name}": why for tally in tallies for name, why in tally.left_out.items()}
        if maker == SOLVED and (misses := [miss for tally in tallies for miss in tally.misses]):
            report["misses"][section] = misses
        if (maker, section) == (AUTOENCODED, "reconstruction"):
            report[section] = pooled(tallies)
        else:
            report.setdefault(maker, {})[section] = pooled(tallies)
    return FORMAT.marked(report)


@contextmanager
def _workers(evaluation: Evaluation, count: int) -> Iterator[Callable[[list[Job]], Iterable[dict[str, Tally]]]]:
    """Yield a function that starts some jobs, and gives their results in order."""
    if count <= 1:
        yield lambda jobs: (evaluation.measure(*job) for job in jobs)
        return
    # Ctrl-C ends a worker at once, where Python's own handler would let it go on to its next job.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), signal, (SIGINT, SIG_DFL))
    try:
        yield partial(pool.map, partial(_measure, evaluation.settings))
    except BrokenProcessPool as error:
        raise AesopError("a worker process died, perhaps for lack of memory; try fewer --workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


_evaluation_of_this_worker = cache(Evaluation)


def _measure(settings: Settings, job: Job) -> dict[str, Tally]:
    return _evaluation_of_this_worker(settings).measure(*job)
