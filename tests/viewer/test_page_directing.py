"""Directing on the page, and the standalone page."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.events import find_events
from aesop.geometry.body.head import eyes, gaze
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Title
from aesop.saving.formats import FORMATS
from aesop.shot import Shot

from .browsing import assert_command_makes, assert_shows, beat, download, drop, option, picture, shot_of, shown
from .running import MARKUP


def test_the_main_path_from_an_upload_to_a_download_and_the_command(page, walk, tmp_path, monkeypatch):
    name = '<b>it\'s a "walk".bvh'
    page.set_input_files("#upload", shutil.copy(walk, tmp_path / name))
    expect(page.locator("#file-name")).to_have_text(name)
    beat(page, 0, "prompt").fill(prompt := f"full shot from the front, slow push in. {MARKUP}")
    page.fill("#intensity", "0.6")
    page.select_option("#aspect", "4:3")
    page.click("#new-take")
    shown(page, "--intensity 0.6 --seed 1 --aspect 4:3")
    page.reload()
    expect(page.locator("#title, #words, .beat")).to_contain_text(["<img src=x"] * 3)
    expect(page.locator("#title")).to_have_text(prompt)
    assert page.locator("img").count() == 0
    assert page.locator("#format option").evaluate_all("(all) => all.map((each) => each.value)") == list(FORMATS)
    assert download(page, tmp_path).read_bytes().startswith(b"glTF")
    shot = shot_of(page, tmp_path)
    assert_shows(picture(page, 45), shot, 45)
    monkeypatch.chdir(tmp_path)
    assert_command_makes(page, shot)


def test_what_was_understood_is_shown_and_an_amount_is_edited_there(page):
    expect(page.locator("#meaning")).to_have_text("orbit left")
    expect(page.locator("#words")).to_be_hidden()  # there is nothing to mark
    beat(page, 0, "prompt").fill("🎬 a rainy street, orbit left ninety degrees, 35mm")
    expect(page.locator("#meaning")).to_contain_text("90°")
    expect(page.locator("#words .unused")).to_have_text(["rainy", "street"])
    degrees, lens = page.locator("#words input").all()
    degrees.fill("")
    degrees.press_sequentially("45", delay=300)
    expect(degrees).to_be_focused()
    lens.fill("50")
    expect(beat(page, 0, "prompt")).to_have_value("🎬 a rainy street, orbit left 45°, 50mm")
    expect(page.locator("#meaning")).to_contain_text("45°")
    expect(page.locator("#focal")).to_have_text("50 mm")


def test_events_are_on_the_timeline_and_lead_to_their_frames(page, tmp_path):
    page.check("#use-action")
    page.fill("#action", "a person jumps")
    shot = shot_of(page, tmp_path)
    events = sorted(find_events(shot.actor), key=lambda event: round(event.peak * shot.fps))
    expect(page.locator("#events button")).to_have_text([event.kind for event in events])
    page.locator("#events button").last.click()
    expect(page.locator("#frame")).to_contain_text(f"frame {round(events[-1].peak * shot.fps)} ")


def test_a_file_from_the_command_line_shows_its_guesses_and_offers_others(page):
    expect(page.locator("#guessed")).to_contain_text("Up y")
    expect(option(page, "unit")).to_have_attribute("placeholder", re.compile(r"m \(guessed\)"))
    option(page, "up").select_option("z")
    shown(page, "--up z")
    expect(page.locator("#guessed")).not_to_contain_text("Up")


def test_actors_and_a_set_are_dropped_named_and_removed(page, tab, walk, partner, room, tmp_path, monkeypatch):
    drop(page, partner, room)
    shown(page, "--with partner.bvh")
    page.fill("#names", "Ann, Ben, Cy")
    expect(page.locator("#error")).to_contain_text("Names: ")
    expect(page.locator("#names")).to_have_attribute("aria-invalid", "true")
    page.fill("#names", "Ann, <i>Ben")
    beat(page, 0, "prompt").fill("full two-shot from the front")
    shown(page, "two-shot")
    expect(page.locator("#legend li")).to_have_text(["Ann", "<i>Ben"])
    shot = shot_of(page, tmp_path)
    assert (shot.set.name, len(shot.actors)) == ("room.obj", 2)
    assert_shows(picture(page, 45), shot, 45)
    page.select_option("#format", ".html")
    standalone = tab(download(page, tmp_path).as_uri())
    size = "(size) => Object.assign(gate.style, { width: `${size[1]}px`, height: `${size[0]}px` }) && null"
    standalone.evaluate(size, (seen := picture(page)).shape)
    assert np.abs(picture(standalone, 45) - seen).mean() < 0.5
    standalone.close()
    monkeypatch.chdir(shutil.copytree(walk.parent, tmp_path / "own"))
    assert_command_makes(page, shot)

    page.get_by_label("Remove Set: room.obj").click()
    beat(page, 0, "prompt").fill("push in")
    page.get_by_label("Remove partner.bvh").click()
    shown(page, "walk.bvh 'push in' --names Ann -o")
    drop(page, partner, target="[data-role=replace]")
    shown(page, "camera partner.bvh 'push in' -o")


def test_a_scene_is_covered_and_its_shots_are_retaken_reworded_and_trimmed(page, tmp_path, monkeypatch):
    page.check("#use-action")
    page.fill("#seconds", "12")
    page.click("#cover")
    shown(page, "--plan")
    covered = shot_of(page, tmp_path)
    first, second, *_ = *covered.cuts, len(covered.actor)
    expect(page.locator(".beat")).to_have_count(len(covered.cuts) + 1)

    beat(page, 1, "prompt").fill("handheld close-up")
    expect(page.locator(".beat").nth(1)).to_have_text("handheld close-up")
    reworded = shot_of(page, tmp_path)
    beat(page, 1, "retake").click()
    moved = np.abs(shot_of(page, tmp_path).camera.position - reworded.camera.position).max(axis=1) > 1e-3
    assert moved[first:second].any() and not moved[:first].any() and not moved[second:].any()

    box = page.locator("#borders").bounding_box()
    page.locator("#borders i").first.hover()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * (first - 8) / (len(covered.actor) - 1), box["y"] + 9, steps=3)
    page.mouse.up()
    trimmed = shot_of(page, tmp_path)
    assert trimmed.cuts == (first - 8, *covered.cuts[1:])
    monkeypatch.chdir(tmp_path)
    download(page, tmp_path, "#plan")
    assert_command_makes(page, trimmed)
    page.click("#undo")
    assert shot_of(page, tmp_path).cuts == covered.cuts

    page.fill("#manner", "?")
    page.click("#cover")
    expect(page.locator("#notice")).to_contain_text("Manner: ")
    page.fill("#manner", "handheld")
    expect(page.locator("#notice")).to_be_hidden()
    page.click("#cover")
    expect(page.locator(".beat").first).to_contain_text("handheld")


@pytest.fixture
def edit(sets, model):
    """Two actors far from the origin. The camera zooms and rolls, then looks from behind a wall, then from A's eyes."""
    shift = np.array([300.0, 2, -40])
    jump = model.generate("a person jumps", "static", seconds=3).actor
    actors = [
        replace(jump, positions=jump.positions + shift + (side, 0, 0), floor=2.0, name=name)
        for side, name in ((0, MARKUP), (1.2, "Ben"))
    ]
    ramp = np.linspace(0, 1, len(jump))
    position = actors[0].positions[:, sk.PELVIS] + (0.5, 0.3, 4)
    camera = Camera.from_angles(position, 0 * ramp, 0 * ramp, 0.15 * ramp, 0.9 - 0.5 * ramp)
    camera.position[50:60] += (0, 0, 4)
    camera.position[60:] = eyes(actors[0])[60:] + 0.25 * gaze(actors[0])[60:]
    camera.matrix[60:] = np.eye(3)
    wall = sets.box(shift + np.array([-9, 0, 6.5]), shift + np.array([9, 6, 6.7]))
    titles = (Title(0, "1A", MARKUP), Title(50, "1B", "wall"), Title(60, "1C", "eyes"))
    return Shot(camera, actors[0], 1.5, notes=(MARKUP,), cuts=(50, 60), others=(actors[1],), set=wall, titles=titles)


def test_the_standalone_page_plays_all_of_an_edit_offline(tab, edit, tmp_path):
    edit.save(tmp_path / "shot.html")
    page = tab((tmp_path / "shot.html").as_uri())
    for place in ("#notes", ".beat >> nth=0", "#legend li >> nth=0"):
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    for frame in (0, 49):
        assert_shows(picture(page, frame), edit, frame)
    for frame in (55, 70):  # only a wall, and nothing of A's own face
        top = picture(page, frame)[:100]
        assert np.ptp(top, axis=-1).max() < 30
    expect(page.locator("#title")).to_have_text("1C · eyes")
    expect(page.locator("#events button")).to_have_count(2 * len(find_events(edit.actor)))
    expect(page.locator(".cut")).to_have_count(2)
