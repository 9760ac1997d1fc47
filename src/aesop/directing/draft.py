"""A request with its sampled rigs, which gives a shot with the finish or without."""

from dataclasses import dataclass, replace

from aesop.directing.assembly import Assembly
from aesop.directing.notes import unmet
from aesop.directing.request import Request
from aesop.directing.scenes import Scene, fixed_fov
from aesop.directing.subject import Subject
from aesop.generation.rig import Rig
from aesop.geometry.body.motion import Motion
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
        request, actor = replace(self.request, raw=raw), self.subject.actor
        take = Assembly(request, self.subject, self.scenes, self.rigs)
        camera, cuts = replace(take.camera, position=self.subject.world.from_standard(take.camera.position)), set()
        if fov := fixed_fov(request):
            camera.fov_y[:] = fov
        for scene in self.scenes:
            span = scene.span
            cuts |= set() if scene.flows else {span.start}
            if scene.kept:
                camera.overwrite(span, scene.kept.camera[span])
                cuts |= {cut for cut in scene.kept.cuts if span.start < cut < span.stop}
        notes = take.notes + (unmet(self.scenes, take.camera, self.subject.track, request) if self.understood else [])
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
