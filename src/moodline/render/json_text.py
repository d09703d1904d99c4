"""A report as JSON that a person can correct: one utterance or sentence a line."""

import json
from pathlib import Path

from pydantic import JsonValue

from moodline.dialogue import Dialogue
from moodline.render.outline import as_report
from moodline.report import Report

# json leaves these as they are, and a terminal or an editor would act on them.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def encode(report: Report, path: Path) -> bytes:
    return to_json(report).encode(errors="replace")


def to_json(report: Dialogue) -> str:
    """The report's JSON, ending in a newline."""
    return _lay_out(to_data(as_report(report)), "").translate(_ESCAPES) + "\n"


def to_data(report: Report) -> dict[str, JsonValue]:
    data = report.model_dump()
    for utterance in data["utterances"]:
        for optional in ("inferred", "signals"):
            if not utterance[optional]:
                del utterance[optional]
    return data


def _lay_out(value: JsonValue, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict) and "text" not in value and any(map(_is_block, value.values())):
        items = [f"{_inline(key)}: {_lay_out(item, inner)}" for key, item in value.items()]
        opening, closing = "{}"
    elif isinstance(value, list) and _is_block(value):
        items = [_lay_out(item, inner) for item in value]
        opening, closing = "[]"
    else:
        return _inline(value)
    return f"{opening}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{closing}"


def _is_block(value: JsonValue) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, dict) for item in value)
    return isinstance(value, dict)


def _inline(value: JsonValue) -> str:
    return json.dumps(value, ensure_ascii=False)
