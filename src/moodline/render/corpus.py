"""Many conversations side by side: a page and a table that say how each began and ended."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from moodline.dialogue import Emotion, Record
from moodline.render import templating, words, write
from moodline.render.outline import ESTIMATES, Outline, Person, TurningPoint
from moodline.render.palette import LOOKS
from moodline.render.table import Cell, to_csv
from moodline.report import Report

# "Fine. Goodbye." reads as neutral, but doesn't undo the anger before it.
_SIGN_OFF_WORDS = 5
_QUOTE_LENGTH = 140


class Turn(Record):
    """A turning point, with what it was about."""

    emotion: Emotion
    line: int
    topic: str | None
    quote: str


class Course(Record):
    """How one speaker's mood went."""

    name: str
    opening: Emotion | None
    closing: Emotion | None
    ended_badly: bool
    """Whether the last turning point is unpleasant, with no more than a sign-off after it."""
    turning_points: list[Turn]


class Overview(Record):
    """The little of a report that the index needs."""

    title: str
    link: str
    """The report's path from the index."""
    lines: int
    topics: list[str]
    speakers: list[Course]


def overview(report: Report, link: str) -> Overview:
    outline = Outline(report)
    return Overview(
        title=outline.title,
        link=link,
        lines=len(report.utterances),
        topics=[topic.title for topic in outline.topics],
        speakers=[_course(outline, person) for person in outline.people],
    )


def save_index(
    overviews: Iterable[Overview], failures: Sequence[tuple[str, str]], folder: Path
) -> None:
    """Write index.html and index.csv. A failure is a file's name and the cause."""
    # As text, ten thousand overviews take far less memory than as records.
    texts = [entry.model_dump_json() for entry in overviews]
    entries = partial(map, Overview.model_validate_json, texts)
    moods = any(speaker.closing for entry in entries() for speaker in entry.speakers)
    write(folder / "index.csv", _table(entries(), failures, moods))
    page = templating.fill(
        "index.html",
        ["index"],
        ["index"],
        failures=failures,
        moods=moods,
        estimates=ESTIMATES,
        data={
            "conversations": [
                entry.model_dump() | {"link": templating.relative_url(entry.link)}
                for entry in entries()
            ],
            "scale": list(LOOKS),
        },
    )
    write(folder / "index.html", page.encode())


def _course(outline: Outline, person: Person) -> Course:
    return Course(
        name=person.label,
        opening=person.arc[0].emotion if person.arc else None,
        closing=person.arc[-1].emotion if person.arc else None,
        ended_badly=_ended_badly(outline, person),
        turning_points=[_turn(outline, point) for point in person.turning_points],
    )


def _ended_badly(outline: Outline, person: Person) -> bool:
    felt = [stretch for stretch in person.arc if stretch.emotion != "neutral"]
    if not felt or LOOKS[felt[-1].emotion].rise >= 0:
        return False
    after = (outline.word_counts[index] for index in person.turns if index > felt[-1].last)
    return sum(after) <= _SIGN_OFF_WORDS


def _turn(outline: Outline, point: TurningPoint) -> Turn:
    return Turn(
        emotion=point.emotion,
        line=point.line,
        topic=outline.topic_titles.get(point.line),
        quote=words.shorten(outline.utterances[point.line].text, _QUOTE_LENGTH),
    )


def _table(entries: Iterable[Overview], failures: Sequence[tuple[str, str]], moods: bool) -> bytes:
    """One row per speaker, and one per failed file."""
    about_moods = ["opening", "closing", "ended_badly", "about", "quote", "turning_points"]
    header = ["conversation", "report", "lines", "speaker", *about_moods * moods, "topics", "error"]
    rows = (row for entry in entries for row in _rows(entry))
    failed: list[dict[str, Cell]] = [
        {"conversation": name, "error": cause} for name, cause in failures
    ]
    return to_csv(header, ([row.get(column) for column in header] for row in chain(rows, failed)))


def _rows(entry: Overview) -> Iterator[dict[str, Cell]]:
    for speaker in entry.speakers:
        last = speaker.turning_points[-1] if speaker.ended_badly else None
        yield {
            "conversation": entry.title,
            "report": entry.link,
            "lines": entry.lines,
            "speaker": speaker.name,
            "opening": speaker.opening,
            "closing": speaker.closing,
            "ended_badly": speaker.closing and ("yes" if speaker.ended_badly else "no"),
            "about": last.topic if last else None,
            "quote": last.quote if last else None,
            "turning_points": "; ".join(map(_describe, speaker.turning_points)),
            "topics": "; ".join(entry.topics),
        }


def _describe(turn: Turn) -> str:
    return f"{turn.emotion} at line {turn.line}" + (f" ({turn.topic})" if turn.topic else "")
