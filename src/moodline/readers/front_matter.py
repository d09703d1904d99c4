"""The lines around a transcript that nobody said: titles, fields, notices and footers."""

import re
from collections import Counter
from itertools import groupby, takewhile

from moodline.readers.cues import ends_sentence
from moodline.readers.speakers import Line
from moodline.readers.times import CLOCK

HEADING = "\x01"
"""Starts a line that a document styles as a heading. No text file may hold this character."""

_NOTICE = re.compile(
    r"(?:Meeting|Transcription) ended after \d+:[\d:]+\W{0,4}"
    r"|This editable transcript was computer generated.{0,200}"
    r"|Transcribed by (?:https?://)?\S+\.\S+"
    r"|[\[(]?(?:End of (?:the )?(?:transcript|interview|recording|audio|call))\.?[\])]?"
    r"|[-=_*~]{3,}",
    re.I,
)
_TEAMS_NOTICE = re.compile(r"[^:]{1,100} (?:started|stopped) transcription")
_TRANSCRIPT_HEADING = re.compile(r"(?:\W{1,3}|[^:]{1,200} [-–] )?Transcript:?", re.I)
_FIELD = re.compile(
    r"(?:(?:interview|meeting|call|session|recording|audio|file|start|end|project) )?"
    r"(?:title|date|time|date (?:and|&) time|date/time|location|place|venue|subject|topic|duration"
    r"|length|attendees|participants|speakers|present|absent|apologies|invited|agenda|project|study"
    r"|file|filename|name|id|number|source|language|keywords|tags|author|transcriber|transcript"
    r"|transcribed by|recorded|recording|meeting|interview|session|setting|notes?|summary|re"
    r"|(?:interview|meeting|call|conversation|transcript|focus group) (?:with|of|#?\d).*"
    r"|(?:episode|part|chapter|session|scene|week|day) #?\d+"
    r"|titel|datum|ort|dauer|teilnehmer|titre|lieu|durée|título|fecha|lugar|duración)",
    re.I,
)
_FULL_NAME = re.compile(r"[A-Z][\w.'’-]+(?: [A-Z(][\w.'’)-]+){1,3}")
_LONGEST_HEADER = 150
"""Words. Anything longer before the first speaker may be speech, and is kept."""


def drop_notices(lines: list[Line]) -> tuple[list[Line], list[str]]:
    """Take out what exporters add, with all that stands above a `Transcript` heading."""
    titles = _take_titles(lines)
    first = 0
    for index, line in enumerate(lines[:-1]):
        if _TRANSCRIPT_HEADING.fullmatch(line.text):
            first = index + 1
        elif first and re.fullmatch(CLOCK, line.text):
            break
    if first and not _is_heading(lines, first):
        first = 0
    kept, dropped = [], [line.text for line in lines[:first]]
    for index, line in enumerate(lines[first:], first):
        apart = line.opens or line is lines[-1]
        if (
            index in titles
            or _NOTICE.fullmatch(line.text)
            or (apart and _TEAMS_NOTICE.fullmatch(line.text))
        ):
            dropped.append(line.text)
        else:
            kept.append(line)
    return kept, [text for text in dropped if text]


def _take_titles(lines: list[Line]) -> set[int]:
    """Unmark the headings, and find those that are titles rather than names or times."""
    titles = {}
    for index, line in enumerate(lines):
        if line.text.startswith(HEADING):
            line.text = line.text.lstrip(HEADING).strip()
            if not re.search(r"\d:\d\d|:$|: .*[.?!]$", line.text):
                titles[index] = line.text
    are_names = len(set(titles.values())) < 0.75 * len(titles)
    return set() if are_names else set(titles)


def _is_heading(lines: list[Line], first: int) -> bool:
    """A wrapped line can read `transcript` too, but then the same people talk around it."""
    timed = any(re.search(rf"\s\s{CLOCK}$", line.text) for line in lines[: min(first, 30)])
    if timed or "T" not in lines[first - 1].text:
        return False
    if any(re.fullmatch(CLOCK, line.text) for line in lines[first : first + 2]) and not any(
        re.fullmatch(CLOCK, line.text) for line in lines[:first]
    ):
        return True
    above = Counter(line.text.partition(":")[0] for line in lines[:first] if ": " in line.text)
    return first <= 30 and max(above.values(), default=0) < 2


def count_fields(lines: list[Line]) -> int:
    """How many of the first lines are a header of fields, such as `Date: 4 March`."""
    counts = Counter(line.label for line in lines)

    def is_known(line: Line) -> bool:
        return bool(line.label and counts[line.label] == 1 and _FIELD.fullmatch(line.label))

    def is_brief(line: Line) -> bool:
        return line.start is None and len(line.words.split()) <= 8 and not ends_sentence(line.words)

    def may_be_field(line: Line) -> bool:
        return line.start is None and (is_known(line) or is_brief(line) or not line.label)

    def is_talk(line: Line) -> bool:
        """`Ann: hi` is, where Ann speaks again. `Interviewer: Ann Lee` is not."""
        return bool(line.label) and counts[line.label] > 1 and not _FULL_NAME.fullmatch(line.speech)

    size = 0
    for index, line in enumerate(takewhile(may_be_field, lines[:30])):
        # After someone has spoken, `Note:` is theirs, unless it closes the opening block.
        closes = not any(one.opens for one in lines[1 : index + 1]) and any(
            one.opens for one in lines[index + 1 : index + 2]
        )
        if is_known(line) and (closes or not any(map(is_talk, lines[:index]))):
            size = index + 1

    # Other brief fields belong to the header if a blank line sets them off from the talk.
    end = next((at for at, line in enumerate(lines[:30]) if line.opens and at >= max(size, 1)), 0)
    block = lines[size:end]
    if end > 1 and all(is_brief(line) and not is_talk(line) for line in block):
        finished = [ends_sentence(line.text) for line in lines[end:] if line.label]
        if all(not line.label or line.speech for line in block) and (
            size or (max(counts.values()) > 1 and sum(finished) > 0.6 * len(finished))
        ):
            size = end
    return size if size < len(lines) else 0


def count_preamble(lines: list[Line]) -> int:
    """How many lines before the first speaker are a title or an introduction."""
    labelled, top = next(groupby(lines, key=lambda line: line.label is not None), (True, iter(())))
    above = list(top)
    if labelled or len(above) == len(lines):
        return 0
    untimed = list(takewhile(lambda line: line.start is None, above))
    return len(untimed) if sum(len(line.text.split()) for line in untimed) <= _LONGEST_HEADER else 0
