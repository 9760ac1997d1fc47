"""The choices that apply when a shot is written."""

from dataclasses import dataclass
from numbers import Integral, Real

from aesop.errors import AesopError
from aesop.geometry.footage import Footage
from aesop.geometry.lens import SENSOR_RANGE, USUAL_SENSOR
from aesop.io.exports.presets import PRESETS

SPACES = ("shot", "source")
FRAMES_RANGE = (1, 10_000)
HEIGHT_RANGE = (64, 2160)  # pixels
HANDLES_RANGE, USUAL_HANDLES = (0, 1000), 8  # frames
_PREVIEW_FPS = 30


@dataclass(frozen=True)
class Options:
    """Each format takes the options that concern it and leaves the rest."""

    space: str = "shot"  # "shot": metres, Y-up, from time zero; "source": the motion file's units, axes and time
    sensor: float = USUAL_SENSOR  # millimetres across the longer side of the frame
    frames: int | None = None  # for video models: this many frames, spread from the first to the last
    height: int = 720  # of a video, in pixels
    camera_only: bool = False  # leave the actors and the set out of GLB, USD and FBX
    preset: str | None = None  # a video model in `PRESETS`, whose frames, rate, size and pose colours to write
    shot_cameras: bool = False  # in GLB, USD and FBX, a camera for each shot of an edit
    handles: int | None = None  # frames that those run on at each end; giving it asks for them
    preview: str | None = None  # the video that an .otio points at, as a path from the .otio's folder

    def __post_init__(self) -> None:
        if self.space not in SPACES:
            raise AesopError(f"space must be {' or '.join(SPACES)}, not {self.space!r}")
        _check("sensor", self.sensor, Real, SENSOR_RANGE, "a length in millimetres")
        _check("height", self.height, Integral, HEIGHT_RANGE, "a whole number of pixels")
        if self.height % 2:
            raise AesopError(f"height must be even, as H.264 video requires, not {self.height}")
        if self.frames is not None:
            _check("frames", self.frames, Integral, FRAMES_RANGE, "a whole number")
        if self.preset is not None:
            self._check_preset(self.preset)
        if self.handles is not None:
            _check("handles", self.handles, Integral, HANDLES_RANGE, "a whole number of frames")

    @property
    def handle_frames(self) -> int | None:
        """The length of each shot camera's handles, or None for one camera that cuts."""
        return USUAL_HANDLES if self.shot_cameras and self.handles is None else self.handles

    def for_video_model(self, shot: Footage) -> Footage:
        """What the `.txt` and the videos through the lens show of a shot."""
        return PRESETS[self.preset].fit(shot, self.frames) if self.preset else shot.spread(self.frames)

    def _check_preset(self, name: str) -> None:
        if name not in PRESETS:
            raise AesopError(f"preset must be one of {', '.join(PRESETS)}, not {name!r}")
        preset = PRESETS[name]
        if self.height not in (Options.height, *preset.sides):
            raise AesopError(f"the preset {name} sets the size of its videos, so height cannot be {self.height}")
        if self.frames is not None and self.frames % preset.frame_step != 1:
            raise AesopError(f"the preset {name} takes {preset.frame_step}n + 1 frames, not {self.frames}")


def preview_step(fps: float) -> int:
    """The preview video shows one frame in this many, which brings a fast shot nearest to 30 fps."""
    return max(1, round(fps / _PREVIEW_FPS))


def _check(name: str, value: float, kind: type, limits: tuple[int, int], meaning: str) -> None:
    if not (isinstance(value, kind) and limits[0] <= value <= limits[1]):
        raise AesopError(f"{name} must be {meaning} from {limits[0]} to {limits[1]}, not {value!r}")
