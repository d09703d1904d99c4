"""WebVTT, SRT and SBV captions, and the older Teams transcript that shares their layout."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from moodline.errors import InputError
from moodline.readers.cues import Cue, Transcript
from moodline.readers.notes import passed_over, quote
from moodline.readers.speakers import Line, confirm_labels, is_phrase
from moodline.readers.times import seconds

_TIME = r"(\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?)"
_TIMING = re.compile(rf"{_TIME}(?: *--?> *|,(?=\d+:)){_TIME}(?:\s+\w+:\S+)*")
_BROKEN_TIMING = re.compile(r"\d+:\d\S* *-->")
_UNPADDED = re.compile(r"\d+:\d:|\d+:\d+:\d\.")
_WEBEX_ID = re.compile(r'\d+ "(.*)" \(\d+\)')
_TEAMS_ID = re.compile(r"(\S+/\d+)-\d+")
_VOICE = re.compile(r"<v(?:\.[^\s>]{1,99})?(?:\s([^<>]{0,300}))?>")
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
# Only the tags that captions define: Zoom leaves a spoken `<first name>` unescaped.
_MARKUP = re.compile(
    r"</?(?:[vcibu]|ruby|rt)(?:\.[\w.-]+)?>|</?(?:font|lang)\b[^<>]{0,200}>|<\d+:[\d:.]+>"
    r"|\{\\[^{}]{0,99}\}",
    re.I,
)
# Only with the semicolon: `&copy=1` in an address is no entity.
_ENTITY = re.compile(r"&#?\w{1,10};")
_CHANGE = re.compile(r"(?:^|\s)>>+\s*")


@dataclass(slots=True)
class _Caption:
    id: str
    start: float
    end: float
    lines: list[str] = field(default_factory=list)


def looks_like_captions(text: str) -> bool:
    lines = [line.strip() for line in text[:5000].lstrip().splitlines()]
    return lines[0].startswith("WEBVTT") or any(_TIMING.fullmatch(line) for line in lines[:20])


def read_captions(text: str) -> Transcript:
    lines = [line.strip() for line in text.splitlines()]
    captions, skipped = _parse(lines)
    notes = passed_over(skipped)
    kind = "WebVTT" if text.lstrip().startswith("WEBVTT") else "SRT"
    if _WORD_TIME.search(text) or _rolls(captions):
        _drop_repeats(captions)
    if any(_WEBEX_ID.fullmatch(caption.id) for caption in captions):
        return Transcript("Webex WebVTT", list(_webex_cues(captions)), notes)
    if _VOICE.search(text):
        return Transcript("WebVTT with voices", list(_voice_cues(captions)), notes)
    if kind == "SRT" and _has_name_lines(captions):
        return Transcript("Teams transcript", list(_name_line_cues(captions)), notes)
    cues, doubts = _labelled_cues(captions)
    return Transcript(kind, cues, notes + doubts)


def _parse(lines: list[str]) -> tuple[list[_Caption], list[str]]:
    """The captions, and any other lines that are not the format's own."""
    timings = [_TIMING.fullmatch(line) for line in lines]
    unpadded = any(timing and _UNPADDED.match(timing[1]) for timing in timings)
    captions: list[_Caption] = []
    skipped: list[str] = []
    identifier, in_comment = "", False
    for index, (line, timing) in enumerate(zip(lines, timings, strict=True)):
        opens = index == 0 or not lines[index - 1]
        if timing:
            start, end = (seconds(time, unpadded=unpadded) for time in timing.groups())
            captions.append(_Caption(identifier, start, end))
            identifier, in_comment = "", False
        elif not line:
            in_comment = False
        elif (in_comment and not any(timings[index + 1 : index + 2])) or (
            opens and re.match(r"WEBVTT|(NOTE|STYLE|REGION)(\s|$)", line)
        ):
            in_comment = True
        elif _BROKEN_TIMING.match(line):
            raise InputError(f"Line {index + 1}: the times in {quote(line)} can't be read.")
        elif _is_identifier(lines, timings, index, captions):
            identifier = line
        else:
            (captions[-1].lines if captions else skipped).append(line)
    return captions, skipped


def _is_identifier(
    lines: list[str], timings: list[re.Match[str] | None], index: int, captions: list[_Caption]
) -> bool:
    line, last = lines[index], captions[-1] if captions else None
    before_times = any(timings[index + 1 : index + 2])
    if before_times and (not last or (last.lines and not lines[index - 1])):
        return True
    # Without blank lines, or with too many, only its form tells an id from speech.
    if not before_times and not (any(timings[index + 2 : index + 3]) and not lines[index + 1]):
        return False
    if line.isdecimal():
        return not last or (last.id.isdecimal() and (bool(last.lines) or not lines[index - 1]))
    return bool(_WEBEX_ID.fullmatch(line) or _TEAMS_ID.fullmatch(line))


