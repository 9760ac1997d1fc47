"""The pages, in headless Chromium."""

import io
import json
import shlex
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import aesop
from aesop.cli import main
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.saving.formats import FORMATS
from aesop.shot import Shot
from aesop.viewer.app import KEPT_UPLOADS, MAX_UPLOAD_BYTES

from .running import MARKUP

FRAMES = "async (count) => { while (count--) await new Promise(requestAnimationFrame); }"


def shown(page, text):
    """Wait until the newest shot is on the screen, with `text` in its command."""
    expect(page.locator("#command")).to_contain_text(text)
    expect(page.locator("#busy")).to_be_empty()


def download(page, folder, button="#download"):
    with page.expect_download(timeout=60_000) as offered:
        page.click(button)
    offered.value.save_as(path := folder / offered.value.suggested_filename)
    return path


def shot_of(page, folder):
    page.select_option("#format", ".json")
    return aesop.read_shot(download(page, folder))


def assert_lens_shows(page, shot, frame):
    """The picture has the shot's aspect, and the orange shirt lies where the camera projects the actor's waist."""
    page.fill("#scrub", str(frame))
    page.evaluate(FRAMES, 2)
    picture = np.asarray(Image.open(io.BytesIO(page.locator("#lens").screenshot())).convert("RGB"), float)
    height, width = picture.shape[:2]
    assert width / height == pytest.approx(shot.aspect, rel=0.02)
    is_shirt = (picture[..., 0] > 1.7 * picture[..., 1]) & (picture[..., 1] > picture[..., 2])
    screen, _ = shot.camera.project(shot.actor.positions, shot.aspect)
    pixels = (screen[frame] * (1, -1) + 1) / 2 * (width, height)
    rows, columns = is_shirt.nonzero()
    torso = np.linalg.norm(pixels[sk.NECK] - pixels[sk.PELVIS])
    assert np.linalg.norm((columns.mean(), rows.mean()) - pixels[sk.SPINE3]) < 0.15 * torso
    assert np.ptp(rows) == pytest.approx(torso, rel=0.25)


def test_upload_prompt_slider_download_and_the_command(server, tab, walk, tmp_path, monkeypatch):
    page, name = tab(server.address), '<b>it\'s a "walk".bvh'
    (tmp_path / name).write_bytes(walk.read_bytes())
    page.set_input_files("#upload", tmp_path / name)
    expect(page.locator("#file-name")).to_have_text(name)
    page.fill("[name=prompt]", f"zoom in, full shot {MARKUP}")
    page.fill("#intensity", "0.6")
    page.select_option("#aspect", "4:3")
    page.click("#new-take")
    shown(page, "--intensity 0.6 --seed 1 --aspect 4:3")
    expect(page.locator("#title")).to_have_text(f"zoom in, full shot {MARKUP}")
    assert page.locator("#format option").evaluate_all("(all) => all.map((each) => each.value)") == list(FORMATS)
    assert download(page, tmp_path).read_bytes().startswith(b"glTF")
    shot = shot_of(page, tmp_path)
    assert_lens_shows(page, shot, 45)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "shot.json").unlink()
    assert main(shlex.split(page.text_content("#command"))[1:]) == 0
    np.testing.assert_allclose(aesop.read_shot("shot.json").camera.position, shot.camera.position, atol=1e-4)


def test_beats_and_pins(server, tab, tmp_path):
    page = tab(server.address)
    page.click("#add-beat")
    page.click("#examples >> text=slow push in")
    page.fill("#beats > :first-child [name=seconds]", "2")
    page.fill("#beats > :last-child [name=intensity]", "1.4")
    page.check("#beats > :last-child [name=cut]")
    expect(page.locator(".cut")).to_have_count(1)
    assert aesop.read_plan(download(page, tmp_path, "#plan")) == [
        aesop.Beat("orbit left", 2),
        aesop.Beat("slow push in", 1, 1.4, cut=True),
    ]

    before = shot_of(page, tmp_path)
    page.fill("#scrub", "30")
    page.click("#at-lens")
    page.wait_for_timeout(400)  # the view glides there
    page.click("#pin")
    shown(page, "--pin 30:")
    (pin,) = shot_of(page, tmp_path).request["pins"]
    np.testing.assert_allclose(pin["position"], before.camera.position[30], atol=2e-3)
    assert xyzw_to_matrix(np.array(pin["rotation"]))[:, 2] == pytest.approx(before.camera.matrix[30, :, 2], abs=1e-3)

    page.get_by_label("Remove the pin at frame 30").click()
    page.get_by_label("Remove the beat").last.click()
    shown(page, "'orbit left' -o")


