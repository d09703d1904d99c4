"""Dialogues and reports on the terminal. Users' words are always `Text`, never markup."""

from collections.abc import Iterable, Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from moodline.dialogue import Dialogue, Emotion, Sentence
from moodline.render import words
from moodline.render.outline import NO_TURNING_POINTS, Outline, Person
from moodline.render.palette import LOOKS
from moodline.report import Report

_Sections = dict[str, Iterator[RenderableType]]

_MOST_COLUMNS = 100
_FIRST_LINES = 8
_NAME_WIDTH = 24


def show_dialogue(dialogue: Dialogue) -> None:
    """Print what was understood of a file."""
    outline = Outline(dialogue)
    facts = [*filter(None, [dialogue.source.format]), *outline.facts]
    if outline.has_emotions:
        labelled = sum(line.emotion is not None for line in outline.utterances)
        facts.append(words.count(labelled, "emotion label"))
    if outline.topics:
        facts.append(words.count(len(outline.topics), "topic"))
    sections: _Sections = {"Speakers": _speakers(outline), "First lines": _first_lines(outline)}
    _show(_console(), outline, facts, sections)


def show_report(report: Report) -> None:
    outline = Outline(report)
    console = _console()
    sections: _Sections = {
        "Summary": _paragraph(report.summary),
        "Decisions": _bullets(report.decisions),
        "Actions": _bullets(report.actions),
        "Timeline": _timeline(outline, console.width - 2),
        "Turning points": _turning_points(outline),
        "Topics": _topics(outline),
        "Participants" if outline.has_speakers else "Mood": _people(outline),
    }
    _show(console, outline, outline.facts, sections)
    cited = report.sentences or outline.turning_points
    closing = ["Numbers in brackets are lines, counted from 0."] * bool(cited) + outline.method
    if closing:
        console.line()
        console.print(_text(" ".join(closing), "dim"))


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = min(console.width, _MOST_COLUMNS)
    return console


def _show(console: Console, outline: Outline, facts: list[str], sections: _Sections) -> None:
    console.print(_text(outline.title, "bold"))
    console.print(_text(" · ".join(facts), "dim"))
    for note in outline.notes:
        console.print(_text(f"Note: {note}", "yellow"))
    for heading, content in sections.items():
        if blocks := list(content):
            console.line()
            console.print(Text(heading, "bold"))
            for block in blocks:
                console.print(_indented(block))


def _text(text: str, style: str = "") -> Text:
    return Text(words.one_line(text), style, overflow="fold")


def _indented(block: RenderableType) -> Padding:
    return Padding(block, (0, 0, 0, 2), expand=False)


def _grid(rows: Iterable[Iterable[Text]], *, right: Iterable[int] = ()) -> Table:
    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    for column in right if grid.columns else ():
        grid.columns[column].justify = "right"
    return grid


def _name(label: str) -> Text:
    return _text(words.shorten(label, _NAME_WIDTH), "bold")


def _mood(emotion: Emotion) -> Text:
    if emotion == "neutral":
        return Text(emotion)
    return Text.assemble((LOOKS[emotion].glyph, LOOKS[emotion].dark), f" {emotion}")


def _cited(text: str, evidence: list[int]) -> Text:
    citation = f" [{words.citation(evidence)}]" if evidence else ""
    return _text(text).append(citation, "dim")


def _speakers(outline: Outline) -> Iterator[Table]:
    if outline.has_speakers:
        rows = (
            (
                _text(person.label, "bold"),
                Text(words.count(len(person.turns), "line")),
                Text(f"{words.share(person.share)} of the words"),
            )
            for person in outline.people
        )
        yield _grid(rows, right=(1, 2))


