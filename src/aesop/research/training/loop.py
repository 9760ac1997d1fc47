"""The one training loop. A run that is stopped at any moment resumes to the same weights."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save_file
from tensorboardX import SummaryWriter
from torch import Tensor, nn

from aesop.errors import AesopError
from aesop.progress import progress_bar
from aesop.research.training.muon import Muon
from aesop.research.training.processes import accelerator
from aesop.research.training.schedule import Schedule
from aesop.storage.atomic import replacing

# Builds its own batch, on the model's device, using no randomness but the generator's and torch's. Among several
# processes it takes `own_rows` of the batch, and its losses are `batch_mean`s.
LossFn = Callable[[int, np.random.Generator], Tensor]

_SECONDS_BETWEEN_CHECKPOINTS = 60
_SMALLEST_MUON_SIDE = 96  # narrower matrices are inputs and outputs, which do better under AdamW


def fit(
    model: nn.Module,
    loss_fn: LossFn,
    schedule: Schedule,
    checkpoint: Path,
    seed: int = 0,
    *,
    logs: Path | None = None,
    bf16: bool = False,
) -> None:
    """Train `model` in place, from `checkpoint` if that exists. It ends in eval mode, with its averaged weights.

    `logs` is a folder for TensorBoard. `bf16` asks for bfloat16 whatever the schedule and the device.
    """
    state, processes, device = _State(model, schedule, bf16), accelerator(), next(model.parameters()).device
    if checkpoint.exists():
        state.restore(checkpoint)
    objective = processes.prepare_model(_Objective(model.train(), loss_fn))
    bf16 = bf16 or (schedule.bf16 and device.type == "cuda")
    with _keeping(state, checkpoint, logs) if processes.is_main_process else nullcontext(lambda *_: None) as keep:
        while state.step < schedule.steps:
            # Seeding every step afresh is what makes a resumed run equal an unbroken one.
            rng = np.random.default_rng([seed, state.step])
            torch.manual_seed(int(rng.integers(2**62)) + processes.process_index)
            with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
                part = objective(state.step, rng)
            processes.backward(part)
            gradient = nn.utils.clip_grad_norm_(state.weights.values(), schedule.clip or math.inf).item()
            loss = processes.reduce(part.detach(), "mean").item()
            for name, value in (("loss", loss), ("gradient", gradient)):
                if not math.isfinite(value):
                    raise AesopError(f"{checkpoint.stem}: the {name} is {value} at step {state.step}; training stopped")
            state.update()
            keep(loss, gradient)
    processes.free_memory()
    model.load_state_dict(state.average, strict=False)
    model.eval()


class _Objective(nn.Module):
    """A model with its loss as `forward`, which is the call that keeps several processes' gradients alike."""

    def __init__(self, model: nn.Module, loss_fn: LossFn) -> None:
        super().__init__()
        self.model, self.forward = model, loss_fn


@contextmanager
def _keeping(state: "_State", checkpoint: Path, logs: Path | None) -> Iterator[Callable[[float, float], None]]:
    """Yield a function to call with each step's loss and gradient norm. It shows, logs and saves."""
    schedule, saved_at, mean_loss = state.schedule, time.monotonic(), None
    for torn in checkpoint.parent.glob(f".{checkpoint.stem}.*.part*"):  # left by a kill
        torn.unlink()
    # Steps that an earlier attempt logged after its last checkpoint are struck off.
    board = SummaryWriter(str(logs), purge_step=state.step + 1, flush_secs=10) if logs else nullcontext()
    with board as writer, progress_bar(checkpoint.stem, schedule.steps, state.step) as advance:

        def keep(loss: float, gradient: float) -> None:
            nonlocal saved_at, mean_loss
            mean_loss = loss if mean_loss is None else 0.98 * mean_loss + 0.02 * loss
            advance(f"loss {mean_loss:.4g}")
            if writer:
                rate = schedule.lr * schedule.lr_share(state.step - 1)
                for name, value in (("loss", loss), ("gradient_norm", gradient), ("learning_rate", rate)):
                    writer.add_scalar(name, value, state.step)
            if state.step == schedule.steps or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                with replacing(checkpoint) as scratch:
                    save_file(state.tensors(), scratch)
                saved_at = time.monotonic()

        yield keep


class _State:
    """Everything that changes as a model trains."""

    def __init__(self, model: nn.Module, schedule: Schedule, bf16: bool) -> None:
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
            self.optimisers.append(Muon(hidden, schedule.lr, schedule.weight_decay, bf16))
        self.peak_rates = [(group, group["lr"]) for each in self.optimisers for group in each.param_groups]

    def update(self) -> None:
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

    def restore(self, checkpoint: Path) -> None:
        try:
            tensors = load(checkpoint.read_bytes())  # not mapped, or Windows could not replace the file
        except SafetensorError as error:
            raise AesopError(f"{checkpoint} is damaged; remove it to start its stage again") from error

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
