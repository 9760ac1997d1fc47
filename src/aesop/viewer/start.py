"""The work that the command line asks a new page to start on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from aesop.viewer.fields import as_text
from aesop.viewer.inputs import Inputs
from aesop.viewer.store import JOURNAL, fingerprint
from aesop.viewer.work import Work, acting_settings, camera_settings


@dataclass(frozen=True)
class Start:
    work: Work
    key: str  # of the journal; the same start finds its work again

    @classmethod
    def of(
        cls,
        inputs: Inputs,
        motions: Sequence[Path] = (),
        names: str = "",
        options: Mapping[str, Any] | None = None,
        set_file: Path | None = None,
        set_in_source: bool = False,
    ) -> Self:
        """A fault in a file is raised here, in the command line's words."""
        name, given = inputs.store.name, dict(options or {})
        joint_map = given.pop("joint_map", None)
        work = Work(
            source="files" if motions else "action",
            files=list(map(name, motions)),
            names=names,
            options={option: as_text(value) for option, value in given.items()},
            joint_map=joint_map and name(joint_map),
            set=name(set_file) if set_file else None,
            set_in_source=set_in_source,
        )
        cast = inputs.cast(work)
        inputs.set(work, cast)
        # Only what was given counts, so that a release with other defaults or more fields still finds the work.
        named = [work.files, work.names, work.options, work.joint_map, work.set, work.set_in_source]
        if cast and cast.saved:
            work = replace(work, **camera_settings(cast.saved), **acting_settings(cast.saved))
            named += inputs.fields(work, cast)["files"]  # a shot that was saved anew is shown as it is now
        return cls(work, f"{JOURNAL.name}-{fingerprint(named)}")
