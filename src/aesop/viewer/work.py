"""The work: all that a tab has asked for, with each field as the text that was typed."""

import json
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

from aesop.directing.request import Pin
from aesop.errors import AesopError
from aesop.geometry.names import printable
from aesop.shot import Shot
from aesop.spec.beat import Beat
from aesop.spec.limits import parse_aspect
from aesop.spec.shot_spec import ShotSpec
from aesop.viewer.fields import as_text

ASPECTS = ("16:9", "1.85:1", "2.39:1", "4:3", "1:1", "4:5", "9:16")
Entry = dict[str, str]  # the "id" and the "name" of a file in the store
_PLAIN_BEAT = {"prompt": "", "seconds": "", "intensity": "1", "cut": False, "name": "", "seed": ""}


@dataclass(frozen=True)
class Work:
    source: str = "action"  # or "files"; the work keeps both
    action: str = "a person dances"
    seconds: str = "6"
    actor_seed: str = "0"
    files: list[Entry] = field(default_factory=list)
    names: str = ""
    options: dict[str, str] = field(default_factory=dict)  # for reading the files
    joint_map: Entry | None = None
    set: Entry | None = None
    set_in_source: bool = False  # the set has the first motion file's units and axes
    beats: list[dict[str, Any]] = field(default_factory=lambda: [_PLAIN_BEAT | {"prompt": "orbit left"}])
    pins: list[dict[str, Any]] = field(default_factory=list)
    keep: list[list[float]] = field(default_factory=list)  # seconds of the saved shot in `files`
    intensity: str = "1"
    seed: str = "0"
    aspect: str = ASPECTS[0]
    lens: str = ""
    finish: bool = True
    carried: dict[str, float] = field(default_factory=dict)  # a saved shot's settings that have no control
    covered: bool = False
    manner: str = ""
    pace: str = ""

    @classmethod
    def parse(cls, values: Any) -> Self:
        try:
            return cls(**values)
        except TypeError as error:
            raise AesopError(f"the request is not one that the page makes ({error})") from None

    @property
    def uses_files(self) -> bool:
        return self.source == "files" and bool(self.files)

    def asks_for(self, shot: Shot) -> bool:
        """Whether nothing has been changed since this saved shot was opened."""
        return not (self.set or self.names) and replace(self, **camera_settings(shot)) == self


def camera_settings(shot: Shot) -> dict[str, Any]:
    """The fields that ask for a saved shot's camera. They are plain if its request is not one that aesop makes."""
    asked, plain = shot.request, Work()
    aspect = next((name for name in ASPECTS if abs(parse_aspect(name) - shot.aspect) < 1e-4), repr(shot.aspect))
    try:
        found = Work(
            beats=beat_rows(shot),
            pins=[_pin_row(Pin(**row)) for row in asked.get("pins", ())],
            keep=[[float(start), float(end)] for start, end in asked.get("keep", ())],
            intensity=as_text(float(asked.get("intensity", 1))),
            lens=as_text(asked.get("lens") and float(asked["lens"])),
            finish=not asked.get("raw"),
            carried={name: float(asked[name]) for name in ("guidance", "sensor") if asked.get(name) is not None},
        )
    except (AesopError, AttributeError, KeyError, TypeError, ValueError):
        found = plain
    names = ("beats", "pins", "keep", "intensity", "lens", "finish", "carried")
    return {name: getattr(found, name) for name in names} | {"aspect": aspect, "seed": str(shot.seed or 0)}


def acting_settings(shot: Shot) -> dict[str, Any]:
    """The fields that describe the actor of a generated shot."""
    action, seed = shot.request.get("action"), shot.request.get("actor_seed", shot.seed)
    if not (isinstance(action, str) and type(seed) is int):
        return {}
    return {"action": printable(action), "actor_seed": str(seed), "seconds": as_text(round(shot.actor.seconds, 3))}


def beat_rows(shot: Shot) -> list[dict[str, Any]]:
    """The beats of a shot's request, each with the length that it came to have."""
    beats = shot.request.get("beats") or [{"prompt": shot.request.get("spec") or shot.request["prompt"]}]
    if len(shot.titles) == len(beats):
        starts = [round(title.frame / shot.fps, 3) for title in shot.titles]
        lengths = [round(end - start, 3) for start, end in pairwise(starts)]
    else:
        lengths = [float(beat["seconds"]) for beat in beats[:-1]]
    return [_beat_row(beat, seconds) for beat, seconds in zip(beats, [*lengths, None], strict=True)]


def row_prompt(row: dict[str, Any]) -> str | ShotSpec:
    """A beat that was opened with a spec keeps it, as long as the words that stand for it stay."""
    if "spec" in row and (beat := Beat(ShotSpec.from_json(row["spec"]))).words == row["prompt"]:
        return beat.prompt
    return row["prompt"]


def _beat_row(beat: dict[str, Any], seconds: float | None) -> dict[str, Any]:
    given = beat | {"seconds": seconds}
    texts = {name: as_text(given[name]) for name in ("seconds", "intensity", "name", "seed") if name in given}
    row = _PLAIN_BEAT | texts | {"cut": bool(beat.get("cut"))}
    if isinstance(beat["prompt"], str):
        return row | {"prompt": printable(beat["prompt"])}
    spec = ShotSpec.from_json(json.dumps(beat["prompt"]))
    return row | {"prompt": Beat(spec).words, "spec": spec.to_json()}


def _pin_row(pin: Pin) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(pin).items()}
