import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import aesop

from .running import viewing


@pytest.fixture(scope="session")
def model():
    return aesop.load()


@pytest.fixture(scope="session")
def walk(tmp_path_factory, model):
    """A BVH file of 3 s at 30 fps."""
    path = tmp_path_factory.mktemp("motions") / "walk.bvh"
    model.camera(aesop.example_motion(3), "static").save(path)
    return path


@pytest.fixture(scope="package")
def server(walk):
    with viewing(walk) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("there is no `chromium` on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(browser):
    """Opens an address, paused. The test fails if a script does, or if a page reaches for anywhere else."""
    context, faults = browser.new_context(viewport={"width": 1200, "height": 600}, reduced_motion="reduce"), []

    def open_tab(address):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda sent: sent.url.startswith((address, "data:", "blob:")) or faults.append(sent.url))
        page.goto(address)
        expect(page.locator("#play")).to_be_enabled()
        return page

    yield open_tab
    context.close()
    assert not faults
