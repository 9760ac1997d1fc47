"""Files for several takes of one actor."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from aesop.errors import AesopError
from aesop.geometry.footage import Footage
from aesop.saving.formats import FORMATS, format_for
from aesop.spec.limits import check_range
from aesop.storage.atomic import replacing


def write_contact_sheet(shots: Sequence[Footage], path: str | PathLike[str]) -> None:
    """One PNG with a few frames and the camera's path for each take."""
    from aesop.render import contact

    path = Path(path)
    if path.suffix.lower() != ".png":
        raise AesopError(f"{path}: the name of a contact sheet must end in .png")
    format_for(path)
    check_range("takes", len(shots))
    with replacing(path) as scratch:
        contact.write_contact_sheet(shots, scratch)


def take_path(path: Path, label: object, ending: str | None = None) -> Path:
    """`shot.depth.mp4` to `shot-LABEL.depth.mp4`, or to another ending."""
    name = f"take.{path.name}" if f".{path.name.lower()}" in FORMATS else path.name  # a bare "depth.mp4"
    stem, _, own = name.partition(".")
    return path.with_name(f"{stem}-{label}.{ending or own}")
