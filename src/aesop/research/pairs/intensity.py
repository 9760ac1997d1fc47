"""IPA: the same shot with less and with more travel, and shots that stay still at any intensity."""

import random
from dataclasses import replace

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.measures import path_length
from aesop.research.pairs.candidate import Candidate, Checks, Funnel, Reconstruct
from aesop.research.pairs.rules import PairRules

_TRIANGLE = np.bartlett(13)[1:-1] / 6  # 11 frames
_DIRECTION_FROM = 0.25  # the intensity under which a path is too short to have a direction


def source_checks(source: Candidate, rules: PairRules) -> Checks:
    yield "long enough", len(source.camera) >= rules.source_frames
    yield "in view", np.mean(source.seen > 0) >= rules.visibility
    yield "clear of the actor", source.distance.min() >= rules.nearest


def is_null(source: Candidate, rules: PairRules) -> bool:
    return path_length(source.sweep) <= rules.null_path


def null_variant(source: Candidate, strong: bool, rules: PairRules, rng: random.Random) -> Candidate:
    return replace(source, setup=replace(source.setup, intensity=_label(strong, rules, rng)))


def active_variants(
    source: Candidate,
    rules: PairRules,
    reconstruct: Reconstruct | None,
    rng: random.Random,
    funnel: Funnel,
    tries: Funnel,
) -> list[Candidate]:
    """A weak and a strong variant, or none. `funnel` counts sources, and `tries` the labels tried on them."""
    if not funnel.passes(_active_checks(source, rules)):
        return []
    decoded = source.with_camera(reconstruct(source.setup, source.camera)[0]) if reconstruct else source
    variants = []
    for name, strong in (("has a weak variant", False), ("has a strong variant", True)):
        scaled = (_scaled(source, _label(strong, rules, rng)) for _ in range(rules.labels_tried))
        found = next((v for v in scaled if tries.passes(_target_checks(source, decoded, v, rules, reconstruct))), None)
        if not funnel.passes([(name, found is not None)]) or found is None:
            return []
        variants.append(found)
    return variants


def _label(strong: bool, rules: PairRules, rng: random.Random) -> float:
    bins = len(rules.label_bins)
    weak = (rng.choices(range(bins), rules.label_bins)[0] + rng.random()) / bins
    return 2 - weak if strong else weak


def _scaled(source: Candidate, a: float) -> Candidate:
    """p′ = p₀ + a (s − s₀) + min(a, 1) (r − r₀), where s is the smoothed path and r = p − s."""
    setup = replace(source.setup, intensity=a)
    if source.on_rig:
        return replace(source.with_move_scaled(a), setup=setup)
    p = source.camera.position
    s = np.lib.stride_tricks.sliding_window_view(np.pad(p, ((5, 5), (0, 0)), "reflect"), 11, axis=0) @ _TRIANGLE
    r = p - s
    return replace(source.with_positions(p[0] + a * (s - s[0]) + min(a, 1) * (r - r[0])), setup=setup)


def _active_checks(source: Candidate, rules: PairRules) -> Checks:
    path = path_length(source.sweep)
    yield "travels", path >= rules.active_path
    yield "spans", np.linalg.norm(np.ptp(source.sweep, axis=0)) >= rules.active_span
    yield "no jump", _rates(source.sweep, 1).max() <= rules.largest_step * path


def _target_checks(
    source: Candidate, decoded: Candidate, variant: Candidate, rules: PairRules, reconstruct: Reconstruct | None
) -> Checks:
    a, path = float(np.mean(variant.setup.intensity)), path_length(source.sweep)
    yield "tried", True
    yield "changes enough", abs(a - 1) * path >= rules.least_change
    ratio = path_length(variant.sweep) / path
    yield "path ratio", abs(ratio - a) <= rules.path_error
    speeds = [np.sqrt(np.square(_rates(shot.sweep, 1)).mean()) for shot in (variant, source)]
    yield "speed ratio", abs(ratio - speeds[0] / speeds[1]) <= rules.speed_error
    courses = [unit(np.diff(shot.sweep, axis=0).ravel()) for shot in (variant, source)]
    yield "same direction", a < _DIRECTION_FROM or float(courses[0] @ courses[1]) >= rules.direction_cosine
    yield "dynamics", _within_dynamics(variant.path, rules)
    yield "distance", rules.nearest <= variant.distance.min() and variant.distance.max() <= rules.farthest
    yield "in view", np.mean(source.seen > 0) - np.mean(variant.seen > 0) <= rules.visibility_loss
    yield "not half out", np.mean(variant.seen < 0.5) - np.mean(source.seen < 0.5) <= rules.severe_increase
    if reconstruct:
        again = variant.with_camera(reconstruct(variant.setup, variant.camera)[0])
        yield (
            "decoded: path ratio",
            abs(path_length(again.sweep) / max(path_length(decoded.sweep), 1e-9) - a) <= rules.decoded_path_error,
        )


def within_limits(rules: PairRules, path: Array, pelvis: Array) -> bool:
    """Whether a camera's path is as slow, smooth and near as the rules want a variant's to be."""
    return bool(np.linalg.norm(path - pelvis, axis=1).max() <= rules.farthest) and _within_dynamics(path, rules)


def _within_dynamics(path: Array, rules: PairRules) -> bool:
    limits = enumerate(rules.dynamics[: len(path) - 1], 1)
    return all(np.quantile(_rates(path, order), 0.95) <= top for order, top in limits)


def _rates(path: Array, order: int) -> Array:
    return np.linalg.norm(np.diff(path, order, axis=0), axis=1)
