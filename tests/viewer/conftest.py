import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import aesop

from .browsing import PATIENCE, settled
from .running import viewing

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def model():
    return aesop.load()


@pytest.fixture(scope="session")
def walk(tmp_path_factory, model):
    """A BVH file of 3 s at 30 fps."""
    path = tmp_path_factory.mktemp("motions") / "walk.bvh"
    model.camera(aesop.example_motion(3), "static").save(path)
    return path


@pytest.fixture(scope="session")
def partner(walk, model):
    """The same walk, 1.5 m to the side."""
    motion = aesop.example_motion(3)
    motion.positions[..., 0] += 1.5
    model.camera(motion, "static").save(path := walk.with_name("partner.bvh"))
    return path


@pytest.fixture(scope="session")
def room(walk, sets):
    sets.write_obj(sets.joined(sets.room(16, 16), sets.pillar(-3, 2, 0.5)), path := walk.with_name("room.obj"))
    return path


@pytest.fixture(scope="package")
def server(walk, tmp_path_factory):
    with viewing(tmp_path_factory.mktemp("store"), walk) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    """One window for all the tests, since opening one costs more than most of them."""
    if not (path := shutil.which("chromium")):
        pytest.skip("there is no `chromium` on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET)
        context = chromium.new_context(viewport={"width": 1280, "height": 560}, reduced_motion="reduce")
        context.new_page()
        yield context


@pytest.fixture
def tab(browser):
    """Opens an address, paused. The test fails if a script does, or if a page reaches for anywhere else."""
    browser.clear_cookies()  # by which the server would know this browser's earlier work
    faults, addresses = [], ["data:", "blob:", "about:"]

    def open_tab(address):
        addresses.append(address)
        page = browser.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda sent: sent.url.startswith(tuple(addresses)) or faults.append(sent.url))
        page.goto(address)
        return settled(page)

    yield open_tab
    for page in browser.pages[1:]:
        page.close()
    assert not faults


@pytest.fixture
def page(tab, server):
    return tab(server.address)
