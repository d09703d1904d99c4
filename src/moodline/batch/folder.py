"""The folder of reports. It replaces only files that it wrote, and only as it wrote them."""

import hashlib
import os
import re
import shutil
import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from moodline import progress, render
from moodline.batch.inputs import STATE_FOLDER, Item
from moodline.batch.ledger import Entry, Ledger
from moodline.batch.outcome import Failure
from moodline.errors import InputError
from moodline.render.corpus import Overview, overview, save_index
from moodline.render.words import one_line
from moodline.report import Report

State = Literal["missing", "current", "stale", "edited"]

_INDEX = "index"
_INDEX_FORMATS = (".csv", ".html")
_NAME_BYTES = 120
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|index", re.I)


@contextmanager
def opened_folder(path: Path, formats: Sequence[str]) -> Iterator[ReportFolder]:
    """The folder, for this run alone."""
    with ExitStack() as stack:
        lock = FileLock(path / STATE_FOLDER / "lock")
        try:
            (path / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(lock.acquire(blocking=False))
            except Timeout:
                progress.announce(f"Waiting for another run to finish in {path}.")
                stack.enter_context(lock.acquire())
        except OSError as error:
            raise InputError(f"Can't write in {path}: {error.strerror}.") from None
        for draft in path.glob(".moodline-*"):
            shutil.rmtree(draft, ignore_errors=True)
        ledger = Ledger(path / STATE_FOLDER / "ledger.sqlite", path.resolve())
        stack.callback(ledger.close)
        yield ReportFolder(path.resolve(), formats, ledger)


class ReportFolder:
    def __init__(self, path: Path, formats: Sequence[str], ledger: Ledger) -> None:
        self.inputs: Container[str] = ()
        """The real paths of the files that this run reads."""
        self._path = path
        self._formats = formats
        self._ledger = ledger
        self._listed: set[str] = set()

    def holds(self, path: str) -> bool:
        """Whether a real path is this folder, or a file that a run wrote in it."""
        file = Path(path)
        entry = self._ledger.named(file.stem) if file.parent == self._path else None
        return file == self._path or bool(entry and file.suffix in entry.written | entry.replaced)

    def entry(self, item: Item) -> Entry:
        """The item's entry from an earlier run, or a new one under a free name."""
        entry = self._ledger.find(item.file, item.key)
        if entry is None or entry.name == _INDEX:
            entry = Entry(self._free_name(item.stem), item.file, item.key)
        elif entry.file == item.file:
            return entry
        entry.file = item.file
        self._ledger.put(entry)
        return entry

    def due(self, entry: Entry, fingerprint: str) -> list[str]:
        """The formats to write. Raises InputError where that would destroy something."""
        unchanged = entry.fingerprint == fingerprint
        due = []
        for suffix in dict.fromkeys([*self._formats, *entry.written, *entry.replaced]):
            state = self._state(entry, suffix)
            if unchanged and suffix in entry.written and state in ("current", "edited"):
                continue
            if state != "missing" or suffix in self._formats:
                self._check_replaceable(entry, suffix, state)
                due.append(suffix)
        return due

    def saved_json(self, entry: Entry, fingerprint: str) -> Path | None:
        """The finished report, from which other formats can be made with no model."""
        usable = entry.fingerprint == fingerprint and ".json" in entry.written
        whole = usable and self._state(entry, ".json") in ("current", "edited")
        return self._file(entry, ".json") if whole else None

    def keep(self, entry: Entry) -> None:
        self._listed.add(entry.name)

    def draft(self, entry: Entry, fingerprint: str, report: Report) -> dict[str, bytes]:
        due = self.due(entry, fingerprint)
        return {suffix: render.encode(report, self._file(entry, suffix)) for suffix in due}

    def describe(self, entry: Entry, report: Report, title: str) -> Entry:
        """The entry with its row of the index."""
        suffix = ".html" if ".html" in self._formats else self._formats[0]
        row = overview(report, entry.name + suffix).model_copy(update={"title": one_line(title)})
        return replace(entry, overview=row.model_dump_json())

    def write(self, entry: Entry, fingerprint: str, contents: Mapping[str, bytes]) -> None:
        """Record the files first, so that after a kill each is known, old or new."""
        kept = entry.written if entry.fingerprint == fingerprint else {}
        written = kept | {suffix: _digest(content) for suffix, content in contents.items()}
        old = {suffix: self._digest_on_disk(entry, suffix) for suffix in contents}
        replaced = {suffix: digest for suffix, digest in old.items() if digest}
        self._ledger.put(
            replace(entry, fingerprint=fingerprint, written=written, replaced=replaced)
        )
        for suffix, content in contents.items():
            render.write(self._file(entry, suffix), content)
        self.keep(entry)

    def check_index(self) -> Entry:
        entry = self._ledger.named(_INDEX) or Entry(_INDEX)
        for suffix in _INDEX_FORMATS:
            self._check_replaceable(entry, suffix, self._state(entry, suffix))
        return entry

    def write_index(self, failures: Sequence[Failure]) -> None:
        entry, drafts = self.check_index(), self._path / STATE_FOLDER
        causes = [(one_line(failure.name), one_line(failure.cause)) for failure in failures]
        save_index(self._overviews(), causes, drafts)
        files = {suffix: drafts / f"{_INDEX}{suffix}" for suffix in _INDEX_FORMATS}
        self.write(entry, "", {suffix: file.read_bytes() for suffix, file in files.items()})
        for file in files.values():
            file.unlink()

    def _overviews(self) -> Iterator[Overview]:
        """This run's conversations, and those of earlier runs whose files are still there."""
        for entry in self._ledger:
            if not entry.overview:
                continue
            row = Overview.model_validate_json(entry.overview)
            if entry.name in self._listed or (
                entry.file
                and entry.file not in self.inputs
                and Path(entry.file).exists()
                and (self._path / row.link).exists()
            ):
                yield row

    def _check_replaceable(self, entry: Entry, suffix: str, state: State) -> None:
        file = self._file(entry, suffix)
        if str(file) in self.inputs:
            raise InputError(f"{file} is an input, so it isn't replaced. Choose another folder.")
        if state == "edited":
            ours = suffix in entry.written | entry.replaced
            raise InputError(
                f"{file} {'was edited' if ours else 'is not from this run'}, so it isn't replaced. "
                "Move or delete it, and run again."
            )

    def _state(self, entry: Entry, suffix: str) -> State:
        digest = self._digest_on_disk(entry, suffix)
        if digest is None:
            return "missing"
        if digest == entry.written.get(suffix):
            return "current"
        return "stale" if digest == entry.replaced.get(suffix) else "edited"

    def _digest_on_disk(self, entry: Entry, suffix: str) -> str | None:
        try:
            return _digest(self._file(entry, suffix).read_bytes())
        except FileNotFoundError:
            return None
        except OSError:
            return "unreadable"

    def _file(self, entry: Entry, suffix: str) -> Path:
        return self._path / f"{entry.name}{suffix}"

    def _free_name(self, stem: str) -> str:
        base = _safe_name(stem)
        # Ids in some scripts or symbols all come to one name, which counting up would crawl past.
        tag = _digest(os.fsencode(stem))[:6]
        numbered = (f"{base}-{n}" if n < 10 else f"{base}-{tag}-{n - 9}" for n in count(2))
        return next(name for name in chain([base], numbered) if self._is_free(name))

    def _is_free(self, name: str) -> bool:
        if _RESERVED.fullmatch(name) or self._ledger.named(name):
            return False
        return not any(os.path.lexists(self._path / f"{name}{end}") for end in self._formats)


def _safe_name(stem: str) -> str:
    """A file name that every system takes, and that leads nowhere else."""
    name = unicodedata.normalize("NFC", one_line(stem))
    name = re.sub(r'[<>:"/\\|?*]+', "-", name).encode()[:_NAME_BYTES].decode(errors="ignore")
    name = name.strip(" .-~") or "conversation"
    return name.replace(".", "-") if _RESERVED.fullmatch(name) else name


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
