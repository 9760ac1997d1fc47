"""A model's networks as functions of arrays. Each is read from its own safetensors file when it is first needed."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from aesop.errors import AesopError
from aesop.generation.architecture import SHIPPED, architectures
from aesop.generation.codecs import CODECS
from aesop.generation.config import read_config
from aesop.generation.repertoire import Repertoire, read_repertoire
from aesop.geometry.arrays import Array
from aesop.spec.text.encoder import Encoder, is_minilm, load_minilm
from aesop.storage.graphs import Graph, open_graph

_REMEMBERED_TEXTS = 1024

T = TypeVar("T")


class Networks:
    """Run by onnxruntime. `aesop.research.networks.torch_networks` has the same interface over the PyTorch modules."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self.folder, self.config = folder, read_config(folder)
        self.codec, self.architectures = CODECS[self.config.codec], architectures(self.config)
        self.known_text: Mapping[str, Array] = {}
        self._recent_text: dict[str, Array] = {}  # the latest last
        self._loaded: dict[Hashable, Any] = {}
        self._loading = RLock()

    @property
    def is_exported(self) -> bool:
        """Whether onnxruntime can run every network, and the text encoder."""
        found = (each.find_graphs(self.folder) for each in self.architectures.values())
        return is_minilm(self.config.text_encoder) and all(found)

    def graph(self, network: str, method: str = "forward") -> Graph:
        """A method of the network's module, one of those that its `examples` name."""
        return self._once((network, method), lambda: self._open_graph(network, method))

    @property
    def text_encoder(self) -> Encoder:
        encoder = self._once("text encoder", self._open_text_encoder)
        if encoder.width != self.config.text_width:
            raise AesopError(f"{encoder.name} is not the text encoder that {self.folder} was trained with")
        return encoder

    @property
    def repertoire(self) -> Repertoire | None:
        """The actions that the model's actors know by name, if it has an action reader."""
        return self._once("repertoire", lambda: read_repertoire(self.folder))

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

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def _trained(self, name: str) -> Path:
        if not self.path(name).is_file():
            raise AesopError(f"{self.folder} has no {name}.safetensors; its training has not finished")
        return self.path(name)

    def _once(self, key: Hashable, load: Callable[[], T]) -> T:
        with self._loading:
            if key not in self._loaded:
                self._loaded[key] = load()
            return self._loaded[key]

    def _open_graph(self, network: str, method: str) -> Graph:
        weights, graphs = self._trained(network), self.architectures[network].find_graphs(self.folder)
        if graphs is None:
            raise AesopError(f"{self.folder} has no ONNX graphs of its {network}")
        return open_graph(graphs / f"{method}.onnx", weights)

    def _open_text_encoder(self) -> Encoder:
        return load_minilm(self.config.text_encoder)
