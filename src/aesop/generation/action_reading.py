"""From a prompt to the actions that it asks for, in order. A small network tags the words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.errors import AesopError
from aesop.generation.action_plan import AGAIN_AND_AGAIN, AskedAction
from aesop.generation.networks import Networks
from aesop.generation.repertoire import STANDING, Repertoire
from aesop.geometry.arrays import Array

# The first three mark the verb of an action. "more" is the rest of its phrase, and the last two are its numbers.
ROLES = ("done", "not done", "unable", "none", "more", "times", "seconds")
# What is said of each verb, beside which action it names or comes nearest to.
ATTRIBUTES = {"side": ("", "left", "right"), "order": ("next", "earlier", "meanwhile"), "again": (False, True)}
_VERB_ROLES = 3
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|[^\w\s]")
_COUNTING = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBERS = {word: value for value, word in enumerate(_COUNTING, 1)} | {"once": 1, "twice": 2, "thrice": 3, "couple": 2}
_MOST_TIMES = 1000


@dataclass(frozen=True)
class _Mention:
    words: str
    role: str
    order: str
    action: AskedAction


def split_words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def word_features(features: Array, counts: Sequence[int]) -> Array:
    """(L, W) features of a text's tokens to the mean over each word's, given how many each word has."""
    return np.add.reduceat(features[1:-1], np.cumsum(counts) - counts, dtype=np.float32) / np.c_[counts]


def read_actions(networks: Networks, repertoire: Repertoire, prompt: str, strict: bool = True) -> list[AskedAction]:
    """Unless `strict`, the nearest action stands in for one that the actor cannot do."""
    mentions, nearest = _mentions(networks, list(repertoire), prompt)
    for mention in mentions:
        if strict and mention.role == "unable":
            raise AesopError(
                f'a generated actor cannot do "{mention.words}"; the nearest action is "{mention.action.name}"'
            )
    if strict and not mentions:
        raise AesopError(f'the action prompt names nothing that a generated actor can do; the nearest is "{nearest}"')
    if asked := _in_order([each for each in mentions if each.role != "not done"], repertoire):
        return asked
    ruled_out = {each.action.name for each in mentions}
    return [AskedAction(nearest if not mentions else "walk" if "stand" in ruled_out else "stand")]


def _mentions(networks: Networks, names: list[str], prompt: str) -> tuple[list[_Mention], str]:
    """Each action that the prompt speaks of, and the one to which its likeliest verb comes nearest."""
    counted = [(word, count) for word in split_words(prompt) if (count := networks.text_encoder.count(word))]
    words = [word for word, _ in counted]
    features = word_features(networks.text_features([" ".join(words)])[0], [count for _, count in counted])
    logits = networks.graph("action_reader")(words=features[None], valid=np.ones((1, len(words)), bool))
    chances, actions = _softmax(logits["role"][0]), np.log(_softmax(logits["action"][0, :, : len(names)]) + 1e-6)
    as_verb = chances[:, :_VERB_ROLES].sum(axis=1)
    roles = [
        ROLES[row[:_VERB_ROLES].argmax() if verb > 0.5 else _VERB_ROLES + row[_VERB_ROLES:].argmax()]
        for row, verb in zip(chances, as_verb, strict=True)
    ]
    verbs, mentions = np.flatnonzero(as_verb > 0.5).tolist(), []
    for number, verb in enumerate(verbs):
        end = next((at for at in range(verb + 1, len(words)) if roles[at] not in ("more", "times")), len(words))
        said = {name: values[logits[name][0, verb].argmax()] for name, values in ATTRIBUTES.items()}
        clause = range(verb if number else 0, [*verbs, len(words)][number + 1])
        amounts = {roles[at]: value for at in clause if (value := _number(words[at]))}
        times = min(round(amounts.get("times", 0)), _MOST_TIMES) or (AGAIN_AND_AGAIN if said["again"] else None)
        name = names[(actions[verb] + actions[verb:end].mean(axis=0)).argmax()]
        action = AskedAction(name, str(said["side"]), times, amounts.get("seconds"))
        mentions.append(_Mention(" ".join(words[verb:end]), roles[verb], str(said["order"]), action))
    return mentions, names[actions[as_verb.argmax()].argmax()]


def _in_order(mentions: list[_Mention], repertoire: Repertoire) -> list[AskedAction]:
    ordered: list[AskedAction] = []
    for mention in mentions:
        action = mention.action if repertoire[mention.action.name].sided else replace(mention.action, side="")
        if ordered and mention.order == "meanwhile":
            ordered[-1:] = _together(ordered[-1], action, repertoire)
        else:
            ordered.insert(max(len(ordered) - (mention.order == "earlier"), 0), action)
    asked = ordered[:1]
    for action in ordered[1:]:
        known, before = repertoire[action.name], repertoire[asked[-1].name]
        if known.kind == "once" and known.ends == before.ends == STANDING:  # "bows, and stands up again"
            asked.append(AskedAction("stand"))
        else:
            asked += [] if known.kind == "once" and action == asked[-1] else [action]  # "trips and collapses"
    return asked


def _together(first: AskedAction, second: AskedAction, repertoire: Repertoire) -> list[AskedAction]:
    """Two actions as one where the arms are free for one of them, and otherwise in turn."""
    for body, arms in ((first, second), (second, first)):
        if body.name == "stand":
            return [arms]
        if repertoire[body.name].frees_arms and repertoire[arms.name].arms:
            return [replace(body, side=arms.side, arms=arms.name)]
    return [first, second]


def _number(word: str) -> float:
    return float(word) if word[0].isdecimal() else NUMBERS.get(word, 0)


def _softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
