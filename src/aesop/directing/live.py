"""The camera behind a stream: it plans each prompt, and solves that plan a few frames at a time."""

from dataclasses import replace

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.arriving import LEAD_IN, ArrivingScene
from aesop.directing.choosing import with_choices
from aesop.directing.continuity import Continuity
from aesop.directing.layout import Layout, timed_phases, unsupported_notes
from aesop.directing.proposals import Proposer
from aesop.directing.request import Request
from aesop.directing.sampling import roomy, sampled
from aesop.directing.stream_plan import StreamPlan, follows, without_events
from aesop.generation.networks import Networks
from aesop.geometry.arrays import GROUND, Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.camera import Camera
from aesop.geometry.scene import Scene
from aesop.solving.routes import collisions
from aesop.solving.take import Take
from aesop.solving.window import SlidingSolver
from aesop.spec.beat import Beat
from aesop.spec.shot_spec import ShotSpec

_DIAL_SECONDS = 1.0  # at the least, between two changes of intensity, so that a dragged slider costs little
_IN_THE_WAY = 1.1  # metres; a standing camera that an actor is about to come so near to gives way
_SOON = 1.2  # seconds


class LiveCamera:
    def __init__(self, networks: Networks, request: Request, scene: ArrivingScene, move_frames: int) -> None:
        self.frame, self.intensity = 0, request.intensity  # the next frame to return
        self.notes: list[str] = []
        self._networks, self._request, self._scene, self._move_frames = networks, request, scene, move_frames
        self._solver = SlidingSolver(scene.fps, request.ratio, looks_farther=request.set is not None)
        self._spec = ShotSpec()
        self._wanted: ShotSpec | None = None  # a prompt that has yet to be planned
        self._plan: StreamPlan | None = None
        self._continuity: Continuity | None = None
        self._queries = self._planned_at = 0
        self._origin = np.zeros(3)  # of the path that the plan is carried along
        self._ready: list[tuple[Camera, Camera, Array]] = []  # frames that are solved: shaken, steady, and their shake
        self._last: Camera | None = None  # the last steady frames that were returned
        self._shake = self._earlier_shake = np.zeros(7)

    def direct(self, spec: ShotSpec) -> None:
        self._spec = self._wanted = spec

    def advance(self, most: int) -> Camera:
        """Some of the next `most` frames. What comes does not depend on how many are asked for at a time."""
        if self._wanted or self._dial_is_due() or not self._ready:
            self._solve_window()
        assert self._plan
        shaken, steady, shakes = self._ready.pop()
        count = min(len(shaken), most if self._plan.intensity == self.intensity else 1)
        if count < len(shaken):
            self._ready.append((shaken[count:], steady[count:], shakes[count:]))
        self._last = Camera.joined([self._last, steady[:count]] if self._last else [steady[:count]])[-LEAD_IN:]
        self._shake, self.frame = shakes[count - 1], self.frame + count
        return shaken[:count]

    def _dial_is_due(self) -> bool:
        turned = self._plan is not None and self._plan.intensity != self.intensity
        return turned and self.frame - self._planned_at >= _DIAL_SECONDS * self._scene.fps

    def _solve_window(self) -> None:
        scene, paths = self._scene.window(self.frame, self._solver.frames)
        plan = self._plan = self._kept_up(scene, paths)
        played = self.frame - self._planned_at
        carried = (plan.path(paths)[LEAD_IN:] - self._origin) * plan.follows
        take, course, goals = plan.window(played, scene, carried, self._solver.bearing)
        solved = self._solver(take, course, goals, self._last)
        shakes = plan.shake_at(played + np.arange(len(solved)), self._earlier_shake)
        if collisions(scene, solved.plus(shakes).position).any():
            shakes *= 0
        self._ready = [(solved.plus(shakes).camera, solved.camera, shakes)]

    def _kept_up(self, scene: Scene, paths: Array) -> StreamPlan:
        """The plan, made again if the request has changed or an actor is about to walk into the camera."""
        plan, played, spec = self._plan, self.frame - self._planned_at, self._wanted
        if plan and self._last and spec is None:
            if self._dial_is_due() and (plan.orbits or plan.skipped + played < self._move_frames - LEAD_IN):
                lead_in = self._relative((plan.path(paths) - self._origin) * plan.follows)
                return self._begun(plan.at_intensity(self.intensity, played, lead_in), self._origin)
            soon = scene.joints[: round(_SOON * scene.fps) + 1, :, sk.PELVIS]
            gaps = (np.linalg.norm((soon - self._last.position[-1]) * GROUND, axis=-1) / scene.scales).min(axis=1)
            if self._dial_is_due():
                spec = self._spec
            elif self._continuity and not plan.follows and gaps.min() < min(_IN_THE_WAY, 0.8 * gaps[0]):
                spec, self._continuity.phase = ShotSpec(), None
            else:
                return plan
        assert spec
        self._wanted = None
        plan = self._planned(spec, scene, paths)
        return self._begun(plan, plan.path(paths)[LEAD_IN])

    def _begun(self, plan: StreamPlan, origin: Array) -> StreamPlan:
        self._planned_at, self._origin, self._earlier_shake = self.frame, origin, self._shake
        self._solver.restart()
        return plan

    def _relative(self, carried: Array) -> Camera:
        """The last frames as they would be had they not been `carried`, which begins `LEAD_IN` frames ago."""
        assert self._last
        return replace(self._last, position=self._last.position - carried[LEAD_IN - len(self._last) : LEAD_IN])

    def _planned(self, spec: ShotSpec, scene: Scene, paths: Array) -> StreamPlan:
        request, known = self._request, slice(round(0.5 * scene.fps) + 1)
        # The present poses, moved to where the actors are on average about their paths, so that no stride counts.
        strays = scene.joints[known, :, sk.PELVIS] - paths[LEAD_IN:][known]
        poses = scene.joints[0] + ((strays.mean(axis=0) - strays[0]) * GROUND)[:, None]
        standing = [Motion(np.tile(pose, (self._move_frames, 1, 1)), scene.fps, scene.floor) for pose in poses]
        actors = Actors(standing, scene.fps, request.names, request.set)
        playable, untimed = without_events(spec)
        layout = Layout([Beat(spec.text or playable)], [playable], named=False)
        self._continuity = replace(self._continuity or Continuity(actors, request.fixed_lens), actors=actors)
        span = slice(0, self._move_frames)
        phases = tuple(phase for phase, _ in timed_phases(layout, 0, span, self._continuity, self.intensity))
        if spec is self._spec:
            self.notes = [*unsupported_notes(spec, layout.beats[0]), *untimed, *layout.notes]
        path = paths[:, phases[-1].last_subject.actors].mean(axis=1)
        lead_in = self._last and self._relative((path - path[LEAD_IN]) * follows(phases))
        take = Take(actors.scene, phases, float(request.ratio), request.sensor, lead_in=lead_in)
        proposals = list(Proposer(self._networks, actors).proposals(layout, take, request, raw=False))
        queries = [replace(each.query, noise_stream=each.query.noise_stream + self._queries) for each in proposals]
        asked = [(roomy(replace(each, query=query)), None) for each, query in zip(proposals, queries, strict=True)]
        self._queries += len(asked)
        return StreamPlan.of(with_choices(take, sampled(self._networks, asked), retimes=False))
