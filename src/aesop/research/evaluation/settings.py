"""What to measure."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

SECTIONS = (
    *("reconstruction", "given-task", "joint-task", "sweep"),  # on the data set's own shots and captions
    *("prompts", "described", "variety", "direction", "intensity", "joint"),  # on its motions, with test prompts
    "directing",
)
MEASURED_ONCE = ("reconstruction", "directing")  # one has no seed, and the other draws all of its own
USUAL_SHOTS = 400
SWEEP = tuple(tenths / 10 for tenths in range(5, 16))  # intensities


@dataclass(frozen=True)
class Settings:
    data: Path
    model: Path | None = None  # a run's folder, or the shipped weights
    phase: str | None = None  # the camera flow as it stood after this phase
    split: str | None = None  # by default test, or else val, or else train
    sections: tuple[str, ...] = SECTIONS
    repeats: int = 3  # sampling seeds
    shots: int | Literal["all"] | None = None  # of the split, drawn at random; by default up to `USUAL_SHOTS`
    described: Path | None = None  # labelled descriptions of real footage
    baselines: bool = False
