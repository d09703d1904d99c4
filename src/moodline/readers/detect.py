"""From a file's bytes to the reader for its format. Content decides before the extension does."""

import re
import unicodedata
from collections.abc import Mapping

from charset_normalizer import from_bytes

from moodline.dialogue import Dialogue
from moodline.errors import InputError
from moodline.readers import captions, delimited, json_files, markup, office, tables
from moodline.readers.front_matter import HEADING
from moodline.readers.text import read_text

_UNSUPPORTED = {
    b"%PDF-": "PDF can't be read. Export the transcript as text or Word.",
    b"{\\rtf": "RTF can't be read. Save it as plain text or .docx.",
    b"\xd0\xcf\x11\xe0": "This is an old or password-protected Word or Excel file. "
    "Save it as .docx or .xlsx, without a password.",
    b"\x1f\x8b": "This file is compressed. Unpack it first.",
}
# Left to choose among all code pages, the library turns French and Portuguese into Czech.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x19]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\x1a]")


def read_bytes(data: bytes, suffix: str, chosen: Mapping[str, str]) -> list[Dialogue]:
    if not data.startswith(b"PK\x03\x04"):
        return _read_text(decode(data), suffix, chosen)
    content = office.unpack(data)
    if not isinstance(content, str):
        return tables.read_sheets(content, chosen)
    dialogues = _read_text(content, "", chosen)
    for dialogue in dialogues:
        dialogue.source.format = f"Word, {dialogue.source.format}"
    return dialogues


def decode(data: bytes) -> str:
    """A text file's content, or an InputError that says what kind of file it is instead."""
    for signature, message in _UNSUPPORTED.items():
        if data.startswith(signature):
            raise InputError(message)
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise InputError("This is a binary file, or text in an unknown encoding. Save it as UTF-8.")
    text = str(match)
    if control := _CONTROLS.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(
            f"Line {line} holds the control character {ord(control[0]):#04x}, "
            "so this is a binary file, or text that needs saving as UTF-8."
        )
    return text


def _tidy(text: str) -> str:
    """Without the invisible differences that would make one name two."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _read_text(text: str, suffix: str, chosen: Mapping[str, str]) -> list[Dialogue]:
    text = text.lstrip("\ufeff")
    if not text.strip():
        raise InputError("The file is empty.")
    if json_files.looks_like_json(text) or suffix in (".json", ".jsonl", ".ndjson"):
        return json_files.read_json(text, chosen)
    if suffix not in (".csv", ".tsv"):
        if captions.looks_like_captions(text):
            return [captions.read_captions(_tidy(text).replace(HEADING, "")).dialogue()]
        if markup.looks_like_html(text) or suffix in (".html", ".htm"):
            return [markup.read_html(text).dialogue()]
        if re.match(r"\s*<\?xml", text):
            raise InputError("XML can't be read. Export the transcript as text, captions or CSV.")
    separator, recognized = delimited.find_separator(text, chosen)
    if suffix in (".csv", ".tsv") or recognized > 1 or (chosen and recognized):
        rows = delimited.split_rows(text.replace(HEADING, ""), separator, chosen)
        return tables.read_table(rows, "TSV" if separator == "\t" else "CSV", chosen)
    if suffix in (".md", ".markdown") or markup.looks_like_markdown(text):
        text = markup.markdown_text(text)
    return [read_text(_tidy(text)).dialogue()]
