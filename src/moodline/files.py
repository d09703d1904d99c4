"""Where Moodline keeps files, and how it writes them."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """A folder in the cache that only this user can enter."""
    root = Path(os.environ.get("MOODLINE_CACHE") or user_cache_path("moodline"))
    folder = root / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at, which becomes `path` only once it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".moodline-") as scratch:
        draft = Path(scratch) / path.name
        yield draft
        if path.is_file():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
