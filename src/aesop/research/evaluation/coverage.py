"""Measuring edits against the rules of coverage: `python -m aesop.research.evaluation.coverage MOCAP [SPLIT]`.

MOCAP is a folder with `clips.jsonl` and `pairs.jsonl`. The measures use the finished camera and the definitions alone,
and share nothing with the checks that coverage makes of itself, except the events that it is told to keep whole.
"""

import json
import math
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aesop.generation.networks import Networks
from aesop.geometry import measures as m
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.events import find_events
from aesop.geometry.scene import Scene
from aesop.geometry.sizes import EYE_LINE, EYE_LINE_SIZES, size_of
from aesop.io.readers import read_actors
from aesop.model import Model
from aesop.shot import Shot

JUMP_TURN, JUMP_FACTOR = math.radians(30), 1.4
SIZES_WITHIN = 30.0  # seconds
_SHORTEST_CLIP = 6.0  # seconds
Measures = dict[str, Any]  # lists of numbers


def measure(model: Model, edit: Shot) -> Measures:
    """For each measure, its value at every cut, shot, event, frame or stretch of 30 s."""
    found: Measures = defaultdict(list)
    scene, camera, fps = Scene.of(edit.actors, edit.set), edit.camera, edit.fps
    everyone, sizes = list(range(len(edit.actors))), []
    ends = np.concatenate([scene.crowns[:, :, None], scene.joints[:, :, [sk.LEFT_FOOT, sk.RIGHT_FOOT]]], axis=2)
    whole = np.array([camera.sees(ends[:, actor], edit.aspect).all(axis=1) for actor in everyone])
    heights = np.empty(len(camera))
    for shot in edit.ranges:
        span = slice(shot.start, shot.stop)
        framing = model.read(shot.words, [actor.name for actor in edit.actors]).phases[0].framing
        subject = [edit.actor_names.index(name) for name in framing.subject] or everyone
        eyes = scene.eyes[span][:, subject]
        heights[span] = m.frame_heights_at(camera[span], eyes.mean(axis=1)) / scene.scales[subject].mean()
        sizes.append(size_of(float(np.median(heights[span]))))
        found["seconds"].append((shot.stop - shot.start) / fps)
        found["size as asked"].append(sizes[-1] == framing.size)
        found["eyes in frame"] += camera[span].sees(eyes, edit.aspect).all(axis=1).tolist()
        for actor in subject:
            others = [other for other in everyone if other != actor]
            found["eyes hidden"] += scene[span].hidden(camera.position[span], scene.eyes[span, actor], others).tolist()
        if framing.size in EYE_LINE_SIZES:
            level = camera[span].project(eyes, edit.aspect)[0][..., 1].max(axis=1)
            found["eye line"] += ((level >= EYE_LINE[0]) & (level <= EYE_LINE[1])).tolist()
        if framing.size == "full":
            found["full shots whole"] += whole[subject, span].all(axis=0).tolist()
        found["jerk"].append(m.jerk(camera[span], fps))
        if edit.set:
            found["collisions"].append(edit.set.nearest(camera.position[span])[0].min() < 0.15)
    for cut in edit.cuts:
        before, after = camera.position[cut - 1], camera.position[cut]
        turned = camera.forward[cut - 1] @ camera.forward[cut] < math.cos(JUMP_TURN)
        found["jump cuts"].append(not turned and abs(math.log(heights[cut] / heights[cut - 1])) < math.log(JUMP_FACTOR))
        if len(everyone) == 2:
            one, other = scene.joints[cut, :, sk.PELVIS]
            found["line crossed"].append(np.cross(other - one, [before - one, after - one])[:, 1].prod() < 0)
        if bpm := edit.request["cover"].get("bpm"):
            beats = (cut / fps - edit.request["cover"].get("first_beat", 0)) * bpm / 60
            found["frames off the beat"].append(abs(beats - round(beats)) * 60 / bpm * fps)
    for actor, motion in enumerate(edit.actors):
        for event in find_events(motion, ["kick", "jump", "fall"]):
            found["events whole"].append(whole[actor, round(event.start * fps) : round(event.end * fps) + 1].all())
    for start in np.arange(0, len(camera) - SIZES_WITHIN * fps + 1, 5 * fps):
        within = [shot.stop > start and shot.start < start + SIZES_WITHIN * fps for shot in edit.ranges]
        found["three sizes in 30 s"].append(len(set(np.array(sizes)[within])) >= 3)
    return found


def summary(edits: Sequence[Measures]) -> dict[str, str]:
    pooled = {name: np.concatenate([each.get(name, []) for each in edits]) for name in sorted(set().union(*edits))}
    lines = {name: f"{values.mean():.2%} of {len(values):,}" for name, values in pooled.items() if len(values)}
    for name in pooled.keys() & {"seconds", "jerk", "frames off the beat", "times real time"}:
        least, middle, most = np.quantile(pooled[name], [0, 0.5, 1])
        lines[name] = f"median {middle:.2f}, from {least:.2f} to {most:.2f}, of {len(pooled[name]):,}"
    return lines


def scenes(mocap: Path, split: str) -> Iterator[list[Path]]:
    """The files of each clip and each pair of a split that is long enough to cut. A pair is held out as a whole."""
    for listing, keys in (("clips.jsonl", ("file",)), ("pairs.jsonl", ("a", "b"))):
        for row in map(json.loads, (mocap / listing).read_text(encoding="utf-8").splitlines()):
            if row["split"] == split and row.get("seconds", _SHORTEST_CLIP) >= _SHORTEST_CLIP:
                yield [mocap / row[key] for key in keys]


def main(mocap: str, split: str = "test") -> None:
    model, results = Model(Networks()), defaultdict(list)
    for seed, paths in enumerate(scenes(Path(mocap), split)):
        actors, began = read_actors(*paths), time.process_time()
        edit = model.cover(actors, seed=seed, bpm=None if seed % 4 else 90 + seed % 50)
        speed = edit.actor.seconds / (time.process_time() - began)
        results["pairs" if len(actors) > 1 else "one actor"].append(measure(model, edit) | {"times real time": [speed]})
    for name, edits in results.items():
        print(f"{name}: {len(edits)} edits", *(f"  {key}: {line}" for key, line in summary(edits).items()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
