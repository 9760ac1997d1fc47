"""Training the human flow."""

from functools import partial

import numpy as np
from torch import Tensor

from aesop.errors import AesopError
from aesop.generation.conditions import human_conditions
from aesop.geometry.arrays import Array
from aesop.research.training.batches import Batches
from aesop.research.training.flow_matching import unpaired_loss
from aesop.research.training.processes import own_rows
from aesop.research.training.run import Run


def train_human_flow(run: Run) -> None:
    data, networks, schedule = run.data, run.networks, run.preset.human_flow
    actions = [data.actions[index] for index in data.actions_in("train")]
    if not actions:
        raise AesopError(f"{data.folder} has no captioned action to learn from")
    text = run.text_features(caption for action in actions for caption in action.captions)

    def encode(index: int) -> Array:
        return networks.graph("human_autoencoder", "encode")(
            features=data.human(actions[index].window, networks.codec)[None]
        )[0]

    latents = run.cached("action-latents", len(actions), encode)
    batches = Batches(latents.lengths, run.preset.buckets, np.array([action.weight for action in actions]))
    flow = run.untrained("human_flow")

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        drawn, own = batches.draw(rng, schedule.batch, step), own_rows(schedule.batch)
        captions = [actions[i].captions[rng.integers(len(actions[i].captions))] for i in drawn][own]
        given = partial(human_conditions, flow.config, latents.lengths[drawn[own]], [text[each] for each in captions])
        return unpaired_loss(flow, networks, latents, drawn, given, rng)

    run.fit("human_flow", flow, loss, schedule)
    run.save("human_flow", flow)
