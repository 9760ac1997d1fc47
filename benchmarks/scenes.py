"""Several actors, sets, shot lists and coverage, each small and large."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import aesop
from benchmarks.benchmark import Benchmark
from benchmarks.halls import hall, write_gltf, write_obj
from benchmarks.tables import Row

_SHOT_SECONDS = 4


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield "", "Small", "Large"
    for part in (_actors, _sets, _edits):
        yield from part(benchmark)


def _actors(benchmark: Benchmark) -> Iterator[Row]:
    casts = [benchmark.actors(benchmark.usual, count) for count in (2, 8)]
    yield "**Actors**", *(str(len(cast)) for cast in casts)
    yield "`camera`", *benchmark.per_shot(*map(benchmark.cameras, casts))
    yield "`cover`", *benchmark.medians(*(partial(benchmark.model.cover, cast) for cast in casts))
    words = ["camera", "0.npz", "orbit left", "-o", "shot.glb"]
    for number, actor in enumerate(casts[-1]):
        np.savez(benchmark.folder / f"{number}.npz", joints=actor.positions, fps=actor.fps)
    others = [[word for number in range(1, len(cast)) for word in ("--with", f"{number}.npz")] for cast in casts]
    yield (
        "`aesop camera --with`, to GLB",
        *benchmark.medians(*(partial(benchmark.aesop, *words, *each) for each in others)),
    )


def _sets(benchmark: Benchmark) -> Iterator[Row]:
    motion, counts = benchmark.motion(benchmark.usual), (2_000, 20_000) if benchmark.quick else (200_000, 2_000_000)
    yield "**Triangles in a set**", *(f"{count:,}" for count in counts)
    halls = [hall(motion, count) for count in counts]
    for ending, write in ((".obj", write_obj), (".gltf", write_gltf)):
        paths = [benchmark.folder / f"hall-{count}{ending}" for count in counts]
        for scenery, path in zip(halls, paths, strict=True):
            write(scenery, path)
        yield f"`read_set`, `{ending}`", *benchmark.medians(*(partial(aesop.read_set, path) for path in paths))
    first = (partial(benchmark.model.camera, motion, "orbit left", set=scenery) for scenery in halls)
    yield "The first `camera`, which indexes it", *benchmark.medians(*first, patience=0)
    yield "`camera`", *benchmark.per_shot(*(benchmark.cameras([motion], set=scenery) for scenery in halls))
    yield "`cover`", *benchmark.medians(*(partial(benchmark.model.cover, motion, set=scenery) for scenery in halls))
    yield "`stream`", *benchmark.medians(*(partial(benchmark.stream, motion, set=scenery) for scenery in halls))
    shots = (benchmark.model.camera(motion, "orbit left", set=scenery) for scenery in halls)
    depths = (partial(shot.save, benchmark.folder / "shot.depth.mp4", preset="wan", frames=81) for shot in shots)
    yield "`save`, 81 frames of depth for Wan", *([] if benchmark.quick else benchmark.medians(*depths))
    words = "camera", benchmark.file(benchmark.usual, ".bvh"), "orbit left", "-o", "shot.glb", "--set"
    yield (
        "`aesop camera --set`, to GLB",
        *benchmark.medians(*(partial(benchmark.aesop, *words, path) for path in paths)),
    )


def _edits(benchmark: Benchmark) -> Iterator[Row]:
    motions, model = [benchmark.motion(s) for s in (8 if benchmark.quick else 60, benchmark.longest)], benchmark.model
    yield "**Length of an edit**", *(f"{motion.seconds:.0f} s" for motion in motions)
    paths = [benchmark.folder / f"shots-{len(motion)}.csv" for motion in motions]
    for motion, path in zip(motions, paths, strict=True):
        rows = (
            f'{n},{_SHOT_SECONDS},"{benchmark.prompt()}"\n' for n in range(1, 1 + int(motion.seconds) // _SHOT_SECONDS)
        )
        path.write_text("".join(["shot,seconds,description\n", *rows]))
    yield (
        f"`read_plan`, a sheet of {_SHOT_SECONDS} s shots",
        *benchmark.medians(*(partial(aesop.read_plan, p) for p in paths)),
    )
    filming = (
        partial(model.camera, motion, aesop.read_plan(path)) for motion, path in zip(motions, paths, strict=True)
    )
    yield "`camera`, with that list", *benchmark.medians(*filming)
    files = [benchmark.joints_file(round(motion.seconds)) for motion in motions]
    edits = [benchmark.folder / f"edit-{len(motion)}.json" for motion in motions]
    covering = (partial(benchmark.aesop, "cover", file, "-o", edit) for file, edit in zip(files, edits, strict=True))
    yield "`aesop cover`, to JSON", *benchmark.medians(*covering)
    shots, to = list(map(aesop.read_shot, edits)), benchmark.folder.joinpath
    to("edit.mp4").touch()  # for the timeline to point at
    for name, write in {
        "`write_plan`": partial(aesop.write_plan, path=to("edit.csv")),
        "`save`, a timeline": partial(aesop.Shot.save, path=to("edit.otio")),
        "`save`, a storyboard": partial(aesop.Shot.save, path=to("edit.png")),
        "`save`, GLB with a camera a shot": partial(aesop.Shot.save, path=to("edit.glb"), shot_cameras=True),
    }.items():
        yield name, *benchmark.medians(*(partial(write, shot) for shot in shots))
