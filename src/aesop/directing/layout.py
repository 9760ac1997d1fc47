"""Laying a request out along the motion, as takes for the solver and stretches that are kept."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.continuity import Continuity
from aesop.directing.implied import begins_with_a_cut, quoted, spelled_out
from aesop.directing.pacing import PhaseTime
from aesop.directing.pins import kept_shot, pins_within
from aesop.directing.request import Request
from aesop.directing.schedule import beat_borders, beat_name
from aesop.directing.timing import time_phases
from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body.spans import runs
from aesop.geometry.footage import Footage, Title
from aesop.solving.take import Take, TimedPhase
from aesop.spec.beat import Beat
from aesop.spec.limits import MOST_INTENSITY
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import Framing, Moment, Phase, ShotSpec

_SLIVER = 1.0  # seconds; less than this beside a kept stretch has no room for a whole move or a new framing


@dataclass
class Layout:
    """`takes` and `kept` cover every frame between them."""

    beats: Sequence[Beat]
    specs: list[ShotSpec]
    named: bool  # whether a message has to say which beat it is about
    takes: list[Take] = field(default_factory=list)
    kept: list[tuple[slice, Footage]] = field(default_factory=list)
    cuts: set[int] = field(default_factory=set)
    titles: list[Title] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def about(self, beat: int, text: str) -> str:
        return f"{beat_name(self.beats[beat], beat)}: {text}" if self.named else text

    def note(self, beat: int, text: str) -> None:
        self.notes.append(self.about(beat, text))

    @contextmanager
    def naming(self, beat: int) -> Iterator[None]:
        """An error within this block says which beat it is about."""
        try:
            yield
        except AesopError as error:
            raise AesopError(self.about(beat, str(error))) from None


def lay_out(request: Request, actors: Actors, reader: Callable[[], PromptReader]) -> Layout:
    beats, frames, fps = request.beats, len(actors.scene), actors.fps
    layout = Layout(beats, [], request.is_plan)
    starts: list[Moment | None] = []
    for number, beat in enumerate(beats):
        with layout.naming(number):
            layout.specs.append(
                beat.prompt if isinstance(beat.prompt, ShotSpec) else reader().read(beat.prompt, actors.names)
            )
            starts.append(reader().read_moment(beat.start, actors.names) if isinstance(beat.start, str) else None)
    borders = np.array([0, frames])
    if request.is_plan:
        borders = beat_borders(beats, layout.specs, starts, actors, layout.note)
        layout.titles = [Title(int(frame), beat.name, beat.words) for frame, beat in zip(borders, beats, strict=False)]
    layout.cuts = {int(frame) for frame, beat in zip(borders[1:], beats[1:], strict=False) if beat.cut}

    # Each frame's beat, or the kept shot that replaces it, counted from −1 downwards.
    owners = np.repeat(np.arange(len(beats)), np.diff(borders))
    kept = [kept_shot(keep, actors, request) for keep in request.keep]
    for number, keep in enumerate(request.keep):
        owners[round(keep.start * fps) : round(keep.end * fps)] = ~number
    continuity = Continuity(actors, request.fixed_lens)
    chains: list[list[TimedPhase]] = []
    noted = set()
    for owner, span in runs(_without_slivers(owners, layout.cuts, fps)):
        if owner < 0:
            layout.kept.append((span, kept[~owner]))
            layout.cuts -= set(range(span.start + 1, span.stop))
            layout.cuts |= {cut for cut in kept[~owner].cuts if span.start < cut < span.stop}
            if len(layout.kept) > 1 and layout.kept[-2][0].stop == span.start:
                layout.cuts.add(span.start)
            continue
        if owner not in noted:
            noted.add(owner)
            for text in unsupported_notes(layout.specs[owner], beats[owner]):
                layout.note(owner, text)
        if span.start in layout.cuts:
            continuity.cut()
        for phase, cuts in timed_phases(layout, owner, span, continuity, request.intensity, sliver=bool(kept)):
            if cuts:
                layout.cuts.add(phase.span.start)
            if not chains or phase.span.start in layout.cuts or chains[-1][-1].span.stop != phase.span.start:
                chains.append([])
            chains[-1].append(phase)
    layout.takes = [take_of(layout, chain, request, actors) for chain in chains]
    for pin in request.pins:
        if pin.frame >= frames:
            raise AesopError(f"frame {pin.frame} is pinned, and the shot's last frame is {frames - 1}")
        if owners[pin.frame] < 0:
            raise AesopError(f"frame {pin.frame} is both pinned and kept")
    return layout


def timed_phases(
    layout: Layout, beat: int, span: slice, continuity: Continuity, intensity: float, sliver: bool = False
) -> Iterator[tuple[TimedPhase, bool]]:
    """A beat's phases on the frames `span`, each with whether it begins with a cut."""
    spec, actors, note = layout.specs[beat], continuity.actors, partial(layout.note, beat)
    fps, intensity = actors.fps, min(layout.beats[beat].intensity * intensity, MOST_INTENSITY)
    phases, seconds = spelled_out(spec, len(actors), continuity.lens, note), (span.stop - span.start) / fps
    if sliver and seconds < _SLIVER:
        phases, intensity = [Phase(phases[0].moves, carry=phases[0].carry)], intensity * (seconds / _SLIVER) ** 2
    begun = False
    for asked, time in zip(phases, time_phases(phases, actors, span.start / fps, span.stop / fps, note), strict=True):
        own = slice(max(round(time.start * fps), span.start), min(round(time.end * fps), span.stop))
        if own.stop <= own.start:
            if asked.moves or asked.framing != Framing():
                note(f"there is no time for {quoted(asked)}")
            continue
        phase, subject, last, reframes = continuity.after(asked, begun, note)
        timing = (own, _window(time, own, span, fps, spec.loop), time.ramps, time.whip_at * fps)
        timed = TimedPhase(
            phase, asked.framing, *timing, subject, last, intensity, reframes, spec.loop, spec.avoid, beat
        )
        yield timed, begun and begins_with_a_cut(asked, reframes)
        begun = True


