"""A shot as users hold one: footage that can be saved and read back."""

import warnings
from os import PathLike
from pathlib import Path

from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.saving.formats import ending_of, preview_link, save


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
        shot_cameras: bool = Options.shot_cameras,
        handles: int | None = Options.handles,
        preview: str | PathLike[str] | None = None,
    ) -> None:
        """Write the format that the suffix names; on any failure an existing file stays whole. See `Options`.

        An .otio points at `preview`, by default the .mp4 of its own name. Save that first, or be warned.
        """
        path, link = Path(path), None
        if ending_of(path) == ".otio":
            link = preview_link(path, video := Path(preview or path.with_suffix(".mp4")))
            if not video.is_file():
                warnings.warn(f"{path} points at {video}, which does not exist: save the shot there too", stacklevel=2)
        save(self, path, Options(space, sensor, frames, height, camera_only, preset, shot_cameras, handles, link))


def read_shot(path: str | PathLike[str]) -> Shot:
    """Read a shot that was saved as JSON."""
    from aesop.io.exports.shot_json import read

    return Shot(**vars(read(Path(path))))
