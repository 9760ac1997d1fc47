"""The human flow's second training: from one caption for a whole clip to an action for each token."""

import numpy as np
from torch import Tensor

from aesop.generation.conditions import timeline_conditions, timeline_cues
from aesop.generation.sampler import noise_level
from aesop.geometry.arrays import Array, pad_rows
from aesop.research.corpus.chains import Chains
from aesop.research.networks.flow import Flow
from aesop.research.training.batches import Batches
from aesop.research.training.flow_matching import TEXT_DROPOUT, flow_loss, own_noise
from aesop.research.training.processes import own_rows
from aesop.research.training.run import Run
from aesop.research.training.schedule import Schedule

_SHOWINGS = 10  # of each chain, on average
_SHIFT = 3.0  # more time on fine detail than the paper gives, since the timeline has made the large choices


def continue_on_timelines(run: Run, chains: Chains, schedule: Schedule) -> Flow:
    networks, rng = run.networks, np.random.default_rng(run.seed)
    timelines = [chains.draw_steps(rng) for _ in range(schedule.steps * schedule.batch // _SHOWINGS + 1)]
    text = run.text_features(step.words for steps in timelines for step in steps)

    def encode(index: int) -> Array:
        features = chains.splice(timelines[index], np.random.default_rng([run.seed, index]))
        return networks.graph("human_autoencoder", "encode")(features=features[None])[0]

    latents = run.cached("timeline-latents", len(timelines), encode)
    batches = Batches(latents.lengths, 2 * run.preset.buckets)
    flow = networks.load("human_flow", run.untrained("human_flow"))

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        drawn, own = batches.draw(rng, schedule.batch, step), own_rows(schedule.batch)
        told, u = rng.random(len(drawn))[own] >= TEXT_DROPOUT, rng.random((len(drawn), 1))[own]
        cues = [
            timeline_cues(timelines[i], chains.repertoire, [text[s.words] for s in timelines[i]]) for i in drawn[own]
        ]
        clean = networks.tensor(pad_rows([latents[i] for i in drawn[own]])[0])
        noise = networks.tensor(own_noise(rng, latents.lengths[drawn], np.arange(len(drawn)), flow.latent))
        given = networks.tensors(timeline_conditions(cues, told))
        return flow_loss(flow, clean, noise, networks.tensor(noise_level(u, _SHIFT)), given, per_token=False)

    run.fit("timelines", flow, loss, schedule)
    return flow
