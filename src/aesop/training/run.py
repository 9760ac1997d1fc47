"""A run: one preset trained on one data set, in one folder."""

import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import nn

from aesop.arrays import Array
from aesop.atomic import replacing
from aesop.config import write_config
from aesop.corpus.dataset import Dataset
from aesop.errors import AesopError
from aesop.parts import Parts
from aesop.text.cache import cached_features
from aesop.training.loop import LossFn, fit
from aesop.training.presets import Preset
from aesop.training.schedule import Schedule

FORMAT, VERSION = "aesop-run", 1


class Run:
    """Opens `folder` if it holds this same run, and starts one there if it is new or empty."""

    def __init__(self, data: Dataset, preset: Preset, folder: Path, seed: int = 0) -> None:
        self.data, self.preset, self.folder, self.seed = data, preset, folder, seed
        if not data.split(data.shots, "train"):
            raise AesopError(f"{data.folder} has no clip in its train split")
        corpus = zlib.crc32(data.cameras.lengths.tobytes())
        about = {"format": FORMAT, "version": VERSION, "seed": seed, "data": corpus, "preset": asdict(preset)}
        record = json.loads(json.dumps(about))
        marker = folder / "run.json"
        if marker.is_file():
            if json.loads(marker.read_bytes()) != record:
                raise AesopError(f"{folder} holds a run with another preset, seed or data set; choose a new folder")
        elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise AesopError(f"{folder} exists and is not a run; choose a new folder")
        else:
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(marker) as scratch:
                scratch.write_text(json.dumps(record, indent=2))
        self.cache = folder / "cache"
        for each in (self.cache, folder / "checkpoints"):
            each.mkdir(exist_ok=True)
        write_config(folder, preset.model)
        self.parts = Parts(folder, "cuda" if torch.cuda.is_available() else "cpu")

    def untrained(self, name: str) -> Any:
        torch.manual_seed(self._seed_of(name))
        return self.parts.untrained(name)

    def fit(self, name: str, network: nn.Module, loss: LossFn, schedule: Schedule) -> None:
        fit(network, loss, schedule, self.folder / "checkpoints" / f"{name}.safetensors", self._seed_of(name))

    def text_features(self, texts: Iterable[str]) -> Mapping[str, Array]:
        return cached_features(self.parts.text_encoder, texts, self.cache)

    def _seed_of(self, name: str) -> int:
        return zlib.crc32(name.encode(), self.seed)
