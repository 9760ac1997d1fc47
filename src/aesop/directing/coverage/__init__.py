"""Filming a scene with no shot list.

set-ups ─► scores over time ─► the best sequence ─► each shot on trial, as a sentence ─► an edit and its shot list
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.coverage.candidates import shot_kinds
from aesop.directing.coverage.cuts import Pacing, cut_frames, shortest_shot
from aesop.directing.coverage.scores import score
from aesop.directing.coverage.sequence import best_edit
from aesop.directing.coverage.trials import Trials
from aesop.directing.coverage.wording import Manner
from aesop.directing.layout import unsupported_notes
from aesop.directing.request import Request
from aesop.errors import AesopError
from aesop.generation.networks import Networks
from aesop.geometry.arrays import azimuth
from aesop.geometry.body.motion import Motion
from aesop.shot import Shot
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import ShotSpec

_FAVOURED = -0.7  # for each second of a kind of shot that the prompt names


def cover(
    networks: Networks, reader: PromptReader, motions: Sequence[Motion], request: Request, pacing: Pacing
) -> Shot:
    """An edit in the manner of the request's prompt. Its `request["beats"]` make the same edit again."""
    if request.is_plan or request.raw or request.pins or request.keep:
        raise AesopError("cover chooses its own shots, so it takes no beats, pins, keep or raw; camera does")
    actors, (asked,) = Actors(motions, request.fps, request.names, request.set), request.beats
    spec = asked.prompt if isinstance(asked.prompt, ShotSpec) else reader.read(asked.prompt, actors.names)
    manner, rng = Manner(spec, actors, request.lens), np.random.default_rng(request.seed)
    request = replace(request, lens=None)  # each shot names it, so that the list does
    frames, at_cuts = cut_frames(actors, pacing)
    kinds = shot_kinds(actors.scene, manner.avoid)
    scores = score(actors, kinds, float(request.ratio), float(azimuth(actors.scene.facing[0, 0])) + rng.random())
    favours = _FAVOURED * np.array([manner.favours(kind) for kind in kinds])[scores.kind_of]
    scores = replace(scores, costs=scores.costs + favours)
    edit = best_edit(scores, frames, at_cuts, actors.fps, pacing.pace, shortest_shot(actors), rng)
    shot = Trials(networks, reader, actors, request, manner).film(edit, rng)
    record = {"prompt": "" if spec == ShotSpec() else asked.words} | asdict(pacing)
    return replace(
        shot,
        request=shot.request | {"cover": {name: value for name, value in record.items() if value}},
        notes=(*unsupported_notes(spec, asked), *manner.notes(), *shot.notes),
    )
