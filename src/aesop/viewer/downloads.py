"""The files that the page offers."""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from aesop.errors import AesopError
from aesop.saving.formats import FORMATS
from aesop.shot import Shot
from aesop.spec.beat import Beat
from aesop.spec.plan import write_plan


async def exported(shot: Shot, ending: str, *, source_space: bool, camera_only: bool) -> bytes:
    """`aesop convert` writes it in a process of its own, so that a long video holds up no tab and can be stopped."""
    if ending not in FORMATS:
        raise AesopError(f"the format must be one of {', '.join(FORMATS)}")
    flags = ["--space=source"] * source_space + ["--camera-only"] * camera_only
    with TemporaryDirectory(prefix="aesop-") as folder:
        saved, output = Path(folder, "saved.json"), Path(folder, f"shot{ending}")
        await asyncio.to_thread(shot.save, saved)
        words = ["-P", "-m", "aesop", "convert", str(saved), "-o", str(output), *flags]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(sys.executable, *words, stdout=pipe, stderr=pipe)
        try:
            _, complaints = await process.communicate()
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        if process.returncode:
            cause = complaints.decode(errors="replace").strip().rpartition("\n")[2] or "the export was stopped"
            raise AesopError(cause.removeprefix("aesop: ").replace(str(output), output.name))
        return output.read_bytes()


def plan_file(beats: Sequence[Beat]) -> bytes:
    with TemporaryDirectory(prefix="aesop-") as folder:
        path = Path(folder, "plan.json")
        write_plan(beats, path)
        return path.read_bytes()
