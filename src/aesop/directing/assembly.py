"""The sampled rigs of all the scenes, placed, finished and joined into one camera."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from aesop.directing.continuity import carried_on, cut_from
from aesop.directing.notes import about
from aesop.directing.request import Request
from aesop.directing.scenes import Scene
from aesop.directing.subject import Subject
from aesop.generation.labels import OPEN
from aesop.generation.rig import CHANNELS, Mount, Rig, Traits, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera
from aesop.solving.finish import finish, finish_pinned, settled
from aesop.solving.framing import focus
from aesop.solving.guard import guard
from aesop.solving.joins import Side, join
from aesop.solving.moves import backwards, chained, shake_tapered


class Assembly:
    """`camera` covers all the scenes, in standard space, and `notes` say what the finish changed."""

    def __init__(self, request: Request, subject: Subject, scenes: list[Scene], rigs: dict[Scene, list[Rig]]) -> None:
        self.request, self.scenes, self.sampled = request, scenes, rigs
        self.world, self.track = subject.world, subject.track
        self.raw, self.aspect, self.zooms = request.raw, request.ratio, request.lens is None
        self.rigs: dict[Scene, Rig] = {}
        self.cameras: dict[Scene, Camera] = {}
        self.notes: list[str] = []
        starts = [index for index, scene in enumerate(self.scenes) if not scene.flows]
        for start, stop in pairwise([*starts, len(self.scenes)]):
            # Scenes that flow together are placed outwards from the first that the user has tied down.
            tied = next((i for i in range(start, stop) if self.scenes[i].kept or self.scenes[i].pins), start)
            for index in (*range(tied, start - 1, -1), *range(tied + 1, stop)):
                self._place(index, index + int(np.sign(tied - index)))
        self.camera = Camera.joined([self.cameras[scene] for scene in self.scenes])
        joins = [(b.span.start, self._side(a, -1), self._side(b, 0)) for a, b in pairwise(self.scenes) if b.flows]
        if joins:
            join(self.camera, self.track, joins)
        if not self.raw and (joins or request.pins):
            self._guard()

    def _place(self, index: int, neighbour: int) -> None:
        """Make a scene's camera, to meet that of `neighbour` unless it is the scene itself."""
        scene, track = self.scenes[index], self.track.part(self.scenes[index].span)
        if scene.kept:
            kept = scene.kept.camera[scene.span]
            self.cameras[scene] = replace(kept, position=self.world.to_standard(kept.position))
            return
        rigs = [rig if self.raw else settled(rig, track.fps) for rig in self.sampled[scene]]
        rig = chained(rigs, track.fps, anchored=bool(scene.first.reframes))
        flows_on = index + 1 < len(self.scenes) and self.scenes[index + 1].flows
        rig = shake_tapered(rig, track.fps, scene.flows, flows_on)
        if neighbour != index:
            rig = self._meeting(self.scenes[neighbour], scene, rig, track)
        elif index and not scene.flows:
            rig = cut_from(rig, self._pose(self.scenes[index - 1], rig, track, 0), scene.first.brief)
        self.rigs[scene] = rig = self._finished(scene, rig, track)
        self.cameras[scene] = rig_to_camera(rig, track)

    def _meeting(self, other: Scene, scene: Scene, rig: Rig, track: ActorTrack) -> Rig:
        """The scene's rig, moved to begin where `other` ends, or to end where it begins."""
        brief, reframes = scene.first.brief, scene.first.reframes
        if other in self.rigs and not (reframes | other.first.reframes) - {"view"}:
            rig = replace(rig, traits=replace(rig.traits, shift=self.rigs[other].traits.shift))
        if other.span.start < scene.span.start:
            return carried_on(rig, self._pose(other, rig, track, 0), brief, reframes, self.aspect)
        pose, reframes = self._pose(other, rig, track, -1), reframes if other.kept else other.first.reframes
        return backwards(carried_on(backwards(rig), pose, replace(brief, end_size=OPEN), reframes, self.aspect))

    def _pose(self, other: Scene, rig: Rig, track: ActorTrack, end: int) -> Array:
        """The pose of `other` next to the `end` (0 or −1) of a scene, in the channels of that scene's rig."""
        return np.asarray(Mount.of(rig.traits, track)[[end]].channels(self.cameras[other][[~end]])[0])

    def _finished(self, scene: Scene, rig: Rig, track: ActorTrack) -> Rig:
        pins, brief = scene.pins, scene.first.brief
        if pins and self.zooms and brief.sets_size:
            rig = pins.lens_for(rig, track)
        if self.raw:
            return pins.met_by(rig, track) if pins else rig
        frame = (rig, track, self.aspect, self.zooms)
        rig, notes = finish_pinned(*frame, pins) if pins else finish(*frame)
        self.notes += [about(scene.stretches, self.request, note) for note in notes]
        return rig

    def _side(self, scene: Scene, end: int) -> Side:
        """The beat at the `end` (0 or −1) of a scene."""
        whole = scene.span.stop - scene.span.start
        if scene.kept:
            return Side(min(whole, 2), 0, np.zeros(CHANNELS))
        span, rig = scene.stretches[end].span, self.rigs[scene]
        frames = span.stop - span.start
        channels = rig.channels[-frames:] if end else rig.channels[:frames]
        unpinned = whole if not scene.pins else whole - 1 - scene.pins.frames[-1] if end else scene.pins.frames[0]
        return Side(frames, min(frames, int(unpinned)), channels[-1] - channels[0], rig.traits.locked)

    def _guard(self) -> None:
        held, points = np.zeros((2, len(self.track)), dtype=bool), []  # the position, and the rotation
        for scene in self.scenes:
            traits = Traits() if scene.kept else self.rigs[scene].traits
            points.append(focus(traits, self.track.part(scene.span)))
            held[:, scene.span] = bool(scene.kept) or (traits.locked and not scene.pins)
            if scene.pins:
                held[:, scene.span.start + scene.pins.frames] = np.ones_like(scene.pins.aimed), scene.pins.aimed
        focused, cuts = np.concatenate(points), [scene.span.start for scene in self.scenes if not scene.flows]
        for span in (slice(*ends) for ends in pairwise([*cuts, len(self.track)])):
            if guard(self.camera[span], self.track.part(span), focused[span], held[:, span], self.aspect):
                self.notes.append("bent the camera's course between its pins or beats to keep the actor in view")
