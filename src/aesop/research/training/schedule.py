"""How long, and how hard, one stage trains."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    lr: float
    warmup: int = 0
    # "drop" cuts the rate to `floor` at step `decay_from`; "linear" and "cosine" reach `floor` at the last step.
    decay: Literal["none", "drop", "linear", "cosine"] = "none"
    decay_from: int = 0
    floor: float = 0.0  # as a share of `lr`
    betas: tuple[float, float] = (0.9, 0.95)
    weight_decay: float = 0.01
    clip: float = 1.0  # gradient norm; 0 for none
    ema: float = 0.0  # decay of the averaged weights that the stage ends with; 0 for none
    muon: bool = False  # orthogonalise the updates of hidden matrices, which pays in short runs
    bf16: bool = False  # on a GPU
    intensity_lr: float | None = None  # the intensity MLP's own rate

    def lasting(self, steps: int) -> Self:
        """The same shape over another number of steps."""
        warmup, decay_from = (math.ceil(at * steps / self.steps) for at in (self.warmup, self.decay_from))
        return replace(self, steps=steps, warmup=warmup, decay_from=decay_from)

    def lr_share(self, step: int) -> float:
        """The share of `lr` in force at a step."""
        done = max(0, step - self.decay_from) / max(1, self.steps - self.decay_from)
        left = {
            "none": 1.0,
            "drop": float(step < self.decay_from),
            "linear": 1 - done,
            "cosine": (1 + math.cos(math.pi * done)) / 2,
        }[self.decay]
        return min(1.0, (step + 1) / max(1, self.warmup)) * (self.floor + (1 - self.floor) * left)
