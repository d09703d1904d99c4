"""Names, numbers and times, worded the same in every format."""

import re
from collections.abc import Iterable

from moodline.dialogue import Dialogue, Span

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Text with nothing in it that moves a cursor, starts a line or reorders what follows."""
    return _CONTROLS.sub("\ufffd", " ".join(_DIRECTION_OVERRIDES.sub("", text).split()))


def shorten(text: str, width: int) -> str:
    text = one_line(text)
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def title(dialogue: Dialogue) -> str:
    parts = dialogue.source.name, dialogue.source.conversation
    return " · ".join(filter(None, parts)) or "Conversation"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(fraction: float) -> str:
    return "<1%" if 0 < fraction < 0.005 else f"{fraction:.0%}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(abs(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    sign = "-" if seconds <= -1 else ""
    return sign + (f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}")


def lines(span: Span) -> str:
    return f"line {span.first}" if span.first == span.last else f"lines {span.first}–{span.last}"


def citation(evidence: Iterable[int], most: int | None = None) -> str:
    """Line numbers in order, with each run as a range, and at `most` that many runs."""
    runs: list[list[int]] = []
    for index in sorted(set(evidence)):
        if runs and index == runs[-1][-1] + 1:
            runs[-1][1:] = [index]
        else:
            runs.append([index])
    shown = ["–".join(map(str, run)) for run in runs[:most]]
    return ", ".join(shown) + ("…" if len(shown) < len(runs) else "")
