"""How a shot was made and where it cuts, as files record it."""

import json
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.footage import Footage


def provenance(shot: Footage) -> dict[str, Any]:
    made = {"request": shot.request, "seed": shot.seed, "model": shot.model, "notes": shot.notes}
    return made | {"cuts": shot.cuts, "titles": [vars(title) for title in shot.titles]}


def to_json(document: dict[str, Any]) -> str:
    """One line of ASCII, in which no prompt or file name can be taken for the syntax of the file around it."""
    try:
        return json.dumps(document, allow_nan=False, separators=(",", ":"), default=_plain)
    except (TypeError, ValueError) as error:
        raise AesopError(f"the shot's request cannot be stored as JSON: {error}") from None


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")
