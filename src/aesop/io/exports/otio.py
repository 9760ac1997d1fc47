"""An OpenTimelineIO timeline with a clip for each shot, cut from the preview video."""

from pathlib import Path
from urllib.parse import quote

import opentimelineio as otio

from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options, preview_step
from aesop.io.exports.provenance import provenance, to_json


def write(shot: Footage, path: Path, options: Options) -> None:
    """Times count the preview's frames, so that no editor shows a frame from the other side of a cut."""
    step = preview_step(shot.fps)
    rate = shot.fps / step

    def span(start: int, stop: int) -> otio.opentime.TimeRange:
        first, end = (otio.opentime.RationalTime(-(-frame // step), rate) for frame in (start, stop))
        return otio.opentime.TimeRange(first, end - first)

    url, whole = quote(options.preview or "", errors="surrogateescape"), span(0, len(shot.actor))
    track = otio.schema.Track("Shots")
    for part in shot.ranges:
        facts = {"words": part.words, "first_frame": part.start, "last_frame": part.stop - 1, "fps": shot.fps}
        video = otio.schema.ExternalReference(url, whole)
        track.append(otio.schema.Clip(part.name, video, span(part.start, part.stop), {"aesop": facts}))
    timeline = otio.schema.Timeline("Edit", [track], whole.start_time, {"aesop": to_json(provenance(shot))})
    path.write_text(otio.core.serialize_json_to_string(timeline, indent=1), encoding="utf-8")
