"""Cut a cleaned motion into captioned windows for the human flow, weighted towards what people ask for."""

import math
import random
from dataclasses import dataclass, replace
from typing import Any

from aesop.geometry.body.actions import action_frames
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.spans import spans
from aesop.research.corpus.actions import Account, account

LONGEST_SECONDS = 10.0

_TILE_SECONDS = (4.0, LONGEST_SECONDS)
_SHORTEST_SECONDS = 2.0  # a briefer clip is kept whole, at less weight
_MARGIN_SECONDS = (0.8, 2.5)  # before and after an event
_EVENTS = ("jump", "spin", "sit", "crouch", "bend", "pick up", "tumble", "kick", "punch", "throw", "wave", "lie")
_EVENT_GAP_SECONDS = 3.0  # between the events that get windows of their own
_COVERED_SHARE = 0.7  # of a caption's span that a window must hold, and of the window that the span must fill
_VAGUE_WEIGHT = 0.2
# A factor on the weight of a window about each action, set from the actions' shares of the training split.
_LIFTS = {
    "walk": 1.3, "walk backwards": 1.5, "walk sideways": 1.5, "run": 4.0, "jump": 3.0, "turn": 2.5, "spin": 3.0,
    "sit": 5.0, "crouch": 2.5, "bend": 1.0, "pick up": 2.0, "crawl": 5.0, "lie": 3.0, "tumble": 3.0, "kick": 7.0,
    "punch": 5.0, "throw": 6.0, "wave": 15.0, "raise arms": 1.0, "dance": 4.0, "stand": 2.5,
}  # fmt: skip


@dataclass(frozen=True)
class TrainingWindow:
    start: int
    frames: int
    captions: list[str]
    weight: float


def training_windows(
    motion: Motion,
    *,
    label: str | None,
    topic: str | None,
    captions: list[dict[str, Any]],
    start: float | None,
    mirrored: bool,
    rng: random.Random,
    count: int = 12,
) -> list[TrainingWindow]:
    """Windows of at most `LONGEST_SECONDS` over a cleaned motion, each with `count` captions and a sampling weight.

    `label`, `topic` and `captions` are as in `clips.jsonl`, from before any mirroring. `start` is where the motion
    begins in that clip, in seconds, or None for a stitched gait. A likely caption recurs, so draw them uniformly.
    """
    timed = [] if start is None else [(each["text"], _caption_span(each, start, motion)) for each in captions]
    cuts = _cuts(motion, [span for _, span in timed], rng)
    windows = []
    for first, last in cuts:
        window = replace(motion, positions=motion.positions[first:last])
        given = [text for text, span in timed if _covers(span, (first, last))]
        told = account(window, label=label, topic=topic, captions=given, mirrored=mirrored, stitched=start is None)
        # A long clip mostly repeats itself, so its windows share a weight that grows more slowly than their number.
        weight = _lift(told) * min(1, window.seconds / _SHORTEST_SECONDS) ** 2 / math.sqrt(len(cuts))
        windows.append(TrainingWindow(first, last - first, told.captions(rng, count), weight))
    return windows


def _caption_span(caption: dict[str, Any], start: float, motion: Motion) -> tuple[int, int]:
    """A caption's frames, which reach outside the motion where cleaning cut the clip."""
    first, last = caption.get("start", 0), caption.get("end", start + motion.seconds)
    return round((first - start) * motion.fps), round((last - start) * motion.fps)


def _covers(span: tuple[int, int], window: tuple[int, int]) -> bool:
    """Whether a caption is about this window. No window holds a long span, so there a good part of it will do."""
    shared = min(span[1], window[1]) - max(span[0], window[0])
    return shared >= _COVERED_SHARE * max(window[1] - window[0], (span[1] - span[0]) / 2)


def _cuts(motion: Motion, captioned: list[tuple[int, int]], rng: random.Random) -> list[tuple[int, int]]:
    """Frame ranges: tiles over the whole motion, each caption's span, and the surroundings of each event."""
    fps, total = motion.fps, len(motion)
    longest = int(LONGEST_SECONDS * fps)
    tiles = 1 if total <= longest else math.ceil(motion.seconds / (sum(_TILE_SECONDS) / 2))
    cuts = {(0, total)} if tiles == 1 else set()
    for tile in range(tiles if tiles > 1 else 0):
        length = int(rng.uniform(*_TILE_SECONDS) * fps)
        first = round((total - length) * tile / (tiles - 1))
        cuts.add((first, first + length))

    wanted = [span for span in captioned if span[1] - span[0] <= 1.1 * longest]
    frames = action_frames(motion)
    events = sorted(span for action in _EVENTS for span in spans(frames[action]))
    previous = -math.inf
    for first, last in events:
        if first - previous >= _EVENT_GAP_SECONDS * fps:
            before, after = (round(rng.uniform(*_MARGIN_SECONDS) * fps) for _ in range(2))
            wanted.append((first - before, last + after))
            previous = first
    for first, last in wanted:
        first = max(first, 0)
        last = min(last, total, first + longest)
        is_new = all(abs(first - start) + abs(last - stop) > fps for start, stop in cuts)
        if is_new and last - first >= _SHORTEST_SECONDS * fps:
            cuts.add((first, last))
    return sorted(cuts)


def _lift(told: Account) -> float:
    """A window about one thing teaches that thing best, so a lift is shared out among its main deeds."""
    if told.is_vague:
        return _VAGUE_WEIGHT
    deeds = told.main_deeds
    lift = max((_LIFTS[deed.action] for deed in deeds), default=1.0) ** (1 / max(1, len(deeds)) ** 0.5)
    return max(lift, told.lift) if told.lift >= 1 else lift * told.lift
