"""Whether generated actors do as they are told: `python -m aesop.research.evaluation.actions [MODEL [DATA]]`."""

import random
import sys
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.generation.actors import Performance, perform, seconds_needed
from aesop.generation.networks import Networks
from aesop.geometry.body.events import EVENT_KINDS, find_events
from aesop.geometry.body.motion import FPS
from aesop.research.corpus.dataset import Dataset
from aesop.research.evaluation.action_judge import done_in_order
from aesop.research.evaluation.evaluator_inputs import motion_input
from aesop.research.evaluation.evaluators import Embedder, Evaluators
from aesop.research.evaluation.statistics import frechet_distance, matching_score
from aesop.research.evaluation.tally import Tally
from aesop.spec.limits import USUAL_ACTION

ACTION_PROMPTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_EVENTS = {kind: kind for kind in EVENT_KINDS} | {
    "sit down": "sit", "stand up": "rise", "get up": "rise", "turn around": "turn"
}  # fmt: skip
_WINDOWS = 738  # FD-TMR shrinks as they are added


def score_actions(networks: Networks, seeds: int = 8) -> Tally:
    """Each test prompt at its default length. A prompt that is wrongly refused fails with every seed."""
    tally, first = Tally(), 0

    def actors(prompt: str, count: int = seeds) -> Sequence[Performance | None]:
        try:
            seconds = max(USUAL_ACTION, seconds_needed(networks, prompt))
            return perform(networks, [prompt] * count, [seconds] * count, range(first, first + count), FPS)
        except AesopError:
            return [None] * count

    asked = [(f"single: {name}", text, [name]) for name, texts in ACTION_PROMPTS["single"].items() for text in texts]
    asked += [(f"in turn: {len(names)} actions", text, names) for text, names in ACTION_PROMPTS["in_turn"].items()]
    for measure, prompt, names in asked:
        group, first = measure.partition(":")[0], first + seeds
        for actor in actors(prompt):
            done = actor is not None and done_in_order(actor, names)
            tally.add(group, done)
            tally.add(measure, done)
            if kinds := [_EVENTS[name] for name in names if name in _EVENTS]:
                found: Iterator[str] = iter([event.kind for event in find_events(actor)] if actor else [])
                tally.add(f"events found in order: {group}", all(kind in found for kind in kinds))
    for dressed, plain in ACTION_PROMPTS["dressed"].items():
        (one,), (other,) = actors(dressed, 1), actors(plain, 1)
        tally.add("scenery changes nothing", bool(one and other and np.array_equal(one.positions, other.positions)))
    for prompt, name in ACTION_PROMPTS["negated"].items():
        for actor in actors(prompt):
            tally.add("negated action left out", actor is not None and not done_in_order(actor, [name]))
    for prompt in ACTION_PROMPTS["refused"]["prompts"]:
        tally.add("impossible action refused", actors(prompt, 1)[0] is None)
    return tally


def score_distribution(networks: Networks, data: Dataset) -> dict[str, float]:
    """Actors made from the captions of the test split's windows, against the recordings."""
    evaluators, indices = Evaluators(data), data.actions_in("test")
    evaluators.train("motion")
    random.Random(0).shuffle(indices)
    embedder, actions = Embedder(evaluators.path("motion")), [data.actions[index] for index in indices[:_WINDOWS]]
    captions, seconds = [each.captions[0] for each in actions], [each.window.frames / FPS for each in actions]
    actors = perform(networks, captions, seconds, range(len(actions)), FPS, strict=False)
    real = embedder.series([motion_input(data.track(each.window).positions) for each in actions])
    made, texts = embedder.series([motion_input(actor.positions) for actor in actors]), embedder.texts(captions)
    return {
        "FD-TMR": frechet_distance(real, made),
        "TMR score": matching_score(texts, made),
        "TMR score of the recordings": matching_score(texts, real),
    }


if __name__ == "__main__":
    model = Networks(*map(Path, sys.argv[1:2]))
    for name, values in score_actions(model).values.items():
        print(f"{name:<36}{np.mean(values):>6.1%} of {len(values)}")
    for name, value in score_distribution(model, Dataset(Path(sys.argv[2]))).items() if sys.argv[2:] else ():
        print(f"{name:<36}{value:>6.1f}")
