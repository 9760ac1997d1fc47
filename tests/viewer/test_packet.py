"""What the player is sent."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop.geometry.camera import Camera
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.player import parts
from aesop.player.packet import packet
from aesop.shot import Shot

from .running import unpack


def panning(seconds, fps):
    actor = aesop.example_motion(seconds, fps)
    turn = np.linspace(0, 7, len(actor))
    camera = Camera.from_angles(np.outer(turn, (1, 0.1, 2)), turn, 0.1 * turn, 0 * turn, 0.9 - 0.05 * turn)
    return Shot(camera, actor, 2.0, {"prompt": "pan"})


@pytest.mark.parametrize(("seconds", "fps"), [(0.01, 30), (1, 30), (1, 240)])
def test_every_camera_frame_arrives_and_the_keys_span_the_take(seconds, fps):
    shot = panning(seconds, fps)
    sent = unpack(packet(shot))
    cast = sent["parts"]["cast"]
    camera, keys = sent["camera"].reshape(-1, 9), cast["figures"][0]["positions"].reshape(-1, 22, 3)
    np.testing.assert_allclose(camera[:, :3], shot.camera.position, atol=1e-5)
    np.testing.assert_allclose(xyzw_to_matrix(camera[:, 3:7]), shot.camera.matrix, atol=1e-5)
    np.testing.assert_allclose(camera[:, 7], shot.camera.fov_y, atol=1e-6)
    np.testing.assert_allclose(keys[[0, -1]], shot.actor.positions[[0, -1]], atol=1e-5)
    assert len(keys) == cast["keys"] == min(len(camera), 62)


def test_a_long_take_has_a_bounded_number_of_keys(monkeypatch):
    monkeypatch.setattr(parts, "MOST_KEYS", 50)
    assert parts.cast_fields(panning(10, 30))["figures"][0]["positions"].shape == (50, 22, 3)


@pytest.mark.parametrize("junk", [None, 7, "text", [3], [{}], [{"seconds": "x", "frame": -1}], [{"frame": 1e300}]])
def test_a_request_from_another_program_marks_nothing_on_the_timeline(junk):
    fields = unpack(packet(replace(panning(1, 30), request={"prompt": "pan", "beats": junk, "pins": junk})))
    assert (fields["beats"], fields["pins"]) == ([{"name": "", "words": "pan", "start": 0}], [])


def test_the_standalone_page_is_written_without_torch_or_the_server(tmp_path):
    panning(1, 30).save(tmp_path / "shot.json")
    script = (
        "import sys; from aesop.cli import main; main(['convert', 'shot.json', '-o', 'shot.html']); "
        "assert not {'torch', 'aiohttp'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert [path.name for path in sorted(tmp_path.iterdir())] == ["shot.html", "shot.json"]
