"""The public calls, warm. Reading the prompt, the flow and the solver are all counted."""

from collections.abc import Callable, Iterator
from functools import partial

import aesop
from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row, duration

_BEATS, _TAKES = 4, 8
_TIMED = "MCU, 50mm, dolly in 1 m as she turns"


def measure(benchmark: Benchmark) -> Iterator[Row]:
    model, prompt, spec = benchmark.model, benchmark.prompt, benchmark.model.read(_TIMED)

    def camera(seconds: int, fps: float = 30, **options: object) -> Callable[[], object]:
        motion = benchmark.motion(seconds).resampled(fps)
        return lambda: model.camera(motion, prompt(), **options)

    def beats(seconds: int) -> Callable[[], object]:
        motion = benchmark.motion(seconds)
        return lambda: model.camera(motion, [aesop.Beat(prompt(), seconds / _BEATS) for _ in range(_BEATS)])

    def pins(seconds: int) -> Callable[[], object]:
        path = benchmark.shot(seconds).camera.position
        return camera(seconds, pins=[aesop.Pin(frame, path[frame]) for frame in (0, len(path) - 1)])

    def takes(seconds: int) -> Callable[[], object]:
        motion = benchmark.motion(seconds)
        return lambda: model.takes(motion, prompt(), _TAKES)

    def contact_sheet(seconds: int) -> Callable[[], object]:
        shots = model.takes(benchmark.motion(seconds), prompt(), _TAKES)
        return partial(aesop.write_contact_sheet, shots, benchmark.folder / "takes.png")

    def generate(seconds: int) -> Callable[[], object]:
        return lambda: model.generate("a person dances", prompt(), seconds=seconds, seed=benchmark.seed())

    yield benchmark.header("Call")
    for name, call_for in {
        "`camera`": camera,
        "`camera`, at 120 fps": partial(camera, fps=120),
        "`camera`, timed to an event": lambda s: partial(model.camera, benchmark.motion(s), _TIMED),
        "`camera`, from that prompt's `ShotSpec`": lambda s: partial(model.camera, benchmark.motion(s), spec),
        f"`camera`, with {_BEATS} beats": beats,
        "`camera`, with 2 pins": pins,
        "`camera`, keeping half a shot": lambda s: camera(s, keep=[aesop.Keep(benchmark.shot(s), 0, s / 2)]),
        f"`takes`, {_TAKES} of them": takes,
        "`write_contact_sheet`, of those": contact_sheet,
        "`stream`, a frame at a time": lambda seconds: partial(benchmark.stream, benchmark.motion(seconds)),
        "`generate`": generate,
    }.items():
        yield name, *benchmark.by_length(call_for)
    (reading,) = benchmark.medians(partial(model.read, _TIMED))
    yield (f"`read`, a prompt: {duration(reading)}",)
    (loading,) = benchmark.medians(lambda: aesop.load().camera(benchmark.motion(benchmark.usual), prompt()))
    yield (f"`load` and a first `camera`, {benchmark.usual} s: {duration(loading)}",)
