"""Transcripts as lines of text, typed by hand or saved from Otter, Rev, Zoom, Meet or Teams."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from moodline.readers import front_matter
from moodline.readers.cues import Cue, Transcript, ends_sentence
from moodline.readers.notes import listing, passed_over
from moodline.readers.speakers import COLON_LABEL, Line, confirm_labels, is_phrase
from moodline.readers.times import CLOCK, DAY, moments, seconds

_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_SPOKEN_TIME = r"(?:\d{1,2} hours? )?\d{1,3} minutes?(?: \d{1,2} seconds?)?"
_STAMP = re.compile(
    rf"(?P<bracket>[\[(])?(?:(?P<date>{_DATE}),?[ T])?(?P<start>{CLOCK}|(?:{_SPOKEN_TIME})$)"
    rf"(?: ?(?:-->|[-–]) ?(?P<end>{CLOCK}))?(?(bracket)[\])]:?|:?(?=\s|$))\s*(?:[-–|]\s+)?"
)
_INNER_STAMP = re.compile(rf"[\[(]({CLOCK})[\])]:?\s*|(\d\d:\d\d:\d\d)(?:\s+|$)")
_TIMED = re.compile(rf"\s\s{CLOCK}$")
_LIST_MARK = re.compile(r"(?:\d{1,5}[.)]?|[-*•])\s+(?!:)")
_NAME = r"(?P<name>[^\s:](?:[^:]{0,98}?[^\s:])??)"
_NO_TEXT = "(?P<text>)"


@dataclass(frozen=True)
class _Layout:
    """A way to mark who speaks."""

    format: str
    pattern: re.Pattern[str]
    certain: bool = False
    """Whether speech never takes this shape, so that every match is a speaker."""


def _layout(format: str, pattern: str, certain: bool = False) -> _Layout:
    return _Layout(format, re.compile(pattern), certain)


_ZOOM = _layout(
    "Zoom saved captions", rf"\[(?P<name>.{{1,100}})\] (?P<time>{CLOCK}){_NO_TEXT}", True
)
_COLON = _Layout("text", COLON_LABEL)
_NAME_LINE = _layout("text", rf"(?P<name>[^\s:][^:!?]{{0,48}}(?<![.,;…])){_NO_TEXT}")
_HEADING = "text with timed headings"
_LAYOUTS = [
    _ZOOM,
    _layout(_HEADING, rf"{_NAME}(?:\s{{2,9}}|\t)(?P<time>{CLOCK}|{_SPOKEN_TIME}){_NO_TEXT}", True),
    _layout(_HEADING, rf"{_NAME} ?[\[(](?P<time>{CLOCK})[\])](?::\s*|$)(?P<text>.*)", True),
    _layout(_HEADING, rf"{_NAME} \[(?P<time>{CLOCK})\]\s*(?P<text>.*)"),
    _COLON,
    _layout(_HEADING, rf"{_NAME}(?: [-–|])? (?P<time>{CLOCK}|{_SPOKEN_TIME}):?{_NO_TEXT}"),
    _layout("text", r"<(?P<name>[^<>]{1,50})>\s+(?P<text>.*)"),
    _layout("text", r"\[(?P<name>[^\[\]]{1,100})\]\s+(?P<text>.+)"),
    _layout("text", r"(?P<name>[^\t]{1,100})\t\s*(?P<text>.*)"),
    _layout("text", rf"{_NAME} [-–—] (?P<text>.*)"),
    _NAME_LINE,
]
_SAMPLE = 1_000


def read_text(text: str) -> Transcript:
    lines, skipped = front_matter.drop_notices(_drop_list_marks(_split_lines(text)))
    lines, dated = _take_stamps(lines)
    layout = _choose_layout(lines[:_SAMPLE])
    lines = _label(lines, layout)
    notes: list[str] = []
    if not layout.certain:
        fields = front_matter.count_fields(lines)
        skipped += [line.text for line in lines[:fields]]
        lines = lines[fields:]
        notes += _unify_case(lines) if layout is _COLON else []
        notes += confirm_labels([line for line in lines if line.text])
    preamble = front_matter.count_preamble(lines)
    skipped += [line.text for line in lines[:preamble]]
    cues = _cues(lines[preamble:])
    notes += _count_from_start(cues, clock=dated or layout is _ZOOM)
    return Transcript(layout.format, cues, passed_over(skipped) + notes)


def _split_lines(text: str) -> list[Line]:
    lines, opens = [], True
    for raw in text.splitlines():
        if stripped := raw.strip():
            lines.append(Line(stripped, opens))
        opens = not stripped
    return lines


def _drop_list_marks(lines: list[Line]) -> list[Line]:
    """Take off line numbers or bullets, where they stand before nearly every label."""
    labelled = [line for line in lines if ": " in line.text or ":\t" in line.text]
    marks = {mark[0] for line in labelled if (mark := _LIST_MARK.match(line.text))}
    marked = sum(bool(_LIST_MARK.match(line.text)) for line in labelled)
    if marked > max(1, 0.8 * len(labelled)) and (
        len(marks) >= marked or not min(marks)[0].isdigit()
    ):
        everywhere = all(_LIST_MARK.match(line.text) for line in lines[len(lines) // 2 :])
        for line in lines if everywhere else labelled:
            if mark := _LIST_MARK.match(line.text):
                line.text = line.text[mark.end() :]
    return lines


def _take_stamps(lines: list[Line]) -> tuple[list[Line], bool]:
    """Move the times that start lines out of their text. Also tells if they came with dates."""
    stamps = [_STAMP.match(line.text) for line in lines]
    found = sum(stamp is not None for stamp in stamps)
    labelled = sum(": " in line.text for line in lines)
    # `9:30 suits me` starts with a time too, so a short bare time must be the file's habit.
    habit = found > max(1, len(lines) / 5, labelled / 2)
    alone = sum(bool(stamp and stamp.end() == len(stamp.string)) for stamp in stamps)
    dated = moments([_moment(stamp) for stamp in stamps if stamp and stamp["date"]])
    awaited = False
    for line, stamp in zip(lines, stamps, strict=True):
        if stamp:
            bare = stamp.end() == len(line.text)
            plain = stamp["bracket"] or stamp["date"] or stamp["start"].count(":") == 2
            usual = habit and bare == (alone > found / 2)
            # Below a heading that has just given the time, another time is what was said.
            if (plain or usual or (bare and line.opens)) and not (bare and awaited and not plain):
                line.start = dated.get(_moment(stamp), seconds(stamp["start"]))
                line.end = seconds(stamp["end"]) if stamp["end"] and not dated else None
                line.text, line.opens = line.text[stamp.end() :], True
        awaited = not line.text or line.text.endswith(":") or bool(_TIMED.search(line.text[-20:]))
    return lines, bool(dated)


def _moment(stamp: re.Match[str]) -> str:
    return f"{stamp['date']} {stamp['start']}"


def _choose_layout(lines: list[Line]) -> _Layout:
    """The layout under which most lines have a speaker. The first wins a tie."""
    spoken = [line for line in lines if line.text]
    scores = [_fit(_label([replace(line) for line in spoken], one), one) for one in _LAYOUTS]
    return _LAYOUTS[scores.index(max(scores))] if max(scores) else _COLON


def _fit(lines: list[Line], layout: _Layout) -> float:
    """About how many lines have a speaker, or 0 where the matches look like chance."""
    counts = Counter(line.label for line in lines if line.label)
    total = counts.total()
    recurring = sum(count for count in counts.values() if count > 1)
    if layout is _COLON:
        return recurring + 0.9 * (total - recurring)
    if layout.certain:
        return (
            total
            if total > len(lines) / 50 and (recurring or not all(map(is_phrase, counts)))
            else 0
        )
    # The other marks are common in speech, so they must recur throughout the file.
    if layout is _NAME_LINE:
        headings = sum(one.opens and not after.opens for one, after in pairwise(lines) if one.label)
        regular = recurring > len(lines) / 3 or headings > 0.8 * total
        return 0.9 * recurring if regular and len(counts) > 1 and recurring > len(counts) else 0
    covers = total > len(lines) / 8 and recurring > total / 2
    every_turn = total >= len(lines) / (2 if "time" in layout.pattern.groupindex else 1)
    return total if covers or (every_turn and not any(map(is_phrase, counts))) else 0


def _label(lines: list[Line], layout: _Layout) -> list[Line]:
    for line in lines:
        found = line.find_label(layout.pattern)
        if found and "time" in layout.pattern.groupindex:
            if layout.certain or not is_phrase(line.label or ""):
                line.start, line.opens = seconds(found["time"]), True
            else:
                line.label = None
        elif found and (stamp := _INNER_STAMP.match(line.speech)):
            line.start, line.speech = seconds(stamp[1] or stamp[2]), line.speech[stamp.end() :]
    if layout is _NAME_LINE:
        _keep_name_lines(lines)
    return lines


def _keep_name_lines(lines: list[Line]) -> None:
    """A line by itself is a name if it has speech under it, and recurs or starts a paragraph."""
    counts = Counter(line.label for line in lines)
    spoken = [line for line in lines if line.text]
    named = False
    for line, after in zip(spoken, [*spoken[1:], None], strict=False):
        heads = after is not None and not after.opens and line.opens
        recurs = after is not None and counts[line.label] > 1
        if named or is_phrase(line.label or "") or not (recurs or heads):
            line.label = None
        named = line.label is not None


def _unify_case(lines: list[Line]) -> list[str]:
    """Read `ann:` and `ANN:` as the most common spelling."""
    usual: dict[str, str] = {}
    for label, _ in Counter(line.label for line in lines if line.label).most_common():
        usual.setdefault(label.casefold(), label)
    changed = []
    for line in lines:
        if line.label and usual[line.label.casefold()] != line.label:
            changed.append(line.label)
            line.label = usual[line.label.casefold()]
    return [f"Read as the same name in another case: {listing(changed)}."] if changed else []


def _cues(lines: list[Line]) -> list[Cue]:
    cues: list[Cue] = []
    parts: list[list[str]] = []
    speaker, start, end = None, None, None
    fresh = False
    for line in lines:
        if line.start is not None:
            start, end, fresh = line.start, line.end, True
        if not line.text:
            continue
        speaker = line.label or speaker
        if cues and line.label is None and not any(parts[-1]):
            cues[-1].start, cues[-1].end = start, end
            parts[-1].append(line.text)
        elif cues and not (line.label or line.opens or fresh or _stands_alone(speaker, parts[-1])):
            parts[-1].append(line.text)
        else:
            typed = line.label is not None and bool(line.speech)
            opens = typed or (line.opens and not fresh and speaker is None)
            cues.append(Cue("", speaker, start, end, opens))
            parts.append([line.words])
        end, fresh = None, False
    for cue, texts in zip(cues, parts, strict=True):
        cue.text = " ".join(texts)
    return cues


def _stands_alone(speaker: str | None, before: list[str]) -> bool:
    """Without names, the next line may be another person's."""
    return speaker is None and ends_sentence(before[-1])


def _count_from_start(cues: list[Cue], clock: bool) -> list[str]:
    """Turn times of day into offsets. No recording has six silent hours at its start."""
    first = next((cue.start for cue in cues if cue.start is not None), None)
    if first is None or not (clock or first >= 6 * 3600):
        return []
    for cue in cues:
        cue.start, cue.end = (_since(first, time) for time in (cue.start, cue.end))
    return ["The file gives times of day. They are counted from its first line."]


def _since(first: float, time: float | None) -> float | None:
    if time is None:
        return None
    past_midnight = time < first - 3600
    return max(0.0, round(time - first + DAY * past_midnight, 3))
