from importlib.util import find_spec

import numpy as np
import pytest

from aesop.io.readers import inspect_motion
from aesop.io.readers.formats import fbx
from aesop.io.readers.formats.fbx_settings import FbxSettings, read_settings

from . import rigs

RIG = rigs.human(rigs.tips, frames=6, fps=24)
needs_extra = pytest.mark.skipif(find_spec("pufbx") is None, reason="the fbx extra is not installed")


@needs_extra
@pytest.mark.parametrize(("unit", "up"), [(0.01, "y"), (1.0, "z")])
def test_ascii_fbx(saved, unit, up):
    reading = inspect_motion(saved(rigs.fbx_text(RIG, unit, up), "a.fbx"))
    np.testing.assert_allclose(reading.motion.positions, RIG.truth(), atol=1e-3)
    assert (reading.motion.fps, reading.recording.clips, reading.recording.clip) == (24, ["Take 001", "walk"], 1)


@needs_extra
def test_a_damaged_file_is_refused(saved, refused):
    refused(saved(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0" + bytes(range(200)), "a.fbx"), "cut, damaged")
    refused(saved(rigs.fbx_text(RIG)[:20_000], "a.fbx"), "cut|no animation")


def test_a_crash_of_the_parser_is_one_line(saved, refused, monkeypatch):
    monkeypatch.setattr(fbx, "find_spec", lambda name: object())
    monkeypatch.setattr(fbx, "_WORKER", saved("import os; os._exit(139)", "worker.py"))
    refused(saved("; FBX", "a.fbx"), "the parser crashed")


def test_a_missing_extra_names_its_install_command(saved, refused, monkeypatch):
    monkeypatch.setattr(fbx, "find_spec", lambda name: None)
    refused(saved("; FBX", "a.fbx"), r'pip install "\.\[fbx\]"')


def test_stated_settings(shared_data):
    assert read_settings(rigs.fbx_text(RIG, 0.0254, "z").encode()) == FbxSettings(24, "z", pytest.approx(0.0254))
    assert read_settings(b"; FBX 6.1.0 project file") == FbxSettings(None, None, None)
    assert read_settings((shared_data / "motion-files" / "fbx_ozz_jog.fbx").read_bytes()) == FbxSettings(30, "y", 0.01)
