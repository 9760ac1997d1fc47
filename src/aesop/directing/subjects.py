"""Who a framing is about: from letters and names to the actors' numbers."""

from aesop.directing.actors import Actors
from aesop.directing.moments import Note
from aesop.solving.take import Subject
from aesop.spec.shot_spec import Framing


def subject_of(framing: Framing, actors: Actors, usual: Subject, earlier: Subject | None, note: Note) -> Subject:
    """`usual` stands where the framing names nobody who is there. A reverse is of the `earlier` subject."""
    named = tuple(
        dict.fromkeys(n for name in framing.subject if (n := _find(name, actors, "to film", note)) is not None)
    )
    over = _find(framing.over, actors, "to look past", note)
    viewer = _find(framing.point_of_view, actors, "to look from", note)
    near = over if viewer is None else viewer
    if near is None and framing.reverse and not named:
        return _reversed(actors, earlier, usual.target, note)
    if near is None:
        return Subject(named, usual.target) if named else usual
    seen = tuple(actor for actor in named if actor != near) or _partner(actors, near)
    if viewer is not None:
        return Subject(seen or (viewer,), usual.target, viewer=viewer)
    if not seen:
        note("there is no second actor to see over the shoulder, so the camera looks past it from behind")
        return Subject((near,), usual.target)
    return Subject(seen, usual.target, over=over)


def _find(name: str | None, actors: Actors, role: str, note: Note) -> int | None:
    if name is None:
        return None
    if (number := actors.find(name)) is not None:
        return number
    if actors.names == [""] and name.strip().istitle() and len(name.strip()) > 1:
        return 0  # a lone actor with no name answers to any
    everyone = ", ".join(map(actors.called, range(len(actors))))
    note(
        f"there is no “{name}” {role}; " + ("the actor is filmed" if len(actors) == 1 else f"the actors are {everyone}")
    )
    return None


def _partner(actors: Actors, actor: int) -> tuple[int, ...]:
    """The nearest other actor, if there is one."""
    return (actors.scene.nearest(actor),) if len(actors) > 1 else ()


def _reversed(actors: Actors, earlier: Subject | None, target: str, note: Note) -> Subject:
    """The earlier shot with its two actors exchanged; with none, or one of a group, B over A's shoulder."""
    if len(actors) == 1:
        note("a reverse needs a second actor, so this is the view from behind")
        return Subject((0,), target)
    if earlier is None or len(earlier.actors) > 1:
        return Subject((1,), target, over=0)
    (seen,) = earlier.actors
    if earlier.viewer is not None:
        return Subject((earlier.viewer,), target, viewer=seen)
    if earlier.over is not None:
        return Subject((earlier.over,), target, over=seen)
    return Subject(_partner(actors, seen), target)
