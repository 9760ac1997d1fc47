import json

import numpy as np
import pytest

import aesop
from aesop.cli import main
from aesop.geometry.body.events import find_events


def test_it_says_what_was_understood_and_what_was_not(capsys):
    assert main(["explain", "golden hour, CU on Ben, dolly in 20 cm, split screen", "--names", "Ann,Ben"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "understood: close-up on Ben, dolly in 0.2 m"
    assert lines[-2] == "not used: “golden hour”" and lines[-1].startswith("note: “split screen”")


def test_with_a_motion_it_times_each_event_or_says_that_it_does_not_happen(tmp_path, capsys):
    walk = aesop.example_motion(4).positions
    np.save(tmp_path / "stop.npy", np.concatenate([walk, walk[-1:].repeat(50, 0)]))
    prompt = "follow her until she stops, then push in as she kicks"
    assert main(["explain", prompt, str(tmp_path / "stop.npy"), "--source-fps", "25", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (stop,) = find_events(aesop.read_motion(tmp_path / "stop.npy", source_fps=25), ["stop"])
    assert aesop.ShotSpec.from_json(json.dumps(report["spec"])) == aesop.load().read(prompt)
    assert [event["seconds"] for event in report["events"]] == [pytest.approx(stop.peak, abs=0.05), None]
    assert report["phases"][1]["start"] == pytest.approx(stop.peak, abs=0.2)
    assert "“as she kicks” does not happen" in report["notes"][0]


def test_another_language_gets_one_line(capsys):
    assert main(["explain", "la cámara gira hacia la izquierda"]) == 1
    assert capsys.readouterr().err.count("\n") == 1
