"""What previews and sheets say about a shot."""

from bisect import bisect_right

from aesop.geometry.footage import Footage, Title
from aesop.geometry.lens import focal_length_mm


def title(shot: Footage) -> str:
    """What was asked for."""
    return " · ".join(str(shot.request[key]) for key in ("action", "prompt") if shot.request.get(key))


class Captions:
    """The name of the shot that each frame belongs to, and the words of its beat."""

    def __init__(self, shot: Footage) -> None:
        opening = {each.start: Title(each.start, each.name, "") for each in shot.ranges if shot.cuts}
        captions = (opening or {0: Title(0, "", title(shot))}) | {beat.frame: beat for beat in shot.titles}
        self._frames, self._captions, name = sorted(captions), [], ""
        for frame in self._frames:
            name = opening.get(frame, captions[frame]).name or name
            self._captions.append(Title(frame, name, captions[frame].words))

    def at(self, frame: int) -> Title:
        return self._captions[bisect_right(self._frames, frame) - 1]


def readout(shot: Footage, frame: int, sensor: float) -> tuple[str, str]:
    """The time and the lens at a frame."""
    focal = focal_length_mm(shot.camera.fov_y[frame], sensor, shot.aspect)
    return f"{frame / shot.fps:.2f} s", f"{focal:.0f} mm lens, {sensor:g} mm sensor"


def lenses(shot: Footage, first: int, last: int, sensor: float) -> str:
    """Such as "35 mm", or "24 to 50 mm" for a zoom between two frames."""
    focals = focal_length_mm(shot.camera.fov_y[[first, last]], sensor, shot.aspect)
    return " to ".join(dict.fromkeys(f"{focal:.0f}" for focal in focals)) + " mm"
