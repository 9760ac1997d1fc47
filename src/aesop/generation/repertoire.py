"""The actions that a model's actors can do, as its folder's `repertoire.json` lists them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from aesop.errors import AesopError
from aesop.geometry.body.events import EventKind
from aesop.storage.atomic import replacing
from aesop.storage.json_file import read_json
from aesop.storage.versions import StoredFormat

FILE_NAME = "repertoire.json"
STANDING = "standing"
# For each posture, the actions by which a standing actor gets into it, stays in it and leaves it.
POSTURES = {
    STANDING: ("stand", "stand", "stand"),
    "seated": ("sit down", "stay seated", "stand up"),
    "crouched": ("crouch", "stay crouched", "rise from a crouch"),
    "lying": ("lie down", "lie still", "get up"),
}
_FORMAT = StoredFormat("aesop-repertoire")
_MAX_BYTES = 2**20


@dataclass(frozen=True)
class KnownAction:
    # A lasting action fills any time, a repeated one can be done again and again, and the third kind changes posture.
    kind: Literal["lasting", "repeated", "once"] = "lasting"
    seconds: float = 2.2  # that it usually takes, or for a lasting action needs in order to be seen
    every: float = 8.0  # seconds from one time to the next, when a repeated action is all that is asked
    starts: tuple[str, ...] = (STANDING,)  # the postures in which it can begin
    ends: str = STANDING
    sided: bool = False  # it can be asked for to the left or right
    arms: bool = False  # it needs only the arms
    frees_arms: bool = False  # such an action can be done meanwhile
    guided: bool = True  # guidance makes an action clearer, but makes the takes of a common one all alike
    event: EventKind | None = None  # that `find_events` must find in it, so that a camera can be timed by it


Repertoire = dict[str, KnownAction]  # in the order of the action reader's outputs


def write_repertoire(folder: Path, repertoire: Repertoire) -> None:
    usual = asdict(KnownAction())
    actions = {
        name: {key: value for key, value in asdict(action).items() if value != usual[key]}
        for name, action in repertoire.items()
    }
    with replacing(folder / FILE_NAME) as scratch:
        scratch.write_text(json.dumps(_FORMAT.marked({"actions": actions}), indent=1) + "\n")


def read_repertoire(folder: Path) -> Repertoire | None:
    """None for a model that has none. Its flow is told the prompt's own words."""
    if not (path := folder / FILE_NAME).exists():
        return None
    try:
        actions = _FORMAT.content(read_json(path, _MAX_BYTES))["actions"]
        return {name: known_action(settings) for name, settings in actions.items()}
    except (AesopError, KeyError, TypeError, AttributeError) as error:
        raise AesopError(f"{path} is not a repertoire ({error})") from error


def known_action(settings: dict[str, Any]) -> KnownAction:
    """From plain settings, among which may be others."""
    chosen = {key: value for key, value in settings.items() if key in KnownAction.__annotations__}
    chosen["starts"] = tuple(chosen.get("starts", (STANDING,)))
    return KnownAction(**chosen)
