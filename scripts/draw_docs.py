"""Draws the manual's pictures with the shipped weights: `python scripts/draw_docs.py [FOLDER]`.

The actors are generated and the set is built here, so it needs no data from outside.
"""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial import ConvexHull

import aesop
from aesop.geometry.arrays import GROUND, azimuth, smooth, turn_about_y
from aesop.geometry.body.skeleton import PELVIS
from aesop.geometry.scene import Scene
from aesop.render.canvas import to_image
from aesop.render.captions import Captions
from aesop.render.lettering import bar
from aesop.render.outside import OutsideView
from aesop.render.page import FINENESS, labelled
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport

DOCS = Path(__file__).resolve().parents[1] / "docs"
MOVES = ["push in", "truck left", "crane up", "pan right", "tilt up", "orbit left", "roll clockwise", "dolly zoom"]
FRAMINGS = [
    *("wide shot", "full shot", "medium shot", "close-up"),
    *("low angle", "high angle", "overhead", "dutch angle"),
    *("in profile", "from behind", "on the left third", "focus on the feet"),
]
FIGHT = {"Ann": "a person boxes", "Ben": "a person boxes, then kicks twice"}
SPARRING = {"Ann": "a person boxes", "Ben": "a person boxes"}  # with no kick, which only a full shot may show
SHOT_LIST = [
    aesop.Beat("wide shot, high angle, crane down", 2.4, cut=True),
    aesop.Beat("over Ben's shoulder", 2, cut=True),
    aesop.Beat("medium close-up on Ben, slow push in", 2, cut=True),
    aesop.Beat("full shot, low angle, 24mm, orbit left 90°", 3.2, cut=True),
]
APART = 1.7  # metres between the fighters
STILL, MOVING, MOVING_OUTSIDE = (320, 180), (448, 252), (252, 252)
MOVING_STEP = 2  # frames
PAGE_WIDTH = 1280
PANELS = 6  # two full rows of a storyboard


def main(folder: Path) -> None:
    model, standing = aesop.load(), aesop.example_motion(6, walking=0)
    ends, middle = [0, len(standing) - 1], [len(standing) // 2]
    moves = [
        labelled(stills(model.camera(standing, f"full shot, {text}", intensity=1.3), ends), text) for text in MOVES
    ]
    save(grid(moves, 2), folder / "moves.jpg")
    framings = [labelled(stills(model.camera(standing, text), middle), text) for text in FRAMINGS]
    save(grid(framings, 4), folder / "framing.jpg")
    takes = model.takes(aesop.example_motion(8), "orbit left", 4)
    save(sheet(lambda path: aesop.write_contact_sheet(takes, path)), folder / "takes.jpg")

    seconds = sum(beat.seconds for beat in SHOT_LIST)
    save_moving(model.camera(fighters(model, FIGHT, seconds), SHOT_LIST, set=hall()), folder / "shots.webp")
    actors = fighters(model, SPARRING, 26)
    edits = [model.cover(actors, set=hall(), pace=2.4, seed=seed) for seed in range(4)]
    edit = max(edits, key=lambda each: len({shot.words for shot in each.ranges[:PANELS]}))
    opening = edit.sampled(np.arange(edit.ranges[:PANELS][-1].stop), edit.fps)
    save(sheet(opening.save), folder / "edit.jpg")


def fighters(model: aesop.Model, actions: dict[str, str], seconds: float) -> list[aesop.Motion]:
    """Two generated actors, each held to a mark and turned to face the other."""
    placed = []
    for seed, ((name, action), side) in enumerate(zip(actions.items(), (-1, 1), strict=True)):
        motion = model.generate(action, "static", seconds=seconds, seed=seed).actor
        drift = smooth(motion.positions[:, PELVIS] * GROUND, 1.5 * motion.fps, keep_ends=False)
        facing = azimuth(Scene.of([motion], None).facing[:, 0].mean(axis=0))
        positions = turn_about_y(motion.positions - drift[:, None], -side * np.pi / 2 - facing)
        placed.append(replace(motion, positions=positions + np.array([side * APART / 2, 0, 0]), name=name, gaze=None))
    return placed


def hall() -> aesop.Set:
    """Four walls, four pillars and two benches."""
    blocks = [((x, 0, z), (0.25, 3.6, 0.25)) for x, z in product((-4.6, 4.6), (-4.1, 4.1))]
    blocks += [((x, 0, 0), (0.1, 3.6, 5.6)) for x in (-6, 6)] + [((0, 0, z), (6, 3.6, 0.1)) for z in (-5.5, 5.5)]
    blocks += [((0, 0, z), (1.4, 0.45, 0.25)) for z in (-4.9, 4.9)]
    corners = np.array(list(product((-1, 1), (0, 1), (-1, 1))))
    vertices = np.concatenate([foot + corners * reach for foot, reach in np.array(blocks)])
    sides = ConvexHull(corners).simplices
    return aesop.Set(vertices, np.concatenate([sides + first for first in range(0, len(vertices), len(corners))]))


def stills(shot: aesop.Shot, frames: list[int]) -> np.ndarray:
    studio = Studio(shot, FINENESS)
    return np.hstack([studio.picture(Viewport.of(shot.camera, frame, STILL), frame) for frame in frames])


def grid(cells: list[np.ndarray], columns: int) -> Image.Image:
    return to_image(np.vstack([np.hstack(cells[start : start + columns]) for start in range(0, len(cells), columns)]))


def sheet(write: Callable[[Path], None]) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "sheet.png"))
        return Image.open(path).convert("RGB")


def save(image: Image.Image, path: Path) -> None:
    image.thumbnail((PAGE_WIDTH, PAGE_WIDTH), Image.Resampling.LANCZOS)
    image.convert("RGB").save(path, quality=78)


def save_moving(shot: aesop.Shot, path: Path) -> None:
    """The view through the lens beside the outside view, over the words in larger letters than a preview's."""
    studio, captions = Studio(shot, FINENESS), Captions(shot)
    outside, frames = OutsideView(shot, studio, MOVING_OUTSIDE), []
    for frame in range(0, len(shot.actor), MOVING_STEP):
        views = np.hstack([studio.picture(Viewport.of(shot.camera, frame, MOVING), frame), outside.picture(frame)])
        words = bar((views.shape[1], 40), f'"{captions.at(frame).words}"')
        frames.append(to_image(np.vstack([views, words])).convert("RGB"))
    duration = round(1000 * MOVING_STEP / shot.fps)
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=duration, loop=0, quality=50, method=4)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DOCS)
