"""The command that makes a shot of the page's again, as one line for a POSIX shell."""

import shlex
from dataclasses import dataclass, fields
from itertools import count
from pathlib import Path
from typing import Self

from aesop.directing.request import Pin, Request
from aesop.spec.limits import parse_aspect
from aesop.viewer.direction import DescribedActor, Direction
from aesop.viewer.fields import as_text
from aesop.viewer.inputs import reading_options
from aesop.viewer.store import Store, fingerprint
from aesop.viewer.work import Entry

_DEFAULTS = {field.name: field.default for field in fields(Request)}
_TAG_LENGTH = 6


@dataclass(frozen=True)
class Command:
    line: str
    plan: str | None  # the name of the file from which it reads the beats
    tag: str  # differs from one shot to another

    @classmethod
    def of(cls, direction: Direction, camera_digest: str, store: Store, model_folder: Path | None) -> Self:
        """Each shot has its own names for the plan and the outputs, so that no command replaces another's files."""
        verb, texts, flags = _actor_words(direction, store)
        prompt = None if direction.unchanged else direction.prompt
        if prompt:
            flags += _shot_flags(direction, texts[0]) + (_flag("model", model_folder) if model_folder else [])
        tag = fingerprint([verb, texts, flags, repr(prompt), camera_digest])[:_TAG_LENGTH]
        plan = f"plan-{tag}.json" if isinstance(prompt, list) else None
        texts += [prompt] if isinstance(prompt, str) else []
        flags += _flag("plan", plan) if plan else []
        flags += [
            word for name in _unused_names(tag, (".json", ".glb") if prompt else (".glb",)) for word in ("-o", name)
        ]
        words = [*flags, "--", *texts] if any(text.startswith("-") for text in texts) else [*texts, *flags]
        return cls(shlex.join(["aesop", verb, *words]), plan, tag)


def _actor_words(direction: Direction, store: Store) -> tuple[str, list[str], list[str]]:
    """The subcommand, its first argument, and the flags that give the actors and the set."""

    def path(entry: Entry) -> str:
        return store.as_user_knows(str(store.path(entry)))

    work, actors = direction.work, direction.actors
    flags = _flag("set", path(work.set)) if work.set else []
    if isinstance(actors, DescribedActor):
        flags += _flag("seconds", actors.seconds)
        flags += _flag("actor_seed", actors.seed) if actors.seed != direction.options["seed"] else []
        return "generate", [actors.action], flags
    given = [("with", path(entry)) for entry in work.files[1:]] + list(reading_options(work).items())
    given += [("names", work.names)] if work.names.strip() else []
    given += [("joint_map", path(work.joint_map))] if work.joint_map else []
    given += [("space", "source")] if work.set and work.set_in_source else []
    flags = [word for name, value in given for word in _flag(name, value)] + flags
    return "convert" if direction.unchanged else "camera", [path(work.files[0])], flags


def _shot_flags(direction: Direction, first_file: str) -> list[str]:
    words = []
    for name, value in direction.options.items():
        if name == "pins":
            words += [word for pin in value for word in _flag("pin", _pin_text(pin))]
        elif name == "keep":
            path = f"./{first_file}" if first_file.startswith("-") else first_file
            words += [word for kept in value for word in ("--keep", path, as_text(kept.start), as_text(kept.end))]
        elif (parse_aspect(value) if name == "aspect" else value) != _DEFAULTS[name]:
            words += ["--raw"] if name == "raw" else _flag(name, value)
    return words


def _pin_text(pin: Pin) -> str:
    parts = ([pin.frame], pin.position, pin.rotation, pin.lens and [pin.lens])
    return ":".join(",".join(map(as_text, part)) for part in parts if part)


def _unused_names(tag: str, endings: tuple[str, ...]) -> list[str]:
    stems = (f"shot-{tag}" + (f"-{number}" if number > 1 else "") for number in count(1))
    candidates = ([stem + ending for ending in endings] for stem in stems)
    return next(names for names in candidates if not any(Path(name).exists() for name in names))


def _flag(name: str, value: object) -> list[str]:
    flag, text = f"--{name.replace('_', '-')}", as_text(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]