def _first_lines(outline: Outline) -> Iterator[RenderableType]:
    shown = outline.utterances[:_FIRST_LINES]
    columns = [[Text(str(index), "dim") for index in range(len(shown))]]
    if any(line.start is not None for line in shown):
        columns.append([Text(outline.time(index), "dim") for index in range(len(shown))])
    if outline.has_speakers:
        columns.append([_name(outline.label(line.speaker)) for line in shown])
    columns.append([_text(words.shorten(line.text, 200)) for line in shown])
    yield _grid(zip(*columns, strict=True))
    if rest := len(outline.utterances) - len(shown):
        yield Text(f"and {rest:,} more", "dim")


def _paragraph(sentences: list[Sentence]) -> Iterator[Text]:
    if sentences:
        yield Text(" ").join(_cited(sentence.text, sentence.evidence) for sentence in sentences)


def _bullets(sentences: list[Sentence]) -> Iterator[Table]:
    if sentences:
        yield _grid((Text("•"), _cited(item.text, item.evidence)) for item in sentences)


def _timeline(outline: Outline, width: int) -> Iterator[RenderableType]:
    names = [_name(person.label) for person in outline.people]
    if not names:
        return
    cells = max(10, width - max(6, *(name.cell_len for name in names)) - 2)
    rows = [
        (name, _lane(outline, person, cells))
        for name, person in zip(names, outline.people, strict=True)
    ]
    if len(outline.topics) > 1:
        starts = [
            (outline.axis.extent(topic)[0], f"│{number}")
            for number, topic in enumerate(outline.topics, 1)
        ]
        rows.insert(0, (Text("topic", "dim"), _ruler(starts, cells)))
    unit = "time" if outline.axis.timed else "line"
    rows.append((Text(unit, "dim"), _ruler(outline.axis.ticks(max(2, cells // 10)), cells)))
    yield _grid(rows)
    felt = {point.emotion for point in outline.turning_points}
    yield Text("  ").join([Text("─ speaking", "dim"), *(_mood(e) for e in LOOKS if e in felt)])


def _lane(outline: Outline, person: Person, cells: int) -> Text:
    """When a person speaks, and the lines that show their turning points."""

    def covered(index: int) -> range:
        left, right = outline.axis.extents[index]
        first = min(int(left * cells), cells - 1)
        return range(first, max(first + 1, round(right * cells)))

    lane = [Text(" ")] * cells
    for index in person.turns:
        for cell in covered(index):
            lane[cell] = Text("─", "dim")
    for point in person.turning_points:
        look = LOOKS[point.emotion]
        for cell in (cell for index in point.evidence for cell in covered(index)):
            lane[cell] = Text(look.glyph, look.dark)
    return Text().join(lane)


def _ruler(marks: list[tuple[float, str]], cells: int) -> Text:
    ruler = ""
    for position, label in marks:
        cell = int(position * cells)
        if cell >= len(ruler) and cell + len(label) <= cells:
            ruler = ruler.ljust(cell) + label + " "
    return Text(ruler.rstrip(), "dim")


def _turning_points(outline: Outline) -> Iterator[RenderableType]:
    if outline.turning_points:
        yield _grid(
            (
                _name(point.person.label),
                _mood(point.emotion),
                _cited(f"“{outline.utterances[point.line].text}”", point.evidence),
            )
            for point in outline.turning_points
        )
    elif outline.has_arcs:
        yield Text(NO_TURNING_POINTS)


def _topics(outline: Outline) -> Iterator[RenderableType]:
    for number, topic in enumerate(outline.topics, 1):
        place = ", ".join(filter(None, [outline.time(topic.first), words.lines(topic)]))
        yield Text.assemble(f"{number}. ", _text(topic.title, "bold"), (f"  {place}", "dim"))
        yield from map(_indented, _paragraph(topic.summary))


def _people(outline: Outline) -> Iterator[RenderableType]:
    for person in outline.people:
        heading = []
        if outline.has_speakers:
            share = Text(f"{words.share(person.share)} of the words", "dim")
            heading += [_text(person.label, "bold"), share]
        if person.arc:
            heading.append(Text(" → ").join(map(_mood, person.moods)))
        if heading:
            yield Text("  ").join(heading)
        yield from map(_indented, _paragraph(person.summary))
