"""The public calls, warm. Each has new words, so encoding the text is counted, as is the finish."""

from collections.abc import Callable, Iterator
from functools import partial

import aesop
from benchmarks.bench import ACTION, Bench
from benchmarks.tables import Row, duration

_BEATS, _TAKES = 4, 8


def measure(bench: Bench) -> Iterator[Row]:
    model, prompt = bench.model, bench.prompt

    def camera(seconds: int, fps: float = 30, **options: object) -> Callable[[], object]:
        motion = bench.motion(seconds).resampled(fps)
        return lambda: model.camera(motion, prompt(), **options)

    def beats(seconds: int) -> Callable[[], object]:
        motion = bench.motion(seconds)
        return lambda: model.camera(motion, [aesop.Beat(prompt(), seconds / _BEATS) for _ in range(_BEATS)])

    def pins(seconds: int) -> Callable[[], object]:
        path = bench.shot(seconds).camera.position
        return camera(seconds, pins=[aesop.Pin(frame, path[frame]) for frame in (0, len(path) - 1)])

    def takes(seconds: int) -> Callable[[], object]:
        motion = bench.motion(seconds)
        return lambda: model.takes(motion, prompt(), _TAKES)

    def contact_sheet(seconds: int) -> Callable[[], object]:
        shots = model.takes(bench.motion(seconds), prompt(), _TAKES)
        return partial(aesop.write_contact_sheet, shots, bench.folder / "takes.png")

    def streamed(motion: aesop.Motion) -> None:
        stream = model.stream(prompt(), fps=motion.fps)
        for joints in motion.positions:
            stream.push(joints)
        stream.close()

    def generate(seconds: int) -> Callable[[], object]:
        return lambda: model.generate(f"{ACTION}, take {bench.seed()}", prompt(), seconds=seconds, seed=bench.seed())

    yield bench.header("Call")
    for name, call_for in {
        "`camera`": camera,
        "`camera`, at 120 fps": partial(camera, fps=120),
        "`camera`, with a fixed lens": partial(camera, lens=35),
        f"`camera`, with {_BEATS} beats": beats,
        "`camera`, with 2 pins": pins,
        "`camera`, keeping half a shot": lambda s: camera(s, keep=[aesop.Keep(bench.shot(s), 0, s / 2)]),
        f"`takes`, {_TAKES} of them": takes,
        "`write_contact_sheet`, of those": contact_sheet,
        "`stream`, a frame at a time": lambda seconds: partial(streamed, bench.motion(seconds)),
        "`generate`": generate,
    }.items():
        yield name, *bench.by_length(call_for)
    yield (f"`generate`, 30 s: {duration(bench.medians(generate(30))[0])}",)
    (loading,) = bench.medians(lambda: aesop.load().camera(bench.motion(bench.usual), prompt()))
    yield (f"`load` and a first `camera`, {bench.usual} s: {duration(loading)}",)
