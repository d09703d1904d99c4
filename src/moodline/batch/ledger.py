"""The record of what was written in a folder, and from what. It outlives a kill."""

import json
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from moodline.errors import InputError

# With one writer, a write-ahead log needs no shared memory, so it works on network drives too.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS entries (
    folded_name TEXT PRIMARY KEY, name TEXT, file BLOB, relative_file BLOB, key TEXT,
    fingerprint TEXT, written TEXT, replaced TEXT, overview TEXT
);
CREATE INDEX IF NOT EXISTS by_file ON entries (file, key);
CREATE INDEX IF NOT EXISTS by_relative_file ON entries (relative_file, key);
"""
_SELECT = "SELECT name, file, key, fingerprint, written, replaced, overview FROM entries"


@dataclass
class Entry:
    name: str
    """Of its files, without the extension."""
    file: str | None = None
    key: str = ""
    fingerprint: str = ""
    """Of the input and the settings."""
    written: dict[str, str] = field(default_factory=dict)
    """By extension, the digest of the file that goes with this fingerprint."""
    replaced: dict[str, str] = field(default_factory=dict)
    """The digest of an earlier file, which a kill may have left in its place."""
    overview: str = ""


class Ledger:
    def __init__(self, path: Path, folder: Path) -> None:
        self._folder = folder
        try:
            self._database = sqlite3.connect(path, isolation_level=None)
            self._database.executescript(_SCHEMA)
        except sqlite3.Error as error:
            raise InputError(f"Can't use {path}: {error}. Choose another folder.") from None

    def find(self, file: str | None, key: str) -> Entry | None:
        """Found whether the folder has moved alone, or along with the input."""
        query = f"{_SELECT} WHERE file = ?1 AND key = ?3 OR relative_file = ?2 AND key = ?3"
        entries = self._select(query, *self._places(file), key)
        return min(entries, key=lambda entry: entry.file != file, default=None)

    def named(self, name: str) -> Entry | None:
        return next(self._select(f"{_SELECT} WHERE folded_name = ?", name.casefold()), None)

    def put(self, entry: Entry) -> None:
        names = entry.name.casefold(), entry.name, *self._places(entry.file), entry.key
        state = entry.fingerprint, json.dumps(entry.written), json.dumps(entry.replaced)
        try:
            self._database.execute(
                "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*names, *state, entry.overview),
            )
        except sqlite3.Error as error:
            raise InputError(f"Can't write in {self._folder}: {error}.") from None

    def __iter__(self) -> Iterator[Entry]:
        return self._select(f"{_SELECT} ORDER BY file, key")

    def close(self) -> None:
        self._database.close()

    def _places(self, file: str | None) -> tuple[bytes, bytes]:
        if not file:
            return b"", b""
        same_drive = Path(file).drive == self._folder.drive
        relative = os.path.relpath(file, self._folder) if same_drive else file
        return os.fsencode(file), os.fsencode(relative)

    def _select(self, query: str, *values: str | bytes) -> Iterator[Entry]:
        for name, file, key, fingerprint, *digests, overview in self._database.execute(
            query, values
        ):
            written, replaced = map(json.loads, digests)
            yield Entry(
                name, os.fsdecode(file) or None, key, fingerprint, written, replaced, overview
            )
