"""A run: one preset trained on one data set, in one folder."""

import shutil
import sys
import zlib
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike
from torch import nn

from aesop.errors import AesopError
from aesop.generation.config import write_config
from aesop.geometry.arrays import Array
from aesop.progress import with_progress
from aesop.research.corpus.dataset import Dataset
from aesop.research.networks.flow import Flow
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.pairs.intensity import within_limits
from aesop.research.ragged import Ragged, writing
from aesop.research.text.cache import cached_features
from aesop.research.training.compiling import compiled
from aesop.research.training.loop import LossFn, fit
from aesop.research.training.presets import Preset
from aesop.research.training.processes import accelerator, once
from aesop.research.training.recipe import Recipe
from aesop.research.training.record import Record, read_record
from aesop.research.training.schedule import Schedule
from aesop.storage.atomic import replacing

_SAME_FEATURES = 0.05  # error over size, which allows for half precision


def shots_for(preset: Preset, data: Dataset) -> Dataset:
    """The data set without the shots that the preset leaves out."""
    return data.keeping(partial(within_limits, preset.pairs)) if preset.within_limits else data


class Run:
    """Opens `folder` if it holds this same run, and starts one there if it is new or empty.

    `recipe` is what `preset` was made from. With `bf16` every flow computes in bfloat16, on any device, and with
    `compiles` it trains through `torch.compile`.
    """

    def __init__(
        self,
        data: Dataset,
        preset: Preset,
        folder: Path,
        seed: int = 0,
        recipe: Recipe | None = None,
        bf16: bool = False,
        compiles: bool = False,
    ) -> None:
        self.data, self.preset, self.folder, self.seed = shots_for(preset, data), preset, folder, seed
        self.compiles = compiles
        self.recipe, self.cache = recipe or Recipe(preset.model.name), folder / "cache"
        if not data.shots_in("train"):
            raise AesopError(f"{data.folder} has no clip in its train split")
        if not self.data.shots_in("train"):
            raise AesopError(f"every camera in {data.folder} is too fast or too far for the {preset.model.name} preset")
        once(self._open)
        self.networks = TorchNetworks(folder, accelerator().device, bf16=bf16)

    def _open(self) -> None:
        folder, asked = self.folder, Record.of(self.data, self.preset, self.recipe, self.seed)
        if record := read_record(folder):
            if not record.describes(asked):
                raise AesopError(
                    f"{folder} holds a run with another preset, options, seed or data set; choose a new folder"
                )
        elif folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            raise AesopError(f"{folder} exists and is not a run; choose a new folder")
        else:
            folder.mkdir(parents=True, exist_ok=True)
            asked.write(folder)
        for name in ("cache", "checkpoints", "phases"):
            (folder / name).mkdir(exist_ok=True)
        write_config(folder, self.preset.model)

    def untrained(self, name: str) -> Any:
        torch.manual_seed(self._seed_of(name))
        return self.networks.untrained(name)

    def fit(self, name: str, network: nn.Module, loss: LossFn, schedule: Schedule) -> None:
        name = Path(name).name
        checkpoint, logs = self.folder / "checkpoints" / f"{name}.safetensors", self.folder / "logs" / name
        bf16 = self.networks.bf16 and isinstance(network, Flow)
        with compiled(network) if self.compiles and isinstance(network, Flow) else nullcontext():
            fit(network, loss, schedule, checkpoint, self._seed_of(name), logs=logs, bf16=bf16)

    def save(self, name: str, network: nn.Module) -> None:
        once(lambda: self.networks.save(name, network))

    def copy(self, weights: Path, name: str) -> None:
        """Make a file the run's weights of this name."""

        def work() -> None:
            with replacing(self.networks.path(name)) as scratch:
                shutil.copyfile(weights, scratch)

        once(work)

    def cached(self, name: str, count: int, make: Callable[[int], Array], dtype: DTypeLike = np.float32) -> Ragged:
        """`count` arrays, made in order on first use and memory-mapped."""
        path = self.cache / name

        def work() -> None:
            if not Ragged.exists(path):
                with writing(path, dtype) as store, torch.no_grad():
                    for index in with_progress(name, range(count)):
                        store.append(make(index))

        once(work)
        return Ragged(path)

    def text_features(self, texts: Iterable[str]) -> Mapping[str, Array]:
        """Memory-mapped. The encoder is loaded only for texts whose features did not come with the data set."""
        stored: Any = self.data.stored_text_for(self.preset.model.text_encoder)
        missing = [text for text in texts if text not in stored]
        if not missing:
            return stored
        with accelerator().main_process_first():
            fresh: Any = cached_features(self.networks.text_encoder, missing, self.cache)
        if stored:
            once(lambda: self._compare_with_encoder(*next(iter(stored.items()))))
        return ChainMap(fresh, stored)

    def _compare_with_encoder(self, text: str, stored: Array) -> None:
        encoder = self.networks.text_encoder
        (fresh,) = encoder.encode([text])
        if fresh.shape != stored.shape or np.linalg.norm(fresh - stored) > _SAME_FEATURES * np.linalg.norm(fresh):
            print(
                f"the stored features of {text!r} are not those of {encoder.name}, so new prompts will be misread; "
                "build the set again without its caption_*_clip folders",
                file=sys.stderr,
            )

    def _seed_of(self, name: str) -> int:
        return zlib.crc32(name.encode(), self.seed)
