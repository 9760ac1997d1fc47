"""What a user asks of a run, and the preset that comes of it."""

import math
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.generation.architecture import SHIPPED
from aesop.generation.config import read_config
from aesop.research.pairs.store import KINDS
from aesop.research.text.loading import load_encoder
from aesop.research.training.presets import PRESETS, Preset, TrainingPhase, tuning
from aesop.research.training.schedule import Schedule


@dataclass(frozen=True)
class Recipe:
    """One of `PRESETS`, or else a model to `start` from: "shipped" or a folder. The rest override either."""

    preset: str | None = None
    start: str | None = None
    text_encoder: str | None = None  # as `load_encoder` takes it
    steps: int | None = None  # of every stage
    batch: int | None = None
    budget: float = 1.0  # the share of every stage's own steps

    @property
    def start_folder(self) -> Path:
        return SHIPPED if self.start == "shipped" else Path(str(self.start))

    def make(self) -> Preset:
        preset = tuning(read_config(self.start_folder)) if self.start else PRESETS[str(self.preset)]
        if self.start and not (self.start_folder / "camera_flow.safetensors").is_file():
            raise AesopError(f"{self.start_folder} has no camera_flow.safetensors; its training has not finished")
        if self.text_encoder not in (None, preset.model.text_encoder):
            preset = _with_encoder(preset, str(self.text_encoder))
        stages = {field.name: getattr(preset, field.name) for field in fields(preset)}
        changes: dict[str, Any] = {name: self._schedule(s) for name, s in stages.items() if isinstance(s, Schedule)}
        changes |= {name: self._phase(each) for name, each in stages.items() if isinstance(each, TrainingPhase)}
        return replace(preset, **changes)

    def _schedule(self, schedule: Schedule) -> Schedule:
        steps = self.steps or math.ceil(self.budget * schedule.steps)
        return replace(schedule.lasting(steps), batch=self.batch or schedule.batch)

    def _phase(self, phase: TrainingPhase) -> TrainingPhase:
        """Pairs keep their share of a batch, and none of a kind that the phase has is rounded away."""
        old, new = phase.schedule, self._schedule(phase.schedule)
        knots: dict[str, Any] = {
            kind: tuple(
                (math.ceil(step * new.steps / old.steps), pairs and max(1, pairs * new.batch // old.batch))
                for step, pairs in getattr(phase, kind)
            )
            for kind in KINDS
        }
        return replace(phase, schedule=new, **knots)


def _with_encoder(preset: Preset, name: str) -> Preset:
    return replace(preset, model=replace(preset.model, text_encoder=name, text_width=load_encoder(name).width))
