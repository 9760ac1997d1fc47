"""Training the human flow."""

import numpy as np
import torch
from torch import Tensor

from aesop.arrays import pad_rows
from aesop.conditioning import human_conditions
from aesop.errors import AesopError
from aesop.networks.sampler import noise_level
from aesop.progress import with_progress
from aesop.ragged import Ragged, writing
from aesop.training.batches import Batches
from aesop.training.flow_matching import TEXT_DROPOUT, flow_loss
from aesop.training.run import Run


def train_human_flow(run: Run) -> None:
    data, parts, schedule = run.data, run.parts, run.preset.human_flow
    actions = [data.actions[index] for index in data.split(data.actions, "train")]
    if not actions:
        raise AesopError(f"{data.folder} has no captioned action to learn from")
    text = run.text_features(caption for action in actions for caption in action.captions)
    path = run.cache / "action-latents"
    if not Ragged.exists(path):
        with writing(path) as store, torch.no_grad():
            for action in with_progress(path.name, actions):
                store.append(
                    parts.human_autoencoder.encode(parts.tensor(data.human(action.window)[None]))[0].cpu().numpy()
                )
    latents = Ragged(path)
    batches = Batches(latents.lengths, run.preset.buckets, np.array([action.weight for action in actions]))
    flow = run.untrained("human_flow")

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        chosen = batches.draw(rng, schedule.batch, step)
        captions = [text[actions[i].captions[rng.integers(len(actions[i].captions))]] for i in chosen]
        given = human_conditions(parts, latents.lengths[chosen], captions, rng.random(len(chosen)) >= TEXT_DROPOUT)
        clean = parts.tensor(pad_rows([latents[i] for i in chosen])[0])
        sigma = noise_level(parts.tensor(rng.random((len(chosen), 1))))
        return flow_loss(flow, clean, torch.randn_like(clean), sigma, given, per_token=False)

    run.fit("human_flow", flow, loss, schedule)
    parts.save("human_flow", flow)