def _window(time: PhaseTime, own: slice, beat: slice, fps: float, loops: bool) -> tuple[float, float]:
    """In frames. A phase's last frame is one before its end, but for a loop, whose end is its first frame again."""
    last = own.stop if loops and own.stop == beat.stop else own.stop - 1
    first = min(max(time.first * fps, own.start), own.stop - 1)
    return first, max(min(time.last * fps, last), first + 1e-6)


def unsupported_notes(spec: ShotSpec, beat: Beat) -> Iterator[str]:
    for words in spec.unsupported:
        yield f"“{words}” is not something that this camera can do"
    if spec == ShotSpec() and isinstance(beat.prompt, str) and not spec.spans:
        yield "found nothing about the camera in the prompt, so this is a plain shot"


def _without_slivers(owners: Array, cuts: set[int], fps: float) -> Array:
    """What little a kept stretch leaves of a beat goes to the beat on its other side."""
    found = runs(owners)
    for (before, _), (owner, span), (after, _) in zip(found, found[1:], found[2:], strict=False):
        sliver = owner >= 0 and (before < 0) != (after < 0) and span.stop - span.start < _SLIVER * fps
        if sliver and (span.stop if before < 0 else span.start) not in cuts:
            owners[span] = max(before, after)
    return owners


def take_of(layout: Layout, phases: list[TimedPhase], request: Request, actors: Actors) -> Take:
    start, stop = phases[0].span.start, phases[-1].span.stop
    lead_in = lead_out = None
    for span, shot in layout.kept:
        if span.stop == start and start not in layout.cuts:
            lead_in = shot.camera[max([span.start, start - 2, *(cut for cut in shot.cuts if cut < start)]) : start]
        if span.start == stop and stop not in layout.cuts:
            lead_out = shot.camera[stop : min([span.stop, stop + 2, *(cut for cut in shot.cuts if cut > stop)])]
    phases = [
        replace(
            phase,
            span=slice(phase.span.start - start, phase.span.stop - start),
            window=(phase.window[0] - start, phase.window[1] - start),
            whip_at=phase.whip_at - start,
        )
        for phase in _running_on(phases)
    ]
    scene = actors.scene[start:stop]
    return Take(
        scene,
        tuple(phases),
        float(request.ratio),
        request.sensor,
        start,
        pins_within(request, scene, start),
        lead_in,
        lead_out,
    )


def _running_on(phases: list[TimedPhase]) -> list[TimedPhase]:
    """A move that goes on in the next phase does not stop between them."""
    phases = list(phases)
    for number, (earlier, later) in enumerate(pairwise(list(phases))):
        kinds = [{move.kind for move in each.phase.moves if move.speed != "whip"} for each in (earlier, later)]
        touch = later.window[0] - earlier.window[1] < 1.5 and not later.reframes
        if kinds[0] & kinds[1] and touch and earlier.phase.easing is later.phase.easing is None:
            phases[number] = replace(phases[number], ramps=(phases[number].ramps[0], 0.0))
            phases[number + 1] = replace(
                later, ramps=(0.0, later.ramps[1]), window=(earlier.window[1], later.window[1])
            )
    return phases
