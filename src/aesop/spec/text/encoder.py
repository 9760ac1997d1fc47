"""Frozen token features of a sentence, from a small BERT run by onnxruntime."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.spec.text import MINILM
from aesop.spec.text.files import minilm_file
from aesop.storage.graphs import open_session, session_options

MAX_TOKENS = 256  # the longest input the encoder was made for
_FRAME_TOKENS = 2  # the opening and the closing one
# The last layer alone keeps the gist and blurs opposites (left and right, in and out); earlier ones keep the word.
_INNER_LAYERS = ("/embeddings/LayerNorm/Add_1_output_0", "/encoder/layer.2/output/LayerNorm/Add_1_output_0")
_LOADING = Lock()


class Encoder(ABC):
    """Turns sentences into token features. The model is downloaded on first use and read from the cache after."""

    _batch_tokens = 512

    def __init__(self, name: str, tokenizer: Path, width: int) -> None:
        self.name, self.width = name, width
        from tokenizers import Tokenizer  # reading a camera prompt needs none

        try:
            settings = json.loads(tokenizer.read_bytes()) | {"padding": None, "truncation": None}
            read: Any = Tokenizer.from_str(json.dumps(settings))
            self._tokenizer = read.compile() if hasattr(read, "compile") else read  # a step since tokenizers 1.0
        except Exception as error:  # before 1.0, tokenizers raises nothing narrower
            raise AesopError(f"{tokenizer} is not a tokenizer that can be read ({error!s:.100})") from error

    def encode(self, texts: Sequence[str]) -> list[Array]:
        """For each text, (tokens, width) float32 features."""
        ids = [self._token_ids(text) for text in texts]
        by_length: dict[int, list[int]] = {}
        for index, row in enumerate(ids):
            by_length.setdefault(len(row), []).append(index)
        features: dict[int, Array] = {}
        for length, indices in by_length.items():
            step = self._batch_tokens // length
            for start in range(0, len(indices), step):
                batch = indices[start : start + step]
                features.update(zip(batch, self._run(np.array([ids[i] for i in batch], np.int64)), strict=True))
        return [features[index] for index in range(len(ids))]

    def count(self, text: str) -> int:
        """How many tokens `text` takes, without the opening and closing token that `encode` adds."""
        return len(self._tokenize(text)) - _FRAME_TOKENS

    def _tokenize(self, text: str) -> list[int]:
        # Bytes of a command line that are not UTF-8 arrive as lone surrogates, which the tokenizer rejects.
        return self._tokenizer.encode(text.encode(errors="replace").decode()).ids

    def _token_ids(self, text: str) -> list[int]:
        ids = self._tokenize(text)
        if len(ids) == _FRAME_TOKENS:
            raise AesopError("the prompt is empty")
        return self._fitted(ids)

    @abstractmethod
    def _fitted(self, ids: list[int]) -> list[int]:
        """The tokens, within the model's limit."""

    @abstractmethod
    def _run(self, ids: Array) -> Array:
        """(B, L) tokens to (B, L, width) features."""


class TextEncoder(Encoder):
    """MiniLM. Its features have unit variance, and are a blend of an early, a middle and the last layer."""

    def __init__(self, name: str = MINILM) -> None:
        file = minilm_file if name == MINILM else Path(name).joinpath
        model = file("onnx/model.onnx").read_bytes() + _extra_outputs(_INNER_LAYERS)
        self._session = open_session(model, session_options())
        super().__init__(name, file("tokenizer.json"), self._session.get_outputs()[0].shape[-1])

    def _fitted(self, ids: list[int]) -> list[int]:
        if len(ids) > MAX_TOKENS:
            raise AesopError(f"the prompt is {len(ids)} tokens long; the limit is {MAX_TOKENS}, about 180 words")
        return ids

    def _run(self, ids: Array) -> Array:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return _unit_variance(_unit_variance(np.stack(self._session.run(None, inputs))).sum(axis=0))


def is_minilm(name: str) -> bool:
    """Whether an encoder's name is MiniLM's, or the absolute path of a copy of its ONNX export."""
    return name == MINILM or (Path(name).is_absolute() and Path(name, "onnx", "model.onnx").is_file())


def load_minilm(name: str = MINILM) -> TextEncoder:
    """The process's one copy, which is large."""
    with _LOADING:
        return _loaded(name)


_loaded = cache(TextEncoder)


def _unit_variance(features: Array) -> Array:
    return features / features.std(axis=-1, keepdims=True)


def _extra_outputs(tensors: Sequence[str]) -> bytes:
    """Bytes that, appended to an ONNX model, make `tensors` outputs too: joined protobuf messages merge."""

    def field(number: int, payload: bytes) -> bytes:
        return bytes([number << 3 | 2, len(payload)]) + payload  # one length byte: payloads under 128 bytes

    graph, output, name = 7, 12, 1  # field numbers in onnx.proto
    return b"".join(field(graph, field(output, field(name, tensor.encode()))) for tensor in tensors)
