"""A camera for motion that is still arriving."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from aesop.directing.actors import Actors
from aesop.directing.arriving import LEAD_IN, ArrivingMotion, checked_frames
from aesop.directing.continuity import Continuity
from aesop.directing.draft import with_choices
from aesop.directing.layout import Layout, timed_phases, unsupported_notes
from aesop.directing.proposals import Proposer
from aesop.directing.request import Request
from aesop.directing.stream_plan import StreamPlan
from aesop.errors import AesopError
from aesop.generation.cameras import propose
from aesop.generation.networks import Networks
from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, wrap
from aesop.geometry.body import head
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.camera import Camera
from aesop.geometry.scene import Scene
from aesop.io.readers.world import estimate_floor
from aesop.solving.course import BEARING, Course
from aesop.solving.goals import VIEW_SLACK
from aesop.solving.take import Take
from aesop.solving.window import SlidingSolver
from aesop.spec.beat import Beat
from aesop.spec.limits import check_prompt, check_range
from aesop.spec.shot_spec import ShotSpec

_DELAY_SECONDS = 0.5
_STATURES = (0.3, 6.0)  # metres; anything else is in another unit
_DIAL_SECONDS = 1.0  # at the least, between two changes of intensity, so that a dragged slider costs little
_IN_THE_WAY = 1.1  # metres; a standing camera that the actor is about to come so near to gives way
_HEADING_SMOOTHING = 0.3  # seconds
_NO_FRAMES = Camera(np.empty((0, 3)), np.empty((0, 3, 3)), np.empty(0))


class Stream:
    """Takes frames of a motion and returns their camera, `delay` frames later. `Model.stream` makes one.

    `notes` say what of the present prompt is not done.
    """

    def __init__(
        self, networks: Networks, read: Callable[[str], ShotSpec], request: Request, seconds: float, floor: float | None
    ) -> None:
        assert request.fps
        self._networks, self._read, self._request, self._floor, self._fps = networks, read, request, floor, request.fps
        self.delay = int(_DELAY_SECONDS * self._fps)  # frames by which the camera trails the motion
        self.notes: list[str] = []
        self._solver = SlidingSolver(self._fps, request.ratio)
        self._motion = ArrivingMotion(self._fps, max(self.delay - self._solver.hop + 1, 0))
        self._move_frames = max(2, round(seconds * self._fps))
        self._scale = 0.0  # the actor's stature over the rest stature, once it is known
        self._continuity: Continuity | None = None
        self._plan: StreamPlan | None = None
        self._plans = 0
        self._returned = self._planned_at = self._dialled_at = 0  # frames
        self._origin = np.zeros(3)  # of the path, when the plan was made
        self._ready, self._steady = _NO_FRAMES, _NO_FRAMES  # solved and not yet returned; and those without their shake
        self._last = _NO_FRAMES  # the last two that were returned, without their shake
        self._shakes, self._earlier_shake = np.zeros((1, 7)), np.zeros(7)
        self._wanted: ShotSpec | None = None  # a prompt that has yet to be planned
        self._closed = False
        assert isinstance(request.prompt, str | ShotSpec)
        self.direct(request.prompt)

    def direct(self, prompt: str | ShotSpec | None = None, intensity: float | None = None) -> None:
        """Change the prompt, the intensity or both, from the next frame that is returned."""
        if intensity is not None:
            check_range("intensity", intensity)
        if prompt is not None and (self._plan is None or prompt != self._request.prompt):
            if not isinstance(prompt, ShotSpec):
                check_prompt("camera", prompt)
            self._spec = self._wanted = prompt if isinstance(prompt, ShotSpec) else self._read(prompt)
            self._request = replace(self._request, prompt=prompt)
        if intensity is not None:
            self._request = replace(self._request, intensity=intensity)

    def push(self, positions: ArrayLike) -> Camera:
        """Add one (22, 3) frame or (N, 22, 3) frames, in metres with Y up. Returns the frames that are now ready."""
        if self._closed:
            raise AesopError("the stream is closed")
        frames = checked_frames(positions)
        if not self._scale and self._motion.count + len(frames) > self.delay:
            self._open(np.concatenate([self._motion.first_frames(self.delay + 1), frames])[: self.delay + 1], frames)
        else:
            self._motion.add(frames)
        return self._advance(self._motion.count - self.delay)

    def close(self) -> Camera:
        """End the stream. Returns the last `delay` frames, so that every frame pushed has its camera."""
        if self._closed or not self._motion.count:
            return _NO_FRAMES
        if not self._scale:
            self._open(self._motion.first_frames(self.delay + 1), np.empty((0, 22, 3)))
        self._closed = True
        return self._advance(self._motion.count)

    def _open(self, first: Array, arrived: Array) -> None:
        """Only the frames within the first look-ahead decide the floor and the stature."""
        stature = Motion(first, self._fps).stature
        if not _STATURES[0] < stature < _STATURES[1]:
            raise AesopError(f"the actor is {stature:.3g} tall; a stream takes positions in metres")
        self._floor, self._scale = (
            estimate_floor(first) if self._floor is None else self._floor,
            stature / sk.REST_STATURE,
        )
        self._motion.add(arrived)
        self._motion.begin(stature, len(first))

    def _advance(self, until: int) -> Camera:
        cameras = [_NO_FRAMES]
        while self._returned < until:
            if self._wanted or self._dial_is_due() or not len(self._ready):
                self._solve_window()
            count = min(len(self._ready), until - self._returned)
            if self._plan and self._plan.take.phases[0].intensity != self._request.intensity:
                count = 1  # so that the dial is turned at the same frame, however the frames were pushed
            cameras.append(self._ready[:count])
            self._last = Camera.joined([self._last, self._steady[:count]])[-LEAD_IN:]
            self._ready, self._steady, self._shakes = (
                self._ready[count:],
                self._steady[count:],
                self._shakes[count - 1 :],
            )
            self._returned += count
        if self._scale:
            self._motion.forget(self._returned)
        camera, fov_y = Camera.joined(cameras), self._request.fov_y
        return replace(camera, fov_y=np.full(len(camera), fov_y)) if fov_y else camera

    def _dial_is_due(self) -> bool:
        turned = self._plan is not None and self._plan.take.phases[0].intensity != self._request.intensity
        return turned and self._returned - self._dialled_at >= _DIAL_SECONDS * self._fps

    def _solve_window(self) -> None:
        now, solver = self._returned, self._solver
        joints, path = self._motion.window(now - LEAD_IN, solver.frames + LEAD_IN, now + self.delay + 1)
        joints, past, path = joints[LEAD_IN:], path[:LEAD_IN], path[LEAD_IN:]
        plan = self._plan = self._kept_up(joints, path, past)
        course, goals, view = plan.window(now - self._planned_at, solver.frames)
        course = Course(course.pivot + (path - self._origin) * plan.follows, course.channels)
        scene = Scene(
            joints[:, None],
            head.gaze(Motion(joints, self._fps))[:, None],
            np.array([self._scale]),
            self._fps,
            self._floor or 0.0,
            self._request.set,
        )
        if view is not None:
            ahead = smooth(scene.facing[:, 0], _HEADING_SMOOTHING * self._fps, keep_ends=False)
            wanted, bearing = np.unwrap(azimuth(ahead)) + view, course.channels[0, BEARING] + solver.correction[BEARING]
            wanted += bearing + wrap(wanted[0] - bearing) - wanted[0]
            goals.view[:, :2] = wanted[:, None] + 0.7 * VIEW_SLACK * np.array([-1, 1])
        solved = solver(scene, course, goals)
        shakes = plan.shake_at(now - self._planned_at + np.arange(len(solved)), self._earlier_shake)
        self._steady, self._ready = solved.camera, solved.plus(shakes).camera
        self._shakes = np.vstack([self._shakes[:1], shakes])

    def _kept_up(self, joints: Array, path: Array, past: Array) -> StreamPlan:
        """The plan, made again if the request has changed or the actor is about to walk into the camera."""
        plan, played = self._plan, self._returned - self._planned_at
        if plan and not self._wanted:
            if self._dial_is_due() and (plan.orbits or plan.skipped + played < self._move_frames - 2):
                # The rest of the plan is about the path's first place, as all of it was.
                lead_in = replace(
                    self._last, position=self._last.position - (past[-len(self._last) :] - self._origin) * plan.follows
                )
                return self._begun(plan.at_intensity(self._request.intensity, played, lead_in), self._origin)
            gaps = np.linalg.norm((joints[:, sk.PELVIS] - self._last.position[-1]) * GROUND, axis=1)
            if self._dial_is_due():
                self._wanted = self._spec
            elif not plan.follows and gaps.min() < min(_IN_THE_WAY * self._scale, 0.8 * gaps[0]):
                self._wanted = ShotSpec()
                assert self._continuity
                self._continuity.phase = None
            else:
                return plan
        assert self._wanted
        spec, self._wanted = self._wanted, None
        return self._begun(self._planned(spec, joints, path, past), path[0])

    def _begun(self, plan: StreamPlan, origin: Array) -> StreamPlan:
        self._planned_at = self._dialled_at = self._returned
        self._origin, self._earlier_shake = origin, self._shakes[0]
        self._solver.restart()
        return plan

    def _planned(self, spec: ShotSpec, joints: Array, path: Array, past: Array) -> StreamPlan:
        request, known = self._request, slice(self.delay + 1)
        # The present pose, moved to where the actor is on average about their path, so that a stride does not count.
        pose = (
            joints[0]
            + ((joints[known, sk.PELVIS] - path[known]).mean(axis=0) + path[0] - joints[0, sk.PELVIS]) * GROUND
        )
        standing = Motion(np.tile(pose, (self._move_frames, 1, 1)), self._fps, self._floor or 0.0)
        actors = Actors([standing], self._fps, request.names, request.set)
        spec, untimed = _without_events(spec)
        layout = Layout([Beat(request.prompt if isinstance(request.prompt, str) else spec)], [spec], named=False)
        self._continuity = (
            replace(self._continuity, actors=actors)
            if self._continuity
            else Continuity(actors, request.lens and float(request.lens))
        )
        phases = tuple(
            phase
            for phase, _ in timed_phases(layout, 0, slice(0, self._move_frames), self._continuity, request.intensity)
        )
        self.notes = [*unsupported_notes(spec, layout.beats[0]), *untimed, *layout.notes]
        lead_in = self._last if len(self._last) else None
        if lead_in and any(phase.phase.carry not in ("locked", "swivel") for phase in phases):
            lead_in = replace(lead_in, position=lead_in.position - (past[-len(lead_in) :] - path[0]))
        take = Take(actors.scene, phases, float(request.ratio), request.sensor, lead_in=lead_in)
        proposals = list(Proposer(self._networks, actors).proposals(layout, take, request, raw=False))
        rigs = propose(
            self._networks,
            [replace(each.query, noise_stream=each.query.noise_stream + self._plans) for each in proposals],
        )
        self._plans += len(proposals)
        proposals = [replace(each, rig=rig) for each, rig in zip(proposals, rigs, strict=True)]
        return StreamPlan.of(with_choices(take, proposals, self._networks.config.codec == "rig"))


def _without_events(spec: ShotSpec) -> tuple[ShotSpec, list[str]]:
    phases, notes = [], []
    for phase in spec.phases:
        events = {
            name: moment for name in ("start", "end", "during") if (moment := getattr(phase, name)) and moment.event
        }
        notes += [
            f"“{moment.words or moment.event}” does not time the camera, since a stream cannot see it coming"
            for moment in events.values()
        ]
        notes += ["a stream cannot plan an entrance or an exit"] * (phase.entrance or phase.exit)
        phases.append(replace(phase, entrance=False, exit=False, **dict.fromkeys(events)))
    return replace(spec, phases=tuple(phases)), notes
