"""A request's sampled rigs, and their assembly into one shot."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from aesop.arrays import Array
from aesop.body.motion import Motion
from aesop.brief import OPEN
from aesop.camera.finish import finish, finish_pinned, settled
from aesop.camera.framing import focus
from aesop.camera.guard import guard
from aesop.camera.joins import Side, join
from aesop.camera.moves import backwards, chained, shake_tapered
from aesop.camera.rig import CHANNELS, Mount, Rig, Traits, rig_to_camera
from aesop.camera.stage import Stage
from aesop.camera.track import Camera
from aesop.directing.continuity import carried_on, cut_from
from aesop.directing.notes import about_scene, unmet
from aesop.directing.scenes import Scene, fixed_fov
from aesop.directing.subject import Subject
from aesop.request import Request
from aesop.shot import Shot


@dataclass(frozen=True, eq=False)
class Draft:
    request: Request
    subject: Subject
    scenes: list[Scene]
    rigs: dict[Scene, list[Rig]]  # one for each stretch
    model: str
    understood: bool  # the model reads prompts into briefs

    def shot(self, raw: bool = False) -> Shot:
        """Pins and a fixed lens are met, and beats joined, even in a `raw` shot."""
        request, actor, take = replace(self.request, raw=raw), self.subject.actor, _Take(self, raw)
        camera, cuts = self.subject.world.from_stage(take.camera), set()
        if fov := fixed_fov(request):
            camera.fov_y[:] = fov
        for scene in self.scenes:
            span = scene.span
            cuts |= set() if scene.flows else {span.start}
            if scene.kept:
                camera.overwrite(span, scene.kept.camera[span])
                cuts |= {cut for cut in scene.kept.cuts if span.start < cut < span.stop}
        notes = take.notes + (unmet(self.scenes, take.camera, self.subject.stage, request) if self.understood else [])
        return Shot(
            camera,
            actor if type(actor) is Motion else Motion(actor.positions, actor.fps, actor.floor, actor.source),
            float(request.ratio),
            request.record(),
            int(request.seed),
            self.model,
            tuple(dict.fromkeys(notes)),
            tuple(sorted(cuts - {0})),
        )


class _Take:
    """One camera over all the scenes, on the stage."""

    def __init__(self, draft: Draft, raw: bool) -> None:
        self.draft, self.raw, self.scenes, self.stage = draft, raw, draft.scenes, draft.subject.stage
        self.aspect, self.zooms = draft.request.ratio, draft.request.lens is None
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
            join(self.camera, self.stage, joins)
        if not raw and (joins or draft.request.pins):
            self._guard()

    def _place(self, index: int, neighbour: int) -> None:
        """Make a scene's camera, to meet that of `neighbour` unless it is the scene itself."""
        scene, stage = self.scenes[index], self.stage.part(self.scenes[index].span)
        if scene.kept:
            kept = scene.kept.camera[scene.span]
            self.cameras[scene] = replace(kept, position=self.draft.subject.world.to_stage(kept.position))
            return
        brief, rigs = scene.first.brief, self.draft.rigs[scene]
        rig = chained(
            rigs if self.raw else [settled(rig, stage.fps) for rig in rigs], stage.fps, bool(scene.first.reframes)
        )
        rig = shake_tapered(rig, stage.fps, scene.flows, any(later.flows for later in self.scenes[index + 1 :][:1]))
        other = self.scenes[neighbour]
        if neighbour != index and other in self.rigs and not (scene.first.reframes | other.first.reframes) - {"view"}:
            rig = replace(rig, traits=replace(rig.traits, shift=self.rigs[other].traits.shift))
        if neighbour < index:
            rig = carried_on(rig, self._pose(other, rig, stage, 0), brief, scene.first.reframes, self.aspect)
        elif neighbour > index:
            reframes = other.first.reframes or (scene.first.reframes if other.kept else ())
            arriving = replace(brief, end_size=OPEN)
            rig = backwards(
                carried_on(backwards(rig), self._pose(other, rig, stage, -1), arriving, reframes, self.aspect)
            )
        elif index and not scene.flows:
            rig = cut_from(rig, self._pose(self.scenes[index - 1], rig, stage, 0), brief)
        self.rigs[scene] = rig = self._finished(scene, rig, stage)
        self.cameras[scene] = rig_to_camera(rig, stage)

    def _pose(self, other: Scene, rig: Rig, stage: Stage, end: int) -> Array:
        """The pose of `other` next to the `end` (0 or −1) of a scene, in the channels of that scene's rig."""
        return np.asarray(Mount.of(rig.traits, stage)[[end]].channels(self.cameras[other][[~end]])[0])

    def _finished(self, scene: Scene, rig: Rig, stage: Stage) -> Rig:
        pins, brief = scene.pins, scene.first.brief
        if pins and self.zooms and {brief.size, brief.end_size, brief.target} != {OPEN}:
            rig = pins.lens_for(rig, stage)
        if self.raw:
            return pins.met_by(rig, stage) if pins else rig
        frame = (rig, stage, self.aspect, self.zooms)
        rig, notes = finish_pinned(*frame, pins) if pins else finish(*frame)
        self.notes += [about_scene(scene, self.draft.request, note) for note in notes]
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
        held, points = np.zeros((2, len(self.stage)), dtype=bool), []  # the position, and the rotation
        for scene in self.scenes:
            traits = Traits() if scene.kept else self.rigs[scene].traits
            points.append(focus(traits, self.stage.part(scene.span)))
            held[:, scene.span] = bool(scene.kept) or (traits.locked and not scene.pins)
            if scene.pins:
                held[:, scene.span.start + scene.pins.frames] = np.ones_like(scene.pins.aimed), scene.pins.aimed
        focused, cuts = np.concatenate(points), [scene.span.start for scene in self.scenes if not scene.flows]
        for span in (slice(*ends) for ends in pairwise([*cuts, len(self.stage)])):
            if guard(self.camera[span], self.stage.part(span), focused[span], held[:, span], self.aspect):
                self.notes.append("bent the camera's course between its pins or beats to keep the actor in view")