def test_two_tabs_keep_their_own_actors_and_errors(server, tab, walk, tmp_path):
    first, second = tab(server.address), tab(server.address)
    first.set_input_files("#upload", {"name": "mine.bvh", "mimeType": "text/plain", "buffer": walk.read_bytes()})
    shown(first, "mine.bvh")
    second.check("#use-action")
    second.fill("#action", "a person jumps")
    shown(second, "generate 'a person jumps'")
    second.fill("[name=prompt]", "")
    expect(second.locator("#error")).to_have_text("the camera prompt is empty")
    second.set_input_files("#upload", {"name": "bad.bvh", "mimeType": "text/plain", "buffer": b"no"})
    expect(second.locator("#error")).to_contain_text("bad.bvh: ")
    with (tmp_path / "huge.bvh").open("wb") as huge:
        huge.truncate(MAX_UPLOAD_BYTES + 1)
    second.set_input_files("#upload", huge.name)
    expect(second.locator("#error")).to_contain_text("400 MB at most")

    for _ in range(KEPT_UPLOADS):
        server.upload(walk, end=0.5)
    first.fill("[name=prompt]", "a lovely day")
    shown(first, "mine.bvh 'a lovely day'")
    expect(first.locator("#notes")).to_contain_text("found nothing about the camera")
    expect(first.locator("#error")).to_be_empty()
    second.click("#examples >> text=dolly zoom")
    shown(second, "'a person jumps' 'dolly zoom'")
    expect(second.locator("#error")).to_be_empty()


def test_a_drag_asks_for_its_first_and_last_values_and_a_still_page_draws_nothing(server, tab):
    page, asked = tab(server.address), []
    page.on("request", lambda request: asked.append(json.loads(request.post_data)["intensity"]))
    page.evaluate(
        """() => { for (let step = 1; step <= 50; step++) {
            intensity.value = step / 100;
            intensity.dispatchEvent(new Event("input"));
        } }"""
    )
    shown(page, "--intensity 0.5 ")
    assert asked == [0.01, 0.5]
    page.wait_for_timeout(700)  # the view glides to hold the new path
    page.evaluate("() => { WebGL2RenderingContext.prototype.clear = () => { throw new Error('drawn again'); }; }")
    page.evaluate(FRAMES, 5)


def test_takes_are_compared_and_one_is_chosen(server, tab):
    page = tab(server.address)
    page.click("#compare")
    expect(page.locator("#takes button")).to_have_text([f"Seed {seed}" for seed in range(4)])
    page.click("#takes >> text=Seed 2")
    shown(page, "--seed 2")
    expect(page.locator("#takes")).to_be_empty()


@pytest.fixture
def zooming():
    """A shot that no model made: it zooms and rolls, far from the origin, with the actor off centre."""
    actor = aesop.example_motion(2)
    shift, ramp = np.array([300.0, 2, -40]), np.linspace(0, 1, len(actor))
    position = actor.positions[:, sk.PELVIS] + (0.5, 0.3, -4) + shift
    camera = Camera.from_angles(position, np.pi + 0 * ramp, 0 * ramp, 0.15 * ramp, 0.9 - 0.5 * ramp)
    actor = replace(actor, positions=actor.positions + shift, floor=2.0)
    return Shot(camera, actor, 1.5, {"prompt": MARKUP, "intensity": 0.7}, 3, notes=(MARKUP,))


def test_a_saved_shot_is_shown_as_it_is_until_something_changes(server, tab, zooming, tmp_path):
    page = tab(server.address)
    zooming.save(tmp_path / "mine.json")
    page.set_input_files("#upload", tmp_path / "mine.json")
    shown(page, "aesop convert mine.json")
    expect(page.locator("[name=prompt]")).to_have_value(MARKUP)
    np.testing.assert_allclose(shot_of(page, tmp_path).camera.position, zooming.camera.position)
    page.click("#examples >> text=dolly zoom")
    shown(page, "aesop camera mine.json 'dolly zoom' --intensity 0.7 --seed 3 --aspect 1.5")


def test_the_standalone_page_plays_offline_and_keeps_text_as_text(tab, zooming, tmp_path):
    zooming.save(tmp_path / "shot.html")
    page = tab((tmp_path / "shot.html").as_uri())
    for place in ("#title", "#notes", ".beat"):
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    for frame in (0, 59):
        assert_lens_shows(page, zooming, frame)
    page.fill("#scrub", "0")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#frame")).to_contain_text("frame 1 ")
    page.keyboard.press("Space")
    expect(page.locator("#frame")).not_to_contain_text("frame 1 ")
