"""What a solved shot costs: by the solver's rules, by how well the action reads, and by what else it does."""

from functools import cached_property

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.legibility import Legibility
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, smooth
from aesop.solving.costs import Poses, framing_costs
from aesop.solving.course import Course
from aesop.solving.filming import Filmed
from aesop.solving.take import Take

_FRAMING, _EFFORT, _STEEP, _TIMING = 0.27, 0.5, 2.0, 2.0
_UNASKED, _NOT_MADE, _NOTE, _UNSEEN = 0.6, 2.0, 1.5, 3.0
_USUAL_JITTER, _USUAL_JERK = 30.0, 8.0  # °/s² and m/s³
_STEEPEST = np.radians(25)  # up or down, where no angle is asked
_AT_REST = 0.15  # m/s; slower joints say nothing of when to move


class ShotCost:
    """For takes that cover the whole scene of `actors`."""

    def __init__(self, actors: Actors) -> None:
        self.scene, self.legibility = actors.scene, Legibility(actors)

    @cached_property
    def action_done(self) -> Array:
        """(T,) the share of the performance that is over, counted by how fast the joints move."""
        speeds = np.linalg.norm(np.diff(self.scene.joints, axis=0), axis=-1).mean(axis=(1, 2)) * self.scene.fps
        done = np.cumsum(smooth(speeds, 0.2 * self.scene.fps, keep_ends=False) ** 2 + _AT_REST**2)
        return np.append(0, done / done[-1])

    def terms(self, take: Take, filmed: Filmed, is_untimed: bool) -> dict[str, float]:
        """Their sum is the cost. Timing counts only if the spec left it open."""
        assert filmed.solved
        camera, fps, first, at = filmed.camera, self.scene.fps, take.phases[0], self.legibility.samples
        course, subject = filmed.solved.course[at], first.subject
        poses = Poses(Course(course.pivot, course.channels[None]), take.aspect)
        costs = framing_costs(self.legibility.scene, course, filmed.solved.goals[at], take.aspect)
        effort = m.aim_jitter(camera, fps) / _USUAL_JITTER + m.jerk(camera, fps) / _USUAL_JERK if len(camera) > 3 else 0
        steep = np.maximum(np.abs(course.angles[1]) - _STEEPEST, 0).mean() * (first.phase.framing.angle is None)

        track = ActorTrack(self.scene.joints[:, subject.actors[0]], fps)
        steps = m.move_steps(camera, m.move_path(camera, track, m.follows(camera, track)) - track.centre)
        asked = np.array([[phase.sign(axis) for axis in range(len(m.AXES))] for phase in take.phases])
        made = m.moves_made(np.array([steps[:, phase.span].sum(axis=1) for phase in take.phases]))
        timing = 0.0
        if is_untimed:
            gone = np.cumsum(np.abs(steps[next(iter(first.moves))]) + 1e-9)
            timing = float(np.sqrt(np.square(gone / gone[-1] - self.action_done[1:]).mean()))
        return {
            "framing": _FRAMING * float(np.log1p(sum(cost(poses) for cost in costs)).mean()) + _STEEP * float(steep),
            "reading": self.legibility.cost_of(subject, camera[at]),
            "effort": _EFFORT * float(np.log1p(effort)),
            "timing": _TIMING * timing,
            "faults": _UNASKED * bool(m.moves_unasked(made, asked).any())
            + _NOT_MADE * bool((made != asked)[asked != 0].any())
            + _NOTE * len(filmed.notes)
            + _UNSEEN * (not filmed.seen),
        }
