"""What a work asks for, as a call of the model."""

from dataclasses import dataclass, replace
from typing import Any, Self

from aesop.cast import Cast, origin_of
from aesop.directing.request import Keep, Pin
from aesop.errors import AesopError
from aesop.geometry.body.motion import FPS
from aesop.geometry.set import Set
from aesop.model import Model
from aesop.shot import Shot
from aesop.spec.beat import Beat
from aesop.spec.limits import check_prompt
from aesop.viewer.fields import FieldError, about, number
from aesop.viewer.inputs import Inputs
from aesop.viewer.work import Work, beat_rows, row_prompt

_SHORTEST_BEAT = 0.1  # seconds


@dataclass(frozen=True)
class DescribedActor:
    action: str
    seconds: float
    seed: int

    @classmethod
    def parse(cls, work: Work) -> Self:
        with about("action"):
            check_prompt("action", work.action)
        seconds = number(work.seconds, "seconds", "Seconds", "seconds")
        return cls(work.action.strip(), seconds, number(work.actor_seed, "actor_seed", "The actor's seed", "seed"))

    def shoot(self, model: Model, prompt: Any, **options: Any) -> Shot:
        return model.generate(self.action, prompt, seconds=self.seconds, actor_seed=self.seed, **options)


@dataclass(frozen=True, eq=False)
class Direction:
    """Pins and beats that lie past the motion's end stay in the work, and are left out here with a note."""

    work: Work
    actors: Cast | DescribedActor
    set: Set | None
    beats: list[Beat]
    options: dict[str, Any]  # of `Model.camera`
    notes: list[str]

    @classmethod
    def parse(cls, work: Work, inputs: Inputs) -> Self:
        try:
            cast = inputs.cast(work)
        except AesopError as error:
            raise FieldError.of(error, work.options) from None
        actors = cast or DescribedActor.parse(work)
        frames, fps = _clock(actors)
        try:
            beats, options = _beats(work, frames / fps), _options(work, cast, frames)
        except AesopError:
            if not (cast and cast.saved and work.asks_for(cast.saved)):
                raise
            return cls(work, cast, cast.saved.set, [], {}, [])  # shown as it is, though it could not be asked for
        except (AttributeError, IndexError, KeyError, TypeError) as error:
            raise AesopError(f"the request is not one that the page makes ({error})") from None
        notes = [
            f"The {kind} outrun the motion, which lasts {frames / fps:.2f} s, so {_last(kind, count)} left out."
            for kind, count in (
                ("beats", len(work.beats) - len(beats)),
                ("pins", len(work.pins) - len(options["pins"])),
            )
            if count
        ]
        return cls(work, actors, inputs.set(work, cast), beats, options, notes)

    @property
    def cast(self) -> Cast | None:
        return self.actors if isinstance(self.actors, Cast) else None

    @property
    def unchanged(self) -> Shot | None:
        """The saved shot that was opened, while the work still asks for it."""
        saved = self.cast and self.cast.saved
        return saved if saved and self.work.asks_for(saved) else None

    @property
    def prompt(self) -> str | list[Beat]:
        """One beat that says nothing but its words is a plain prompt."""
        first, *more = self.beats
        is_plain = not more and isinstance(first.prompt, str) and first == Beat(first.prompt, first.seconds)
        return str(first.prompt) if is_plain else self.beats

    def shoot(self, model: Model) -> Shot:
        if isinstance(self.actors, DescribedActor):
            return self.actors.shoot(model, self.prompt, set=self.set, **self.options)
        if self.unchanged:
            return self.unchanged
        shot = model.camera(self.actors.actors, self.prompt, set=self.set, **self.options)
        return replace(shot, request=origin_of(self.actors.saved) | shot.request)

    def cover(self, model: Model) -> dict[str, Any]:
        """The changes to the work that fill its timeline with shots."""
        work, actors = self.work, self.actors
        motions = actors.actors if isinstance(actors, Cast) else actors.shoot(model, "static").actors
        given = {name: value for name, value in self.options.items() if name in ("seed", "aspect", "lens", "sensor")}
        given |= {"pace": number(work.pace, "pace", "Pace")} if work.pace.strip() else {}
        if manner := work.manner.strip():
            with about("manner", "Manner: "):
                model.read(manner, [motion.name for motion in motions])
        edit = model.cover(motions, manner or None, set=self.set, **given)
        # The page numbers its rows as they come and go, and its own seed is the edit's.
        return {"beats": [row | {"name": "", "seed": ""} for row in beat_rows(edit)], "keep": []}


def _clock(actors: Cast | DescribedActor) -> tuple[int, float]:
    """The frames of the shot, and their rate."""
    if isinstance(actors, DescribedActor):
        return round(actors.seconds * FPS), FPS
    fps = actors.actors[0].fps
    return max(round(actor.seconds * fps) for actor in actors.actors), fps


def _beats(work: Work, seconds: float) -> list[Beat]:
    """Those that begin within `seconds`, the last of which lasts to the end."""
    beats, left = [], seconds
    for index, row in enumerate(work.beats):
        field, label = f"beats.{index}", f"Beat {index + 1}: " if len(work.beats) > 1 else ""
        is_last = index == len(work.beats) - 1
        length = left if is_last else number(row["seconds"], f"{field}.seconds", f"{label}seconds", "a beat's seconds")
        intensity = number(row["intensity"], f"{field}.intensity", f"{label}intensity", "intensity")
        seed = number(row["seed"], f"{field}.seed", f"{label}seed", "seed") if row["seed"] else None
        is_last |= left - length < _SHORTEST_BEAT
        length = max(round(left, 6), _SHORTEST_BEAT) if is_last else length
        with about(f"{field}.prompt", label):
            beats.append(Beat(row_prompt(row), length, intensity, bool(index and row["cut"]), row["name"], seed=seed))
        if is_last:
            break
        left -= length
    return beats


def _options(work: Work, cast: Cast | None, frames: int) -> dict[str, Any]:
    lens = number(work.lens, "lens", "Lens", "lens") if work.lens.strip() else None
    pins = [Pin(**row) for row in work.pins]
    pins = [replace(pin, lens=None) for pin in pins] if lens else pins  # a lens for the whole shot rules
    return {name: work.carried[name] for name in ("sensor", "guidance") if name in work.carried} | {
        "intensity": number(work.intensity, "intensity", "Intensity", "intensity"),
        "seed": number(work.seed, "seed", "Seed", "seed"),
        "aspect": work.aspect,
        "lens": lens,
        "raw": not work.finish,
        "pins": [pin for pin in pins if pin.frame < frames],
        "keep": [Keep(cast.saved, *times) for times in work.keep] if cast and cast.saved else [],
    }


def _last(kind: str, count: int) -> str:
    return f"the last {kind.removesuffix('s')} is" if count == 1 else f"the last {count} {kind} are"
