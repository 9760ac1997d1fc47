"""Frozen token features from CLIP's text transformer."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from aesop.errors import AesopError, needing_train_extra
from aesop.geometry.arrays import Array
from aesop.spec.text.encoder import Encoder
from aesop.spec.text.files import download


class ClipEncoder(Encoder):
    """The last hidden state, from the opening to the closing token. As in CLIP, a text is cut to 77 tokens."""

    _batch_tokens = 4096

    def __init__(self, name: str, device: torch.device | str = "cpu") -> None:
        config = _fetch(name, "config.json")
        with needing_train_extra(f"the text encoder {name}"):
            from transformers import CLIPTextModel, logging  # slow to import
        logging.set_verbosity_error()  # it lists the image half of the checkpoint as unused
        logging.disable_progress_bar()
        try:
            if (kind := json.loads(config.read_bytes())["model_type"]) not in ("clip", "clip_text_model"):
                raise AesopError(f"the text encoder {name} is a {kind} model, not CLIP or MiniLM")
            # Given a folder, and not a repository, transformers asks the network for nothing.
            folder = _fetch(name, "model.safetensors", "pytorch_model.bin").parent
            loaded: Any = CLIPTextModel.from_pretrained(folder, output_loading_info=True, weights_only=True)
        except AesopError:
            raise
        except Exception as error:  # each file format has errors of its own
            raise AesopError(f"the text encoder {name} is not a whole CLIP checkpoint ({error!r:.100})") from error
        model, loading = loaded
        if missing := loading["missing_keys"]:
            raise AesopError(f"the text encoder {name} is not a whole CLIP checkpoint (it lacks {min(missing)})")
        self._model = model.to(device, torch.float32)
        super().__init__(name, _fetch(name, "tokenizer.json"), model.config.hidden_size)

    def _fitted(self, ids: list[int]) -> list[int]:
        return [*ids[:-1][: self._model.config.max_position_embeddings - 1], ids[-1]]

    @torch.inference_mode()
    def _run(self, ids: Array) -> Array:
        return self._model(torch.tensor(ids, device=self._model.device)).last_hidden_state.cpu().numpy()


def _fetch(source: str, *names: str) -> Path:
    """The first of the files `names` in a folder, or in a Hugging Face repository that is downloaded once."""
    if Path(source).is_absolute():
        for name in names:
            if Path(source, name).is_file():
                return Path(source, name)
        raise AesopError(f"the text encoder {source} has no {' or '.join(names)}")
    try:
        for name in names:
            if isinstance(cached := try_to_load_from_cache(source, name), str):
                return Path(cached)
    except HFValidationError as error:
        raise AesopError(f"the text encoder {source!r} is neither a folder nor a name on huggingface.co") from error
    for name in names[:-1]:
        with suppress(AesopError):
            return download(source, name)
    return download(source, names[-1])
