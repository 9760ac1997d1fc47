"""Time `aesop view` in headless Chromium, from a change of a control to the new picture.

python benchmarks/viewing.py [--seconds 10]
"""

import argparse
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, sync_playwright

import aesop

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


def time_changes(page: Page, name: str, selector: str, values: list[str]) -> None:
    seconds = []
    for value in values:
        page.wait_for_timeout(500)
        seconds.append(page.evaluate(CHANGE, [selector, value]))
    print(f"{name:24} median {np.median(seconds):.2f} s, worst {max(seconds):.2f} s")


def measure(page: Page, seconds: float) -> None:
    page.locator("#command:not(:empty)").wait_for(timeout=120_000)
    steps = [f"{value:.1f}" for value in np.linspace(0.2, 0.9, 8)]
    time_changes(page, "slider", "#intensity", steps)
    time_changes(page, "typed prompt", "[name=prompt]", PROMPTS)
    page.click("#play")
    time_changes(page, "slider, while playing", "#intensity", steps)
    print(f"{'playback':24} {page.evaluate(RATE):.0f} pictures a second")
    page.click("#play")
    page.check("#use-action")
    page.fill("#seconds", str(min(seconds, 10)))
    page.locator("#command", has_text="generate").wait_for()
    page.locator("#busy:empty").wait_for(state="attached")
    time_changes(page, "slider, generated actor", "#intensity", steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    seconds = parser.parse_args().seconds
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "walk.npy")
        np.save(path, aesop.example_motion(seconds).positions)
        words = [sys.executable, "-m", "aesop", "view", str(path), "--source-fps", "30", "--port", "0"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())[0]
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
                page.goto(address)
                measure(page, seconds)
            finally:
                server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
