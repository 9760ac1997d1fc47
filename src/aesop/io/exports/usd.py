"""USD, as text or binary. It needs the `usd` extra."""

import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.io.exports.provenance import provenance, to_json
from aesop.io.exports.scene import BakedScene


def write(shot: Footage, path: Path, options: Options) -> None:
    job = BakedScene.of(shot, options, can_declare=True), shot.fps, to_json(provenance(shot)), path
    if threading.active_count() == 1 or {"pxr.UsdShade", "pxr.UsdSkel"} <= sys.modules.keys():
        from aesop.io.exports.usd_stage import write_stage

        return write_stage(*job)
    # As it loads, pxr lets go of the GIL while it holds the dynamic linker's lock. If any other thread then imports an
    # extension, both wait for ever, so a program with threads gets its USD from a process of its own.
    command = [sys.executable, "-P", "-m", "aesop.io.exports.usd_stage"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, input=pickle.dumps(job), capture_output=True, env=environment)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise OSError(cause.removeprefix("OSError: ") or "the USD writer was stopped")
