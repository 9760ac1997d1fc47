"""From the actions that were asked for to a timeline: with the changes of posture between them, and a time for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.generation.repertoire import POSTURES, STANDING, Repertoire

AGAIN_AND_AGAIN = -1  # as a number of times

_HURRIED = 0.6  # the least share of its usual time in which an action is still seen
_SETTLING_SECONDS = 0.65  # in a posture that has just been reached
_STAY_SHARE = 0.35  # of spare time, for that stay against a lasting action that was asked for
_WAIT_SHARE = 0.5  # and for the wait before and after the actions, against one between them


@dataclass(frozen=True)
class AskedAction:
    name: str
    side: str = ""
    times: int | None = None
    seconds: float | None = None
    arms: str = ""  # the action that the arms do meanwhile

    def __str__(self) -> str:
        times = "again and again" if self.times == AGAIN_AND_AGAIN else f"×{self.times}" if self.times else ""
        parts = self.arms and f"and {self.arms}", self.side and f"({self.side})", times
        return " ".join(filter(None, (self.name, *parts, f"for {self.seconds:g} s" if self.seconds else "")))


@dataclass(frozen=True)
class Step:
    action: AskedAction
    tokens: int

    @property
    def words(self) -> str:
        """What the flow is told."""
        return " ".join(filter(None, (self.action.name, self.action.side, self.action.arms)))


@dataclass(frozen=True)
class _Slot:
    action: AskedAction
    seconds: float  # that it needs
    share: float = 0.0  # of any spare time; one for a lasting action that was asked for
    is_wait: bool = False  # it takes time only where no lasting action can


def usual_seconds(asked: Sequence[AskedAction], repertoire: Repertoire) -> float:
    """How long the actions take when nothing is hurried."""
    return sum(slot.seconds for slot in _slots(asked, repertoire, 0))


def least_seconds(asked: Sequence[AskedAction], repertoire: Repertoire) -> float:
    return _HURRIED * usual_seconds(asked, repertoire)


def plan_steps(asked: Sequence[AskedAction], repertoire: Repertoire, tokens: int, token_seconds: float) -> list[Step]:
    """Steps that fill `tokens`. Where time is short all are hurried alike, and spare time goes to those that last."""
    seconds = tokens * token_seconds
    slots = _slots(asked, repertoire, seconds)
    needs = np.array([slot.seconds for slot in slots])
    is_filled = any(slot.share == 1 and not slot.is_wait for slot in slots)
    shares = np.array([0 if slot.is_wait and is_filled else slot.share for slot in slots])
    if needs.sum() < seconds:
        needs = needs + (seconds - needs.sum()) * shares / shares.sum()
    counts = np.diff(np.round(needs.cumsum() * tokens / needs.sum()), prepend=0).astype(int)
    steps: list[Step] = []
    for slot, count in zip(slots, counts.tolist(), strict=True):
        action = replace(slot.action, times=None, seconds=None)
        if steps and steps[-1].action == action and repertoire[action.name].kind == "lasting":
            count += steps.pop().tokens
        if count:
            steps.append(Step(action, count))
    return steps


def _slots(asked: Sequence[AskedAction], repertoire: Repertoire, seconds: float) -> list[_Slot]:
    posture = repertoire[asked[0].name].starts[0]

    def wait(share: float) -> list[_Slot]:
        return [_Slot(AskedAction(POSTURES[posture][1]), 0, share, is_wait=True)]

    def add(action: AskedAction, is_asked: bool = False) -> None:
        nonlocal posture
        known = repertoire[action.name]
        posture, stated = known.ends, action.seconds
        if known.kind == "lasting":
            slots.append(_Slot(action, stated or known.seconds, share=0 if stated else 1))
            return
        slots.append(_Slot(action, known.seconds))
        if is_asked and posture != STANDING:
            stay = AskedAction(POSTURES[posture][1])
            slots.append(_Slot(stay, stated or _SETTLING_SECONDS, 0 if stated else _STAY_SHARE))

    slots = wait(_WAIT_SHARE) if repertoire[asked[0].name].kind != "lasting" else []
    previous = None
    for each in asked:
        action = _suited(each, posture, previous, repertoire)
        known, previous = repertoire[action.name], each
        for time in range(_times(action, repertoire, seconds / len(asked), len(asked) == 1)):
            if posture not in known.starts:
                for name in (POSTURES[posture][2], POSTURES[known.starts[0]][0]):
                    if repertoire[name].kind == "once":
                        add(AskedAction(name))
            elif time and not (action.times or action.seconds):
                slots += wait(1)
            add(action, is_asked=True)
    return slots + wait(_WAIT_SHARE)


def _suited(action: AskedAction, posture: str, previous: AskedAction | None, repertoire: Repertoire) -> AskedAction:
    """What an action means to an actor who is not standing: "gets up" from a seat, or "lies down" after a fall."""
    known, (_, stay, up) = repertoire[action.name], POSTURES[posture]
    if posture == STANDING or previous is None or previous.name == action.name:
        return action
    if known.kind == "once" and known.ends in (STANDING, posture):
        return replace(action, name=up if known.ends == STANDING else stay)
    if known.arms and repertoire[stay].frees_arms:
        return AskedAction(stay, action.side, seconds=action.seconds, arms=action.name)
    return action


def _times(action: AskedAction, repertoire: Repertoire, seconds: float, is_alone: bool) -> int:
    """How often to do an action that has `seconds` to itself."""
    known = repertoire[action.name]
    if known.kind == "lasting":
        return 1
    if action.times == AGAIN_AND_AGAIN:
        there_and_back = known.seconds if known.kind == "repeated" else 2 * known.seconds + _SETTLING_SECONDS
        return max(2, int((action.seconds or seconds) / there_and_back))
    if action.times or known.kind == "once":
        return action.times or 1
    if action.seconds:
        return max(1, round(action.seconds / known.seconds))
    return max(1, int(seconds / known.every + 0.25)) if is_alone else 1
