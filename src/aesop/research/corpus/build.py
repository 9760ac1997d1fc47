"""A folder to a data set. The same files and seed give the same set, however many processes share the work."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.generation.human_features import positions_to_features
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import FPS, Motion, World
from aesop.io.readers import read_motion
from aesop.research.corpus.action_windows import training_windows
from aesop.research.corpus.cleaning import clean, mirror
from aesop.research.corpus.dataset import Action, Dataset, ShotSetup, Window, pack_camera, write_rows
from aesop.research.corpus.filming import MadeShot, film
from aesop.research.corpus.gaits import stitch_gait
from aesop.research.corpus.house_look import HouseLook
from aesop.research.corpus.looks import Look
from aesop.research.corpus.own_shots import ReadPrompt, own_piece, own_takes, standard_shot
from aesop.research.corpus.pulpmotion import PulpMotion, is_pulpmotion
from aesop.research.corpus.shakes import Shakes
from aesop.research.corpus.sources import Clip, Pair, read_clips, read_pairs, unpacked
from aesop.research.corpus.writer import Piece, Workers, write_set
from aesop.spec.text import CLIP
from aesop.storage.atomic import replacing_folder

_USUAL_SHOTS = 9
_OF_A_PAIR = 1.5  # times as many, of each of its actors
_HOUSE_SHOTS = 700  # shared among the clips of a small set with a look of its own, which they must show for every move
_TYPICAL_SECONDS = 8.0  # a longer motion gets fewer shots a second, since it mostly repeats itself
_STITCHED_SECONDS = (5, 12)
_STITCHED_TURN = 0.8  # radians, a standard deviation
_FILM_CLIPS_AT_ONCE = 32


def build(
    source: Path,
    output: Path,
    *,
    shots: float | None = None,
    shakes: Path | None = None,
    splits: str | None = None,
    read: ReadPrompt | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Dataset:
    """Write a data set to the new folder `output`, from PulpMotion or from motion and shot files.

    The search makes about `shots` shots of each 8 s motion and of its mirror. `read` makes labels of the
    prompt of a shot file; without it, the labels are only what can be measured. `splits` names PulpMotion's lists.
    """
    is_film = is_pulpmotion(source)
    if is_film and (shots is not None or shakes):
        raise AesopError("PulpMotion has its own cameras, so --shots and --shakes do not apply")
    if splits and not is_film:
        raise AesopError(f"--splits is for PulpMotion, and {source} is not that; give splits in clips.jsonl")
    with replacing_folder(output) as folder, Workers(workers) as team:
        if is_film:
            pulp, splits = PulpMotion(source), splits or "paper"
            about = {"source": "pulpmotion", "splits": splits} | ({"text_encoder": CLIP} if pulp.with_text else {})
            pieces = team.each("clips", pulp.piece, pulp.clips(splits), _FILM_CLIPS_AT_ONCE)
            write_set(folder, pieces, about, pulp.has_tags)
        else:
            clips, recorded, listed = read_clips(source), Shakes(shakes, FPS), source / "pairs.jsonl"
            pairs = read_pairs(listed) if listed.is_file() else []
            with unpacked(source, clips) as root:
                write_set(folder, _from_files(team, clips, pairs, root, shots, recorded, read, seed), {"seed": seed})
        write_rows(folder / "skipped.jsonl", ({"file": name, "cause": cause} for name, cause in team.skipped.items()))
    return Dataset(output)


def _from_files(
    team: Workers,
    clips: list[Clip],
    pairs: list[Pair],
    root: Path,
    shots: float | None,
    shakes: Shakes,
    read: ReadPrompt | None,
    seed: int,
) -> Iterator[Piece]:
    """The user's own shots come first, since the synthesised ones take their look."""
    house = HouseLook()
    if shot_files := [clip for clip in clips if clip.is_shot]:
        for take in chain.from_iterable(team.each("shots", partial(own_takes, root=root), shot_files)):
            yield own_piece(take, read, house, seed)
    clips, looks = [clip for clip in clips if clip.file not in team.skipped], []
    if house:
        looks = house.looks(random.Random(seed))
    if shots is None:
        shots = max(_USUAL_SHOTS, _HOUSE_SHOTS / len(clips)) if house else _USUAL_SHOTS
    make = partial(_pieces, root=root, shots=shots, shakes=shakes, looks=looks, seed=seed)
    yield from chain.from_iterable(team.each("clips", make, clips))
    if shots and pairs:
        make_pair = partial(_pair_pieces, root=root, shots=shots, shakes=shakes, looks=looks, seed=seed)
        yield from chain.from_iterable(team.each("pairs", make_pair, pairs))


