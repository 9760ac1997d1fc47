"""The one training loop. A run that is stopped at any moment resumes to the same weights."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from aesop.atomic import replacing
from aesop.errors import AesopError
from aesop.progress import progress_bar
from aesop.training.muon import Muon
from aesop.training.schedule import Schedule

# Builds its own batch, on the model's device, using no randomness but the generator's and torch's.
LossFn = Callable[[int, np.random.Generator], Tensor]

_SECONDS_BETWEEN_CHECKPOINTS = 60
_SMALLEST_MUON_SIDE = 96  # narrower matrices are inputs and outputs, which do better under AdamW


def fit(model: nn.Module, loss_fn: LossFn, schedule: Schedule, checkpoint: Path, seed: int = 0) -> None:
    """Train `model` in place, from `checkpoint` if that exists. It ends in eval mode, with its averaged weights."""
    state = _State(model, schedule)
    if checkpoint.exists():
        state.restore(load_file(checkpoint))
    device = next(model.parameters()).device
    model.train()
    saved_at, mean_loss = time.monotonic(), None
    with progress_bar(checkpoint.stem, schedule.steps, state.step) as advance:
        while state.step < schedule.steps:
            # Seeding every step afresh is what makes a resumed run equal an unbroken one.
            rng = np.random.default_rng([seed, state.step])
            torch.manual_seed(int(rng.integers(2**62)))
            with torch.autocast(device.type, torch.bfloat16, enabled=schedule.bf16 and device.type == "cuda"):
                loss = loss_fn(state.step, rng)
            if not loss.isfinite():
                raise AesopError(f"{checkpoint.stem}: the loss is {loss.item()} at step {state.step}; training stopped")
            loss.backward()
            state.update()
            mean_loss = loss.item() if mean_loss is None else 0.98 * mean_loss + 0.02 * loss.item()
            advance(f"loss {mean_loss:.4g}")
            if state.step == schedule.steps or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                with replacing(checkpoint) as scratch:
                    save_file(state.tensors(), scratch)
                saved_at = time.monotonic()
    model.load_state_dict(state.average, strict=False)
    model.eval()


class _State:
    """Everything that changes as a model trains."""

    def __init__(self, model: nn.Module, schedule: Schedule) -> None:
        self.model, self.schedule, self.step = model, schedule, 0
        self.weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        self.average = {name: weight.detach().clone() for name, weight in self.weights.items() if schedule.ema}
        hidden, intensity, rest = [], [], []
        for name, weight in self.weights.items():
            if name.startswith("intensity."):
                intensity.append(weight)
            elif schedule.muon and weight.ndim == 2 and min(weight.shape) >= _SMALLEST_MUON_SIDE:
                hidden.append(weight)
            else:
                rest.append(weight)
        intensity_lr = schedule.intensity_lr or schedule.lr
        groups: list[dict[str, Any]] = [{"params": rest}, {"params": intensity, "lr": intensity_lr}]
        self.optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups, schedule.lr, schedule.betas, weight_decay=schedule.weight_decay, fused=True)
        ]
        if hidden:
            self.optimisers.append(Muon(hidden, schedule.lr, schedule.weight_decay))
        self.peak_rates = [(group, group["lr"]) for each in self.optimisers for group in each.param_groups]

    def update(self) -> None:
        if self.schedule.clip:
            nn.utils.clip_grad_norm_(self.weights.values(), self.schedule.clip)
        for group, rate in self.peak_rates:
            group["lr"] = rate * self.schedule.lr_share(self.step)
        for optimiser in self.optimisers:
            optimiser.step()
            optimiser.zero_grad()
        self.step += 1
        for name, average in self.average.items():
            average.lerp_(self.weights[name].detach(), max(1 - self.schedule.ema, 1 / self.step))

    def tensors(self) -> dict[str, Tensor]:
        tensors = {"step": torch.tensor(self.step)}
        tensors |= {f"model/{name}": value.contiguous() for name, value in self.model.state_dict().items()}
        tensors |= {f"average/{name}": value for name, value in self.average.items()}
        for number, optimiser in enumerate(self.optimisers):
            for index, moments in optimiser.state_dict()["state"].items():
                tensors |= {f"optimiser{number}/{index}/{name}": value for name, value in moments.items()}
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        def under(prefix: str) -> dict[str, Tensor]:
            return {key.removeprefix(prefix): value for key, value in tensors.items() if key.startswith(prefix)}

        self.step = int(tensors["step"])
        self.model.load_state_dict(under("model/"))
        for name, value in under("average/").items():
            self.average[name].copy_(value)
        for number, optimiser in enumerate(self.optimisers):
            moments: dict[int, dict[str, Tensor]] = {}
            for key, value in under(f"optimiser{number}/").items():
                index, name = key.split("/")
                moments.setdefault(int(index), {})[name] = value
            optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        groups = [group for optimiser in self.optimisers for group in optimiser.param_groups]
        self.peak_rates = [(group, rate) for group, (_, rate) in zip(groups, self.peak_rates, strict=True)]
