"""The two things that pairs teach: direction and intensity."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aesop.directing.request import Request
from aesop.generation.labels import AXES, ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.arrays import Array
from aesop.research.evaluation.cases import PROMPTS, Case, Motions, translations
from aesop.research.evaluation.makers import Makers
from aesop.research.evaluation.observed import track_of
from aesop.research.evaluation.references import Reference
from aesop.research.evaluation.settings import SWEEP
from aesop.research.tags import ACTIVE
from aesop.shot import Shot

_DEFAULT = 5  # the place of intensity 1 in the sweep
_EASING = 0.1  # the share at each end of a shot in which a move may be at rest
_MOVING = 0.2  # metres
_ROUNDING = 1e-6  # metres


def score_direction(makers: Makers, motions: Motions, rng: random.Random) -> None:
    """Trucks and dollies, each with its reverse on the same motion and seed. Standing still is wrong."""
    cases, asked = [], []
    for axis, name in ((m.DOLLY, "dolly"), (m.TRUCK, "truck")):
        for texts in motions.some(list(zip(*(PROMPTS["moves"][move] for move in AXES[name]), strict=True)) * 2, rng):
            motion, seed = motions.draw(rng)[1], rng.getrandbits(32)
            cases += [Case(motion, Request(text, seed=seed)) for text in texts]
            asked += [(axis, -1), (axis, 1)]
    for tally, shots in makers.film(cases):
        for shot, (axis, sign) in zip(shots, asked, strict=True):
            track, ends = track_of(shot), round(_EASING * len(shot.camera))
            steps = sign * m.net_moves(shot.camera, track, m.follows(shot.camera, track), len(track) - 1)[:, axis]
            tally.add("direction accuracy, frames", np.mean(steps[ends:-ends] * shot.fps > ACTIVE))
            tally.add("direction accuracy, shots", steps.sum() >= m.LEAST[axis])


def score_intensity(makers: Makers, motions: Motions, rng: random.Random) -> None:
    """The dial on test prompts that ask for a translation, by the path of the move alone."""
    moving = [text for text, _ in translations()]
    for text in motions.some(rng.choices(moving, k=20), rng):
        for tally, shots in makers.film(_swept(Case(motions.draw(rng)[1], Request(text, seed=rng.getrandbits(32))))):
            paths = _move_lengths(shots)
            tally.add("path never falls", never_falls(paths))
            for a, path in zip(SWEEP[::_DEFAULT], paths[::_DEFAULT], strict=True):
                tally.add(f"path at {a:g} (m)", path)
                if a != 1:
                    tally.add(f"median dial error at {a:g}", abs(path / max(paths[_DEFAULT], _ROUNDING) - a))
    for intensity in motions.some((0, 0.5, 1.5, 2) * 3, rng):
        locked, seed = rng.choice(PROMPTS["vocabulary"]["carry=locked"]), rng.getrandbits(32)
        text, labels = (
            f"{rng.choice(PROMPTS['vocabulary']['carry=track view=side'])}, {rng.choice(moving)}",
            ShotLabels(carry="track", view="side"),
        )
        cases = [
            Case(motions.draw(rng)[1], Request(locked, intensity, seed), ShotLabels(carry="locked")),
            Case(motions.draw(rng, labels)[1], Request(text, intensity, seed), labels),
        ]
        for tally, (static, tracking) in makers.film(cases):
            tally.add("static stays still", m.is_still(static.camera))
            tally.add(
                "out, tracking at any intensity",
                m.out_share(tracking.camera, tracking.actor.positions, tracking.aspect),
            )


def score_sweep(makers: Makers, cases: Sequence[Case], references: Sequence[Reference]) -> None:
    """The paper's sweep: the whole camera's travel, follow included, whatever the caption asks for."""
    for case, reference in zip(cases, references, strict=True):
        subsets = ["", *[", moving references"] * is_moving(reference)]
        for tally, shots in makers.film(_swept(case)):
            paths = np.array(list(map(camera_path_length, shots)))
            nets, moves = np.array(list(map(displacement, shots))), _move_lengths(shots)
            for a, net, path, move in zip(SWEEP, nets, paths, moves, strict=True):
                tally.add(f"path length at {a:g} (m)", path)
                tally.add(f"net displacement at {a:g} (m)", net)
                tally.add(f"path of the move at {a:g} (m)", move)
            for subset in subsets:
                tally.add(f"path never falls{subset}", never_falls(paths))
                tally.add(f"net displacement never falls{subset}", never_falls(nets))
            if moves[_DEFAULT] >= _MOVING:
                tally.add("path of the move never falls", never_falls(moves))


def is_moving(reference: Reference) -> bool:
    return displacement(reference.shot) >= _MOVING


def camera_path_length(shot: Shot) -> float:
    return m.path_length(shot.camera.position)


def displacement(shot: Shot) -> float:
    return m.path_length(shot.camera.position[[0, -1]])


def _swept(case: Case) -> list[Case]:
    return [replace(case, request=replace(case.request, intensity=a)) for a in SWEEP]


def _move_lengths(shots: Sequence[Shot]) -> Array:
    """Metres of path without the follow, for shots of one actor."""
    track = track_of(shots[0])
    return np.array([m.path_length(m.move_path(s.camera, track, m.follows(s.camera, track))) for s in shots])


def never_falls(paths: Array) -> bool:
    return bool((np.diff(paths) > -_ROUNDING).all())
