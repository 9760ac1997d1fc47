"""A model's networks, each kept in its own safetensors file and read when it is first needed."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from aesop.arrays import Array
from aesop.atomic import replacing
from aesop.body import features
from aesop.camera import cues
from aesop.camera.codecs import CODECS
from aesop.config import read_config
from aesop.errors import AesopError
from aesop.networks.autoencoder import Autoencoder
from aesop.networks.flow import Flow
from aesop.networks.reader import PromptReader
from aesop.text.encoder import TextEncoder

ACTION_CUES = 3  # beside the caption's mean feature: progress, length, and whether there is a caption

Network = TypeVar("Network", bound=nn.Module)


class Parts:
    def __init__(self, folder: Path, device: str | torch.device = "cpu") -> None:
        self.folder, self.device = folder, torch.device(device)
        self.config = read_config(folder)
        self.codec = CODECS[self.config.codec]
        self.known_text: Mapping[str, Array] = {}

    @cached_property
    def text_encoder(self) -> TextEncoder:
        return TextEncoder(self.config.text_encoder)

    def text_features(self, texts: Sequence[str]) -> list[Array]:
        """(L, W) features of each text. The encoder is loaded only for those that `known_text` lacks."""
        missing = list(dict.fromkeys(text for text in texts if text not in self.known_text))
        fresh = dict(zip(missing, self.text_encoder.encode(missing), strict=True)) if missing else {}
        return [fresh[text] if text in fresh else self.known_text[text] for text in texts]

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
