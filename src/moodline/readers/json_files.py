"""JSON and JSON Lines, handed to the reader for their shape."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json

from moodline.dialogue import Dialogue
from moodline.errors import InputError
from moodline.readers.columns import find_header
from moodline.readers.limits import MAX_NESTING
from moodline.readers.notes import listing
from moodline.readers.saved import read_saved
from moodline.readers.speech_json import read_speech_json
from moodline.readers.tables import read_records


def looks_like_json(text: str) -> bool:
    return re.match(r'\s*(?:\{\s*["}]|\[\s*[{\]]|\[\s*\[\s*[\[{"])', text) is not None


def read_json(text: str, chosen: Mapping[str, str]) -> list[Dialogue]:
    document, format = _parse(text)
    if isinstance(document, dict):
        return _read_object(document, chosen)
    if not isinstance(document, list) or not document:
        raise InputError("The JSON holds no utterances.")
    if not all(isinstance(item, dict) and _holds_conversation(item) for item in document):
        return read_records(document, format, chosen)
    dialogues = []
    for number, item in enumerate(document, 1):
        name = next((item[key] for key in item if re.fullmatch(r"(\w+_)?id", key)), number)
        try:
            found = _read_object(item, chosen)
        except InputError as error:
            raise InputError(f"Conversation {number}: {error}") from None
        for dialogue in found:
            dialogue.source.conversation = dialogue.source.conversation or str(name)
        dialogues += found
    return dialogues


def _parse(text: str) -> tuple[Any, str]:
    try:
        return from_json(text), "JSON"
    except ValueError as error:
        if "trailing characters" not in str(error):
            raise _invalid(str(error)) from None
        whole_error = error
    items: list[Any] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            items += [from_json(line)] if line.strip() else []
        except ValueError as error:
            cause = str(error).replace("line 1 ", f"line {number} ") if items else str(whole_error)
            raise _invalid(cause) from None
    return items, "JSON Lines"


def _invalid(cause: str) -> InputError:
    if "recursion limit" in cause:
        return InputError(f"The JSON is nested over the limit of {MAX_NESTING} levels.")
    return InputError(f"The JSON is not valid: {cause}.")


def _read_object(document: dict[str, Any], chosen: Mapping[str, str]) -> list[Dialogue]:
    version = document.get("format")
    if isinstance(version, int | float) and version > 1:
        raise InputError(
            f"This is in format {version}, and this Moodline reads format 1. Upgrade Moodline."
        )
    records = _records(document, chosen)
    if not (chosen and records) and (transcript := read_speech_json(document)):
        return [transcript.dialogue()]
    if "utterances" in document and (version == 1 or not _is_foreign(document, records, chosen)):
        return [read_saved(document)]
    if records:
        return read_records(records, "JSON", chosen)
    if find_header([list(document)], chosen):
        return read_records([document], "JSON", chosen)
    raise InputError(
        'This JSON is no transcript that Moodline knows. The least it needs is {"utterances": '
        f'[{{"speaker": "A", "text": "..."}}]}}, and it has {listing(document, 8) or "no keys"}.'
    )


def _records(document: dict[str, Any], chosen: Mapping[str, str]) -> list[Any]:
    """The object's list of things said, under whatever key."""
    lists = [
        value
        for key, value in document.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
        if key == "utterances" or "utterances" not in document
        if key not in ("words", "tokens") and find_header([list(value[0])], chosen)
    ]
    return max(lists, key=len, default=[])


def _holds_conversation(item: dict[str, Any]) -> bool:
    return bool(item.keys() & {"utterances", "segments", "turns", "messages", "monologues"}) or any(
        isinstance(item.get(key), list) for key in ("dialogue", "dialog", "conversation")
    )


def _is_foreign(document: dict[str, Any], records: list[Any], chosen: Mapping[str, str]) -> bool:
    """Whether another program wrote this, with keys such as `Speaker` or a summary in words."""
    match document:
        case (
            {"participants": [str(), *_]}
            | {"summary": str()}
            | {"source": str()}
            | {"format": str()}
        ):
            return True
    header = find_header([list(records[0])], chosen) if records else None
    return header is not None and any(
        header.names[column] != role or role in ("topic", "conversation")
        for role, column in header.roles.items()
    )
