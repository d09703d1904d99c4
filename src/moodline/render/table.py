"""A report as CSV, one row per utterance, for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from moodline.render.outline import Outline
from moodline.report import Report

Cell = str | float | None

# Apostrophes count too, so that a reader can always take exactly one off again.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_EMOTION_COLUMNS = ("emotion", "confidence", "inferred")


def encode(report: Report, path: Path) -> bytes:
    outline = Outline(report)
    fields = ["speaker", "start", "end", "text", *_EMOTION_COLUMNS * outline.emotions_allowed]
    topics = _topic_cells(outline)
    rows = (
        [index, *(getattr(line, field) for field in fields), topics.get(index)]
        for index, line in enumerate(outline.utterances)
    )
    return to_csv(["index", *fields, "topic"], rows)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    buffer = io.StringIO(newline="")
    writer = csv.writer(buffer)
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _topic_cells(outline: Outline) -> dict[int, str]:
    """Neighbouring topics get different cells, or they would read back as one."""
    cells: dict[int, str] = {}
    for topic in outline.topics:
        repeated = cells.get(topic.first - 1) == topic.title
        cells.update(dict.fromkeys(topic.indices, topic.title + " (continued)" * repeated))
    return cells
