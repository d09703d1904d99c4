"""A report as Markdown, with the lines that it cites."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from moodline.dialogue import Sentence
from moodline.render import words
from moodline.render.outline import NO_TURNING_POINTS, Outline
from moodline.render.palette import is_doubtful
from moodline.report import Report

# Inline markup, the parts of a bare address that make it a link, and the starts of blocks.
_MARKUP = re.compile(r"[\\`*_\[\]|~#$@{]|:(?=//)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def encode(report: Report, path: Path) -> bytes:
    return to_markdown(report).encode()


def to_markdown(report: Report) -> str:
    outline = Outline(report)
    blocks = [f"# {_escape(outline.title)}", " · ".join(outline.facts)]
    blocks += [f"> {_escape(note)}" for note in outline.notes]
    sections = {
        "Summary": [_paragraph(report.summary)],
        "Decisions": [_bullets(map(_cited, report.decisions))],
        "Actions": [_bullets(map(_cited, report.actions))],
        "Turning points": [_turning_points(outline)],
        "Topics": _topics(outline),
        "Participants" if outline.has_speakers else "Mood": _people(outline),
        **_lines(outline),
        "How this was made": [_escape(" ".join(outline.method))],
    }
    for heading, content in sections.items():
        if body := [block for block in content if block]:
            blocks += [f"## {heading}", *body]
    return "\n\n".join(blocks) + "\n"


def _escape(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", html.escape(words.one_line(text), quote=False))
    return _LIST_NUMBER.sub(r"\1\\\2", text)


def _cited(sentence: Sentence) -> str:
    citation = f" [{words.citation(sentence.evidence)}]" if sentence.evidence else ""
    return _escape(sentence.text) + citation


def _paragraph(sentences: list[Sentence]) -> str:
    return " ".join(map(_cited, sentences))


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _turning_points(outline: Outline) -> str:
    if outline.has_arcs and not outline.turning_points:
        return NO_TURNING_POINTS
    return _bullets(
        f"**{_escape(point.person.label)}**, {point.emotion}: "
        f"“{_escape(outline.utterances[point.line].text)}” [{words.citation(point.evidence)}]"
        for point in outline.turning_points
    )


def _topics(outline: Outline) -> Iterator[str]:
    for topic in outline.topics:
        yield f"### {_escape(topic.title)}"
        time = outline.time(topic.first)
        yield f"*{words.lines(topic).capitalize()}{time and f', from {time}'}*"
        yield _paragraph(topic.summary)


def _people(outline: Outline) -> Iterator[str]:
    for person in outline.people:
        if outline.has_speakers:
            yield f"### {_escape(person.label)}"
            share = _escape(words.share(person.share))
            yield f"*{words.count(len(person.turns), 'line')}, {share} of the words*"
        if person.arc:
            yield "Arc: " + " → ".join(person.moods)
        yield _paragraph(person.summary)


def _lines(outline: Outline) -> dict[str, list[str]]:
    """The cited lines, or the whole transcript where there is no summary to cite it."""
    sentences = outline.report.sentences
    if not sentences:
        indices = range(len(outline.utterances))
        return {"Transcript": [_bullets(_line(outline, index) for index in indices)]}
    cited = {index for sentence in sentences for index in sentence.evidence}
    cited.update(index for point in outline.turning_points for index in point.evidence)
    return {"Cited lines": [_bullets(_line(outline, index) for index in sorted(cited))]}


def _line(outline: Outline, index: int) -> str:
    line = outline.utterances[index]
    parts = [f"[{index}]", outline.time(index)]
    if outline.has_speakers:
        parts.append(f"**{_escape(outline.label(line.speaker))}**:")
    parts.append(_escape(line.text))
    if outline.has_emotions and line.emotion not in (None, "neutral"):
        origin = "" if line.origin == "inferred" else f", {line.origin}"
        parts.append(f"*({line.emotion}{', doubtful' * is_doubtful(line)}{origin})*")
    return " ".join(filter(None, parts))
