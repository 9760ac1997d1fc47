"""The plot of the intensity sweep."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from aesop.research.evaluation.settings import SWEEP
from aesop.storage.atomic import replacing

_PANELS = ("path length", "net displacement", "path of the move")


def plot_sweep(sweeps: Mapping[str, Mapping[str, Any]], path: Path) -> None:
    """One curve for each named `sweep` section, in a band of its spread over seeds."""
    figure = Figure((10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    for axes, measure in zip(panels, _PANELS, strict=True):
        for name, sweep in sweeps.items():
            figures = [sweep[f"{measure} at {a:g} (m)"] for a in SWEEP]
            mean, spread = np.array([(each["value"], each.get("spread", 0)) for each in figures]).T
            axes.plot(SWEEP, mean, marker="o", markersize=3, label=name.replace("$", r"\$"))
            axes.fill_between(SWEEP, mean - spread, mean + spread, alpha=0.2)
        axes.set(title=measure.capitalize(), xlabel="Intensity")
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="Mean over shots (m)", ylim=(0, None))
    panels[0].legend(frameon=False, loc="lower right")
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=100)
