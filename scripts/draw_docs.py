"""Draws the manual's pictures with the shipped weights: `python scripts/draw_docs.py`."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import aesop
from aesop.render.canvas import to_image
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
STILL = (320, 180)
PAGE_WIDTH = 1280


def stills(shot: aesop.Shot, frames: list[int]) -> np.ndarray:
    studio = Studio(shot, FINENESS)
    return np.hstack([studio.picture(Viewport.of(shot.camera, frame, STILL), frame) for frame in frames])


def grid(cells: list[np.ndarray], columns: int) -> Image.Image:
    return to_image(np.vstack([np.hstack(cells[start : start + columns]) for start in range(0, len(cells), columns)]))


def save(image: Image.Image, name: str) -> None:
    image.thumbnail((PAGE_WIDTH, PAGE_WIDTH), Image.Resampling.LANCZOS)
    image.convert("RGB").save(DOCS / name, quality=82)


def main() -> None:
    model, standing = aesop.load(), aesop.example_motion(6, walking=0)
    ends, middle = [0, len(standing) - 1], [len(standing) // 2]
    moves = [labelled(stills(model.camera(standing, text, intensity=1.3), ends), text) for text in MOVES]
    save(grid(moves, 2), "moves.jpg")
    save(grid([labelled(stills(model.camera(standing, text), middle), text) for text in FRAMINGS], 4), "framing.jpg")
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "sheet.png")
        aesop.write_contact_sheet(model.takes(aesop.example_motion(8), "orbit left", 4), sheet)
        save(Image.open(sheet), "takes.jpg")
        model.generate("a person dances", "orbit left", intensity=1.3).save(sheet)
        save(Image.open(sheet), "dance.jpg")


if __name__ == "__main__":
    main()
