"""The networks of a model: what each is built from, and where its ONNX graphs are."""

import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from aesop.generation import human_features, label_cues, spec_cues
from aesop.generation.codecs import CODECS
from aesop.generation.conditions import ACTIVITY_CUES
from aesop.generation.config import ModelConfig

SHIPPED = Path(__file__).parents[1] / "weights"
_ACTION_CUES = 3  # beside the caption's mean feature: progress, length, and whether there is a caption
_GRAPH_VERSION = 1  # of the graphs' inputs and outputs; graphs of another version are passed over


@dataclass(frozen=True)
class Architecture:
    """The arguments of a network's PyTorch module. Networks with the same architecture share their graphs."""

    name: str
    settings: Any
    sizes: tuple[int, ...] = ()

    def graph_folder(self, model: Path) -> Path:
        """Settings at their default are left out of the name, so that a new setting outdates no graph."""
        chosen = {
            f.name: value for f in fields(self.settings) if (value := getattr(self.settings, f.name)) != f.default
        }
        checksum = zlib.crc32(repr((_GRAPH_VERSION, sorted(chosen.items()), self.sizes)).encode())
        return model / "graphs" / f"{self.name}-{checksum:08x}"

    def find_graphs(self, model: Path) -> Path | None:
        """The model's own graphs, or else the package's."""
        return next(filter(Path.is_dir, map(self.graph_folder, (model, SHIPPED))), None)


def architectures(config: ModelConfig) -> dict[str, Architecture]:
    human, camera, text = config.human_autoencoder.latent, config.camera_autoencoder.latent, config.text_width
    cues = spec_cues.WIDTH + ACTIVITY_CUES if config.camera_flow.reads_spec else label_cues.WIDTH
    sizes = {
        "human_autoencoder": (human_features.WIDTH,),
        "camera_autoencoder": (CODECS[config.codec].width, human),
        "human_flow": (human, text, 0, text + _ACTION_CUES),
        "action_reader": (text,),
        "camera_flow": (camera, text, human, cues + human),
    }
    return {name: Architecture(name, settings, sizes[name]) for name in sizes if (settings := getattr(config, name))}
