"""`aesop view` in headless Chromium, from a change of a control to the new picture."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from aesop.research.markdown import MISSED
from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row

if TYPE_CHECKING:
    from playwright.sync_api import Page

TARGET = 0.3  # seconds
PROMPTS = ["slow push in", "crane up", "truck right", "pull back", "zoom in", "follow her", "orbit right", "pan left"]
ROOM = "".join(f"v {x} {y} {z}\n" for x in (-12, 12) for y in (0, 3) for z in (-12, 12)) + "".join(
    f"f {corners}\n" for corners in ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")
)
_REST = 800  # milliseconds between changes, in which the page stores its work and draws a thumbnail
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# The command changes when the shot arrives. Reading a pixel of each view then waits for them to be drawn.
CHANGE = """async ([selector, value]) => {
    const control = document.querySelector(selector), start = performance.now();
    const shown = new Promise((done) => new MutationObserver(done).observe(command, { childList: true }));
    if (value === null) control.click();
    else Object.assign(control, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    await shown;
    await new Promise(requestAnimationFrame);
    for (const gl of [scene, lens].map((canvas) => canvas.getContext("webgl2")))
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return (performance.now() - start) / 1000;
}"""
RATE = """async () => {
    let frames = 0;
    const start = performance.now();
    for (; performance.now() - start < 2000; frames++) await new Promise(requestAnimationFrame);
    return (1000 * frames) / (performance.now() - start);
}"""


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield f"Change, on a {benchmark.usual} s shot", "Median", "Worst", "Server's CPU", "Browser's CPU", "Target"
    if not (find_spec("playwright") and find_spec("psutil") and shutil.which("chromium")):
        yield ("Not measured: it needs the `dev` extra and `chromium`",)
        return
    from playwright.sync_api import sync_playwright

    words = [sys.executable, "-m", "aesop", "view", str(benchmark.file(benchmark.usual, ".bvh")), "--port", "0"]
    words += ["--store", str(benchmark.folder / "viewer")]
    with sync_playwright() as playwright, subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
            page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
            page.set_default_timeout(120_000)
            page.goto(address)
            yield from _session(benchmark, page, server.pid)
        finally:
            server.terminate()


def _session(benchmark: Benchmark, page: "Page", server: int) -> Iterator[Row]:
    count = 1 if benchmark.quick else len(PROMPTS)
    steps = [f"{value:.1f}" for value in np.linspace(0.2, 0.9, count)]

    def until(command: str) -> None:
        page.locator("#command", has_text=command).wait_for()
        page.locator("#busy:empty").wait_for(state="attached")

    def changes(name: str, selector: str, values: Sequence[str | None]) -> Row:
        """A value of None is a click."""
        times = []
        for value in values:
            page.wait_for_timeout(_REST)
            before = _cpu_seconds(server)
            times.append([page.evaluate(CHANGE, [selector, value]), *np.subtract(_cpu_seconds(server), before)])
        wall, *cpu = map(float, np.median(times, axis=0))
        verdict = "" if benchmark.quick else f"{TARGET} s: {'met' if wall <= TARGET else MISSED}"
        return name, wall, max(each[0] for each in times), *cpu, verdict

    until("camera")
    yield changes("The intensity slider", "#intensity", steps)
    yield changes("A typed prompt", "[name=prompt]", PROMPTS[:count])
    page.click("#play")
    yield changes("The slider, while playing", "#intensity", [step + "5" for step in steps])
    rate = page.evaluate(RATE)
    page.click("#play")

    page.check("#use-action")
    page.fill("#seconds", str(benchmark.usual))
    until(f"--seconds {benchmark.usual}")
    yield changes("The slider, with a generated actor", "#intensity", steps)
    yield changes("New actor", "#new-actor", [None] * count)

    page.click("#start-over")
    partner, room = benchmark.folder / "partner.bvh", benchmark.folder / "room.obj"
    benchmark.model.camera(benchmark.actors(benchmark.usual, 2)[1], "static").save(partner)
    room.write_text(ROOM)
    page.set_input_files("#upload-actor", partner)
    page.set_input_files("#upload-set", room)
    until("--set")
    yield changes("The slider, with two actors in a room", "#intensity", steps)
    page.click("#cover")
    page.locator("#manner").wait_for()
    until("--set")
    yield changes("A reworded shot of their coverage", "[name=prompt]", PROMPTS[:count])
    yield (f"Playback: {rate:.0f} pictures a second",)


def _cpu_seconds(server: int) -> tuple[float, float]:
    """So far, of the server and of the browser, which draws on the CPU here."""
    import psutil

    own = browser = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds = sum(process.cpu_times()[:4])
            own += seconds * (process.pid == server)
            browser += seconds * ("chrom" in process.name())
    return own, browser
