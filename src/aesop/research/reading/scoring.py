"""How well a reader reads: on lists of prompts with their right readings, and on descriptions of real footage.

A list is a TSV file whose rows hold a kind, a prompt and its facts, as `facts` writes them, with ` | ` between phases.
A fact that ends in `?` may be there or not, and `a/b` is either. "refused" is the one fact of a prompt to be refused.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.research.reading.described import descriptions
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import Moment, ShotSpec

NAMES = ("Ann", "Ben")  # of the actors in every listed prompt
_HARMLESS = "shake=none"  # what "smooth" means, and what the camera does anyway


def facts(spec: ShotSpec) -> list[set[str]]:
    """For each phase, such as {"pan_left", "pan_left:90", "size=wide", "to.lens=24", "during=kick#2@Ann+0.5"}."""
    found = []
    for phase in spec.phases:
        own = set()
        for move in phase.moves:
            details = (move.amount and _word(move.amount), move.rate and f"{_word(move.rate)}ps", move.speed)
            own |= {move.kind, *(f"{move.kind}:{detail}" for detail in details if detail)}
        for prefix, part in (("", phase.framing), ("to.", phase.to), ("", phase)):
            names = part.to_dict().keys() - {"moves", "framing", "to", "words"}
            own |= {f"{prefix}{name}={_word(getattr(part, name))}".removesuffix("=True") for name in names}
        found.append(own)
    found[0] |= {f"no:{each}" for each in spec.avoid} | {
        name for name in ("loop", "unsupported") if getattr(spec, name)
    }
    return found


def reads_as(spec: ShotSpec, right: str) -> bool:
    found, phases = facts(spec), [phase.split() for phase in right.split("|")]
    return len(found) == len(phases) and all(map(_agree, found, phases))


def misread(reader: PromptReader, path: Path) -> Iterator[tuple[str, str, str | None, str]]:
    """For each row its kind, its prompt, what was read if that is wrong, and the right facts."""
    with path.open(encoding="utf-8", newline="") as file:
        for kind, prompt, right in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            try:
                spec = reader.read(prompt.replace("\\n", "\n"), NAMES)
            except AesopError:
                yield kind, prompt, None if right == "refused" else "refused", right
            else:
                read = " | ".join(" ".join(sorted(phase)) for phase in facts(spec))
                yield kind, prompt, None if reads_as(spec, right) else read, right


def score_list(reader: PromptReader, path: Path) -> dict[str, list[bool]]:
    """Whether each prompt of each kind was read rightly in every fact. A misreading with a note is not silent."""
    scores = defaultdict(list)
    for kind, _, wrong, right in misread(reader, path):
        scores[kind].append(wrong is None)
        scores["all"].append(wrong is None)
        noted = wrong == "refused" or ("unsupported" in (wrong or "") and "unsupported" not in right)
        scores["silently wrong"].append(wrong is not None and not noted)
        if right != "refused":
            scores["good English refused"].append(wrong == "refused")
    return scores


def score_described(reader: PromptReader, folder: Path, split: str) -> dict[str, list[bool]]:
    """Each labelled move of a text about the camera, and the first size or angle of a clip where that never changes."""
    scores = defaultdict(list)
    for each in descriptions(folder, split):
        try:
            phases = reader.read(each.text).phases
        except AesopError:
            phases = ()
        scores["refused"].append(not phases)
        framings = [framing for phase in phases for framing in (phase.framing, phase.to)]
        if each.kind != "framing" and not each.is_tracking:
            read = {move.kind for phase in phases for move in phase.moves}
            scores[f"moves, {each.kind} texts"] += [move in read for move in each.moves]
            scores[f"no ruled-out move, {each.kind} texts"].append(read.isdisjoint(each.not_moves))
        for kind, facet, labels in (("framing", "size", each.sizes), ("camera", "angle", each.angles)):
            if each.kind == kind and len(labels) == 1:
                first = next((value for framing in framings if (value := getattr(framing, facet))), None)
                scores[f"{facet}, {kind} texts"].append(first == labels[0])
    return scores


def _agree(found: set[str], right: Sequence[str]) -> bool:
    matches = {fact: {f for f in found for way in fact.rstrip("?").split("/") if fnmatchcase(f, way)} for fact in right}
    met = all(matches[fact] or fact.endswith("?") for fact in right)
    return met and found <= {_HARMLESS}.union(*matches.values())


def _word(value: Any) -> str:
    if isinstance(value, Moment) and value.event:
        number, actor = f"#{value.number}" * bool(value.number), f"@{value.actor}" * bool(value.actor)
        return f"{value.event}{number}{actor}" + f"{value.seconds:+g}" * bool(value.seconds)
    if isinstance(value, tuple):
        return "+".join(value).replace(" ", "_")
    plain = value.seconds if isinstance(value, Moment) else value
    return f"{round(plain, 2):g}" if isinstance(plain, float) else str(plain)
