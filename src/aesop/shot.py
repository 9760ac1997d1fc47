"""A shot as users hold one: footage that can be saved and read back."""

from os import PathLike
from pathlib import Path

from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.saving.formats import save


class Shot(Footage):
    """One camera pose for every frame of `actor`."""

    def save(
        self,
        path: str | PathLike[str],
        *,
        space: str = Options.space,
        sensor: float = Options.sensor,
        frames: int | None = Options.frames,
        height: int = Options.height,
        camera_only: bool = Options.camera_only,
        preset: str | None = Options.preset,
    ) -> None:
        """Write the format that the suffix names; on any failure an existing file stays whole. See `Options`."""
        save(self, Path(path), Options(space, sensor, frames, height, camera_only, preset))


def read_shot(path: str | PathLike[str]) -> Shot:
    """Read a shot that was saved as JSON."""
    from aesop.io.exports.shot_json import read

    return Shot(**vars(read(Path(path))))
