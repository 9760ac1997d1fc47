"""Files for several takes of one actor."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from aesop.errors import AesopError
from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.saving.formats import ending_of
from aesop.spec.limits import check_range
from aesop.storage.atomic import replacing


def write_contact_sheet(shots: Sequence[Footage], path: str | PathLike[str], *, sensor: float = Options.sensor) -> None:
    """One PNG with a few frames, the camera's path and the lens on `sensor` for each take."""
    from aesop.render import contact

    path = Path(path)
    if path.suffix.lower() != ".png":
        raise AesopError(f"{path}: the name of a contact sheet must end in .png")
    check_range("takes", len(shots))
    with replacing(path) as scratch:
        contact.write_contact_sheet(shots, scratch, Options(sensor=sensor).sensor)


def take_path(path: Path, label: object, ending: str | None = None) -> Path:
    """`shot.depth.mp4` to `shot-LABEL.depth.mp4`, or to another `ending`, which is given without its dot."""
    length = len(ending_of(path)) - 1
    stem, own = path.name[: -length - 1], path.name[-length:]
    return path.with_name(f"{stem or 'take'}-{label}.{ending or own}")
