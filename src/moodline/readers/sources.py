"""Whatever a caller hands over, as dialogues with the reading settings applied."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from pydantic import ValidationError

from moodline.dialogue import Dialogue
from moodline.errors import InputError
from moodline.readers import recordings
from moodline.readers.detect import read_bytes
from moodline.readers.limits import MAX_BYTES, MAX_SPEAKERS, check_size
from moodline.readers.notes import quote
from moodline.readers.saved import explain
from moodline.readers.tables import read_records
from moodline.renaming import check_names, rename
from moodline.report import Report
from moodline.settings import Settings


@runtime_checkable
class DataFrame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, column: Any, /) -> Any: ...


type DialogueSource = str | PathLike[str] | Dialogue | Sequence[Mapping[str, Any]] | DataFrame

_TEXT_SUFFIXES = ".txt .md .vtt .srt .sbv .docx .html .htm .json .jsonl .ndjson .csv .tsv .xlsx"
SUFFIXES = frozenset(_TEXT_SUFFIXES.split()) | frozenset(recordings.RECORDING_SUFFIXES)
"""The extensions worth picking up from a folder."""


def read_dialogues(source: DialogueSource, settings: Settings) -> Iterator[Dialogue]:
    """Each conversation in a source."""
    return _finish(_read(source, settings), settings)


def read_dialogue(source: DialogueSource, settings: Settings) -> Dialogue:
    """The one conversation in a source."""
    dialogues = _read(source, settings)
    if len(dialogues) > 1:
        raise InputError(
            f"{dialogues[0].source.name or 'The input'} holds {len(dialogues):,} conversations. "
            "Use -o FOLDER, or moodline.read_all in Python, to take them one by one."
        )
    return next(_finish(dialogues, settings))


def load_report(path: str | PathLike[str]) -> Report:
    """A report that was saved as JSON."""
    first, *others = _read_file(path, {})
    if others or not isinstance(first, Report):
        raise InputError(
            f"{path} is not a saved report. Make one with: moodline analyze FILE -o report.json"
        )
    return first


def _read(source: DialogueSource, settings: Settings) -> list[Dialogue]:
    if isinstance(source, Dialogue):
        return [source.model_copy(deep=True)]
    if isinstance(source, str | PathLike):
        if Path(source).suffix.lower() in recordings.RECORDING_SUFFIXES:
            return [recordings.read_recording(Path(source), settings)]
        return _read_file(source, settings.columns)
    if isinstance(source, DataFrame):
        names = list(source.columns)
        rows = zip(*(source[name] for name in names), strict=False)
        records: Sequence[object] = [dict(zip(names, row, strict=True)) for row in rows]
    elif isinstance(source, list | tuple):
        records = source
    else:
        raise InputError(
            f"Can't read a {type(source).__name__}. "
            "Pass a path, a Dialogue, a list of dicts or a DataFrame."
        )
    format = "list" if records is source else "DataFrame"
    try:
        return read_records(records, format, settings.columns)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def _read_file(source: str | PathLike[str], columns: Mapping[str, str]) -> list[Dialogue]:
    path = Path(source)
    piped = str(source) == "-"
    name = "standard input" if piped else path.name
    try:
        if piped:
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            check_size(path.stat().st_size, name)
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {quote(str(source), 300)}: {cause}.") from None
    check_size(len(data), name)
    try:
        dialogues = read_bytes(data, path.suffix.lower(), columns)
        if not all(any(said.text.strip() for said in one.utterances) for one in dialogues):
            raise InputError("No speech was found in it.")
    except InputError as error:
        raise InputError(f"{name}: {error}") from error.__cause__
    for dialogue in dialogues:
        dialogue.source.name = dialogue.source.name or name
    return dialogues


def _finish(dialogues: list[Dialogue], settings: Settings) -> Iterator[Dialogue]:
    if settings.media and len(dialogues) > 1:
        raise InputError("--media needs one conversation, and the input holds several.")
    for dialogue in dialogues:
        if len(dialogue.speakers) > MAX_SPEAKERS:
            raise InputError(
                f"{dialogue.source.name or 'The input'} has {len(dialogue.speakers):,} speakers, "
                f"over the limit of {MAX_SPEAKERS:,}."
            )
    # A name need only occur in one of a file's conversations.
    check_names(settings.rename, [name for one in dialogues for name in one.speakers])
    for dialogue in dialogues:
        present = dialogue.speakers
        if names := {old: new for old, new in settings.rename.items() if old in present}:
            dialogue = rename(dialogue, names)
        yield recordings.attach_media(dialogue, settings) if settings.media else dialogue
