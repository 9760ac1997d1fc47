"""`plan.json`, such as {"beats": [{"prompt": "push in", "seconds": 4}]}."""

import json
from collections.abc import Sequence
from typing import Any

from aesop.errors import AesopError
from aesop.spec.beat import STORED_KEYS, Beat
from aesop.spec.limits import MOST_BEATS
from aesop.spec.shot_spec import ShotSpec
from aesop.storage.versions import StoredFormat

# Version 2 only adds to version 1: a spec as the prompt, a name, a start, and beats with no length.
PLAN = StoredFormat("aesop-plan", migrations=[dict], needs_mark=False)


def read(document: Any) -> list[Beat]:
    """A spec by itself, or what `aesop explain --json` prints, is one beat."""
    if isinstance(document, dict) and "beats" not in document and document.keys() & {"phases", "spec"}:
        return [_beat({"prompt": document.get("spec", document)})]
    rows = PLAN.content(document).get("beats") if isinstance(document, dict) else None
    if not isinstance(rows, list) or not 1 <= len(rows) <= MOST_BEATS:
        raise AesopError(f'a plan needs "beats", a list of 1 to {MOST_BEATS:,} objects with a "prompt"')
    beats = []
    for number, row in enumerate(rows, 1):
        try:
            beats.append(_beat(row))
        except AesopError as error:
            raise AesopError(f"beat {number}: {error}") from None
    return beats


def write(beats: Sequence[Beat]) -> str:
    return json.dumps(PLAN.marked({"beats": [beat.to_dict() for beat in beats]}), indent=2, default=float) + "\n"


def _beat(row: Any) -> Beat:
    given = {key: value for key, value in row.items() if value is not None} if isinstance(row, dict) else {}
    if "spec" in given and "prompt" not in given:
        given["prompt"] = given.pop("spec")
    if unknown := given.keys() - STORED_KEYS:
        raise AesopError(f"{min(unknown)!r} is not one of {', '.join(STORED_KEYS)}")
    if "prompt" not in given:
        raise AesopError('it needs a "prompt"')
    if isinstance(given["prompt"], dict):
        given["prompt"] = ShotSpec.from_json(json.dumps(given["prompt"]))
    return Beat(**given)
