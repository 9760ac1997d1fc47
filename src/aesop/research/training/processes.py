"""Sharing the work among the processes of `torchrun`. With one process, each of these does the obvious.

Every process draws the same whole batch, and loads and learns from its own rows of it.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import cache

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from torch import Tensor

from aesop.errors import AesopError

_PATIENCE = timedelta(days=2)  # the others wait while the first process fills a cache


@cache
def accelerator() -> Accelerator:
    # Precision changes from stage to stage, which an Accelerator's cannot, so the loop sets it.
    return Accelerator(
        cpu=not torch.cuda.is_available(),
        device_placement=False,
        mixed_precision="no",
        kwargs_handlers=[InitProcessGroupKwargs(timeout=_PATIENCE)],
    )


def once(work: Callable[[], object]) -> None:
    """Have the first process do the work, and the others wait for it."""
    if accelerator().is_main_process:
        work()
    accelerator().wait_for_everyone()


def own_rows(batch: int) -> slice:
    """This process's rows of a batch. They start at an even row, so the two rows of a pair stay together."""
    processes, number, twos = accelerator().num_processes, accelerator().process_index, -(-batch // 2)
    if twos < processes:
        raise AesopError(f"a batch of {batch} is too small for {processes} processes")
    return slice(2 * (twos * number // processes), 2 * (twos * (number + 1) // processes))


def batch_mean(values: Tensor, weights: Tensor) -> Tensor:
    """This process's part of a weighted mean: averaged over the processes, it is the mean over the whole batch."""
    whole = accelerator().reduce(weights.sum().float(), "sum")
    return (values * weights).sum() * accelerator().num_processes / whole.clamp(min=1)
