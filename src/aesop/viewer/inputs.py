"""The files that a work names, read: its actors and its set."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import aesop
from aesop.cast import Cast, is_saved_shot, read_cast, split_names
from aesop.errors import AesopError
from aesop.geometry.body.motion import Source
from aesop.geometry.set import Set
from aesop.io.readers.sources import FORMATS
from aesop.io.sets import SET_ENDINGS
from aesop.spec.limits import check_length
from aesop.viewer.fields import OPTION_FIELDS, FieldError, number
from aesop.viewer.store import Store
from aesop.viewer.work import Entry, Work, acting_settings, camera_settings

_REMEMBERED = 4  # of casts, and of sets
_Stamp = tuple[int, int] | None
_Stamped = tuple[Path, _Stamp]


class Inputs:
    """A file is read again when it has changed on disk."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._read_cast = lru_cache(_REMEMBERED)(_read_cast)
        self._read_set = lru_cache(_REMEMBERED)(_read_set)

    def cast(self, work: Work) -> Cast | None:
        """None for a described actor."""
        if not work.uses_files:
            return None
        options = reading_options(work) | ({"joint_map": self.store.path(work.joint_map)} if work.joint_map else {})
        files, names = tuple(map(self._stamped, work.files)), tuple(split_names(work.names))
        try:
            return self._read_cast(files, names, tuple(options.items()))
        except AesopError as error:
            if not names:
                raise
            self._read_cast(files, (), tuple(options.items()))  # if this passes, the names are at fault
            raise FieldError(f"Names: {error}", "names") from None

    def set(self, work: Work, cast: Cast | None) -> Set | None:
        if not work.set:
            return cast.saved.set if cast and cast.saved else None
        return self._read_set(self._stamped(work.set), cast.actors[0].source if cast and work.set_in_source else None)

    def fields(self, work: Work, cast: Cast | None) -> dict[str, Any]:
        """What the page says of the files."""
        entries = [*(work.files if cast else ()), *filter(None, [work.set])]
        return {
            "files": [entry | {"stamp": str(self._stamped(entry)[1])} for entry in entries],
            "choices": {choice.option: asdict(choice) for choice in (cast.choices if cast else ())},
            "is_saved": bool(cast and cast.saved),
        }

    def opened(self, work: Work, entries: Sequence[Entry], role: str, options: dict[str, str] | None) -> dict[str, Any]:
        """The changes that bring files into a work, all of which have been read without fault.

        They are an "actor" more or the "set"; or whichever they turn out to be, to "add" or to "replace" the actors.
        """
        sets = [entry for entry in entries if role == "set" or (role != "actor" and self._is_set(entry))]
        if len(sets) > 1:
            raise AesopError(f"a scene has one set, so join {sets[0]['name']} and {sets[1]['name']} in one file")
        changes: dict[str, Any] = {"set": sets[0]} if sets else {}
        if actors := [entry for entry in entries if entry not in sets]:
            changes = self._with_actors(work, actors, role) | changes
        if options is not None:
            changes["options"] = changes.get("options", work.options) | options
        changed = replace(work, **changes)
        cast = self.cast(changed)
        self.set(changed, cast)
        if actors and cast and cast.saved:
            changes = {"set": None} | changes | camera_settings(cast.saved) | acting_settings(cast.saved)
        return changes

    def _with_actors(self, work: Work, entries: list[Entry], role: str) -> dict[str, Any]:
        present = work.files if work.uses_files else []
        has_shot = any(is_saved_shot(Path(entry["name"])) for entry in (*present, *entries))
        names = [entry["name"] for entry in entries]
        if not has_shot and role != "actor" and set(names) <= {entry["name"] for entry in present}:
            newer = dict(zip(names, entries, strict=True))  # of files that are open, whose options still apply
            return {"files": [newer.get(entry["name"], entry) for entry in present]}
        if present and (role == "actor" or (role == "add" and not has_shot)):
            return {"files": [*present, *entries]}
        return {"source": "files", "files": entries, "names": "", "options": {}, "joint_map": None, "keep": []}

    def _is_set(self, entry: Entry) -> bool:
        """A glTF file may be either, and is a set if no option could make it a motion."""
        ending = Path(entry["name"]).suffix.lower()
        if not (ending in SET_ENDINGS and ending in FORMATS):
            return ending in SET_ENDINGS
        try:
            self.cast(Work("files", files=[entry]))
        except AesopError as as_motion:
            if FieldError.of(as_motion).fields:
                return False
            try:
                self.set(Work(set=entry), None)
            except AesopError as as_set:
                cause = str(as_set).removeprefix(f"{self.store.path(entry)}: ")
                raise AesopError(
                    f"{as_motion}; as a set: {cause}" if cause not in str(as_motion) else as_motion
                ) from None
            return True
        return False

    def _stamped(self, entry: Entry) -> _Stamped:
        path = self.store.path(entry)
        return path, (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def reading_options(work: Work) -> dict[str, Any]:
    """Those that are given, as `read_motion` takes them."""
    given = [(field, text) for field in OPTION_FIELDS if (text := work.options.get(field.name, "").strip())]
    return {
        field.name: number(text, f"options.{field.name}", field.label) if field.is_number else text
        for field, text in given
    }


def _read_cast(files: tuple[_Stamped, ...], names: tuple[str, ...], options: tuple[tuple[str, Any], ...]) -> Cast:
    cast = read_cast([path for path, _ in files], names, dict(options))
    for actor in cast.actors:
        check_length(actor.seconds, actor.fps)
    return cast


def _read_set(file: _Stamped, source: Source | None) -> Set:
    return aesop.read_set(file[0], source)
