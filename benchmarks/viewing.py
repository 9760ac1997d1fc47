"""`aesop view` in headless Chromium, from a change of a control to the new picture."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row

if TYPE_CHECKING:
    from playwright.sync_api import Page

PROMPTS = ["slow push in", "crane up", "truck right", "pull back", "zoom in", "follow her", "orbit right", "pan left"]
# The command changes when the shot arrives. Reading a pixel of each view then waits for them to be drawn.
CHANGE = """async ([selector, value]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const input = document.querySelector(selector), start = performance.now();
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((done) => new MutationObserver(done).observe(command, { childList: true }));
    await frame();
    for (const gl of [scene, lens].map((canvas) => canvas.getContext("webgl2")))
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return (performance.now() - start) / 1000;
}"""
RATE = """async () => {
    let frames = 0;
    const start = performance.now();
    for (; performance.now() - start < 3000; frames++) await new Promise(requestAnimationFrame);
    return (1000 * frames) / (performance.now() - start);
}"""


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield f"Change, on a {benchmark.usual} s shot", "Median", "Worst"
    if not (find_spec("playwright") and shutil.which("chromium")):
        yield ("Not measured: it needs the `dev` extra and `chromium`",)
        return
    from playwright.sync_api import sync_playwright

    words = [sys.executable, "-m", "aesop", "view", str(benchmark.file(benchmark.usual, ".bvh")), "--port", "0"]
    words += ["--store", str(benchmark.folder / "viewer")]
    with sync_playwright() as playwright, subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
            page.goto(address)
            yield from _session(page, benchmark.usual, 1 if benchmark.quick else len(PROMPTS))
        finally:
            server.terminate()


def _session(page: "Page", seconds: int, count: int) -> Iterator[Row]:
    def changes(name: str, selector: str, values: list[str]) -> Row:
        times = []
        for value in values:
            page.wait_for_timeout(500)
            times.append(page.evaluate(CHANGE, [selector, value]))
        return name, float(np.median(times)), max(times)

    page.locator("#command:not(:empty)").wait_for(timeout=120_000)
    steps = [f"{value:.1f}" for value in np.linspace(0.2, 0.9, count)]
    yield changes("The intensity slider", "#intensity", steps)
    yield changes("A typed prompt", "[name=prompt]", PROMPTS[:count])
    page.click("#play")
    yield changes("The slider, while playing", "#intensity", steps)
    rate = page.evaluate(RATE)
    page.click("#play")
    page.check("#use-action")
    page.fill("#seconds", str(seconds))
    page.locator("#command", has_text="generate").wait_for()
    page.locator("#busy:empty").wait_for(state="attached")
    yield changes("The slider, with a generated actor", "#intensity", steps)
    yield (f"Playback: {rate:.0f} pictures a second",)
