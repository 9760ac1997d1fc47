"""Collecting per-shot measures into a report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from aesop.generation.labels import OPEN, ShotLabels
from aesop.geometry import measures as m
from aesop.shot import Shot

_SMOOTHNESS_FROM = 2.0  # seconds


class Tally:
    def __init__(self) -> None:
        self.values: dict[str, list[float]] = defaultdict(list)
        self.cases: Counter[str] = Counter()
        self.left_out: dict[str, str] = {}  # the reason for each measure that could not be taken
        self.misses: list[dict[str, Any]] = []  # each case that was not as its prompt asked

    def add(self, name: str, value: float | np.bool_, cases: int = 1) -> None:
        """One case's value, or a figure over a whole set of `cases`."""
        self.values[name].append(float(value))
        self.cases[name] += cases

    def extend(self, name: str, values: Sequence[float]) -> None:
        """The values of several cases."""
        if values:
            self.values[name] += map(float, values)
            self.cases[name] += len(values)

    def add_quality(self, shot: Shot, labels: ShotLabels, group: str) -> None:
        """Framing and smoothness, over the shots for which each is defined."""
        camera, positions = shot.camera, shot.actor.positions
        groups = ["", f", {group}", *[", close-ups"] * (labels.size == "close" or labels.target == "face")]
        runs_along_the_body = labels.target == "face" and any(labels.parts)
        for suffix in groups:
            self.add(f"out{suffix}", m.out_share(camera, positions, shot.aspect))
            if labels.target not in ("feet", "hands") and not runs_along_the_body:
                self.add(f"head lost{suffix}", m.head_lost_share(camera, positions, shot.aspect))
        if labels.shake != OPEN:
            return
        if labels.speed != "fast" and shot.actor.seconds >= _SMOOTHNESS_FROM:
            self.add("jerk (m/s³)", m.jerk(camera, shot.fps))
            self.add("aim jitter (°/s²)", m.aim_jitter(camera, shot.fps))
        if labels.angle != "dutch" and not np.array(labels.directions())[:, m.ROLL].any():
            self.add("peak roll (°)", np.degrees(np.abs(camera.angles[2]).max()))


def pooled(tallies: Sequence[Tally]) -> dict[str, Any]:
    """Each measure's mean over the seeds' tallies, or its median where the name says so, and its number of cases.

    `spread` is the standard deviation of the seeds' own figures.
    """
    report = {}
    for name in sorted({name for tally in tallies for name in tally.values}):
        middle = np.median if "median" in name else np.mean
        seeds = [tally.values[name] for tally in tallies if name in tally.values]
        value, cases = float(middle(np.concatenate(seeds))), sum(tally.cases[name] for tally in tallies)
        report[name] = {"value": round(value, 4), "n": cases}
        if len(seeds) > 1:
            report[name]["spread"] = round(float(np.std([middle(each) for each in seeds], ddof=1)), 4)
    return report
