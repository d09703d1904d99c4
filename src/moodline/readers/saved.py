"""Moodline's own JSON, from the least input to a whole report."""

from typing import Any

from pydantic import ValidationError

from moodline.dialogue import Dialogue
from moodline.errors import InputError
from moodline.readers.labels import SEVEN, emotion_named
from moodline.readers.notes import quote
from moodline.readers.times import seconds
from moodline.report import Report

FORMAT = "Moodline JSON"
_REPORT_FIELDS = Report.model_fields.keys() - Dialogue.model_fields.keys()


def read_saved(document: dict[str, Any]) -> Dialogue:
    """A Report if the document has any of a report's fields, and otherwise a Dialogue."""
    utterances = document["utterances"]
    for index, utterance in enumerate(utterances if isinstance(utterances, list) else []):
        if isinstance(utterance, dict):
            _tidy(utterance, f"utterances[{index}]")
    try:
        kind = Report if _REPORT_FIELDS & document.keys() else Dialogue
        dialogue = kind.model_validate(document)
    except ValidationError as error:
        raise InputError(explain(error)) from None
    dialogue.source.format = dialogue.source.format or FORMAT
    return dialogue


def explain(error: ValidationError) -> str:
    """The first fault, on one line, with its place."""
    fault = error.errors()[0]
    place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    cause = "it is missing" if fault["type"] == "missing" else cause
    return f"At {place.lstrip('.') or 'the top level'}: {cause}."


def _tidy(utterance: dict[str, Any], place: str) -> None:
    """Accept what a person who edits the file would write."""
    speaker = utterance.get("speaker")
    if type(speaker) is int:
        utterance["speaker"] = str(speaker)
    elif isinstance(speaker, str):
        utterance["speaker"] = speaker.strip() or None
    for key in ("start", "end"):
        if isinstance(time := utterance.get(key), str):
            try:
                utterance[key] = seconds(time) if time else None
            except InputError as error:
                raise InputError(f"At {place}.{key}: {error}") from None
    if isinstance(label := utterance.get("emotion"), str):
        utterance["emotion"] = emotion_named(label)
        if label.strip() and not utterance["emotion"]:
            raise InputError(f"At {place}.emotion: {quote(label)} is not one of {SEVEN}, or null.")
