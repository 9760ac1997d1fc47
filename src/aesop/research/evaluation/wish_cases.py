"""Say it and get it: prompts put to the public API one by one, and each shot examined for all that its prompt asked."""

import random
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aesop.directing.request import ShotOptions
from aesop.errors import AesopError
from aesop.geometry import measures as m
from aesop.geometry.set import Set
from aesop.model import Model
from aesop.research.evaluation.cases import NoCasesError, prompts
from aesop.research.evaluation.excerpts import LIVELY, Excerpt, Excerpts
from aesop.research.evaluation.observed import EYE_LINE_SIZES, Observed
from aesop.research.evaluation.rooms import SETS, build_set
from aesop.research.evaluation.tally import Tally
from aesop.research.evaluation.wishes import MOVES, TRAVEL_VIEWS, Verdict, verdicts, within
from aesop.research.reading.described import Description
from aesop.shot import Shot

WISHES: dict[str, Any] = tomllib.loads(Path(__file__).with_name("wishes.toml").read_text(encoding="utf-8"))
_NAMES = ("Mara", "Theo")  # by which the prompts call two actors
_ASPECTS = (16 / 9, 16 / 9, 16 / 9, 2.39, 9 / 16)
_INTENSITIES = (1.0, 1.0, 1.0, 0.5, 1.5)
_AT_INTENSITY_0 = 5  # prompts
_LONGEST_PAIR = 10  # seconds
_MOST_JERK = 8  # m/s³


@dataclass(frozen=True, eq=False)
class WishCase:
    """One shot to make. The model never sees `wishes`, which is what the prompt means."""

    group: str
    prompt: str
    wishes: str
    excerpt: Excerpt
    seed: int
    aspect: float = _ASPECTS[0]
    intensity: float = 1.0
    set: Set | None = None

    @property
    def options(self) -> ShotOptions:
        names = _NAMES if len(self.excerpt.actors) > 1 else ()
        return {"seed": self.seed, "aspect": self.aspect, "intensity": self.intensity, "set": self.set, "names": names}

    def film(self, model: Model, raw: bool = False) -> Shot:
        return model.camera(self.excerpt.actors, self.prompt, **self.options | {"raw": raw})

    def asked(self, name: str) -> str | None:
        """The value of a wish that holds for the whole shot."""
        found = (wish.partition("=") for wish in self.wishes.split() if "@" not in wish)
        return next((value for each, _, value in found if each == name), None)


def exact_cases(excerpts: Excerpts, rng: random.Random) -> Iterator[WishCase]:
    for group, kinds in WISHES["exact"].items():
        for kind, written in kinds.items():
            for prompt, wishes in written.items():
                if excerpt := excerpts.draw(kind, rng):
                    dialled = rng.choice(_INTENSITIES) if (group, kind) == ("amounts", "any") else 1.0
                    yield WishCase(group, prompt, wishes, excerpt, rng.getrandbits(16), intensity=dialled)
    for event, clauses in WISHES["events"]["clauses"].items():
        for prompt, wishes in rng.sample(sorted(WISHES["events"]["prompts"].items()), 4):
            if excerpt := excerpts.draw(event, rng):
                yield WishCase("events", prompt.format(rng.choice(clauses)), wishes, excerpt, rng.getrandbits(16))
    for prompt, _ in rng.sample(prompts("moves"), _AT_INTENSITY_0):
        if excerpt := excerpts.draw("standing", rng):
            yield WishCase("intensity 0", prompt, "no_move", excerpt, rng.getrandbits(16), intensity=0)


def framing_cases(excerpts: Excerpts, rng: random.Random) -> Iterator[WishCase]:
    for kind, written in WISHES["framing"].items():
        for prompt, wishes in written.items():
            for each in rng.sample(LIVELY, 2) if kind == "lively" else [kind] * 2:
                if excerpt := excerpts.draw(each, rng):
                    yield WishCase(each, prompt, wishes, excerpt, rng.getrandbits(16), rng.choice(_ASPECTS))


def pair_cases(pairs: Sequence[Excerpt], rng: random.Random) -> Iterator[WishCase]:
    for group, written in WISHES["pairs"].items() if pairs else ():
        for (prompt, wishes), pair in zip([*written.items()] * 2, _in_turn(pairs, rng), strict=False):
            yield WishCase(group, prompt, wishes, pair.first(_LONGEST_PAIR), rng.getrandbits(16))


def set_cases(excerpts: Excerpts, rng: random.Random) -> Iterator[WishCase]:
    for name, (_, kind) in SETS.items():
        for prompt, wishes in (WISHES["sets"]["any"] | WISHES["sets"].get(name, {})).items():
            if excerpt := excerpts.draw(kind, rng):
                scenery = build_set(name, excerpt.actors[0], rng)
                yield WishCase(name, prompt, wishes, excerpt, rng.getrandbits(16), set=scenery)


