"""`plan.json`: the beats of a take."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.spec.beat import Beat
from aesop.spec.limits import MOST_BEATS
from aesop.storage.atomic import replacing
from aesop.storage.json_file import read_json

FORMAT, VERSION = "aesop-plan", 1
MAX_BYTES = 4 * 2**20


def read_plan(path: str | PathLike[str]) -> list[Beat]:
    """The beats in a file such as {"beats": [{"prompt": "push in", "seconds": 4}]}."""
    path = Path(path)
    try:
        return _parse(read_json(path, MAX_BYTES))
    except AesopError as error:
        raise AesopError(f"{path}: {error}") from None


def write_plan(beats: Sequence[Beat], path: str | PathLike[str]) -> None:
    document = {"format": FORMAT, "version": VERSION, "beats": [asdict(beat) for beat in beats]}
    with replacing(Path(path)) as scratch:
        scratch.write_text(json.dumps(document, indent=2, default=float) + "\n")


def _parse(document: Any) -> list[Beat]:
    rows = document.get("beats") if isinstance(document, dict) else None
    if not isinstance(rows, list) or not 1 <= len(rows) <= MOST_BEATS:
        raise AesopError(f'a plan needs "beats", a list of 1 to {MOST_BEATS:,} objects with a "prompt" and "seconds"')
    if (version := document.get("version", VERSION)) != VERSION:
        raise AesopError(f"a plan of version {version}, and this aesop reads version {VERSION}")
    beats = []
    for number, row in enumerate(rows, 1):
        try:
            beats.append(_beat(row))
        except AesopError as error:
            raise AesopError(f"beat {number}: {error}") from None
    return beats


def _beat(row: Any) -> Beat:
    given = {key: value for key, value in row.items() if value is not None} if isinstance(row, dict) else {}
    if unknown := given.keys() - Beat.__annotations__.keys():
        raise AesopError(f"{min(unknown)!r} is not one of {', '.join(Beat.__annotations__)}")
    if not given.keys() >= {"prompt", "seconds"}:
        raise AesopError('it needs a "prompt" and "seconds"')
    return Beat(**given)
