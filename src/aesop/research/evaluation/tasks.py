"""The paper's two tasks, a camera for a given human and both from text, scored against a data set's own shots."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from aesop.directing.request import Request
from aesop.generation.human_features import heading
from aesop.generation.labels import OPEN
from aesop.geometry import measures as m
from aesop.geometry.arrays import Array, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS, Motion
from aesop.research.evaluation import statistics as stats
from aesop.research.evaluation.cases import Case
from aesop.research.evaluation.evaluator_inputs import camera_input, motion_input
from aesop.research.evaluation.evaluators import Embedder
from aesop.research.evaluation.observed import track_of
from aesop.research.evaluation.references import Reference
from aesop.research.evaluation.tally import Tally
from aesop.research.networks.evaluator import EMBEDDING
from aesop.research.tags import movement_tags, tag_axes
from aesop.shot import Shot

_OFF_SCREEN = 2.0  # half frames, at which a third party's copy of PulpMotion's loader clamps screen positions
_REMEMBERED = 2000  # the same references are scored again for each maker


def task_cases(references: Sequence[Reference], rng: random.Random) -> list[Case]:
    """The actor, caption and aspect of each reference, with a fresh seed."""
    return [
        Case(r.shot.actor, Request(r.setup.caption, seed=rng.getrandbits(32), aspect=r.setup.aspect), r.setup.labels)
        for r in references
    ]


def score_cameras(
    tally: Tally, shots: Sequence[Shot], references: Sequence[Reference], embedder: Embedder | None
) -> None:
    """The camera measures that both tasks share. Each shot has the length of its reference."""
    count, truths = len(shots), [reference.shot for reference in references]
    _score_tags(tally, shots, references)
    tally.add("r-FPD", stats.frechet_distance(_screen_points(truths), _screen_points(shots)), count)
    out = [m.out_share(shot.camera, shot.actor.positions, shot.aspect) for shot in shots]
    tally.add("out", float(np.average(out, weights=[len(shot.camera) for shot in shots])), count)
    for shot, truth in zip(shots, truths, strict=True):
        tally.add("rotation error (°)", np.degrees(m.turn_between(shot.camera.matrix, truth.camera.matrix).mean()))

    if embedder is None:
        tally.left_out["FDC, CLaTr score, PRDC"] = "the train split has no shot to train the camera evaluator on"
        return
    real, made = (
        embedder.series([camera_input(shot.camera, shot.actor.positions, shot.aspect) for shot in each])
        for each in (truths, shots)
    )
    _score_embeddings(
        tally, "camera", "FDC", "CLaTr score", embedder, [r.setup.caption for r in references], real, made
    )


def score_aligned_rotations(tally: Tally, shots: Sequence[Shot], references: Sequence[Reference]) -> None:
    """The paper compares rotations in world axes. This does so with both actors turned to one first heading."""
    for shot, reference in zip(shots, references, strict=True):
        turns = m.turn_between(_turns(shot), _turns(reference.shot))
        tally.add("rotation error, actors aligned (°)", np.degrees(turns.mean()))


def score_distances(tally: Tally, shots: Sequence[Shot], references: Sequence[Reference]) -> None:
    """ADE and FDE, which mean something only where the actor is the reference's."""
    for shot, reference in zip(shots, references, strict=True):
        apart = np.linalg.norm(shot.camera.position - reference.shot.camera.position, axis=1)
        tally.add("ADE (m)", apart.mean())
        tally.add("FDE (m)", apart[-1])


def score_humans(
    tally: Tally, actors: Sequence[Motion], references: Sequence[Reference], embedder: Embedder | None
) -> None:
    if embedder is None:
        tally.left_out["FD-TMR, TMR score, human PRDC"] = (
            "the train split has no captioned action to train an evaluator on"
        )
        return
    real, made = (
        embedder.series([motion_input(actor.positions) for actor in each])
        for each in ([reference.shot.actor for reference in references], actors)
    )
    _score_embeddings(tally, "motion", "FD-TMR", "TMR score", embedder, [r.action for r in references], real, made)


def _score_tags(tally: Tally, shots: Sequence[Shot], references: Sequence[Reference]) -> None:
    """The paper's F1 first. No caption says along which camera axis a follow or a shake runs, hence the other two."""
    pairs = defaultdict(list)
    for shot, reference in zip(shots, references, strict=True):
        found = movement_tags(shot.camera, FPS)[: len(reference.tags)]
        true = reference.tags[: len(found)]
        pairs["caption F1"].append((true, found))
        pairs["move F1"].append((_move_tags(reference.shot), _move_tags(shot)))
        if reference.setup.labels.shake == OPEN and not _follows(reference.shot):
            pairs["caption F1, no follow or shake"].append((true, found))
        if (active := tag_axes(true) != 0).any():
            tally.add("direction accuracy", (tag_axes(true) == tag_axes(found))[active].mean())
    for name, each in pairs.items():
        tally.add(name, stats.weighted_f1(*np.hstack(each)), len(each))


def _score_embeddings(
    tally: Tally,
    kind: str,
    distance: str,
    score: str,
    embedder: Embedder,
    captions: list[str],
    real: Array,
    made: Array,
) -> None:
    count, texts = len(made), embedder.texts(captions)
    tally.add(score, stats.matching_score(texts, made), count)
    if _enough(tally, distance, count, 2 * EMBEDDING):
        tally.add(distance, stats.frechet_distance(real, made), count)
    prefix = "human " if kind == "motion" else ""
    if _enough(tally, f"{prefix}PRDC", count, stats.CHUNKS * (stats.NEIGHBOURS + 1)):
        for name, value in zip(stats.PRDC, stats.chunked_prdc(real, made), strict=True):
            tally.add(prefix + name, value, count)
    if _enough(tally, f"{kind} retrieval", count, stats.CANDIDATES):
        ranks = stats.retrieval_ranks(texts, made, captions)
        for top in (1, 3):
            tally.add(f"{kind} retrieval, top {top}", (ranks < top).mean(), len(ranks))


def _enough(tally: Tally, measure: str, count: int, least: int) -> bool:
    if count < least:
        tally.left_out[measure] = f"it needs {least} shots, and there are only {count}"
    return count >= least


@lru_cache(_REMEMBERED)
def _follows(shot: Shot) -> bool:
    return m.follows(shot.camera, track_of(shot))


@lru_cache(_REMEMBERED)
def _move_tags(shot: Shot) -> Array:
    """The tags of the move alone."""
    return movement_tags(replace(shot.camera, position=m.move_path(shot.camera, track_of(shot), _follows(shot))), FPS)


def _screen_points(shots: Sequence[Shot]) -> Array:
    """(frames, 18) the key joints on screen in every frame of every shot."""
    points = [shot.camera.project(shot.actor.positions[:, sk.KEY_JOINTS], shot.aspect)[0] for shot in shots]
    return np.concatenate(points).reshape(-1, 2 * len(sk.KEY_JOINTS)).clip(-_OFF_SCREEN, _OFF_SCREEN)


def _turns(shot: Shot) -> Array:
    """(T, 3, 3) the camera's axes, in a world in which the actor starts facing +Z."""
    return turn_about_y(shot.camera.matrix.swapaxes(1, 2), -heading(shot.actor.positions[:1])[0])
