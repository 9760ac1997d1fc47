"""One entry of a plan or a shot list."""

import json
from dataclasses import dataclass, field
from typing import Any

from aesop.errors import AesopError
from aesop.spec.describing import describe
from aesop.spec.limits import check_prompt, check_range
from aesop.spec.shot_spec import ShotSpec

STORED_KEYS = ("prompt", "seconds", "intensity", "cut", "name", "start", "seed")


@dataclass(frozen=True)
class Beat:
    """A stretch of a take with its own prompt. It flows out of the beat before it, unless `cut` is true.

    `start` is in seconds, or is words for an event, such as "when she kicks". With neither that nor `seconds`, the
    beat's borders are placed for it.
    """

    prompt: str | ShotSpec
    seconds: float | None = None
    intensity: float = 1.0
    cut: bool = False
    name: str = ""
    start: float | str | None = None
    seed: int | None = None  # in place of the shot's, so that one beat can be taken again alone
    place: str = field(default="", compare=False)  # in its file, such as "line 7", for a message to name

    def __post_init__(self) -> None:
        if not isinstance(self.prompt, ShotSpec):
            check_prompt("camera", self.prompt)
        if self.seconds is not None:
            check_range("a beat's seconds", self.seconds)
        if not isinstance(self.start, str | None):
            check_range("a beat's start", self.start)
        if self.seed is not None:
            check_range("seed", self.seed)
        check_range("intensity", self.intensity)
        if not isinstance(self.cut, bool):
            raise AesopError(f"cut must be true or false, not {self.cut!r}")
        if not isinstance(self.name, str):
            raise AesopError(f"a beat's name must be text, not {self.name!r}")

    @property
    def words(self) -> str:
        return self.prompt if isinstance(self.prompt, str) else self.prompt.text or describe(self.prompt)

    def to_dict(self) -> dict[str, Any]:
        """JSON values for the fields that are given."""
        given = {key: value for key in STORED_KEYS if (value := getattr(self, key)) not in (None, "")}
        return given | {"prompt": self.prompt if isinstance(self.prompt, str) else json.loads(self.prompt.to_json())}
