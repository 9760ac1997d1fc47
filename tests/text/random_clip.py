"""A CLIP text model with random weights, whose tokens are a few words."""

import json

import torch
from safetensors.torch import save_file

WORDS = "the camera trucks pushes pulls left right in out".split()  # noqa: SIM905


def write_clip(folder, width=16):
    folder.mkdir()
    vocabulary = {word: number for number, word in enumerate(["<start>", "<end>", "<other>", *WORDS])}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "<other>"},
        "post_processor": {"type": "BertProcessing", "cls": ["<start>", 0], "sep": ["<end>", 1]},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    sizes = {"hidden_size": width, "intermediate_size": 24, "vocab_size": len(vocabulary)}
    config = {"model_type": "clip", "text_config": {"num_hidden_layers": 1, "num_attention_heads": 2} | sizes}
    (folder / "config.json").write_text(json.dumps(config))
    layers = {f"self_attn.{name}_proj": (width, width) for name in ("q", "k", "v", "out")}
    layers |= {"mlp.fc1": (24, width), "mlp.fc2": (width, 24), "layer_norm1": (width,), "layer_norm2": (width,)}
    layers = {f"encoder.layers.0.{name}": shape for name, shape in layers.items()} | {"final_layer_norm": (width,)}
    shapes = {f"{name}.weight": shape for name, shape in layers.items()}
    shapes |= {f"{name}.bias": shape[:1] for name, shape in layers.items()}
    shapes |= {"embeddings.token_embedding.weight": (12, width), "embeddings.position_embedding.weight": (77, width)}
    generator = torch.Generator().manual_seed(0)
    weights = {f"text_model.{name}": 0.3 * torch.randn(shape, generator=generator) for name, shape in shapes.items()}
    save_file(weights | {"logit_scale": torch.ones(())}, folder / "model.safetensors")
    return folder
