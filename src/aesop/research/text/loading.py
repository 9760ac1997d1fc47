"""Any text encoder, from its name."""

import torch

from aesop.research.text.clip import ClipEncoder
from aesop.spec.text.encoder import Encoder, is_minilm, load_minilm


def load_encoder(name: str, device: torch.device | str = "cpu") -> Encoder:
    """`name` is a repository on huggingface.co, or the absolute path of a copy of one: MiniLM's export, or any CLIP."""
    return load_minilm(name) if is_minilm(name) else ClipEncoder(name, device)
