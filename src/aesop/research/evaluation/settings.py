"""What to measure."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

SECTIONS = (
    *("exact", "real-shots", "framing", "two-actors", "sets"),  # whether each wish of a prompt is granted
    *("coverage", "directing", "choosing"),
    *("prompts", "described", "variety", "direction", "intensity", "joint"),  # on the motions, with plain prompts
    *("reconstruction", "given-task", "joint-task", "sweep"),  # on the data set's own shots and captions
)
MEASURED_ONCE = ("reconstruction", "directing", "real-shots", "coverage")  # the first has no seed; the rest are long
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
    pairs: Path | None = None  # a list of two-person takes
    real_shots: Path | None = None  # the folder of the described shots

    @property
    def measured(self) -> list[str]:
        """The sections asked for, but for those whose files were not given."""
        needs = {"described": self.described, "two-actors": self.pairs, "real-shots": self.real_shots}
        return [section for section in dict.fromkeys(self.sections) if needs.get(section, True)]
