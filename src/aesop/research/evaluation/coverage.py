"""Edits, measured against the rules of coverage.

The measures share nothing with the checks that coverage makes of itself, except the events that it must keep whole.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry import measures as m
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.events import find_events
from aesop.geometry.footage import ShotRange
from aesop.geometry.set import Set
from aesop.model import Model
from aesop.research.evaluation.cases import NoCasesError
from aesop.research.evaluation.excerpts import Excerpt
from aesop.research.evaluation.observed import EYE_LINE_SIZES, Observed, size_name
from aesop.research.evaluation.rooms import build_set
from aesop.research.evaluation.tally import Tally
from aesop.shot import Shot
from aesop.spec.plan import read_plan, write_plan

_JUMP_TURN, _JUMP_FACTOR = math.radians(30), 1.4
_SHORTEST_SCENE, _SHORTEST_SHOT, _SIZES_WITHIN, _WINDOW_STEP = 6, 0.7, 30, 5  # seconds
_TEMPOS = (60, 150)  # beats a minute
_WITH_A_TEMPO, _IN_A_SET, _RUN_AGAIN = 3, 8, 7  # one scene in so many
_LONGEST_IN_A_SET = 20  # seconds
_ROUNDING = 1e-6
_FAULTS = {  # the measures that are listed among the misses, with the value that is wrong
    "jump cuts": True,
    "line crossed": True,
    "too short": True,
    "collisions": True,
    "on the beat": False,
    "events whole": False,
    "size as asked": False,
    "three sizes in 30 s": False,
    "same from its shot list": False,
}

Measures = dict[str, list[Any]]


def score_coverage(tally: Tally, model: Model, scenes: Sequence[Excerpt], rng: random.Random) -> None:
    """Cover every scene that is long enough to cut."""
    scenes = [scene for scene in scenes if scene.actors[0].seconds >= _SHORTEST_SCENE]
    if not scenes:
        raise NoCasesError(f"no motion of the split lasts {_SHORTEST_SCENE} s or more")
    for number, (scene, scenery) in enumerate(_with_sets(scenes, rng)):
        seed, bpm = rng.getrandbits(16), None if number % _WITH_A_TEMPO else rng.randint(*_TEMPOS)
        try:
            edit = model.cover(scene.actors, seed=seed, bpm=bpm, set=scenery)
        except AesopError as error:
            found, notes = {"refused": [True]}, [str(error)]
        else:
            found, notes = measure(model, edit) | {"refused": [False]}, list(edit.notes)
            if number % _RUN_AGAIN == 0:
                found["same from its shot list"] = [_is_made_again(model, edit)]
        for name, values in found.items():
            tally.extend("median shot (s)" if name == "seconds" else name, values)
        if missed := [name for name, wrong in (_FAULTS | {"refused": True}).items() if wrong in found.get(name, ())]:
            group = scenery.name if scenery else "no set"
            asked = {"clip": scene.name, "prompt": f"{bpm} bpm" if bpm else "", "seed": seed, "group": group}
            tally.misses.append(asked | {"missed": missed, "notes": notes})


def measure(model: Model, edit: Shot) -> Measures:
    """For each measure, its value at every cut, shot, event, frame or stretch of 30 s."""
    found: Measures = defaultdict(list)
    heights = [_measure_shot(found, model, edit, shot) for shot in edit.ranges]
    seen, fps = Observed(edit, slice(0, len(edit.camera)), follows=False), edit.fps
    for cut, before, after in zip(edit.cuts, heights, heights[1:], strict=False):
        _measure_cut(found, edit, cut, after[0] / before[-1])
    for actor, motion in enumerate(edit.actors):
        whole = seen.whole(actor)
        for event in find_events(motion, ["kick", "jump", "fall"]):
            found["events whole"].append(whole[round(event.start * fps) : round(event.end * fps) + 1].all())
    sizes = {shot: size_name(np.median(each)) for shot, each in zip(edit.ranges, heights, strict=True)}
    for start in np.arange(0, len(edit.camera) - _SIZES_WITHIN * fps + 1, _WINDOW_STEP * fps):
        within = {
            size for shot, size in sizes.items() if start < shot.stop and shot.start < start + _SIZES_WITHIN * fps
        }
        found["three sizes in 30 s"].append(len(within) >= 3)
    return found


def _measure_shot(found: Measures, model: Model, edit: Shot, shot: ShotRange) -> Array:
    """Its subject and size are those of its words. Returns the height of each frame at the subject's eyes."""
    seen = Observed(edit, slice(shot.start, shot.stop), follows=False)
    framing = model.read(shot.words, [actor.name for actor in edit.actors]).phases[0].framing
    subject = [edit.actor_names.index(name) for name in framing.subject] or range(len(edit.actors))
    middle = np.mean([seen.eyes(actor) for actor in subject], axis=0)
    scale = np.mean([seen.scales[actor] for actor in subject])
    heights, seconds = m.frame_heights_at(seen.camera, middle) / scale, len(seen.camera) / edit.fps
    found["seconds"].append(seconds)
    found["too short"].append(seconds < _SHORTEST_SHOT - _ROUNDING)
    found["size as asked"].append(size_name(np.median(heights)) == framing.size)
    found["eyes in frame"] += np.all([seen.in_view(seen.eyes(actor)) for actor in subject], axis=0).tolist()
    found["eyes hidden"] += np.concatenate([seen.hidden(actor) for actor in subject]).tolist()
    if framing.size in EYE_LINE_SIZES:  # in a group, it is that of the highest eyes
        highest = np.argmax([seen.on_screen(actor)[:, 1] for actor in subject], axis=0)
        found["eye line"] += np.choose(highest, [seen.on_eye_line(actor) for actor in subject]).tolist()
    if framing.size == "full":
        found["full shots whole"] += np.all([seen.whole(actor) for actor in subject], axis=0).tolist()
    found["jerk"].append(m.jerk(seen.camera, edit.fps))
    found["collisions"].append(seen.collides())
    return np.asarray(heights)


