"""The presets: `paper` as published, `small` for that method on a CPU, `compact` as shipped, `tiny` for tests."""

from dataclasses import dataclass, replace

import numpy as np

from aesop.generation.codecs import CODECS
from aesop.generation.config import (
    ActionReaderConfig,
    AutoencoderConfig,
    FlowConfig,
    ModelConfig,
    SamplerConfig,
)
from aesop.research.pairs.rules import COMPACT_RULES, PairRules
from aesop.research.training.schedule import Schedule
from aesop.spec.text import CLIP, CLIP_WIDTH

Knots = tuple[tuple[int, int], ...]  # (step, pairs in a batch), joined by straight lines


@dataclass(frozen=True)
class TrainingPhase:
    """One phase of the camera flow's training, with how many pairs of each kind a batch holds."""

    schedule: Schedule
    continues: str | None = None
    direction: Knots = ()
    active: Knots = ()
    null: Knots = ()
    ordinary: bool = False  # the control: ordinary shots take the place of the pairs
    filmed: float = 0.0  # the least share of the ordinary shots that are the source's own cameras, where it has any

    def pairs(self, kind: str, step: int) -> int:
        knots = np.array(getattr(self, kind))
        return round(float(np.interp(step, knots[:, 0], knots[:, 1])))


@dataclass(frozen=True)
class Preset:
    model: ModelConfig
    human_autoencoder: Schedule
    camera_autoencoder: Schedule
    human_flow: Schedule
    base: TrainingPhase
    dpa: TrainingPhase
    ipa: TrainingPhase
    pairs: PairRules
    timelines: Schedule | None = None  # the human flow's second training, on chains of actions
    action_reader: Schedule | None = None
    buckets: int = 1  # of similar length, that batches are drawn from
    autoencoder_thinning: int = 1  # the camera autoencoder learns from every nth shot
    root_weights: tuple[float, float] = (0.001, 0.003)  # of the heading and the path, in the human autoencoder's loss
    within_limits: bool = False  # leave out the shots that are faster or farther than `pairs` allows a variant to be
    house: TrainingPhase | None = None  # fine-tuning: the one phase that runs, on another model's networks

    @property
    def matched(self) -> TrainingPhase:
        return replace(self.dpa, ordinary=True)


def _paper() -> Preset:
    flow = FlowConfig(layers=12, width=512, heads=8, noise_waves=256, noise_hidden=2048)
    autoencoder = Schedule(210_000, 128, 5e-5, 1000, "cosine", 1000, 1e-6 / 5e-5, (0.9, 0.999), weight_decay=0, clip=0)
    continuation = Schedule(35_000, 120, 2e-5, 1000, ema=0.9999, bf16=True)
    return Preset(
        model=ModelConfig(
            name="paper",
            human_autoencoder=AutoencoderConfig(latent=128, width=256),
            camera_autoencoder=AutoencoderConfig(latent=64, width=256),
            human_flow=flow,
            camera_flow=replace(flow, attends_human=True),
            human_sampler=SamplerConfig(steps=50, guidance=1.0),
            camera_sampler=SamplerConfig(steps=50, guidance=1.5),
            text_encoder=CLIP,
            text_width=CLIP_WIDTH,
        ),
        human_autoencoder=autoencoder,
        camera_autoencoder=autoencoder,
        human_flow=Schedule(105_000, 128, 2e-4, 2000, "drop", 80_000, 0.1, ema=0.9999),
        base=TrainingPhase(Schedule(105_000, 128, 1e-4, ema=0.9999)),
        dpa=TrainingPhase(
            continuation, "base", ((0, 0), (2000, 5), (19_999, 5), (20_000, 2), (29_999, 2), (30_000, 1))
        ),
        ipa=TrainingPhase(
            replace(continuation, steps=15_000, intensity_lr=1e-4),
            "dpa",
            direction=((0, 2),),
            active=((0, 0), (1000, 4)),
            null=((0, 0), (1000, 1)),
        ),
        pairs=PairRules(),
    )


def _small() -> Preset:
    """The paper's method cut down for a CPU. docs/claims.md lists each way in which it differs."""
    paper, flow = _paper(), FlowConfig(layers=4, width=128, heads=4, dropout=0)
    autoencoder = Schedule(20_000, 8, 1e-3, 100, "linear", betas=(0.9, 0.99), weight_decay=0, clip=0.1)

    def schedule(steps: int, lr: float) -> Schedule:
        return Schedule(steps, 32, lr, 100, "linear", round(0.4 * steps), 0.02, ema=0.99)

    return replace(
        paper,
        model=ModelConfig(
            name="small",
            human_autoencoder=AutoencoderConfig(latent=64, width=192),
            camera_autoencoder=AutoencoderConfig(latent=16, width=96),
            human_flow=flow,
            camera_flow=replace(flow, attends_human=True),
            human_sampler=paper.model.human_sampler,
            camera_sampler=paper.model.camera_sampler,
        ),
        human_autoencoder=autoencoder,
        camera_autoencoder=replace(autoencoder, clip=0.02),
        human_flow=schedule(8000, 2e-3),
        base=TrainingPhase(schedule(21_000, 1.5e-3)),
        dpa=TrainingPhase(schedule(2000, 3e-4), "base", ((0, 0), (120, 4), (1150, 4), (1700, 1))),
        ipa=TrainingPhase(
            replace(schedule(3000, 4e-4), intensity_lr=3e-3),
            "dpa",
            direction=((0, 1),),
            active=((0, 0), (200, 6)),
            null=((0, 0), (200, 1)),
        ),
        buckets=8,
        root_weights=(0.3, 0.1),  # under the paper's, an autoencoder this narrow leaves out every turn
        within_limits=True,
    )


