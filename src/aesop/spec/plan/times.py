"""Times as shot lists give them: "2,5", "3 s", "1m30s", "72f @ 24", "0:03" and "01:00:03:12"."""

import re

from aesop.errors import AesopError

NUMBER = r"(?:\d{1,9}(?:[.,]\d{1,18})?|[.,]\d{1,18})(?:e[-+]?\d{1,2})?"
CLOCK = r"\d{1,2}(?::\d{2}){1,2}(?:[:;]\d{2,3}|[.,]\d{1,9})?"
_FRAMES = r"frames?|frs?|f"
_UNITS = {r"ms|msecs?|milliseconds?": 1e-3, r"seconds?|secs?|s|\"|″|′′": 1.0, r"minutes?|mins?": 60.0}
UNIT = rf"(?:{'|'.join(_UNITS)}|{_FRAMES})(?![a-z])\.?"
_RATE = rf"(?: ?(?:@|at) ?{NUMBER}(?: ?fps)?)?"
_MINUTES = rf"\d{{1,3}} ?m(?:ins?|inutes?)? ?{NUMBER} ?(?:seconds?|secs?|s)(?![a-z])"
# A time that is plainly one, even among other words.
TIME = rf"(?:{CLOCK}{_RATE}|{_MINUTES}|{NUMBER} ?{UNIT}{_RATE})"
_TO = r" ?(?:-{1,2}>?|–|—|→|to|until) ?"
RANGE = rf"(?:{TIME}|{NUMBER}){_TO}{TIME}"
_ROUGHLY = r"^(?:~|≈|about|approx\.?|around|ca?\.|for) ?"
_STATED_RATE = re.compile(rf"({NUMBER}) ?(?:fps|frames? (?:per|a) second)\b|\b(?:fps|frame ?rate)\W{{0,4}}({NUMBER})")


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(rf"[-+]?{NUMBER}", text, re.IGNORECASE) else None


def stated_rate(text: str) -> float | None:
    """The frame rate in words such as "Scene 4, 24 fps" or "Frame rate: 25"."""
    found = _STATED_RATE.search(text.lower())
    return number(found[1] or found[2]) if found else None


def is_frames(words: str) -> bool:
    return bool(re.search(rf"\b(?:{_FRAMES})\b", words.lower()))


def seconds(text: str, rate: float | None, unit: str = "") -> float | None:
    """The time that `text` is, if it is one. A bare number is in `unit`, or else in seconds."""
    words = re.sub(_ROUGHLY, "", text.lower().strip())
    if own := re.fullmatch(rf"(.*\S) ?(?:@|at) ?({NUMBER})(?: ?fps)?", words):
        words, rate = own[1].strip(), number(own[2])
    if re.fullmatch(CLOCK, words):
        parts = [float(part.replace(",", ".")) for part in re.split("[:;]", words)]
        frames = parts.pop() if len(parts) == 4 else 0
        whole = sum(part * 60**place for place, part in enumerate(reversed(parts)))
        if frames and rate and frames >= rate:
            raise AesopError(f"the timecode {text!r} counts more frames than a second has at {rate:g} fps")
        return whole + (frames and _from_frames(frames, rate, text))
    if re.fullmatch(_MINUTES, words):
        minutes, rest = re.findall(NUMBER, words)
        return 60 * int(minutes) + float(rest.replace(",", "."))
    if not (found := re.fullmatch(rf"([-+]?{NUMBER}) ?({UNIT})?", words)):
        return None
    value, unit = float(found[1].replace(",", ".")), (found[2] or unit or "s").rstrip(".")
    if is_frames(unit):
        return _from_frames(value, rate, text)
    return value * next(factor for names, factor in _UNITS.items() if re.fullmatch(names, unit))


def stretch(text: str, rate: float | None, unit: str = "") -> tuple[float, float] | None:
    """The two times in "0:02-0:05" or "from 2 to 5 s"."""
    if not (found := re.fullmatch(rf"(?:from )?(\S.{{0,40}}?){_TO}(\d.{{0,40}})", text.lower().strip())):
        return None
    shared = re.search(rf"\d ?({UNIT})", found[2])
    own_rate = re.search(rf"(?:@|at) ?({NUMBER})", found[2])
    rate, unit = number(own_rate[1]) if own_rate else rate, shared[1] if shared else unit
    start, end = seconds(found[1], rate, unit), seconds(found[2], rate, unit)
    return None if start is None or end is None else (start, end)


def written(value: float) -> str:
    """The shortest text that reads as the same number."""
    return repr(float(value)).removesuffix(".0")


def _from_frames(frames: float, rate: float | None, text: str) -> float:
    if not rate:
        raise AesopError(f'{text!r} counts frames, and the list gives no rate: write one such as "24 fps" above it')
    return frames / rate
