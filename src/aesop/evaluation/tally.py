"""Collecting per-shot measures into a report."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from aesop.brief import OPEN, Brief
from aesop.camera import measures as m
from aesop.shot import Shot

# A model's `camera`, with `raw` already chosen.
Shoot = Callable[..., Shot]
_SMOOTHNESS_FROM = 2.0  # seconds


class Tally:
    def __init__(self) -> None:
        self.values: dict[str, list[float]] = defaultdict(list)

    def add(self, name: str, value: float | np.bool_) -> None:
        self.values[name].append(float(value))

    def add_quality(self, shot: Shot, brief: Brief, group: str) -> None:
        """Framing and smoothness, over the shots for which each is defined."""
        camera, positions = shot.camera, shot.actor.positions
        groups = ["", f", {group}", *[", close-ups"] * (brief.size == "close" or brief.target == "face")]
        runs_along_the_body = brief.target == "face" and any(brief.parts)
        for suffix in groups:
            self.add(f"out{suffix}", m.out_share(camera, positions, shot.aspect))
            if brief.target not in ("feet", "hands") and not runs_along_the_body:
                self.add(f"head lost{suffix}", m.head_lost_share(camera, positions, shot.aspect))
        if brief.shake != OPEN:
            return
        if brief.speed != "fast" and shot.actor.seconds >= _SMOOTHNESS_FROM:
            self.add("jerk (m/s³)", m.jerk(camera, shot.fps))
            self.add("aim jitter (°/s²)", m.aim_jitter(camera, shot.fps))
        if brief.angle != "dutch" and not np.array(brief.directions())[:, m.ROLL].any():
            self.add("peak roll (°)", np.degrees(np.abs(camera.angles[2]).max()))

    def report(self) -> dict[str, Any]:
        """The mean of each measure, or the median where its name says so, and the number of cases."""
        return {
            name: {"value": round(float((np.median if "median" in name else np.mean)(values)), 4), "n": len(values)}
            for name, values in sorted(self.values.items())
        }
