"""A shot list as plain text, with a shot a line: "1A: WS, push in (3 s)"."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from aesop.errors import AesopError
from aesop.spec.beat import Beat
from aesop.spec.limits import has_words
from aesop.spec.plan import times
from aesop.spec.plan.rows import HEADING, TOTAL, Row, at, beats_of, check_count, is_camera_words, tidy, words_of
from aesop.spec.plan.times import CLOCK, NUMBER, RANGE, TIME


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_QUOTED = r'"(?:[^"\\]|\\["\\])*"'
_BREAK = r"(?: ?[:|] ?| [-–—]+ )"
_COMMENT = _pattern(r"#(?!\d)|//|```|<!--|notes?:")
_TRAILING_COMMENT = _pattern(r'(?: # | // )[^"]*$')
_BULLET = _pattern(r"(?:[-*+•◦▪·–—>] (?:\[[ x]?\] )?|[•◦▪])")
# "1A", "sh010", "Shot 4.2" or a list's letter. Neither "2 shot", "24mm" nor "3s" is one.
_CODE = r"(?!\d+(?:[.,]\d+)?(?:mm|m|s|x|f)\b(?<![A-Z]))(?:[a-z]{1,4}_?)?\d{1,5}(?:[._-]\d{1,4})?[a-z]{0,2}"
_CODED = _pattern(
    rf"(?:(?:shot|sh\.|scene) ?#?|#)({_CODE})(?:{_BREAK}|[.),]? )"
    rf"|\(?({_CODE}|[a-z])(?:[.)](?: |(?=[a-z]))|(?!:\d\d){_BREAK})"
    r"|((?-i:\d{1,3}[A-JL-LN-RT-W]))[ ,] ?"
)
_FIRST_CODE = _pattern(r"[a-z_]*(?:0*1|0+10)(?:\.0*1)?a?|a")
_BRACKETED = _pattern(rf"\[({_QUOTED}|[^]]{{1,80}})\]:? ?")
_LABEL = _pattern(r"([^\W\d_][\w'’-]*(?: [\w'’-]+){0,3}): ")
_EVENT = r"(?:when|as|after|once|on (?:the|her|his|their))\b"
_LEADING = _pattern(
    rf"[\[(]?((?:(?:at|from) |@ ?)?(?:{RANGE}|{TIME}))[\])]?(?:{_BREAK}|, | (?!hold|pause|later))"
    rf"|(?:cut )?({_EVENT}[^:,]{{1,80}}?){_BREAK}"
)
_ASIDE = _pattern(r" ?[(\[]([^()\[\]]{1,200})[)\]]")
_TRAILING = _pattern(
    rf"(?:(?:[,;|:]| [-–—]+) ?((?:(?:starts? |starting )?(?:at|from) |@ ?|~)?(?:{RANGE}|{TIME})|cut .{{1,80}})"
    rf"| (@ ?{TIME}))\.?$"
)
_LAST_WORDS = _pattern(rf"(\w+) ({TIME})$")
_TIMES_A_MOVE = _pattern(
    r"for|over|in|at|after|until|till|to|from|by|hold|holds|wait|pause|last|first|within|of|and|\d+"
)
_STARTS = _pattern(r"(?:(?:starts?|starting|cut|in)(?::|\b) ?)?(?:(?:at|from) |@ ?)?")


def read(text: str) -> list[Row]:
    lines = _joined(_numbered(text.split("\n")))
    has_marks = any(_is_marked(line) or _ASIDE.search(line) for line in lines)
    rows: list[Row] = []
    rate, may_be_titles = None, True
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        if _COMMENT.match(line) or not has_words(line) or TOTAL.match(line) or _states_rate(line):
            rate = times.stated_rate(line) or rate
            continue
        row = Row(f"line {number}")
        if may_be_titles and _opens_a_list(line):
            rate = next(filter(None, (times.stated_rate(each.words) for each in rows)), rate)
            rows.clear()
        with at(row.place):
            _fill(row, _without_name(row, _TRAILING_COMMENT.sub("", line)), rate, is_first=not rows)
            is_set_off = line.endswith(":") or (has_marks and not has_words(following))
            is_title = HEADING.match(line) or (is_set_off and not rows and not _is_marked(line))
            if is_title and _is_untimed(row) and not is_camera_words(line):
                rate = times.stated_rate(line) or rate
            else:
                may_be_titles &= _is_untimed(row) and not (_is_marked(line) or is_camera_words(line))
                rows.append(row)
                check_count(rows)
    return rows


def write(beats: Sequence[Beat]) -> str:
    return "".join(f"{_line(beat)}\n" for beat in beats)


def _line(beat: Beat) -> str:
    timing = [
        f"start: {beat.start}" if isinstance(beat.start, str) else "",
        "" if isinstance(beat.start, str | None) else f"at {times.written(beat.start)} s",
        "" if beat.seconds is None else f"{times.written(beat.seconds)} s",
        "" if beat.intensity == 1 else f"intensity {times.written(beat.intensity)}",
        "" if beat.seed is None else f"seed {beat.seed}",
        "" if beat.cut else "no cut",
    ]
    aside = f" ({', '.join(filter(None, timing))})" if any(timing) else ""
    name, words = tidy(beat.name), words_of(beat)
    line = f"{name}: {words}" if name else f"- {words}"
    with suppress(AesopError):
        if beats_of(read(f"{line}{aside}\n" * 2)) == [replace(beat, prompt=words, name=name)] * 2:
            return line + aside
    # Quotes keep a name or words that would read as something else.
    return f"- [{json.dumps(name, ensure_ascii=False)}] {json.dumps(words, ensure_ascii=False)}{aside}"


def _numbered(lines: list[str]) -> list[str]:
    """A bare number counts as a name only if the lines count up by it: "360 orbit" has none."""
    found = [re.match(r"\s*(\d{1,4}) +(?=[^\W\d])", line) for line in lines]
    numbers = [int(each[1]) for each in found if each]
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)):
        return lines
    return [f"{each[1]}. {line[each.end() :]}" if each else line for each, line in zip(found, lines, strict=True)]


def _joined(lines: list[str]) -> list[str]:
    """Each line tidied. One that is indented under a numbered or bulleted line joins that, and leaves a blank."""
    joined: list[str] = []
    opener, depth = None, 0
    for index, raw in enumerate(lines):
        with at(f"line {index + 1}"):
            line, indent = tidy(re.sub(r"(?<=\S)\t+(?=\S)", " | ", raw)), len(raw) - len(raw.lstrip())
            if opener is not None and line and indent > depth and not (_is_marked(line) or _COMMENT.match(line)):
                joined[opener], line = tidy(f"{_TRAILING_COMMENT.sub('', joined[opener])} {line}"), ""
            else:
                opener, depth = index if _is_marked(line) else None, indent
        joined.append(line)
    return joined


def _states_rate(line: str) -> bool:
    return bool(re.fullmatch(rf"(?i)(?:(?:frame ?)?rate|fps)?\W*{NUMBER} ?(?:fps)?", line) and times.stated_rate(line))


def _is_marked(line: str) -> bool:
    return any(pattern.match(line) for pattern in (_BULLET, _CODED, _BRACKETED, _LEADING))


def _opens_a_list(line: str) -> bool:
    """Whether it has a bullet, or the name of a first shot: "1", "1A" or "sh010"."""
    named = _CODED.match(line)
    return bool(_BULLET.match(line) or (named and _FIRST_CODE.fullmatch(named[named.lastindex or 0])))


def _is_untimed(row: Row) -> bool:
    return (row.seconds, row.start, row.end, row.time) == (None,) * 4


def _without_name(row: Row, line: str) -> str:
    line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    for _ in range(2):  # a list's own number may stand before a name
        if _LEADING.match(line) and not re.match(rf"(?!{CLOCK})\d+ ?[-–—] \d+\D+ \w", line):
            break
        if found := _CODED.match(line):
            name = found[found.lastindex or 0]
        elif found := _BRACKETED.match(line):
            name = _unquoted(found[1])
        elif found := None if row.name else _LABEL.match(line):
            name = found[1]
        if not found or (is_camera_words(name) and '"' not in found[0]):
            break
        row.name, line = name, line[found.end() :]
    return line


def _fill(row: Row, line: str, rate: float | None, is_first: bool) -> None:
    """Take the timing out of `line`, and leave the rest as the row's words."""
    quoted = re.fullmatch(rf"({_QUOTED})( \(.*\))?", line)
    if quoted and (not quoted[2] or _take_all(row, quoted[2][2:-1], rate, is_first=False)):
        row.words = _unquoted(quoted[1])
        return
    if (found := _LEADING.match(line)) and _take(row, found[1] or found[2], rate, is_first, is_leading=True):
        line = line[found.end() :]
        line = line if row.name else _without_name(row, line)
    line = _ASIDE.sub(lambda found: "" if _take_all(row, found[1], rate, is_first) else found[0], line)
    for _ in range(2):
        if (found := _TRAILING.search(line)) and _take(row, found[1] or found[2], rate, is_first):
            line = line[: found.start()]
    if (found := _LAST_WORDS.search(line)) and row.seconds is None and not re.search(r"(?i)\bthen\b", line):
        is_move = re.search(r"(?i)\b(?:push|dolly|zoom|move)\w* in$", line[: found.end(1)])
        if (is_move or not _TIMES_A_MOVE.fullmatch(found[1])) and _take(row, found[2], rate, is_first):
            line = line[: found.end(1)]
    row.words = line.replace(" | ", ", ").strip(" ,;|")


