"""The main path in Firefox. Playwright needs a newer one than Debian's, so Marionette drives it."""

import shutil
import socket
import subprocess
from pathlib import Path

import pytest

import aesop

from .browsing import PATIENCE, assert_shows, decoded

_PREFERENCES = {
    "ui.prefersReducedMotion": 1,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "browser.download.folderList": 2,  # the folder that is named
    "browser.download.alwaysOpenPanel": False,
}


_FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [
    pytest.mark.skipif(not _FIREFOX, reason="there is no Firefox on the PATH"),
    pytest.mark.skipif(not shutil.which("Xvfb"), reason="Firefox needs a screen for WebGL, and there is no `Xvfb`"),
]


@pytest.fixture
def screen(monkeypatch):
    words = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1300x700x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            number = process.stdout.readline().strip()
            assert number, "Xvfb did not start"
            monkeypatch.setenv("DISPLAY", f":{number}")
            monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
            yield
        finally:
            process.terminate()


@pytest.fixture
def firefox(screen, tmp_path, monkeypatch):
    marionette = pytest.importorskip("marionette_driver.marionette")
    monkeypatch.setenv("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")  # lets the preference above turn that service off
    preferences = _PREFERENCES | {"browser.download.dir": str(tmp_path)}
    driver = marionette.Marionette(
        bin=_FIREFOX, port=free_port(), prefs=preferences, gecko_log=str(tmp_path / "firefox.log")
    )
    try:
        driver.start_session({"strictFileInteractability": False})
        driver.set_window_rect(width=1300, height=700)
        yield driver
    finally:
        driver.quit(in_app=False, clean=True)
        driver.cleanup()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_the_main_path(firefox, server, partner, room, tmp_path):
    from marionette_driver import Wait
    from marionette_driver.keys import Keys

    def find(selector):
        return firefox.find_element("css selector", selector)

    def until(condition):
        return Wait(firefox, timeout=PATIENCE / 1000).until(lambda _: condition())

    def shown(text):
        until(
            lambda: (
                text in find("#command").get_property("textContent") and not find("#busy").get_property("textContent")
            )
        )

    firefox.navigate(server.address)
    shown("walk.bvh")
    partner = Path(shutil.copy(partner, tmp_path))
    for selector, path in (("#upload-actor", partner), ("#upload-set", room)):
        find(selector).send_keys(str(path))
        shown(path.name)
    partner.write_text(partner.read_text().replace("0", "1"))
    find("#cover").click()
    until(find("#manner").is_displayed)
    shown("partner.bvh")
    until(lambda: "The file changed" in find("#notice").text)
    find("#undo").click()
    find("[name=prompt]").clear()
    find("[name=prompt]").send_keys("full two-shot from the front, 35mm")
    shown("35mm")
    find("#new-take").click()
    firefox.actions.sequence("key", "keys").send_keys(Keys.ARROW_RIGHT).perform()
    until(lambda: "frame 1 " in find("#frame").text)
    for state in ("Pause", "Play"):
        find("#new-take" if state == "Pause" else "#overview").click()
        firefox.actions.sequence("key", "keys").send_keys(" ").perform()
        until(lambda: find("#play").get_attribute("aria-label") == state)  # noqa: B023
    firefox.actions.sequence("key", "keys").key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    firefox.refresh()
    shown("35mm' --with partner.bvh --set room.obj --seed 1 ")
    for ending in (".json", ".html"):
        find(f"#format [value='{ending}']").click()
        find("#download").click()
        until(lambda: (path := tmp_path / f"shot{ending}").exists() and path.stat().st_size)  # noqa: B023
    shot = aesop.read_shot(tmp_path / "shot.json")
    for address in (server.address, (tmp_path / "shot.html").as_uri()):
        firefox.navigate(address)
        until(lambda: find("#focal").text == "35 mm")
        assert_shows(decoded(firefox.execute_script("return document.getElementById('lens').toDataURL()")), shot, 0)
