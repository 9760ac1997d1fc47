"""What the page's controls ask for: as a call of the model, and as the command that makes the same call."""

import shlex
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from aesop.directing.request import Pin, Request
from aesop.errors import AesopError
from aesop.model import Model
from aesop.shot import Shot
from aesop.spec.beat import Beat
from aesop.viewer.opened import Opened

PLAN_NAME = "plan.json"
_OPTIONS = ("intensity", "seed", "aspect", "lens", "sensor", "guidance", "raw")


@dataclass(frozen=True)
class Action:
    prompt: str
    seconds: float
    seed: int


@dataclass(frozen=True, eq=False)
class Direction:
    actor: Opened | Action
    request: Request | None  # None shows a saved shot as it is

    @classmethod
    def parse(cls, form: dict[str, Any], opened: Opened | None) -> Self:
        """From the page's JSON, in which seeds are text: JavaScript's numbers cannot hold them all."""
        if opened and opened.shot and form.get("as_saved"):
            return cls(opened, None)
        try:
            actor = opened or Action(form["action"], form["seconds"], _seed(form["actor_seed"]))
            rows, options = form["beats"], {name: form[name] for name in _OPTIONS if name in form}
            prompt = rows[0]["prompt"] if len(rows) == 1 else [_beat(n, row) for n, row in enumerate(rows, 1)]
            options |= {"seed": _seed(form["seed"]), "pins": [Pin(**row) for row in form["pins"]]}
        except (KeyError, TypeError) as error:
            raise AesopError(f"the request is not one that the page makes ({error})") from None
        return cls(actor, Request(prompt, **options))

    @property
    def beats(self) -> list[Beat]:
        return [] if not self.request or isinstance(self.request.prompt, str) else list(self.request.prompt)

    def shoot(self, model: Model) -> Shot:
        actor, request = self.actor, self.request
        if request is None:
            assert isinstance(actor, Opened) and actor.shot
            return actor.shot
        options = {name: getattr(request, name) for name in (*_OPTIONS, "pins")}
        if isinstance(actor, Opened):
            return model.camera(actor.motion, request.prompt, **options)
        return model.generate(actor.prompt, request.prompt, seconds=actor.seconds, actor_seed=actor.seed, **options)

    def command(self, model_folder: Path | None) -> str:
        """One line for a POSIX shell. Beats are read from `PLAN_NAME`."""
        actor, request = self.actor, self.request
        if isinstance(actor, Opened):
            verb, texts = "camera" if request else "convert", [actor.name]
            flags = [word for name, value in actor.options.items() for word in _flag(name, value)]
        else:
            verb, texts, flags = "generate", [actor.prompt], _flag("seconds", actor.seconds)
            flags += _flag("actor_seed", actor.seed) if request and request.seed != actor.seed else []
        # An output must not replace the file that is being read.
        stem = "shot-2" if isinstance(actor, Opened) and Path(actor.name).stem.lower() == "shot" else "shot"
        if request:
            texts += [request.prompt] if isinstance(request.prompt, str) else []
            flags += _flag("plan", PLAN_NAME) if self.beats else []
            flags += _request_flags(request) + (_flag("model", model_folder) if model_folder else [])
            flags += ["-o", f"{stem}.json"]
        flags += ["-o", f"{stem}.glb"]
        looks_like_flag = any(text.startswith("-") for text in texts)
        return shlex.join(["aesop", verb, *([*flags, "--", *texts] if looks_like_flag else [*texts, *flags])])


def _request_flags(request: Request) -> list[str]:
    defaults = {field.name: field.default for field in fields(Request)}
    words = []
    for name in _OPTIONS:
        if (request.ratio if name == "aspect" else getattr(request, name)) != defaults[name]:
            words += ["--raw"] if name == "raw" else _flag(name, getattr(request, name))
    for pin in request.pins:
        vectors = [",".join(map(str, vector)) for vector in (pin.position, pin.rotation) if vector]
        words += _flag("pin", ":".join([str(pin.frame), *vectors]))
    return words


def _flag(name: str, value: object) -> list[str]:
    flag = f"--{name.replace('_', '-')}"
    return [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]


def _seed(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise AesopError(f"a seed must be a whole number, not {text!r}") from None


def _beat(number: int, row: dict[str, Any]) -> Beat:
    try:
        return Beat(**row)
    except AesopError as error:
        raise AesopError(f"beat {number}: {error}") from None
