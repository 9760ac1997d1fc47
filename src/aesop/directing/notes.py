"""What a user is told about a request that could not be met in full."""

import numpy as np

from aesop.directing.request import Request
from aesop.directing.scenes import Scene, Stretch
from aesop.generation.labels import OPEN, ShotLabels
from aesop.geometry import measures
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.camera import Camera


def unmet(scenes: list[Scene], camera: Camera, track: ActorTrack, request: Request) -> list[str]:
    notes = [
        about([stretch], request, note)
        for scene in scenes
        for stretch in scene.stretches
        for note in _unmet(stretch, camera[stretch.span], track.part(stretch.span))
    ]
    pinned = [pin.frame for pin in request.pins]
    if pinned and measures.out_share(camera[pinned], track.positions[pinned], request.ratio):
        notes.append("a pin looks away from the actor, so they are out of view there")
    return notes


def _unmet(stretch: Stretch, camera: Camera, track: ActorTrack) -> list[str]:
    asked, notes = stretch.reading.asked, []
    if asked == ShotLabels():
        notes.append("found nothing about the camera in the prompt, so this is a plain shot")
    if asked.parts != stretch.reading.brief.parts:
        notes.append("the lens is fixed, so a dolly stands in for the zoom")
    if asked.size != OPEN and asked.end_size == OPEN:
        height = float(np.median(measures.frame_heights(camera, track.positions)))
        if height > measures.SIZES[asked.size][1]:
            notes.append(
                f"the actor moves too much for the size asked; the frame is {height:.1f} m high to keep them in view"
            )
    return notes


def about(stretches: list[Stretch], request: Request, note: str) -> str:
    """The note, with the beats that it concerns if there is a plan."""
    if isinstance(request.prompt, str):
        return note
    first, last = stretches[0].number + 1, stretches[-1].number + 1
    return f"beat {first}: {note}" if first == last else f"beats {first} to {last}: {note}"