def _measure_cut(found: Measures, edit: Shot, cut: int, size_factor: float) -> None:
    camera, pacing = edit.camera, edit.request["cover"]
    turns = camera.forward[cut - 1] @ camera.forward[cut] < math.cos(_JUMP_TURN)
    found["jump cuts"].append(not turns and abs(math.log(size_factor)) < math.log(_JUMP_FACTOR))
    if len(edit.actors) == 2:
        one, other = (actor.positions[cut, sk.PELVIS] for actor in edit.actors)
        found["line crossed"].append(np.cross(other - one, camera.position[[cut - 1, cut]] - one)[:, 1].prod() < 0)
    if bpm := pacing.get("bpm"):
        beats = (cut / edit.fps - pacing.get("first_beat", 0)) * bpm / 60
        found["frames off the beat"].append(abs(beats - round(beats)) * 60 / bpm * edit.fps)
        found["on the beat"].append(found["frames off the beat"][-1] <= 1)


def _with_sets(scenes: Sequence[Excerpt], rng: random.Random) -> Iterator[tuple[Excerpt, Set | None]]:
    """Each scene in the open, and a few of one actor again in a room or among pillars."""
    for number, scene in enumerate(scenes):
        yield scene, None
        if number % _IN_A_SET == 0 and len(scene.actors) == 1:
            scene = scene.first(_LONGEST_IN_A_SET)
            yield scene, build_set(rng.choice(("room", "pillars")), scene.actors[0], rng)


def _is_made_again(model: Model, edit: Shot) -> bool:
    with TemporaryDirectory() as folder:
        write_plan(edit, path := Path(folder, "shots.txt"))
        again = model.camera(edit.actors, read_plan(path), set=edit.set)
    return again.cuts == edit.cuts and np.abs(again.camera.position - edit.camera.position).max() < _ROUNDING
