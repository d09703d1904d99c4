"""Rows as dialogues, one utterance a row: CSV, Excel, JSON records and data frames."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby, pairwise

from moodline.dialogue import Dialogue, Source, Topic, Utterance
from moodline.errors import InputError
from moodline.readers.columns import Header, find_header, no_header
from moodline.readers.labels import SEVEN, emotion_named
from moodline.readers.limits import check_cells
from moodline.readers.notes import counted, listing, quote
from moodline.readers.times import moments, seconds

Rows = Sequence[Sequence[object]]

_MISSING = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"}
_UNTITLED = re.compile(r"(?:Topic )?\d+")
_OUR_COLUMNS = ["index", "speaker", "start", "end", "text"]
_FORMULA_GUARD = re.compile(r"'+(?:[\t\r]|\s*[=+\-@])")


@dataclass(slots=True)
class _Row:
    number: int
    cells: dict[str, str]
    """By role."""

    def given(self, role: str) -> str:
        """A cell that is not free text, or nothing if it is marked as missing."""
        cell = self.cells.get(role, "").strip()
        return "" if cell.lower() in _MISSING else cell


def read_records(
    records: Sequence[object], format: str, chosen: Mapping[str, str]
) -> list[Dialogue]:
    """Read a list of mappings, whose keys are the columns."""
    mappings = [record for record in records if isinstance(record, Mapping)]
    if len(mappings) < len(records):
        index = next(i for i, record in enumerate(records) if not isinstance(record, Mapping))
        raise InputError(f"Item {index + 1} of the list is not an object with a speaker and text.")
    keys = list(dict.fromkeys(key for record in mappings for key in record))
    check_cells(len(mappings), len(keys))
    rows = [keys, *([record.get(key) for key in keys] for record in mappings)]
    header = find_header(rows[:1], chosen)
    if header is None or header.row < 0:
        raise no_header(rows[:1], chosen)
    return _dialogues(rows, header, format, by_hand=False)


def read_table(rows: Rows, format: str, chosen: Mapping[str, str]) -> list[Dialogue]:
    header = find_header(rows, chosen)
    if header is None:
        raise no_header(rows, chosen)
    return _dialogues(rows, header, format, by_hand=True)


def read_sheets(sheets: Mapping[str, Rows], chosen: Mapping[str, str]) -> list[Dialogue]:
    """Each sheet that holds a transcript is a conversation."""
    headers = {name: find_header(rows, chosen) for name, rows in sheets.items()}
    sizes = {name: min(2, len(header.roles)) for name, header in headers.items() if header}
    used = [name for name, size in sizes.items() if size == max(sizes.values())]
    if not used:
        raise no_header(max(sheets.values(), key=len, default=[]), chosen)
    unused = [name for name, rows in sheets.items() if rows and name not in used]
    dialogues = []
    for name in used:
        for dialogue in read_table(sheets[name], "Excel", chosen):
            if len(used) > 1:
                inner = dialogue.source.conversation
                dialogue.source.conversation = f"{name} {inner}" if inner else name
            if unused:
                dialogue.notes.append(f"Sheets with no transcript in them: {listing(unused)}.")
            dialogues.append(dialogue)
    return dialogues


def _dialogues(rows: Rows, header: Header, format: str, by_hand: bool) -> list[Dialogue]:
    # Moodline's own table is exact: there, a blank cell is blank and spacing is as it was.
    ours = (
        header.names[:5] == _OUR_COLUMNS and "topic" in header.roles
    ) or "inferred" in header.roles
    for column in header.roles.values() if header.names else ():
        if header.names.count(name := header.names[column]) > 1:
            raise InputError(f"Two columns are named {quote(name)}. Rename one of them.")
    conversations: dict[str, list[_Row]] = {}
    key = ""
    for row in _body(rows, header, first_number=1 if by_hand else 0):
        key = row.cells.get("conversation", "").strip() or key
        if ours and by_hand:
            row.cells = {role: _unguard(cell) for role, cell in row.cells.items()}
        conversations.setdefault(key, []).append(row)
    dialogues = []
    for key, body in conversations.items():
        spoken = [row for row in body if ours or row.cells["text"].strip()]
        if not spoken:
            continue
        notes = _unused(rows, header, ours)
        if len(spoken) < len(body):
            first = next(row.number for row in body if not row.cells["text"].strip())
            silent = counted(len(body) - len(spoken), "row")
            notes.append(f"Passed over {silent} with no text, from row {first}.")
        if by_hand and not ours:
            notes += _fill_down(body)
        utterances = list(_utterances(spoken, header, ours, tidy=by_hand and not ours))
        dialogues.append(
            Dialogue(
                source=Source(conversation=key or None, format=format),
                utterances=utterances,
                topics=list(_topics(spoken)),
                notes=notes + _unknown_labels(spoken),
            )
        )
    if not dialogues:
        raise InputError("The table has a header, but no row with text.")
    return dialogues


def _body(rows: Rows, header: Header, first_number: int) -> Iterator[_Row]:
    width = len(header.names)
    for number, row in enumerate(rows[header.row + 1 :], header.row + 1 + first_number):
        cells = {
            role: _cell(row[column], number) if column < len(row) else ""
            for role, column in header.roles.items()
        }
        if width and any(str(cell).strip() for cell in row[width:]):
            raise InputError(
                f"Row {number} has more cells than the header's {width}. "
                "Put quotes around a cell that holds the separator."
            )
        repeats_header = width > 1 and [str(cell).strip() for cell in row] == header.names
        if not repeats_header and any(cell is not None and str(cell).strip() for cell in row):
            yield _Row(number, cells)


def _cell(value: object, number: int) -> str:
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise InputError(f"Row {number} holds half of a character, which is not valid text.")
        return value
    if isinstance(value, list | dict):
        raise InputError(f"Row {number} has a list or an object where text or a number belongs.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else str(value)
    if text in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, timedelta):
        return f"{value.total_seconds()}s"
    # Excel gives midnight as a date alone.
    return f"{text} 00:00" if isinstance(value, date) and not isinstance(value, datetime) else text


def _unguard(cell: str) -> str:
    """Drop the apostrophe that keeps a spreadsheet from running a cell."""
    return cell[1:] if _FORMULA_GUARD.match(cell) else cell


def _unused(rows: Rows, header: Header, ours: bool) -> list[str]:
    notes = []
    above = [str(cell) for row in rows[: max(0, header.row)] for cell in row if str(cell).strip()]
    if above:
        notes.append(f"Above the header, not taken as speech: {listing(above)}.")
    used = set(header.roles.values())
    names = [name for column, name in enumerate(header.names) if name and column not in used]
    if names and not ours and "speaker" not in header.roles:
        notes.append(f"If one of {listing(names, 8)} holds speakers, use --columns speaker=NAME.")
    return notes


def _fill_down(rows: list[_Row]) -> list[str]:
    """Read a blank cell as "the same as above", in a column that never repeats itself."""
    notes = []
    for role in ("speaker", "topic"):
        cells = [row.cells.get(role, "").strip() for row in rows]
        repeats = sum(bool(one) and one == other for one, other in pairwise(cells))
        if not any(cells) or repeats >= cells.count(""):
            continue
        for (above, row), cell in zip(pairwise(rows), cells[1:], strict=True):
            row.cells[role] = cell or above.cells[role]
        if role == "speaker":
            notes.append("Rows with a blank speaker cell were given to the speaker above.")
    return notes


def _utterances(rows: list[_Row], header: Header, ours: bool, tidy: bool) -> Iterator[Utterance]:
    for row, (start, end) in zip(rows, _times(rows, header), strict=True):
        text, speaker = row.cells["text"], row.cells.get("speaker", "")
        # Elsewhere, a confidence is the speech recognizer's and says nothing of the emotion.
        confidence = _confidence(row) if ours else None
        yield Utterance(
            speaker=" ".join(speaker.split()) or None,
            text=" ".join(text.split()) if tidy else text,
            start=start,
            end=end,
            emotion=emotion_named(row.given("emotion")),
            confidence=confidence if row.given("emotion") else None,
            inferred=emotion_named(row.given("inferred")),
        )


def _confidence(row: _Row) -> float | None:
    cell = row.given("confidence")
    if cell and not re.fullmatch(r"0?[.,]\d+|0|1(?:[.,]0*)?|\d(?:[.,]\d+)?[eE]-\d+", cell):
        raise InputError(f"Row {row.number}: the confidence {quote(cell)} is not between 0 and 1.")
    return min(1.0, float(cell.replace(",", "."))) if cell else None


def _times(rows: list[_Row], header: Header) -> Iterator[tuple[float | None, float | None]]:
    cells = [(row, role, row.given(role)) for row in rows for role in ("start", "end")]
    dated = moments([cell for _, _, cell in cells if cell])
    units: dict[str, float] = {
        role: header.unit(role) for role in ("start", "end") if role in header.roles
    }
    if header.names == ["start", "end", "text"] and _in_milliseconds(rows):
        units = dict.fromkeys(units, 0.001)
    times: list[float | None] = []
    for row, role, cell in cells:
        try:
            time = (dated[cell] if dated else seconds(cell)) if cell else None
        except InputError as error:
            hint = f"Correct it, or leave the column out with --columns {role}=none"
            raise InputError(f"Row {row.number}: {error} {hint}") from None
        if time and units[role] != 1 and cell[-1].isdigit() and ":" not in cell:
            time = round(time * units[role], 6)
        times.append(time)
    first = min((time for time in times if time is not None), default=0)
    if first > 1e8:
        # Unix times, in seconds or milliseconds.
        scale = 1000 if first > 1e11 else 1
        times = [None if time is None else round((time - first) / scale, 3) for time in times]
    return zip(times[::2], times[1::2], strict=True)


def _in_milliseconds(rows: list[_Row]) -> bool:
    """Whisper's TSV has whole milliseconds. As seconds, each letter would take longer than one."""
    cells = [(row.given("start"), row.given("end")) for row in rows]
    if not all(re.fullmatch(r"\d{1,12}", cell) for pair in cells for cell in pair):
        return False
    length = sum(int(end) - int(start) for start, end in cells)
    return length > 10 * sum(len(row.cells["text"]) for row in rows)


def _topics(rows: list[_Row]) -> Iterator[Topic]:
    first = 0
    for title, run in groupby(row.cells.get("topic", "").strip() for row in rows):
        size = len(list(run))
        if title:
            # A bare number marks a topic without naming it.
            yield Topic(
                title="" if _UNTITLED.fullmatch(title) else title,
                first=first,
                last=first + size - 1,
            )
        first += size


def _unknown_labels(rows: list[_Row]) -> list[str]:
    labels = (row.given("emotion") for row in rows)
    unknown = Counter(label for label in labels if label and not emotion_named(label))
    if not unknown:
        return []
    return [
        f"Not among the seven emotions ({SEVEN}): {listing(unknown, 30)}, on "
        f"{counted(unknown.total(), 'row')}. Those rows count as unlabelled, so any emotion "
        "shown for them is Moodline's estimate."
    ]