def real_cases(texts: Iterable[Description], excerpts: Excerpts, rng: random.Random) -> Iterator[WishCase]:
    """The moves of clips that do not track, and a size or angle that never changes, each from the text about it."""
    for each in texts:
        wishes = [*each.moves] * (each.kind in ("motion", "camera") and not each.is_tracking)
        for kind, facet, labels in (("framing", "size", each.sizes), ("camera", "angle", each.angles)):
            wishes += [f"{facet}={label}" for label in labels if each.kind == kind and len(labels) == 1]
        if wishes and (excerpt := excerpts.draw("standing", rng)):
            yield WishCase(each.kind, each.text, " ".join(wishes), excerpt, rng.getrandbits(16))


def _in_turn(pairs: Sequence[Excerpt], rng: random.Random) -> Iterator[Excerpt]:
    while True:
        yield from rng.sample(pairs, len(pairs))


Scorer = Callable[[Tally, WishCase, Observed, list[Verdict]], None]


def score_wishes(
    tally: Tally, cases: Sequence[WishCase], film: Callable[[WishCase], Shot], scorer: Scorer | None = None
) -> None:
    """A prompt that is refused is granted none of its wishes, and has no other figures."""
    if not cases:
        raise NoCasesError("the split has no motion of the kinds that its prompts need")
    for case in cases:
        try:
            shot = film(case)
        except AesopError as error:
            found = [Verdict(wish, False, "refused") for wish in case.wishes.split()]
            missed, notes, refused = ["refused"], [str(error)], True
        else:
            found = verdicts(shot, case.wishes, case.intensity, case.excerpt.event)
            seen, viewer = Observed.of(shot), case.asked("point_of_view")
            collides = seen.collides(ignoring=None if viewer is None else "AB".index(viewer))
            missed = [f"{each.wish} ({each.found})" for each in found if not each.granted] + ["collision"] * collides
            notes, refused = list(shot.notes), False
            tally.add("collision", collides)
            if scorer:
                scorer(tally, case, seen, found)
        for each in found:
            kind = each.wish.partition("@")[0].partition("=")[0]
            tally.add(f"granted: {'move' if kind in MOVES or kind == 'travel' else kind}", each.granted)
        tally.add("refused", refused)
        tally.add("silently wrong", bool(missed and not notes))
        for name in ("met", f"met: {case.group}"):
            tally.add(name, not missed)
        if missed:
            asked = {"clip": case.excerpt.name, "prompt": case.prompt, "seed": case.seed, "group": case.group}
            tally.misses.append(asked | {"missed": missed, "notes": notes})


def score_refusals(tally: Tally, model: Model) -> None:
    for prompt in WISHES["not_english"]:
        try:
            model.read(prompt)
        except AesopError:
            tally.add("gibberish and other languages refused", True)
        else:
            tally.add("gibberish and other languages refused", False)


def score_exact(tally: Tally, _case: WishCase, seen: Observed, found: list[Verdict]) -> None:
    if all(each.granted and not each.wish.startswith("noted") for each in found):
        tally.add("a note, though all was met", bool(seen.shot.notes))


def score_framing(tally: Tally, case: WishCase, seen: Observed, _found: list[Verdict]) -> None:
    size, travel, still = (case.asked(name) for name in ("size", "travel", "still"))
    if still is not None:
        tally.add("static stays still", m.is_still(seen.camera))
        tally.add("out, static", 1 - seen.shows().mean())
        return
    shares = {"eyes in frame": seen.in_view(seen.eyes()), "out": ~seen.shows()}
    if size in EYE_LINE_SIZES:
        shares["eye line"] = seen.on_eye_line()
    if size == "full":
        shares["whole"] = seen.whole()
    if travel:
        shares[travel] = within(seen.off_the_path(), TRAVEL_VIEWS[travel])
    for name, frames in shares.items():
        tally.add(name, frames.mean())
        tally.add(f"{name}: {case.group}", frames.mean())
    _add_smoothness(tally, seen)


def score_pair(tally: Tally, case: WishCase, seen: Observed, _found: list[Verdict]) -> None:
    """A point of view rides on a head, and the other prompts change their subject, so neither is counted here."""
    if case.asked("point_of_view") is None and case.group != "other":
        over = case.asked("over")
        for actor in "AB".replace(over, "") if over else case.asked("sees") or "AB":
            tally.add("eyes hidden", seen.hidden("AB".index(actor)).mean())
        _add_smoothness(tally, seen)


def score_set(tally: Tally, case: WishCase, seen: Observed, _found: list[Verdict]) -> None:
    for suffix in ("", f": {case.group}"):
        tally.add(f"eyes hidden{suffix}", seen.hidden().mean())
        tally.add(f"eyes in frame{suffix}", seen.in_view(seen.eyes()).mean())
    _add_smoothness(tally, seen)


def _add_smoothness(tally: Tally, seen: Observed) -> None:
    jerk = m.jerk(seen.camera, seen.shot.fps)
    tally.add("jerk (m/s³)", jerk)
    tally.add(f"jerk stays under {_MOST_JERK} m/s³", jerk <= _MOST_JERK)
    tally.add("aim jitter (°/s²)", m.aim_jitter(seen.camera, seen.shot.fps))
