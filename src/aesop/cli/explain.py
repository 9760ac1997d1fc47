"""`aesop explain`: show what a camera prompt is taken to mean, and what in it is not used."""

import argparse
import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from aesop.cast import split_names
from aesop.cli.motion_options import actors_from, add_motion_arguments
from aesop.directing.actors import Actors
from aesop.directing.layout import lay_out, unsupported_notes
from aesop.directing.moments import moment_in_seconds
from aesop.directing.request import Request
from aesop.directing.timing import time_phases
from aesop.geometry.names import printable
from aesop.spec.beat import Beat
from aesop.spec.describing import describe
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import Moment, ShotSpec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prompt", metavar="PROMPT", help="what the camera should do")
    add_motion_arguments(parser, optional=True)
    parser.add_argument("--json", action="store_true", help='print one JSON object, with the spec under "spec"')


def run(args: argparse.Namespace) -> None:
    actors, reader = Actors(actors_from(args), None) if args.motion else None, PromptReader()
    names = actors.names if actors else split_names(args.names)
    spec = reader.read(args.prompt, names)
    report: dict[str, Any] = {"understood": describe(spec), "spec": json.loads(spec.to_json()), "unused": _unused(spec)}
    if actors:
        times = time_phases(spec.phases, actors, 0, actors.seconds, lambda _: None)
        report["phases"] = [{"start": round(time.start, 2), "end": round(time.end, 2)} for time in times]
        report["events"] = list(_events(spec, actors))
        report["notes"] = list(dict.fromkeys(lay_out(Request(args.prompt), actors, lambda: reader).notes))
    else:
        report["notes"] = [*unsupported_notes(spec, Beat(args.prompt)), *_foreseen_notes(spec, names)]
    print(json.dumps(report, indent=2) if args.json else "\n".join(_lines(spec, report)))


def _unused(spec: ShotSpec) -> list[str]:
    """The stretches of the prompt that meant nothing. A wish that cannot be met has a note instead."""
    edges = [0, *(edge for span in spec.spans for edge in (span.start, span.end)), len(spec.text)]
    gaps = [" ".join(spec.text[start:end].split()) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for words in spec.unsupported:
        gaps = [part for gap in gaps for part in gap.split(words)]
    return [found[0] for gap in gaps if (found := re.search(r"\w(.*\w)?", gap))]


def _event_moments(spec: ShotSpec) -> Iterator[Moment]:
    moments = (moment for phase in spec.phases for moment in (phase.start, phase.during, phase.end))
    return (moment for moment in moments if moment and moment.event)


def _events(spec: ShotSpec, actors: Actors) -> Iterator[dict[str, Any]]:
    after = -math.inf
    for moment in _event_moments(spec):
        seconds = moment_in_seconds(moment, actors, 0, actors.seconds, after, lambda _: None)
        after = after if seconds is None else max(after, seconds)
        yield {"words": moment.words, "event": moment.event, "seconds": seconds and round(seconds, 2)}


def _foreseen_notes(spec: ShotSpec, names: Sequence[str]) -> Iterator[str]:
    """What cannot be done on any motion. A capitalised subject may yet be an actor's name."""
    for moment in _event_moments(spec):
        if moment.event == "other":
            yield f"“{moment.words}” is no event that can be found in a motion"
    for subject in (name for phase in spec.phases for name in phase.framing.subject + phase.to.subject):
        if subject not in names and not (subject.istitle() and (len(subject) == 1 or not names)):
            yield f"“{subject}” is no actor, and only actors can be filmed"


def _lines(spec: ShotSpec, report: dict[str, Any]) -> Iterator[str]:
    yield printable(f"understood: {report['understood']}")
    used = [(printable(spec.text[span.start : span.end]), printable(span.meaning)) for span in spec.spans]
    width = max((len(words) for words, _ in used), default=0)
    yield from (f"  {words:{width}}  {meaning}" for words, meaning in used)
    if report["unused"]:
        yield "not used: " + ", ".join(f"“{printable(words)}”" for words in report["unused"])
    for number, phase in enumerate(report.get("phases", ()) if len(spec.phases) > 1 else (), 1):
        yield f"phase {number}: {phase['start']:.1f} to {phase['end']:.1f} s"
    for event in report.get("events", ()):
        if event["seconds"] is not None:
            yield f"“{printable(event['words'])}”: at {event['seconds']:.1f} s"
    yield from (f"note: {printable(note)}" for note in report["notes"])
