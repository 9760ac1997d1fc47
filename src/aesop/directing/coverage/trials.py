"""Filming each shot of an edit on trial, and changing its set-up if the real camera falls short.

A score only foresees what the flow and the solver will do, so the rules of cutting are checked on their cameras.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.choosing import with_choices
from aesop.directing.continuity import Continuity
from aesop.directing.coverage.candidates import ShotKind
from aesop.directing.coverage.cuts import CutCosts
from aesop.directing.coverage.faults import GRAVE, cut_faults, shot_faults, sides_at
from aesop.directing.coverage.sequence import Edit, shot_spans
from aesop.directing.coverage.wording import Manner, letters, plain_spec, with_flourish, with_view
from aesop.directing.draft import Draft
from aesop.directing.layout import Layout, lay_out, take_of, timed_phases
from aesop.directing.proposals import Proposal, Proposer
from aesop.directing.request import Request
from aesop.directing.sampling import sampled
from aesop.errors import AesopError
from aesop.generation.networks import Networks
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.progress import with_progress
from aesop.shot import Shot
from aesop.solving.bearings import front_of, side_of
from aesop.solving.filming import Filmed, film
from aesop.solving.groups import PhaseGroup
from aesop.solving.take import Take
from aesop.spec.beat import Beat
from aesop.spec.describing import describe
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import ShotSpec

_TRIES, _TRIES_IF_GRAVE = 5, 14
_FORGIVEN = 2.0  # the weight of faults that each further try makes acceptable
_TRIED_KIND = 1.5  # what each failure of a kind of shot adds to its other set-ups
_NEXT_CUT = 6.0  # the most that the planned cut out of a shot counts, since the next shot can change too


@dataclass(frozen=True, eq=False)
class _Trial:
    beat: Beat
    setup: int
    filmed: Filmed
    faults: dict[str, float]  # in words, with their weights

    @property
    def camera(self) -> Camera:
        return self.filmed.camera

    @property
    def weight(self) -> float:
        return sum(self.faults.values())


@dataclass(frozen=True, eq=False)
class _FilmedDraft(Draft):
    """A draft whose takes have been filmed already, by the frame at which each begins."""

    filmed: dict[int, Filmed]

    def _film(self, take: Take, proposals: Sequence[Proposal]) -> Filmed:
        return self.filmed[take.start]


class Trials:
    def __init__(
        self, networks: Networks, reader: PromptReader, actors: Actors, request: Request, manner: Manner
    ) -> None:
        self.networks, self.actors, self.request, self.manner = networks, actors, request, manner
        self.reader, self._read = reader, cache(lambda words: reader.read(words, actors.names))
        self._proposer, self._pair = Proposer(networks, actors), actors.scene.leading_pair
        self._spellings = [[actors.called(number) for number in range(len(actors))], letters(actors)]

    def film(self, edit: Edit, rng: np.random.Generator) -> Shot:
        """What `Model.camera` would make of the chosen sentences, with a note for each rule that a shot breaks."""
        spans, cuts = shot_spans(edit), CutCosts(edit.scores)
        layout = Layout([Beat("any shot")] * len(spans), [ShotSpec()] * len(spans), named=True)
        chosen: list[_Trial] = []
        for number, span in with_progress("choosing", list(enumerate(spans)), optional=True):
            before = chosen[-1] if chosen else None
            chosen.append(self._best(edit, layout, number, span, self._ranked(edit, cuts, number, before), before, rng))
        notes = [
            f"shot {each.beat.name}: {fault}" for each in chosen for fault, cost in each.faults.items() if cost >= GRAVE
        ]
        request = replace(self.request, prompt=[each.beat for each in chosen], intensity=1.0)
        filmed = {span.start: each.filmed for span, each in zip(spans, chosen, strict=True)}
        layout = lay_out(request, self.actors, lambda: self.reader)
        shot = _FilmedDraft(request, self.actors, layout, [()] * len(spans), self.networks, filmed).shot()
        return replace(shot, notes=(*notes, *shot.notes))

    def _ranked(self, edit: Edit, cuts: CutCosts, number: int, before: _Trial | None) -> Iterator[int]:
        """Set-ups for a shot from the best down, between the real shot before it and the planned one after."""
        scores, (start, end) = edit.scores, np.array(edit.borders[number : number + 2]) / self.actors.fps
        costs = np.subtract(*scores.until(np.array([end, start])))
        costs -= _TRIED_KIND / 2 * (scores.kind_of == scores.kind_of[edit.setups[number]])
        if before is None:
            planned = scores.kinds[scores.kind_of[edit.setups[0]]]
            costs += np.array([GRAVE * (k.subject != planned.subject or not k.is_whole) for k in scores.kinds])[
                scores.kind_of
            ]
            costs[edit.setups[0]] = -np.inf
        else:
            last, side = before.camera[-1:], 1.0
            if self._pair:
                side = side_of(last, *self.actors.scene.joints[edit.borders[number], self._pair, sk.PELVIS])
            costs += cuts.out_of(scores.kind_of[[before.setup]], last.angles[0], np.array([side]), start)[0]
        if number + 1 < len(edit.setups):
            costs += np.minimum(cuts.among(end)[:, edit.setups[number + 1]], _NEXT_CUT)
        for _ in costs:
            yield (setup := int(costs.argmin()))
            costs[setup] = np.inf
            costs[scores.kind_of == scores.kind_of[setup]] += _TRIED_KIND * math.sqrt((end - start) / 3)

    def _best(
        self,
        edit: Edit,
        layout: Layout,
        number: int,
        span: slice,
        setups: Iterator[int],
        before: _Trial | None,
        rng: np.random.Generator,
    ) -> _Trial:
        best, refusal, chance = None, None, rng.random()
        for tries, (setup, spec) in enumerate(self._specs(edit, layout, number, span, setups, chance), 1):
            try:
                trial = self._trial(edit, layout, number, span, setup, spec, before)
                best = trial if best is None or trial.weight < best.weight else best
            except AesopError as error:
                refusal = refusal or error
            forgiven = _FORGIVEN * (tries - 1) if tries < _TRIES else GRAVE - 1
            if (best and best.weight <= forgiven) or tries >= _TRIES_IF_GRAVE:
                break
        if best is None:
            raise refusal or AssertionError
        return best

    def _specs(
        self, edit: Edit, layout: Layout, number: int, span: slice, setups: Iterator[int], chance: float
    ) -> Iterator[tuple[int, ShotSpec]]:
        """A view that the solver finds by the line is first left to it, and only the first set-up has a flourish."""
        scores = edit.scores
        during = slice(scores.sample(span.start / self.actors.fps), scores.sample(span.stop / self.actors.fps) + 1)
        for rank, setup in enumerate(setups):
            kind = scores.kinds[scores.kind_of[setup]]
            spec = with_flourish(self._spec(kind), kind, self.actors, span, 0.5 if rank else chance)
            if len(kind.subject.actors) > 1 or kind.subject.over is not None:
                yield setup, spec
                if rank < 2 and number:
                    continue
            take = self._take(layout, number, span, Beat(spec), spec)
            front = front_of(PhaseGroup(take, take.phases), kind.subject)
            bearings = scores.bearings[during, setup]
            yield setup, with_view(spec, bearings[0] - front, len(kind.subject.actors) > 1)

    def _spec(self, kind: ShotKind) -> ShotSpec:
        """By name, unless the reader would not take a name for one."""
        specs = [plain_spec(kind, names, self.manner) for names in self._spellings]
        try:
            return specs[0] if specs[0] == specs[1] or self._read(describe(specs[0])) == specs[0] else specs[1]
        except AesopError:
            return specs[1]

    def _take(self, layout: Layout, number: int, span: slice, beat: Beat, spec: ShotSpec) -> Take:
        layout.beats[number], layout.specs[number] = beat, spec  # type: ignore[index]
        phases = timed_phases(layout, number, span, Continuity(self.actors, None), 1.0)
        return take_of(layout, [phase for phase, _ in phases], self.request, self.actors)

    def _trial(
        self, edit: Edit, layout: Layout, number: int, span: slice, setup: int, spec: ShotSpec, before: _Trial | None
    ) -> _Trial:
        request, fps, scores = self.request, self.actors.fps, edit.scores
        start = round(span.start / fps, 2 if fps <= 60 else 4)
        beat = Beat(describe(spec), None, request.intensity, True, str(number + 1), start, request.seed or None)
        read = self._read(beat.words)
        take = replace(self._take(layout, number, span, beat, read), cut_from=before.camera[-1:] if before else None)
        asked = [(each, None) for each in self._proposer.proposals(layout, take, request, raw=False)]
        filmed = film(with_choices(take, sampled(self.networks, asked)))
        kind = scores.kinds[scores.kind_of[setup]]
        faults = {note: _FORGIVEN for _, note in filmed.notes}
        faults |= shot_faults(self.actors, span, kind, filmed.camera, take.aspect, is_steady=not self.manner.is_lively)
        if read != spec:
            faults["its sentence is not read as it was meant"] = 3.0
        if before:
            faults |= cut_faults(self.actors.scene, span.start, before.camera, filmed.camera, self._pair)
        if self._pair and span.stop < len(self.actors.scene):
            sides = sides_at(self.actors.scene, span.stop, filmed.camera[-1:], self._pair)
            if len(sides) > 1:
                faults["it ends on the line"] = GRAVE
            elif not before and scores.sides[scores.sample(span.stop / fps), edit.setups[0]] * min(sides) < 0:
                faults["it settles on the worse side of the line"] = 1.0
        return _Trial(beat, setup, filmed, faults)
