"""An actor as the networks and the finish know one: of ordinary stature, on a floor at zero."""

from functools import cached_property

from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.body.motion import FPS, Motion, World


class Subject:
    """`track` is at the shot's rate, and `seen` at the networks'. The stature is kept unless it `resizes`."""

    def __init__(self, actor: Motion, resizes: bool = True) -> None:
        self.actor, self.world = actor, World.of(actor) if resizes else World(1.0, actor.floor)
        self.track = ActorTrack(self.world.to_standard(actor.positions), actor.fps)

    @cached_property
    def seen(self) -> ActorTrack:
        usual = Motion(self.track.positions, self.track.fps)
        return self.track if usual.fps == FPS else ActorTrack(usual.resampled(FPS).positions)

    def seen_span(self, span: slice) -> slice:
        """Frames of the shot as frames of `seen`; at least one."""
        start, stop = (round(frame * FPS / self.actor.fps) for frame in (span.start, span.stop))
        start = min(start, len(self.seen) - 1)
        return slice(start, min(max(stop, start + 1), len(self.seen)))
