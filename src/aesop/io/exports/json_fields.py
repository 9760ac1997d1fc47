"""Typed values from a JSON object, with errors that name their key. A null counts as absent."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array

_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false"}
_REQUIRED: Any = object()


@dataclass(frozen=True)
class Fields:
    document: dict[str, Any]
    prefix: str = ""  # where the object lies in its file, such as "others[0]."

    def __contains__(self, key: str) -> bool:
        return self.document.get(key) is not None

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        if key not in self:
            if default is _REQUIRED:
                raise AesopError(f"{self.prefix}{key} is missing")
            return default
        value = self.document[key]
        if kind is int and isinstance(value, float) and value.is_integer():
            return int(value)
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            raise AesopError(f"{self.prefix}{key} must be {_KINDS.get(kind, 'numeric')}")
        return value

    def values(self, key: str, kind: type, in_words: str) -> list[Any]:
        """A list of one kind of value, or an empty one."""
        values = self.get(key, list, [])
        if not all(type(value) is kind for value in values):
            raise AesopError(f"{self.prefix}{key} must be a list of {in_words}")
        return values

    def child(self, key: str) -> "Fields":
        return Fields(self.get(key, dict, {}), f"{self.prefix}{key}.")

    def children(self, key: str) -> list["Fields"]:
        objects = self.values(key, dict, "objects")
        return [Fields(each, f"{self.prefix}{key}[{index}].") for index, each in enumerate(objects)]

    def number(self, key: str, default: float = _REQUIRED) -> float:
        return float(self.numbers(key, (), default))

    def numbers(self, key: str, shape: tuple[int | None, ...], default: Any = _REQUIRED) -> Array:
        """Finite numbers of a given shape, in which None stands for the number of frames."""
        value = self.get(key, object, default)
        layout = "".join(f"[{size or 'frames'}]" for size in shape)
        refusal = AesopError(f"{self.prefix}{key} must be {f'{layout} finite numbers' if shape else 'a finite number'}")
        try:
            array = np.asarray(value)
        except ValueError:
            raise refusal from None
        sizes = zip(shape, array.shape, strict=False)
        fits = array.ndim == len(shape) and all(want in (None, size) for want, size in sizes)
        if not (fits and array.dtype.kind in "if" and np.isfinite(array).all()):
            raise refusal
        return array.astype(float)
