"""What a user does on the page, and sees there."""

import io
import shlex
from base64 import b64decode, b64encode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import aesop
from aesop.cli import main
from aesop.geometry.body import skeleton as sk
from aesop.io.exports.mannequin import actor_colours

PATIENCE = 60_000  # milliseconds
WAIT = "(milliseconds) => new Promise((done) => setTimeout(done, milliseconds))"  # after the page's own earlier timers
FRAMES = "async (count) => { while (count--) await new Promise(requestAnimationFrame); }"
_DROP = """([target, files]) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files) dataTransfer.items.add(new File([Uint8Array.fromBase64(data)], name));
    for (const type of ["dragover", "drop"])
        document.querySelector(target).dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true }));
}"""


def settled(page):
    expect(page.locator("#play")).to_be_enabled()
    expect(page.locator("#busy:not(:empty)")).to_have_count(0)
    return page


def shown(page, text):
    """Wait until the newest shot is on the screen, with `text` in its command."""
    expect(page.locator("#command")).to_contain_text(text)
    return command(page)


def command(page):
    return settled(page).text_content("#command")


def beat(page, index, name):
    return page.locator(f"#beats [name={name}]").nth(index)


def option(page, name):
    page.locator("#reading-options").evaluate("(fold) => { fold.open = true; }")
    return page.locator(f"#reading [name={name}]")


def pin(page, frame):
    page.fill("#scrub", str(frame))
    page.click("#pin")
    shown(page, f"--pin {frame}:")


def drop(page, *paths, target="body"):
    page.evaluate(_DROP, [target, [[path.name, b64encode(path.read_bytes()).decode()] for path in paths]])


def download(page, folder, button="#download"):
    with page.expect_download() as offered:
        page.click(button)
    offered.value.save_as(path := folder / offered.value.suggested_filename)
    return path


def shot_of(page, folder):
    page.select_option("#format", ".json")
    return aesop.read_shot(download(page, folder))


def assert_command_makes(page, shot):
    """In the present folder."""
    words = shlex.split(command(page))
    assert main(words[1:]) == 0
    np.testing.assert_allclose(aesop.read_shot(words[-3]).camera.position, shot.camera.position, atol=1e-4)


def awaited(page, expression):
    """Its first true value. Playwright's own wait needs `eval`, which the page forbids."""
    found = page.evaluate(
        f"""async () => {{
            for (const end = performance.now() + {PATIENCE}; performance.now() < end; ) {{
                const value = {expression};
                if (value) return value;
                await new Promise((done) => setTimeout(done, 20));
            }}
        }}"""
    )
    assert found, f"never true: {expression}"
    return found


def picture(page, frame=None):
    """(H, W, 3) through the lens, once it is drawn sharp."""
    if frame is not None:
        page.fill("#scrub", str(frame))
    page.evaluate(FRAMES, 2)
    return decoded(awaited(page, "lens.width >= lens.clientWidth && lens.toDataURL()"))


def decoded(address):
    return np.asarray(Image.open(io.BytesIO(b64decode(address.partition(",")[2]))).convert("RGB"), float)


def assert_shows(seen, shot, frame):
    """The picture has the shot's aspect, and each actor's shirt lies where the camera projects their chest."""
    height, width = seen.shape[:2]
    assert width / height == pytest.approx(shot.aspect, rel=0.02)
    for index, actor in enumerate(shot.actors):
        shirt = np.array(actor_colours(index)["shirt"], float)
        likeness = seen @ shirt / np.linalg.norm(shirt) / (np.linalg.norm(seen, axis=-1) + 1)
        rows, columns = (likeness > 0.985).nonzero()
        screen, _ = shot.camera.project(actor.positions, shot.aspect)
        pixels = (screen[frame] * (1, -1) + 1) / 2 * (width, height)
        torso = np.linalg.norm(pixels[sk.NECK] - pixels[sk.PELVIS])
        assert np.linalg.norm((np.median(columns), np.median(rows)) - pixels[sk.SPINE3]) < 0.25 * torso
