"""A spec in one line of plain English, which the prompt reader nearly always reads back as the same spec."""

from aesop.spec.shot_spec import Framing, Moment, Move, Phase, ShotSpec

_MOVES = {
    "pedestal_up": "crane up", "pedestal_down": "crane down", "roll_cw": "roll clockwise",
    "roll_ccw": "roll anticlockwise", "arc_cw": "orbit left", "arc_ccw": "orbit right", "fly_by": "fly-by",
}  # fmt: skip
_SIZES = {
    "extreme_close_up": "extreme close-up", "close_up": "close-up", "medium_close_up": "medium close-up",
    "medium": "medium shot", "medium_full": "medium full shot", "full": "full shot", "wide": "wide shot",
    "extreme_wide": "extreme wide shot",
}  # fmt: skip
_TURNING = ("pan", "tilt", "roll", "arc")
_VIEWS = {"front": "from the front", "three_quarter": "three-quarter view", "side": "in profile", "back": "from behind"}
_ANGLES = {"eye": "eye level", "high": "high angle", "low": "low angle", "overhead": "overhead"}
_LENSES = {"wide": "wide-angle lens", "long": "telephoto lens"}
_PLACES = {"left": "on the left third", "centre": "centred", "right": "on the right third", "lead_room": "lead room"}
_EASINGS = {"linear": "constant speed", "in": "ease in", "out": "ease out", "in_out": "ease in and out"}
_CARRIES = {"locked": "static", "swivel": "panning to follow from one spot", "track": "tracking"}
_SHAKES = {"none": "no shake", "light": "handheld", "heavy": "heavy shake"}
_SPEEDS = {"slow": "slow ", "fast": "fast ", "whip": "whip ", None: ""}
_DEEDS = {"start": "starts moving", "punch": "punches", "crouch": "crouches", "sit": "sits down", "rise": "gets up"}
_NUMBERS = ("last", "", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def describe(spec: ShotSpec) -> str:
    """What `spec` asks for, without its unsupported wishes: "close-up on A, slow dolly in 2 m; then pan left"."""
    phases = "; then ".join(_phase(phase, len(spec.phases) == 1) for phase in spec.phases)
    axes = [each.partition("_")[0] for each in spec.avoid]
    avoided = dict.fromkeys(
        f"no {_SIZES.get(each) or (_move_name(each).split()[0] if axes.count(axis) > 1 else _move_name(each))}"
        for each, axis in zip(spec.avoid, axes, strict=True)
    )
    return _listed(phases, spec.loop and "seamless loop", *avoided) or "any shot"


def describe_moment(moment: Moment, relation: str = "at") -> str:
    """`moment` after a preposition: "at 2 s", "until A kicks", "0.5 s after the actor jumps for the second time"."""
    if moment.event is None:
        return f"{'at' if relation == 'after' else relation} {describe_number(moment.seconds)} s"
    if moment.event == "other":
        deed = f"{moment.actor or 'the actor'} does something else"
        return f"{relation} “{moment.words}”" if moment.words else f"{relation} {deed}"
    deed = f"{moment.actor or 'the actor'} {_DEEDS.get(moment.event, moment.event + 's')}"
    if moment.number:
        number = _NUMBERS[moment.number + 1] if moment.number + 1 < len(_NUMBERS) else f"{moment.number}th"
        deed += f" for the {number} time"
    if moment.seconds:
        offset = f"{describe_number(abs(moment.seconds))} s {'after' if moment.seconds > 0 else 'before'} {deed}"
        return f"until {offset}" if relation == "until" else offset
    return f"{'when' if relation == 'at' else relation} {deed}"


def _phase(phase: Phase, alone: bool) -> str:
    framing, to = describe_framing(phase.framing), describe_framing(phase.to)
    if framing and phase.join:
        framing = f"{phase.join} to {framing.removeprefix('on ')}"
    action = " and ".join(map(describe_move, phase.moves))
    timing = _listed(
        phase.start and describe_moment(phase.start, "after" if phase.start.event else "from"),
        phase.during and describe_moment(phase.during, "as" if phase.during.event else "around"),
        phase.end and describe_moment(phase.end, "until"),
        phase.seconds is not None and f"for {describe_number(phase.seconds)} s",
        between=" ",
    )
    holds = not (to or phase.carry) and (timing or not alone)
    return _listed(
        framing,
        phase.drone and "drone",
        phase.carry and _CARRIES[phase.carry],
        phase.shake and _SHAKES[phase.shake],
        phase.entrance and "the subject enters the frame",
        _listed(action or (holds and "hold"), timing, between=" "),
        phase.easing and _EASINGS[phase.easing],
        phase.exit and "the subject leaves the frame",
        to and f"ending: {to}",
    )


def describe_move(move: Move) -> str:
    speed = "crash " if move.kind.startswith("zoom") and move.speed == "whip" else _SPEEDS[move.speed]
    return _listed(
        speed + _move_name(move.kind),
        move.amount and describe_amount(move.kind, move.amount),
        move.rate and f"at {describe_amount(move.kind, move.rate)}/s",
        between=" ",
    )


def describe_amount(kind: str, amount: float) -> str:
    """An amount in the unit of a kind of move: "2 m", "90°" or "2x"."""
    axis = kind.partition("_")[0]
    return describe_number(amount) + ("x" if axis == "zoom" else "°" if axis in _TURNING else " m")


def _move_name(kind: str) -> str:
    return _MOVES.get(kind, kind.replace("_", " "))


def describe_framing(framing: Framing) -> str:
    subject = " and ".join(framing.subject)
    view, angle, dutch, height, lens = framing.view, framing.angle, framing.dutch, framing.height, framing.lens
    return _listed(
        framing.reverse and "reverse shot",
        _listed(framing.size and _SIZES[framing.size], subject and f"on {subject}", between=" "),
        framing.target and f"on the {framing.target}",
        framing.over and f"over {framing.over}'s shoulder",
        framing.point_of_view and f"{framing.point_of_view}'s point of view",
        _VIEWS[view] if isinstance(view, str) else view is not None and f"{describe_number(view)}° off the front",
        framing.facing and f"facing {framing.facing}",
        _ANGLES[angle] if isinstance(angle, str) else angle is not None and _signed(angle, "high angle", "low angle"),
        f"dutch angle {dutch}"
        if isinstance(dutch, str)
        else dutch is not None and _signed(dutch, "dutch angle left", "dutch angle right"),
        f"{height} height" if isinstance(height, str) else height is not None and f"{describe_number(height)} m high",
        framing.distance is not None and f"{describe_number(framing.distance)} m away",
        _LENSES[lens] if isinstance(lens, str) else lens is not None and f"{describe_number(lens)} mm lens",
        framing.placement and _PLACES[framing.placement],
    )


def _signed(degrees: float, positive: str, negative: str) -> str:
    return f"{describe_number(abs(degrees))}° {negative if degrees < 0 else positive}"


def describe_number(value: float) -> str:
    return f"{value:.3f}".rstrip("0").removesuffix(".")


def _listed(*items: object, between: str = ", ") -> str:
    """Those of `items` that are words; a field that was not given comes as None, False or empty."""
    return between.join(item for item in items if item and isinstance(item, str))
