"""The commands that make and convert shots, each in a fresh process."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row, duration

_SHOT_LIST = ("wide shot", "medium shot, orbit left", "close-up", "full shot, pull back")


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield benchmark.header("Command")
    bvh, to_glb = partial(benchmark.file, ending=".bvh"), ("-o", "shot.glb")
    (benchmark.folder / "shots.txt").write_text("\n".join(_SHOT_LIST))
    commands: dict[str, Callable[[int], tuple[object, ...]]] = {
        "`camera`, BVH to GLB": lambda s: ("camera", bvh(s), "slow push in", *to_glb),
        f"`camera --plan`, {len(_SHOT_LIST)} shots": lambda s: ("camera", bvh(s), "--plan", "shots.txt", *to_glb),
        "`camera --takes 8`": lambda s: ("camera", bvh(s), "slow push in", "--takes", 8, *to_glb),
        "`generate`, to GLB": lambda s: ("generate", "a person dances", "orbit left", "--seconds", s, *to_glb),
        "`explain`, with a motion": lambda s: ("explain", "WS, 24mm, dolly in 2 m as she turns", bvh(s)),
        "`inspect`, BVH": lambda s: ("inspect", bvh(s)),
        "`convert`, JSON to GLB": lambda s: ("convert", benchmark.file(s, ".json"), *to_glb),
    }
    for name, words in commands.items():
        yield name, *benchmark.by_length(lambda seconds, words=words: partial(benchmark.aesop, *words(seconds)))

    words, peaks = ("camera", benchmark.joints_file(benchmark.longest), "orbit left", *to_glb), []
    (time,) = benchmark.medians(lambda: peaks.append(benchmark.peak_megabytes(*words)))
    yield (f"`camera`, {benchmark.longest} s to GLB: {duration(time)}, and {peaks[-1]:.0f} MB at its peak",)