def _plain(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", text))
    return " ".join(text.split())


def _rolls(captions: list[_Caption]) -> bool:
    """Whether captions usually begin with the line that ended the one before."""
    rolled = sum(
        len(after.lines) > 1 and before.lines[-1:] == after.lines[:1]
        for before, after in pairwise(captions)
    )
    return rolled > max(2, len(captions) / 4)


def _drop_repeats(captions: list[_Caption]) -> None:
    """Keep each line of rolling captions once, in the caption that brought it."""
    shown = None
    for caption in captions:
        lines = caption.lines
        carried = len(lines) > 1 or caption.end - caption.start < 0.05
        if lines and carried and _plain(lines[0]) == shown:
            caption.lines = lines[1:]
        shown = _plain(lines[-1]) if lines else shown


def _webex_cues(captions: list[_Caption]) -> Iterator[Cue]:
    for caption in captions:
        named = _WEBEX_ID.fullmatch(caption.id)
        speaker = _plain(named[1]) if named else ""
        yield Cue(_plain(" ".join(caption.lines)), speaker or None, caption.start, caption.end)


def _voice_cues(captions: list[_Caption]) -> Iterator[Cue]:
    # Teams interleaves people who talk at once. Its ids tell which captions are one turn.
    turns: dict[str | int, list[_Caption]] = {}
    for index, caption in enumerate(captions):
        turn = _TEAMS_ID.fullmatch(caption.id)
        turns.setdefault(turn[1] if turn else index, []).append(caption)
    speaker = None
    for key, parts in turns.items():
        if isinstance(key, str):
            voice = _VOICE.search(" ".join(line for part in parts for line in part.lines))
            speaker = _plain(voice[1] or "") or None if voice else None
        for caption in parts:
            unvoiced, *spans = _VOICE.split(" ".join(caption.lines))
            yield Cue(_plain(unvoiced), speaker, caption.start, caption.end)
            for name, words in zip(spans[::2], spans[1::2], strict=True):
                speaker = _plain(name or "") or None
                yield Cue(_plain(words), speaker, caption.start, caption.end)


def _has_name_lines(captions: list[_Caption]) -> bool:
    """Whether the first line of each caption is a name by itself."""
    names = [caption.lines[0] for caption in captions if len(caption.lines) > 1]
    if len(names) <= 0.8 * len(captions) or any(":" in name for name in names):
        return False
    if len(set(names)) <= len(names) / 2:
        return True
    return not any(caption.id for caption in captions) and not any(map(is_phrase, names))


def _name_line_cues(captions: list[_Caption]) -> Iterator[Cue]:
    names = {caption.lines[0] for caption in captions if len(caption.lines) > 1}
    for caption in captions:
        named = bool(caption.lines) and caption.lines[0] in names
        speaker = caption.lines[0] if named else None
        yield Cue(" ".join(caption.lines[named:]), speaker, caption.start, caption.end)


def _labelled_cues(captions: list[_Caption]) -> tuple[list[Cue], list[str]]:
    """Captions whose text may start with `Name:`, or with `>>` or a dash for a new speaker."""
    names: set[str] = set()
    for caption in captions:
        caption.lines = [text for line in caption.lines if (text := _plain(line))]
        names.update(line.partition(":")[0] for line in caption.lines[:1] if ":" in line)
    # `>>` in mid-line is a mark only in a file that also starts lines with it.
    marks = any(line.startswith(">>") for caption in captions for line in caption.lines)
    lines: list[Line] = []
    changes: list[bool] = []
    for caption in captions:
        for index, text in enumerate(_turns(caption.lines, names, marks)):
            if text:
                lines.append(Line(text, start=caption.start, end=caption.end))
                lines[-1].find_label()
                changes.append(index > 0)
    notes = confirm_labels(lines, captions=True)
    cues, speaker = [], None
    for line, change in zip(lines, changes, strict=True):
        speaker = line.label or (None if change else speaker)
        cues.append(Cue(line.words, speaker, line.start, line.end, opens=change))
    return cues, notes


def _turns(lines: list[str], names: set[str], marks: bool) -> list[str]:
    """A caption's text, cut at each change of speaker. The first part continues the last turn."""
    dashes = bool(lines) and lines[-1].startswith("-")
    turns: list[list[str]] = [[]]
    for index, line in enumerate(lines):
        dashed = dashes and re.match(r"-(?![-\d])", line)
        if dashed or (index and ":" in line and line.partition(":")[0] in names):
            turns.append([])
        text = line[1:].lstrip() if dashed else line
        first, *others = _CHANGE.split(text) if marks else [text]
        turns[-1].append(first)
        turns += ([other] for other in others)
    return [" ".join(turn).strip() for turn in turns]