def _compact() -> Preset:
    flow = FlowConfig(
        4, 160, 5, ffn=3, dropout=0, attends_text=False, cued=True, shared_modulation=True, predicts_clean=True
    )

    def short(steps: int, batch: int, lr: float, hold: float, floor: float = 0.02) -> Schedule:
        return Schedule(
            steps, batch, lr, 50, "linear", round(hold * steps), floor, weight_decay=0.03, ema=0.985, muon=True
        )

    return Preset(
        model=ModelConfig(
            name="compact",
            human_autoencoder=AutoencoderConfig(latent=64, width=64, stride=8, whitening=0.35, linear_path=True),
            camera_autoencoder=AutoencoderConfig(latent=48, width=48, stride=8, whitening=0.0, linear_path=True),
            human_flow=replace(flow, width=192, heads=6),
            camera_flow=replace(flow, reads_spec=True),
            human_sampler=SamplerConfig(steps=18, guidance=3.0, shift=3.0),
            camera_sampler=SamplerConfig(steps=6, guidance=1.0, shift=2.0),
            codec="compressed-rig",
            shake_gain=1.5,
            steers_choices=True,
            action_reader=ActionReaderConfig(),
        ),
        human_autoencoder=Schedule(500, 16, 2e-3, 30, "linear", weight_decay=0),
        camera_autoencoder=Schedule(400, 16, 1e-3, 30, "linear", weight_decay=0),
        human_flow=short(4800, 96, 3e-3, 0.4),
        base=TrainingPhase(short(7000, 96, 3e-3, 0.4, 0.15)),
        dpa=TrainingPhase(short(250, 96, 6e-4, 0.3, 0.3), "base", ((0, 0), (40, 10))),
        ipa=TrainingPhase(
            replace(short(2400, 96, 1.5e-3, 0.15, 0.01), intensity_lr=3e-3),
            "dpa",
            direction=((0, 1),),
            active=((0, 0), (40, 26)),
            null=((0, 0), (40, 3)),
        ),
        pairs=COMPACT_RULES,
        timelines=short(2200, 96, 2e-3, 0.3),
        action_reader=Schedule(2200, 96, 3e-3, 40, "linear", weight_decay=0.1, muon=True),
        buckets=8,
        autoencoder_thinning=12,
    )


def _tiny() -> Preset:
    compact, few = _compact(), Schedule(30, 8, 2e-3, 3, "linear")
    flow = replace(compact.model.human_flow, layers=1, width=32, heads=2)
    model = replace(compact.model, name="tiny", human_flow=flow, camera_flow=replace(flow, reads_spec=True))
    return replace(
        compact,
        model=model,
        human_autoencoder=replace(few, lr=1e-4),
        camera_autoencoder=replace(few, lr=1e-4),
        human_flow=few,
        base=TrainingPhase(few),
        dpa=TrainingPhase(few, "base", ((0, 2),)),
        ipa=TrainingPhase(few, "dpa", ((0, 1),), ((0, 1),), ((0, 1),)),
        timelines=few,
        action_reader=few,
        autoencoder_thinning=1,
    )


PRESETS = {"tiny": _tiny(), "compact": _compact(), "small": _small(), "paper": _paper()}


def tuning(model: ModelConfig) -> Preset:
    """A short continuation of `model`'s camera flow. Its pairs keep direction and intensity from fading."""
    if CODECS[model.codec].is_rig:
        preset, schedule = PRESETS["compact"], Schedule(300, 48, 4e-4, 20, "linear", 60, 0.02, ema=0.97, muon=True)
        house = TrainingPhase(schedule, "start", ((0, 1),), ((0, 6),), ((0, 1),), filmed=0.15)
        rules = replace(preset.pairs, direction_pairs=100, active_sources=400, null_sources=100)
    else:
        preset = PRESETS["paper"]
        schedule = replace(preset.ipa.schedule, steps=2000, warmup=100, ema=0.995, intensity_lr=None)
        house, rules = TrainingPhase(schedule, "start", ((0, 2),), ((0, 4),), ((0, 1),), filmed=0.15), preset.pairs
    name = f"{model.name.removesuffix('-tuned')}-tuned"
    return replace(preset, model=replace(model, name=name, steers_choices=False), house=house, pairs=rules)