def _pieces(clip: Clip, root: Path, shots: float, shakes: Shakes, looks: Sequence[Look], seed: int) -> list[Piece]:
    """All that is synthesised from one clip. An actor whom the user saw fit to film is not cleaned."""
    if clip.is_shot:
        shot = standard_shot(root / clip.file)
        stretches, action = [(0.0, shot.actor)], shot.request.get("action")
        if isinstance(action, str) and action.strip() and not clip.captions:
            clip = replace(clip, captions=[{"text": action}])
    else:
        stretches = clean(read_motion(root / clip.file))
    if not stretches:
        raise AesopError("no second of it shows an actor on the floor")
    pieces = []
    for start, cleaned in stretches:
        sides = _both_sides([cleaned], shots, shakes, looks, f"{seed} {clip.file} {start}")
        for mirrored in (False, True):
            rng = random.Random(f"{seed} {clip.file} {start} {mirrored}")
            motion = mirror(cleaned) if mirrored else cleaned
            turn = rng.gauss(0, _STITCHED_TURN) * rng.choice((0, 1))
            gait = stitch_gait(motion, rng.uniform(*_STITCHED_SECONDS), turn)
            for each in (motion, gait) if gait else (motion,):
                about = {"file": clip.file, "split": clip.split, "start": start, "mirrored": mirrored}
                about |= {"label": clip.label, "topic": clip.topic}
                # The shots of a gait are few, since its cycles are all alike.
                made = _film([each], shots / 2, shakes, looks, rng) if each is gait else sides[mirrored]
                filmed = _stored(made, rng)
                actions = _actions(each, clip, None if each is gait else start, mirrored, seed)
                features = positions_to_features(each.positions).astype(np.float16)
                pieces.append(Piece(about | {"stitched": each is gait}, each.positions, features, filmed, actions))
    return pieces


def _pair_pieces(pair: Pair, root: Path, shots: float, shakes: Shakes, looks: Sequence[Look], seed: int) -> list[Piece]:
    """Each of two actors in turn, with the other beside them. They are not cleaned, which would part their worlds."""
    both, pieces = {file: read_motion(root / file).resampled(FPS) for file in (pair.a, pair.b)}, []
    frames = min(map(len, both.values()))
    for files in ((pair.a, pair.b), (pair.b, pair.a)):
        world, name = World.of(both[files[0]]), f"{seed} {files}"
        actors = [Motion(world.to_standard(both[file].positions[:frames]), FPS, 0.0) for file in files]
        for mirrored, made in enumerate(_both_sides(actors, _OF_A_PAIR * shots, shakes, looks, name)):
            positions = (mirror(actors[0]) if mirrored else actors[0]).positions
            about = {"file": files[0], "split": pair.split, "start": 0.0, "mirrored": bool(mirrored), "stitched": False}
            features, stored = positions_to_features(positions).astype(np.float16), _stored(made, random.Random(name))
            pieces.append(Piece(about | {"with": files[1]}, positions, features, stored, []))
    return pieces


def _both_sides(
    actors: list[Motion], shots: float, shakes: Shakes, looks: Sequence[Look], seed: str
) -> tuple[list[MadeShot], list[MadeShot]]:
    """Shots of the actors, and of their mirror image. Those are the same shots, unless a house's look has a side."""
    rng = random.Random(f"{seed} shots")
    made = _film(actors, shots, shakes, looks, rng)
    if looks:
        return made, _film([mirror(actor) for actor in actors], shots, shakes, looks, rng)
    return made, [shot.mirrored() for shot in made if shot.has_a_mirror_image]


def _film(
    actors: list[Motion], shots: float, shakes: Shakes, looks: Sequence[Look], rng: random.Random
) -> list[MadeShot]:
    count = shots * (actors[0].seconds / _TYPICAL_SECONDS) ** 0.6
    return list(film([actor.positions for actor in actors], count, shakes, rng, looks))


def _stored(shots: list[MadeShot], rng: random.Random) -> list[tuple[ShotSetup, Array]]:
    return [(shot.setup(rng), pack_camera(shot.camera)) for shot in shots]


def _actions(motion: Motion, clip: Clip, start: float | None, mirrored: bool, seed: int) -> list[Action]:
    """`start` is where the motion begins in the clip, or None for a stitched gait."""
    rng = random.Random(f"{seed} {clip.file} {start} {mirrored} actions")
    windows = training_windows(
        motion, label=clip.label, topic=clip.topic, captions=clip.captions, start=start, mirrored=mirrored, rng=rng
    )
    return [Action(Window(0, each.start, each.frames), each.captions, each.weight) for each in windows]
