"""A text encoder from its name."""

from pathlib import Path

import torch

from aesop.spec.text import MINILM
from aesop.spec.text.clip import ClipEncoder
from aesop.spec.text.encoder import Encoder, TextEncoder


def load_encoder(name: str, device: torch.device | str = "cpu") -> Encoder:
    """`name` is a repository on huggingface.co, or the absolute path of a copy of one: MiniLM's export, or any CLIP."""
    is_export = Path(name).is_absolute() and Path(name, "onnx", "model.onnx").is_file()
    return TextEncoder(name) if name == MINILM or is_export else ClipEncoder(name, device)
