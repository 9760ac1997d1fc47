"""What a data set holds, in a few lines."""

from collections import Counter

import numpy as np

from aesop.geometry.body.motion import FPS
from aesop.geometry.measures import out_share
from aesop.research.corpus.dataset import Dataset, read_rows

_SAMPLED_SHOTS = 2000


def summary(data: Dataset) -> str:
    lines = []
    for split, motions in Counter(motion["split"] for motion in data.motions).items():
        frames = data.positions.lengths[[motion["split"] == split for motion in data.motions]].sum()
        shots, actions = len(data.shots_in(split)), len(data.actions_in(split))
        lines.append(
            f"{split}: {motions:,} motions ({frames / FPS / 60:,.1f} min), {shots:,} shots, {actions:,} actions"
        )
    if filmed := [shot for shot in range(len(data.shots)) if data.is_filmed(shot)]:
        # Far more than a few per cent means that the cameras and the actors are not in one world.
        out = _out_share(data, filmed[:: 1 + len(filmed) // _SAMPLED_SHOTS])
        lines.append(f"{len(filmed):,} shots came with their cameras; the actor is out of view in {out:.1%} of frames")
    if data.stored_text:
        lines.append(f"{len(data.stored_text):,} captions came with features of {data.about['text_encoder']}")
    if skipped := read_rows(listing := data.folder / "skipped.jsonl"):
        lines.append(f"{len(skipped):,} skipped; {listing} says why")
    return "\n".join(lines)


def _out_share(data: Dataset, shots: list[int]) -> float:
    setups = [data.shots[shot] for shot in shots]
    shares = [
        out_share(data.camera(shot), data.track(setup.window).positions, setup.aspect)
        for shot, setup in zip(shots, setups, strict=True)
    ]
    return float(np.average(shares, weights=[setup.window.frames for setup in setups]))
