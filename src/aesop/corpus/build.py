"""Motion files to a data set. The same files and seed give the same set, however many processes share the work."""

import json
import multiprocessing
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from aesop.arrays import Array
from aesop.atomic import replacing_folder
from aesop.body.features import FPS, positions_to_features
from aesop.body.motion import Motion
from aesop.corpus.action_windows import training_windows
from aesop.corpus.cleaning import clean, mirror
from aesop.corpus.dataset import (
    FORMAT,
    VERSION,
    Action,
    Dataset,
    Setup,
    Window,
    pack_camera,
    read_described,
    write_rows,
)
from aesop.corpus.filming import film
from aesop.corpus.gaits import stitch_gait
from aesop.corpus.shakes import Shakes
from aesop.corpus.sources import Clip, read_clips, unpacked
from aesop.errors import AesopError
from aesop.progress import progress_bar
from aesop.ragged import writing
from aesop.readers import read_motion

_TYPICAL_SECONDS = 8.0  # a longer motion gets fewer shots a second, since it mostly repeats itself
_STITCHED_SECONDS = (5, 12)
_STITCHED_TURN = 0.8  # radians, a standard deviation


@dataclass(frozen=True)
class _Piece:
    """One motion of the set, with all that is made from it. Its windows name motion 0."""

    about: dict[str, object]
    positions: Array
    features: Array
    shots: list[tuple[Setup, Array]]
    actions: list[Action]


def build(
    source: Path,
    output: Path,
    *,
    shots: float = 11,
    shakes: Path | None = None,
    described: Path | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Dataset:
    """Write a data set to the new folder `output`, with about `shots` shots of each 8 s motion and of its mirror."""
    clips = read_clips(source)
    footage = read_described(described, "train") if described else []
    recorded = Shakes(shakes, FPS)
    with unpacked(source, clips) as root, replacing_folder(output) as folder:
        make = partial(_pieces, root=root, shots=shots, shakes=recorded, seed=seed)
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
            _write(folder, _usable(clips, pool.map(make, clips)))
        write_rows(folder / "described.jsonl", footage)
        (folder / "dataset.json").write_text(json.dumps({"format": FORMAT, "version": VERSION, "seed": seed}))
    return Dataset(output)


def _pieces(clip: Clip, root: Path, shots: float, shakes: Shakes, seed: int) -> list[_Piece] | str:
    """All that comes of one clip, or why it is skipped."""
    try:
        stretches = clean(read_motion(root / clip.file))
    except (AesopError, OSError) as error:
        return str(error)
    pieces = []
    for start, cleaned in stretches:
        for mirrored in (False, True):
            rng = random.Random(f"{seed} {clip.file} {start} {mirrored}")
            motion = mirror(cleaned) if mirrored else cleaned
            turn = rng.gauss(0, _STITCHED_TURN) * rng.choice((0, 1))
            gait = stitch_gait(motion, rng.uniform(*_STITCHED_SECONDS), turn)
            for each in (motion, gait) if gait else (motion,):
                about = {"file": clip.file, "split": clip.split, "start": start, "mirrored": mirrored}
                count = shots * (each.seconds / _TYPICAL_SECONDS) ** 0.6
                filmed = [(setup, pack_camera(camera)) for setup, camera in film(each.positions, count, shakes, rng)]
                actions = _actions(each, clip, None if each is gait else start, mirrored, seed)
                features = positions_to_features(each.positions).astype(np.float16)
                pieces.append(_Piece(about | {"stitched": each is gait}, each.positions, features, filmed, actions))
    return pieces or "no second of it shows an actor on the floor"


def _actions(motion: Motion, clip: Clip, start: float | None, mirrored: bool, seed: int) -> list[Action]:
    """`start` is where the motion begins in the clip, or None for a stitched gait."""
    rng = random.Random(f"{seed} {clip.file} {start} {mirrored} actions")
    windows = training_windows(
        motion, label=clip.label, topic=clip.topic, captions=clip.captions, start=start, mirrored=mirrored, rng=rng
    )
    return [Action(Window(0, each.start, each.frames), each.captions, each.weight) for each in windows]


def _usable(clips: list[Clip], results: Iterator[list[_Piece] | str]) -> Iterator[_Piece]:
    with progress_bar("clips", len(clips)) as advance:
        for clip, result in zip(clips, results, strict=True):
            if isinstance(result, str):
                print(f"skipped {clip.file}: {result}", file=sys.stderr)
            else:
                yield from result
            advance("")


def _write(folder: Path, pieces: Iterator[_Piece]) -> None:
    motions: list[dict[str, object]] = []
    shots, actions = [], []
    with (
        writing(folder / "positions") as positions,
        writing(folder / "features", np.float16) as features,
        writing(folder / "cameras") as cameras,
    ):
        for number, piece in enumerate(pieces):
            motions.append(piece.about)
            positions.append(piece.positions)
            features.append(piece.features)
            actions += [replace(action, window=replace(action.window, motion=number)) for action in piece.actions]
            for setup, camera in piece.shots:
                shots.append(replace(setup, window=replace(setup.window, motion=number)))
                cameras.append(camera)
    if not shots:
        raise AesopError("no clip could be used, so there is no data set to write")
    for name, rows in (("motions", motions), ("shots", shots), ("actions", actions)):
        write_rows(folder / f"{name}.jsonl", rows)
