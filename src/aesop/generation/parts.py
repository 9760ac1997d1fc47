"""A model's networks, each kept in its own safetensors file and read when it is first needed."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from aesop.errors import AesopError
from aesop.generation import cues
from aesop.generation import human_features as features
from aesop.generation.codecs import CODECS
from aesop.generation.config import read_config
from aesop.generation.labels import ShotLabels
from aesop.geometry.arrays import Array
from aesop.research.networks.autoencoder import Autoencoder
from aesop.research.networks.flow import Flow
from aesop.research.networks.reader import PromptReader
from aesop.spec.text.encoder import Encoder
from aesop.spec.text.loading import load_encoder
from aesop.storage.atomic import replacing

ACTION_CUES = 3  # beside the caption's mean feature: progress, length, and whether there is a caption
_REMEMBERED_TEXTS = 1024

Network = TypeVar("Network", bound=nn.Module)


class Parts:
    def __init__(self, folder: Path, device: str | torch.device = "cpu") -> None:
        self.folder, self.device = folder, torch.device(device)
        self.config = read_config(folder)
        self.codec = CODECS[self.config.codec]
        self.known_text: Mapping[str, Array] = {}
        self._recent_text: dict[str, Array] = {}  # the latest last
        self.read = lru_cache(_REMEMBERED_TEXTS)(self._read)

    @cached_property
    def text_encoder(self) -> Encoder:
        encoder = load_encoder(self.config.text_encoder, self.device)
        if encoder.width != self.config.text_width:
            raise AesopError(f"{encoder.name} is not the text encoder that {self.folder} was trained with")
        return encoder

    def text_features(self, texts: Sequence[str]) -> list[Array]:
        """(L, W) features of each text. The encoder runs only on those that are neither recent nor in `known_text`."""
        wanted, recent = dict.fromkeys(text for text in texts if text not in self.known_text), self._recent_text
        found = {text: recent[text] for text in wanted if text in recent}
        if missing := [text for text in wanted if text not in found]:
            found |= zip(missing, self.text_encoder.encode(missing), strict=True)
        # Replaced whole, so that another thread never sees it change.
        earlier = [item for item in recent.items() if item[0] not in found]
        self._recent_text = dict([*earlier, *found.items()][-_REMEMBERED_TEXTS:])
        return [found[text] if text in found else self.known_text[text] for text in texts]

    def _read(self, prompt: str) -> ShotLabels:
        """What the prompt reader makes of a camera prompt."""
        return self.reader.read(self.tensor(self.text_features([prompt])[0]))

    @cached_property
    def human_autoencoder(self) -> Autoencoder:
        return self.load("human_autoencoder", self.untrained("human_autoencoder"))

    @cached_property
    def camera_autoencoder(self) -> Autoencoder:
        return self.load("camera_autoencoder", self.untrained("camera_autoencoder"))

    @cached_property
    def human_flow(self) -> Flow:
        return self.load("human_flow", self.untrained("human_flow"))

    @cached_property
    def camera_flow(self) -> Flow:
        return self.load("camera_flow", self.untrained("camera_flow"))

    @cached_property
    def reader(self) -> PromptReader:
        return self.load("reader", self.untrained("reader"))

    def untrained(self, name: str) -> Any:
        config = self.config
        human, camera, text = config.human_autoencoder.latent, config.camera_autoencoder.latent, config.text_width
        makers: dict[str, tuple[Any, ...]] = {
            "human_autoencoder": (Autoencoder, features.WIDTH),
            "camera_autoencoder": (Autoencoder, self.codec.width, human),
            "human_flow": (Flow, human, text, 0, text + ACTION_CUES),
            "camera_flow": (Flow, camera, text, human, cues.WIDTH + human),
            "reader": (PromptReader,),
        }
        network, *sizes = makers[name]
        return network(getattr(config, name), *sizes).to(self.device)

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def load(self, name: str, network: Network) -> Network:
        """Fill `network` from the file of that name."""
        if not self.path(name).is_file():
            raise AesopError(f"{self.folder} has no {name}.safetensors; its training has not finished")
        try:
            network.load_state_dict(load_file(self.path(name)))
        except (SafetensorError, RuntimeError) as error:
            raise AesopError(f"{self.path(name)} is damaged, or does not match config.json") from error
        return network.eval()

    def save(self, name: str, network: nn.Module) -> None:
        self.path(name).parent.mkdir(exist_ok=True)
        with replacing(self.path(name)) as scratch:
            save_file({key: value.contiguous() for key, value in network.state_dict().items()}, scratch)

    def tensor(self, array: Any) -> torch.Tensor:
        """A NumPy array on the model's device, as float32 unless it is a mask."""
        return torch.tensor(array, dtype=torch.bool if array.dtype == bool else torch.float32, device=self.device)
