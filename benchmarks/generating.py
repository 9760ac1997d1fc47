"""Time camera and joint calls, warm and cold, against a stand-in for the paper's sampler. Unix only."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import aesop

PROMPTS = ("slow push in", "handheld close-up, orbit left", "follow her from behind, then crane up", "static wide shot")


def median_seconds(call: Callable[[int], object], repeats: int) -> float:
    """The first call warms up, and is not counted."""
    times = []
    for number in range(repeats + 1):
        started = time.perf_counter()
        call(number)
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def baseline() -> float:
    """50 fp32 passes of the paper's transformer over a guided batch of two 10 s clips."""
    import torch

    decoder = torch.nn.TransformerDecoder(torch.nn.TransformerDecoderLayer(512, 8, 2048, batch_first=True), 12).eval()
    tokens, memory = torch.randn(2, 63, 512), torch.randn(2, 83, 512)
    with torch.inference_mode():
        decoder(tokens, memory)
        started = time.perf_counter()
        for _ in range(50):
            decoder(tokens, memory)
    return time.perf_counter() - started


def cold(*words: str) -> str:
    """The median seconds and the peak memory of a fresh Python process."""
    peaks = []

    def run(_: int) -> None:
        with subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{' '.join(words)} failed")
        peaks.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    return f"{median_seconds(run, 3):.2f} s, {max(peaks):.0f} MB"


def main() -> None:
    # The cold runs come first, because a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder:
        walk, shot = (str(Path(folder) / name) for name in ("walk.bvh", "shot.glb"))
        command = partial(cold, "-m", "aesop")
        print("import torch:", cold("-c", "import torch"))
        print("aesop --help:", command("--help"))
        print("aesop generate, 10 s:", command("generate", "a man walks", "pan left", "--seconds", "10", "-o", walk))
        print("aesop camera, 10 s:", command("camera", walk, "slow push in", "-o", shot))

    model, reference = aesop.load(), baseline()
    print(f"baseline: {reference:.2f} s")
    for seconds, fps in ((2, 30), (10, 30), (10, 120), (100, 30), (600, 30)):
        motion = aesop.example_motion(seconds, fps, walking=0.7)
        warm = median_seconds(lambda n, motion=motion: model.camera(motion, PROMPTS[n % 4], seed=n), 12)
        ratio = f", {reference / warm:.0f} times faster than the baseline" if seconds == 10 else ""
        print(f"warm camera, {seconds} s at {fps} fps: {1000 * warm:.0f} ms{ratio}")
    for seconds in (2, 10):
        warm = median_seconds(
            lambda n, s=seconds: model.generate("a woman dances", PROMPTS[n % 4], seconds=s, seed=n), 12
        )
        print(f"warm generate, {seconds} s: {1000 * warm:.0f} ms")


if __name__ == "__main__":
    main()
