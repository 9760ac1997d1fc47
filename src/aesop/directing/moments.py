"""When a `Moment` is: a time into a shot, or an event that is found in the motion."""

from collections.abc import Callable

from aesop.directing.actors import Actors
from aesop.spec.describing import describe_moment
from aesop.spec.shot_spec import Moment

SLACK = 0.25  # seconds by which a time or an event may lie outside a shot, and still count as its start or end
_CLEAR_EVENT = 0.5  # of the strongest event's strength; "she kicks" does not mean a twitch of the foot

Note = Callable[[str], None]


def moment_in_seconds(
    moment: Moment, actors: Actors, start: float, end: float, after: float, note: Note
) -> float | None:
    """Seconds of the motion, for a shot from `start` to `end`. An event is the next one `after` that time."""
    words = moment.words or describe_moment(moment)
    if moment.event is None:
        if start + moment.seconds > end + SLACK:
            note(f"“{words}” is after the shot's end at {end - start:.1f} s")
        return min(max(start + moment.seconds, start), end)
    if moment.event == "other":
        note(f"“{words}” is not an event that can be found in a motion, so it times nothing")
        return None
    who = None if moment.actor is None else actors.find(moment.actor)
    anywhere = actors.events(moment.event, range(len(actors)) if who is None else [who])
    events = [event for event in anywhere if start - SLACK <= event.peak <= end + SLACK]
    strongest = max((event.strength for event in events), default=0)
    clear = [event for event in events if event.strength >= _CLEAR_EVENT * strongest]
    if moment.number:
        counted = clear if len(clear) >= moment.number else events
        found = counted[-1:] if moment.number < 0 else counted[moment.number - 1 :]
    else:
        found = [event for event in (*clear, *events) if event.peak > after]
    if not found:
        where = "at that point" if events else "in this shot" if anywhere else "in the motion"
        note(f"“{words}” does not happen {where}, so it times nothing")
        return None
    return min(max(found[0].peak + moment.seconds, start), end)
