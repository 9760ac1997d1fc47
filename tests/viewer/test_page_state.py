"""The page never loses work, and what it hands out is what it shows."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import aesop
from aesop.viewer.app import MAX_UPLOAD_BYTES

from .browsing import FRAMES, WAIT, awaited, beat, command, drop, option, picture, pin, settled, shot_of, shown
from .running import viewing

LONGER_THAN_ERRORS_WAIT = 900  # milliseconds
TYPE_AND_CLICK = """(field, [text, button]) => {
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    document.querySelector(button).click();
}"""


def share_of_floor_changed(one, other):
    """The chequer shows any change of view. The actor and the shadow are left out, as the sun turns with the shot."""
    floor = np.minimum(one, other).min(axis=-1) > 170
    return (np.abs(one - other).max(axis=-1)[floor] > 3).mean()


def test_a_pin_gives_the_previewed_picture_and_leaves_other_pins_alone(page):
    beat(page, 0, "prompt").fill("handheld close-up, dutch angle")
    shown(page, "dutch")
    previews = {}
    for frame, drag in ((20, 60), (70, -90)):
        page.fill("#scrub", str(frame))
        if previews:  # the first pin is from the overview
            page.click("#at-lens")
            page.evaluate(WAIT, 400)  # the view glides there
            page.evaluate(FRAMES, 2)
        page.mouse.move(200, 150)
        page.mouse.down()
        page.mouse.move(200 + drag, 160)
        page.mouse.up()
        before = picture(page)
        page.hover("#pin")
        previews[frame] = picture(page), page.text_content("#focal")
        assert share_of_floor_changed(previews[frame][0], before) > 0.2
        pin(page, frame)
    for frame, (preview, focal_length) in previews.items():
        assert share_of_floor_changed(picture(page, frame), preview) < 0.05
        expect(page.locator("#focal")).to_have_text(focal_length)


def test_work_and_uploads_survive_a_reload_going_back_and_a_restart(tab, walk, tmp_path):
    with viewing(tmp_path) as first:
        page = tab(first.address)
        page.set_input_files("#upload", walk)
        shown(page, "walk.bvh")
        page.click("#add-beat")
        pin(page, 30)
        made = command(page)
        page.goto("about:blank")
        page.go_back()
        assert command(page) == made
    beat(page, 1, "prompt").fill("")
    expect(page.locator("#error")).to_contain_text("does not answer")
    with viewing(tmp_path, port=first.port):
        expect(page.locator("#error")).to_contain_text("Beat 2: ")  # the page finds the server by itself
        page.reload()
        expect(page.locator("#error")).to_contain_text("Beat 2: ")
        assert command(page) == made
        with page.expect_response(lambda sent: "journal" in sent.url and sent.request.post_data_json["future"]):
            page.click("#undo")
    page.close()
    with viewing(tmp_path) as elsewhere:
        page = tab(elsewhere.address)
        assert command(page) == made
        page.click("#undo")
        assert "--pin" not in command(page)
        page.click("#start-over")
        shown(page, "generate 'a person dances' 'orbit left'")
    assert {json.loads(path.read_text())["version"] for path in tmp_path.glob("journals/*")} == {1}


def test_every_kind_of_change_is_undone_and_redone(page):
    steps = [
        lambda: beat(page, 0, "prompt").press_sequentially("fast "),
        lambda: page.click("#examples >> text=dolly zoom"),
        lambda: page.click("#add-beat"),
        lambda: beat(page, 0, "remove").click(),
        lambda: page.check("#use-action"),
        lambda: page.click("#new-actor"),
        lambda: page.fill("#intensity", "0.5"),
    ]
    commands = [command(page)]
    for step in steps:
        step()
        commands.append(command(page))
    assert len({line.split()[-1] for line in commands}) == len(commands)  # no two would write the same file
    page.focus("#seed")
    for earlier in commands[-2::-1]:
        page.keyboard.press("Control+z")
        assert command(page) == earlier
    expect(beat(page, 0, "prompt")).to_have_value("orbit left")
    expect(page.locator("#undo")).to_be_disabled()
    for keys, later in zip(["Control+Shift+z", "Control+y"], commands[1:], strict=False):
        page.keyboard.press(keys)
        assert command(page) == later
    page.locator("#recent [title^='pull back']").first.click()
    shown(page, "'pull back'")


def test_pins_and_beats_outlast_changes_of_actor_and_say_when_they_do_not_fit(page):
    pin(page, 10)
    pin(page, 70)
    page.click("#add-beat")
    made = command(page)
    option(page, "end").fill("1")
    expect(page.locator("#notes")).to_contain_text("The beats outrun the motion, which lasts 1.00 s")
    expect(page.locator("#notes")).to_contain_text("the last pin is left out")
    assert re.findall(r"--pin (\d+)", command(page)) == ["10"]
    option(page, "end").fill("")
    page.check("#use-action")
    page.locator("#action").press("Space")
    page.fill("#seconds", "4")
    assert re.findall(r"--pin (\d+)", shown(page, "--seconds 4")) == ["10", "70"]
    page.check("#use-file")
    assert command(page) == made


def test_a_beat_that_is_added_at_once_splits_the_motion_that_was_just_asked_for(page):
    option(page, "end").evaluate(TYPE_AND_CLICK, ["1", "#add-beat"])
    expect(beat(page, 0, "seconds")).to_have_value("0.5")


def test_downloads_copies_and_kept_takes_are_what_the_screen_then_shows(page, tmp_path):
    page.select_option("#format", ".json")
    with page.expect_download() as offered:
        option(page, "end").evaluate(TYPE_AND_CLICK, ["2", "#download"])
    offered.value.save_as(path := tmp_path / "typed.json")
    assert aesop.read_shot(path).actor.seconds == pytest.approx(2, abs=0.04)
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => { window.copied = text; }; }")
    option(page, "end").evaluate(TYPE_AND_CLICK, ["1", "#copy"])
    assert "--end 1 " in awaited(page, "window.copied")

    beat(page, 0, "prompt").fill("")
    expect(page.locator("#error")).to_have_text("the camera prompt is empty")
    page.click("#compare")
    expect(page.locator("#takes button")).to_have_text([f"Seed {seed}" for seed in range(4)])
    page.click("#takes >> text=Seed 2")
    shown(page, "--seed 2")
    expect(page.locator("#takes, #error")).to_have_text(["", ""])
    assert shot_of(page, tmp_path).seed == 2


def test_a_download_waits_for_a_file_and_a_coverage_that_are_on_their_way(page, partner, tmp_path):
    held = []
    page.route("**/open?*", lambda route: held.append(route))
    page.select_option("#format", ".json")
    with page.expect_request("**/open?*"):
        drop(page, partner)
    page.click("#cover")
    with page.expect_download() as offered:
        page.click("#download")
        held[0].continue_()
    offered.value.save_as(path := tmp_path / "shot.json")
    shot = aesop.read_shot(path)
    assert len(shot.actors) == 2 and shot.request["prompt"] != "orbit left"


def test_refused_files_and_values_stay_refused_and_harm_nothing(page, walk, tmp_path):
    page.set_input_files("#upload", {"name": "bad.bvh", "mimeType": "text/plain", "buffer": b"no"})
    expect(page.locator("#notice")).to_contain_text("bad.bvh: ")
    option(page, "end").fill("2")
    shown(page, "walk.bvh 'orbit left' --end 2")
    expect(page.locator("#notice")).to_contain_text("bad.bvh: ")

    option(page, "unit").fill("furlong")
    page.click("#new-take")
    expect(settled(page).locator("#error")).to_have_text(re.compile("^Unit must be .*furlong"))
    expect(option(page, "unit")).to_have_attribute("aria-invalid", "true")

    option(page, "unit").fill("")
    with (tmp_path / "huge.bvh").open("wb") as huge:
        huge.truncate(MAX_UPLOAD_BYTES + 1)
    page.set_input_files("#upload", huge.name)
    expect(page.locator("#notice")).to_contain_text("400 MB at most")

    (tmp_path / "rateless.bvh").write_text(re.sub("Frame Time:.*", "Frame Time: 100", walk.read_text()))
    page.set_input_files("#upload", tmp_path / "rateless.bvh")
    expect(page.locator("#notice")).to_contain_text("with Rate")
    page.fill("#retry [name=source_fps]", "30")
    page.keyboard.press("Enter")
    shown(page, "rateless.bvh 'orbit left' --source-fps 30")
    expect(page.locator("#refused")).to_be_hidden()


def test_a_half_typed_number_is_no_error_until_it_is_left(page):
    page.locator("#focal-length").press("3")
    settled(page).evaluate(WAIT, LONGER_THAN_ERRORS_WAIT)
    assert page.text_content("#error") == ""
    page.keyboard.press("Tab")
    expect(page.locator("#error")).to_have_text(re.compile(r"Lens must be a number from \d+ to \d+, not 3$"))
    page.fill("#focal-length", "35,5")
    shown(page, "--lens 35.5")
    page.fill("#focal-length", "99999")
    expect(page.locator("#error")).to_contain_text("not 99999")


def test_space_and_arrows_are_for_playback_after_any_click(page):
    controls = ["#new-take", "#add-beat", "#examples button >> nth=0", "#finish", "#compare", "#overview", "#use-file"]
    for control in controls:
        page.fill("#scrub", "0")
        page.click(control)
        made = command(page)
        page.keyboard.press("ArrowRight")
        expect(page.locator("#frame")).to_contain_text("frame 1 ")
        for state in ("Pause", "Play"):
            page.keyboard.press("Space")
            expect(page.locator("#play")).to_have_attribute("aria-label", state)
        assert command(page) == made
    page.focus("#intensity")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")  # a button that was reached with Tab is still pressed
    shown(page, "--seed 2")


def test_a_double_click_acts_once(page):
    for frame in (10, 20):
        pin(page, frame)
    for _ in range(2):
        page.click("#add-beat")
    settled(page)
    beat(page, 0, "remove").dblclick()
    page.get_by_label("Remove the pin at frame 10").dblclick()
    assert (page.locator("#beats > *").count(), page.locator("#pins > *").count()) == (2, 1)
    files = []
    page.on("download", lambda offered: files.append(offered))
    with page.expect_download():
        page.dblclick("#download")
    expect(page.locator("#download")).to_be_enabled()
    assert len(files) == 1


def test_a_reopened_shot_is_shown_as_saved_and_an_edit_drops_nothing(page, model, tmp_path):
    first = model.generate("a person walks", "push in", seconds=3, aspect=1.5)
    beats = [aesop.Beat("orbit left", 3, intensity=1.4)]
    saved = model.generate("a person walks", beats, keep=[aesop.Keep(first, 0, 1)], aspect=1.5, seed=3, actor_seed=0)
    saved = replace(saved, notes=("as it was saved",))
    saved.save(tmp_path / "mine.json")
    page.set_input_files("#upload", tmp_path / "mine.json")
    shown(page, "aesop convert mine.json")
    assert shot_of(page, tmp_path).notes == saved.notes
    expect(beat(page, 0, "intensity")).to_be_visible()
    beat(page, 0, "prompt").fill("crane up")
    shown(page, "--keep mine.json 0 1")
    edited = shot_of(page, tmp_path)
    assert (edited.request["action"], edited.request["beats"][0]["intensity"]) == ("a person walks", 1.4)
    assert (edited.aspect, edited.seed) == (1.5, 3)
    np.testing.assert_allclose(edited.camera.position[:25], first.camera.position[:25], atol=1e-5)
    page.click("#undo")
    shown(page, "aesop convert mine.json")


def test_an_upload_that_changes_on_disk_is_reported(page, walk, partner, tmp_path):
    (path := tmp_path / "mine.bvh").write_bytes(walk.read_bytes())
    page.set_input_files("#upload", path)
    shown(page, "mine.bvh")
    path.write_bytes(partner.read_bytes() + b"\n")
    option(page, "end").fill("2")
    expect(page.locator("#notice")).to_contain_text("The file changed")
    before = shown(page, "--end 2")
    page.set_input_files("#upload", path)
    expect(page.locator("#command")).not_to_have_text(before)
    shown(page, "--end 2")


def test_a_small_window_scrolls_to_every_control(page):
    page.set_viewport_size({"width": 683, "height": 330})
    assert page.evaluate("document.documentElement.scrollWidth") <= 683
    page.mouse.move(340, 20)
    page.mouse.wheel(0, 5000)
    expect(page.locator("#command")).to_be_in_viewport()
    page.click("#new-take")
    shown(page, "--seed 1")


def test_two_tabs_keep_their_own_work(page, tab, server):
    other = tab(server.address)
    other.click("#new-take")
    page.click("#examples >> text=dolly zoom")
    made = [command(each) for each in (page, other)]
    assert [each.reload() and command(each) for each in (page, other)] == made
    assert "--seed 1" not in made[0] and "dolly zoom" not in made[1]


def test_a_drag_is_two_requests_and_one_step_and_a_still_page_draws_nothing(page):
    asked = []
    page.on("request", lambda sent: "/shot" in sent.url and asked.append(sent.post_data_json["intensity"]))
    page.evaluate(
        """() => { for (let step = 1; step <= 50; step++) {
            intensity.value = step / 100;
            intensity.dispatchEvent(new Event("input", { bubbles: true }));
        } }"""
    )
    shown(page, "--intensity 0.5 ")
    assert asked == ["0.01", "0.5"]
    page.click("#undo")
    assert "--intensity" not in command(page)
    expect(page.locator("#recent button")).to_have_count(2)
    page.evaluate(WAIT, 1000)  # the view glides to hold the new path
    page.evaluate(FRAMES, 2)
    page.evaluate("() => { WebGL2RenderingContext.prototype.clear = () => { throw new Error('drawn again'); }; }")
    page.evaluate(FRAMES, 5)
