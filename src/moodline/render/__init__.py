"""Reports as files. The extension of a path picks the format."""

import os
from importlib import import_module
from os import PathLike
from pathlib import Path

from moodline.dialogue import Dialogue
from moodline.errors import InputError
from moodline.files import replacing
from moodline.render.json_text import to_json
from moodline.render.outline import as_report

__all__ = ["FORMATS", "check_destination", "encode", "save", "to_json"]

# Each module has `encode(report, path) -> bytes`, and is imported only when it is needed.
_ENCODERS = {
    ".json": "json_text",
    ".md": "markdown",
    ".html": "page",
    ".csv": "table",
    ".svg": "figure",
    ".png": "figure",
}
FORMATS = tuple(_ENCODERS)


def save(report: Dialogue, path: str | PathLike[str]) -> None:
    """Write a report, or a bare dialogue. The file appears whole or not at all."""
    path = Path(path)
    check_destination(path)
    write(path, encode(report, path))


def encode(report: Dialogue, path: Path) -> bytes:
    """What `save` would write at `path`, whose extension must be one of FORMATS."""
    encoder = import_module(f"{__name__}.{_ENCODERS[path.suffix.lower()]}")
    content: bytes = encoder.encode(as_report(report), path)
    return content


def check_destination(path: str | PathLike[str]) -> None:
    """Refuse a path that `save` could not write, so that a long run fails before it starts."""
    path = Path(path)
    try:
        cause = _obstacle(path)
    except OSError as error:
        cause = error.strerror
    if cause:
        raise InputError(f"Can't write {path}: {cause}.")


def write(path: Path, content: bytes) -> None:
    try:
        with replacing(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror or error}.") from error


def _obstacle(path: Path) -> str | None:
    if path.is_dir():
        return "it is a folder"
    if path.suffix.lower() not in FORMATS:
        return f"its name must end in one of {', '.join(FORMATS)}"
    if not path.parent.is_dir():
        return f"there is no folder {path.parent}"
    if not os.access(path.parent, os.W_OK | os.X_OK):
        return "its folder is read-only"
    if path.exists() and not os.access(path, os.W_OK):
        return "the file is read-only"
    return None
