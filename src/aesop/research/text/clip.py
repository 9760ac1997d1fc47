"""Frozen token features from CLIP's text transformer, read from a checkpoint in Hugging Face's layout.

`transformers` needs an older `tokenizers` than this project does, so the few layers are spelled out here.
"""

import json
from pickle import UnpicklingError

import torch
import torch.nn.functional as F
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.spec.text.encoder import Encoder
from aesop.spec.text.files import fetch

_PREFIX = "text_model."
# A config.json may leave out whatever is as in ViT-B/32.
_DEFAULTS = {"num_attention_heads": 8, "num_hidden_layers": 12, "layer_norm_eps": 1e-5, "hidden_act": "quick_gelu"}
_ACTIVATIONS = {"quick_gelu": lambda x: x * torch.sigmoid(1.702 * x), "gelu": F.gelu}


class ClipEncoder(Encoder):
    """The last hidden state, from the opening to the closing token. As in CLIP, a text is cut to 77 tokens."""

    _batch_tokens = 4096

    def __init__(self, name: str, device: torch.device | str = "cpu") -> None:
        config_file = fetch(name, "config.json")
        try:
            config = json.loads(config_file.read_bytes())
            if config["model_type"] not in ("clip", "clip_text_model"):
                raise AesopError(f"the text encoder {name} is a {config['model_type']} model, not CLIP or MiniLM")
            self._config = _DEFAULTS | config.get("text_config", config)
            self._activation = _ACTIVATIONS[self._config["hidden_act"]]
            file = fetch(name, "model.safetensors", "pytorch_model.bin")
            weights = load_file(file) if file.suffix == ".safetensors" else torch.load(file, "cpu", weights_only=True)
            self._weights = {
                key.removeprefix(_PREFIX): value.to(device, torch.float32)
                for key, value in weights.items()
                if key.startswith((_PREFIX, "embeddings.", "encoder.", "final_layer_norm."))
            }
            self._places = self._weights["embeddings.position_embedding.weight"]
        except AesopError:
            raise
        except (ValueError, KeyError, TypeError, RuntimeError, SafetensorError, UnpicklingError) as error:
            raise AesopError(f"the text encoder {name} is not a whole CLIP checkpoint ({error!r:.100})") from error
        super().__init__(name, fetch(name, "tokenizer.json"), self._places.shape[1])

    def _fitted(self, ids: list[int]) -> list[int]:
        return [*ids[:-1][: len(self._places) - 1], ids[-1]]

    @torch.inference_mode()
    def _run(self, ids: Array) -> Array:
        words = self._weights["embeddings.token_embedding.weight"]
        x = words[torch.tensor(ids, device=words.device)] + self._places[: ids.shape[1]]
        for layer in (f"encoder.layers.{number}" for number in range(self._config["num_hidden_layers"])):
            x = x + self._attend(self._norm(x, f"{layer}.layer_norm1"), f"{layer}.self_attn")
            hidden = self._linear(self._norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp.fc1")
            x = x + self._linear(self._activation(hidden), f"{layer}.mlp.fc2")
        return self._norm(x, "final_layer_norm").cpu().numpy()

    def _attend(self, x: Tensor, name: str) -> Tensor:
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._linear(x, f"{name}.{each}_proj").unflatten(-1, (heads, -1)).transpose(1, 2) for each in "qkv"
        )
        mixed = F.scaled_dot_product_attention(query, key, value, is_causal=True)
        return self._linear(mixed.transpose(1, 2).flatten(2), f"{name}.out_proj")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return F.layer_norm(x, weight.shape, weight, bias, self._config["layer_norm_eps"])
