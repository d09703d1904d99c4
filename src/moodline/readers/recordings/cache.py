"""Transcriptions kept by the content of their recordings."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from moodline import files
from moodline.dialogue import Dialogue

_VERSION = 1
"""Raise it when the same sound would be transcribed differently."""


def cached(paths: Sequence[Path], choices: object, transcribe: Callable[[], Dialogue]) -> Dialogue:
    """The stored result for these files and choices, or a new one."""
    # Notes quote a file's name, so it is part of the key.
    contents = [(path.name, _digest(path)) for path in paths]
    key = hashlib.sha256(repr((_VERSION, contents, choices)).encode()).hexdigest()
    entry = files.cache_folder("transcripts") / f"{key}.json"
    with suppress(OSError, ValueError):
        return Dialogue.model_validate_json(entry.read_bytes())
    dialogue = transcribe()
    with files.replacing(entry) as draft:
        draft.write_text(dialogue.model_dump_json(), encoding="utf-8")
    return dialogue


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