def _take_all(row: Row, aside: str, rate: float | None, is_first: bool) -> bool:
    """Whether an aside such as "at 2 s, 3 s" is all timing, which the row then has."""
    trial = replace(row)
    if not all(_take(trial, part, rate, is_first) for part in re.split(r"[,;] ", aside)):
        return False
    vars(row).update(vars(trial))
    return True


def _take(row: Row, part: str, rate: float | None, is_first: bool, is_leading: bool = False) -> bool:
    """Whether `part` is timing, which the row then has."""
    opening = _STARTS.match(part)
    rest = part[opening.end() :] if opening else part
    if stretch := times.stretch(rest, rate) if re.fullmatch(RANGE, rest, re.IGNORECASE) else None:
        row.start, row.end = stretch
    elif (time := times.seconds(rest, rate)) is not None:
        if rest != part:
            row.start = time
        elif is_leading:
            row.time, row.is_clock = time, ":" in part
        elif row.seconds is None:
            row.seconds = time
        else:
            return False
    elif until := re.fullmatch(r"(?i)(?:until|till) (.+)", part):
        row.end = times.seconds(until[1], rate) or part
    elif intensity := re.fullmatch(rf"(?i)intensity:? ({NUMBER})", part):
        row.intensity = float(intensity[1].replace(",", "."))
    elif seed := re.fullmatch(r"(?i)seed:? (\d{1,20})", part):
        row.seed = int(seed[1])
    elif part.lower() in ("no cut", "continuous"):
        row.cut = False
    elif part.lower().startswith("start:") or (re.match(_EVENT, rest, re.IGNORECASE) and not is_first):
        row.start = rest
    else:
        return False
    return True


def _unquoted(text: str) -> str:
    return json.loads(text, strict=False) if re.fullmatch(_QUOTED, text) else text
