"""What the human flow and the action reader learn from."""

import json
import random

import numpy as np
import pytest

from aesop.generation.action_plan import AskedAction, plan_steps
from aesop.generation.action_reading import split_words
from aesop.generation.actors import perform
from aesop.generation.human_features import features_to_positions
from aesop.generation.networks import Networks
from aesop.geometry.body.motion import Motion
from aesop.research.corpus.action_prompts import write_prompt
from aesop.research.corpus.build import build
from aesop.research.corpus.chains import Chains
from aesop.research.evaluation.action_judge import done_in_order, judged_actions
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.training import actions
from aesop.research.training.presets import PRESETS
from aesop.research.training.run import Run
from aesop.research.training.stages import train

CLIPS = {
    "stand": "stands still",
    "walk": "walks",
    "jump": "jumps once",
    "sit": "stands, sits down for 3 seconds, then stands",
    "squat": "stands, crouches for 3 seconds, then stands",
    "lie down": "stands, lies down for 3 seconds, then stands",
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A labelled set that shows every change of posture, acted by the shipped model."""
    folder, rows = tmp_path_factory.mktemp("labelled"), []
    for label, prompt in CLIPS.items():
        for seed, actor in enumerate(perform(Networks(), [prompt] * 2, [11 if "," in prompt else 4] * 2, [0, 1], 25)):
            np.save(folder / f"{label}{seed}.npy", actor.positions)
            rows.append({"file": f"{label}{seed}.npy", "label": label})
    (folder / "clips.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return build(folder, folder / "data", shots=1, workers=1)


def test_a_chain_does_its_steps_in_order_without_a_jolt(data):
    chains, rng = Chains(data, 8), np.random.default_rng(0)
    assert chains.is_complete and "kick" not in chains.repertoire
    asked = ["walk", "fall", "jump", "sit down"]
    steps = plan_steps([AskedAction(name) for name in asked], chains.repertoire, 37, 0.32)
    positions = features_to_positions(chains.splice(steps, rng))
    assert len(positions) == 37 * 8 and np.linalg.norm(np.diff(positions, axis=0), axis=-1).max() < 0.4
    assert done_in_order(Motion(positions, 25), ["walk", "fall", "get up", "jump", "sit down"])


def test_a_run_learns_the_repertoire_of_its_data(data, tmp_path, monkeypatch):
    monkeypatch.setattr(actions, "_LEAST_LABELLED", 1)
    train(Run(data, PRESETS["tiny"], tmp_path), only=["human_autoencoder", "human_flow", "action_reader"])
    networks = TorchNetworks(tmp_path)
    assert {"walk", "fall"} < networks.repertoire.keys() and "kick" not in networks.repertoire
    assert len(perform(networks, ["walks, then falls"], [3], [0], 25, strict=False)[0]) == 75


def test_written_prompts_are_plain_words_with_one_verb_for_each_action():
    repertoire = Networks().repertoire
    for seed in range(1500):
        prompt = write_prompt(repertoire, random.Random(seed))
        assert split_words(" ".join(prompt.words)) == prompt.words
        assert not set("~*#$_{}()[]|«»") & set("".join(prompt.words))
        verbs = sum(role in ("done", "not done", "unable") for role in prompt.roles)
        assert verbs == len({id(meaning) for meaning in prompt.meanings if meaning})


def test_the_judge_finds_each_procedural_action_and_no_other(acted):
    for action, motion in acted.items():
        found = {name for name, frames in judged_actions(motion).items() if frames.any()}
        assert found - {"stand"} == {action.replace("sit", "sit down")} - {"stand"}
