"""From files, folders and tables to conversations, each with a name and a lasting identity."""

import hashlib
import os
import pickle
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import cast

from moodline.batch.outcome import Failure
from moodline.dialogue import Dialogue
from moodline.errors import InputError
from moodline.readers import SUFFIXES, DialogueSource, read_dialogues
from moodline.readers.notes import counted, listing
from moodline.readers.recordings import RECORDING_SUFFIXES
from moodline.readers.sources import DataFrame
from moodline.renaming import rename
from moodline.render import FORMATS
from moodline.settings import Settings

type Sources = DialogueSource | Iterable[DialogueSource]

STATE_FOLDER = ".moodline"
"""Marks a folder of reports, and holds the record of what was written there."""


@dataclass(frozen=True)
class Item:
    """One conversation."""

    content: Dialogue | Path
    """A recording stays a path, so that it is transcribed by a worker and only if need be."""
    digest: str
    file: str | None
    key: str
    """Tells it from the file's other conversations, from one run to the next."""
    label: str
    stem: str
    """What to call its reports, if that name is free."""
    share: float
    """Its part of its source, for progress."""


class Inputs:
    """Reads one source at a time."""

    def __init__(
        self, sources: Sources, settings: Settings, is_output: Callable[[str], bool]
    ) -> None:
        self._settings = settings
        self._is_output = is_output
        self._passed_over: list[str] = []
        self._unused_names = set(settings.rename)
        self._objects: list[DialogueSource] = []
        self.files: dict[str, str] = {}
        """Each file's real path, and the absolute path that it was found by."""
        self._unreadable: list[Failure] = []
        for source in _several(sources):
            if not isinstance(source, str | PathLike) or source == "-":
                self._objects.append(source)
                continue
            path = Path(source).absolute()
            for file in self._walk(path) if os.path.isdir(path) else [path]:  # noqa: PTH112
                self.files.setdefault(os.path.realpath(file), os.path.normpath(file))
        self.has_recordings = any(map(_is_recording, self.files.values()))
        if not len(self) and not self._unreadable:
            raise InputError(" ".join(["Found no conversations to read.", *self.notes()]))

    def __len__(self) -> int:
        return len(self.files) + len(self._objects)

    def __iter__(self) -> Iterator[Item | Failure]:
        yield from self._unreadable
        longer = _telling_apart(self.files.values())
        for real, found in self.files.items():
            yield from self._read(found, real, longer.get(found) or Path(found).name)
        for number, source in enumerate(self._objects, 1):
            yield from self._read(source, None, f"Input {number}")

    def notes(self) -> list[str]:
        notes = []
        if self._passed_over:
            count = counted(len(self._passed_over), "item")
            notes.append(f"Passed over {count}, not taken as input: {listing(self._passed_over)}.")
        if self._unused_names and len(self) and not self.has_recordings:
            notes.append(f"No speaker to rename is called {listing(sorted(self._unused_names))}.")
        return notes

    def _walk(self, top: Path) -> Iterator[Path]:
        seen = set()
        for place, folders, names in os.walk(top, onerror=self._note_unreadable, followlinks=True):
            folder = Path(place)
            real = folder.resolve()
            other_reports = STATE_FOLDER in folders and not self._is_output(str(real))
            # A link can lead back up.
            if real in seen or (STATE_FOLDER in folders and folder != top):
                if other_reports:
                    self._passed_over.append(f"{folder.relative_to(top)}{os.sep}")
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(filter(_is_visible, folders))
            copies = _copies(names) if other_reports else set()
            for name in sorted(filter(_is_visible, names)):
                if name in copies or self._is_output(str(real / name)):
                    continue
                if Path(name).suffix.lower() in SUFFIXES:
                    yield folder / name
                else:
                    self._passed_over.append(str(folder.relative_to(top) / name))

    def _note_unreadable(self, error: OSError) -> None:
        cause = f"Can't read the folder: {error.strerror}."
        self._unreadable.append(Failure(str(error.filename), cause, bad_input=True))

    def _read(
        self, source: DialogueSource, file: str | None, label: str
    ) -> Iterator[Item | Failure]:
        stem = os.path.splitext(label)[0]  # noqa: PTH122
        try:
            if file and _is_recording(str(source)):
                yield Item(Path(str(source)), _recording_digest(file), file, "", label, stem, 1)
                return
            # The reader would refuse a file that lacks one of the names.
            dialogues = read_dialogues(source, replace(self._settings, rename={}))
            # Waiting like this, a table's conversations take little memory beside the models.
            packed = [zlib.compress(pickle.dumps(dialogue), 1) for dialogue in dialogues]
        except Exception as error:
            yield Failure.of(label, error)
            return
        share = 1 / len(packed)
        repeats: Counter[str] = Counter()
        for data in packed:
            dialogue: Dialogue = pickle.loads(zlib.decompress(data))
            self._unused_names.difference_update(dialogue.speakers)
            dialogue = renamed_where_present(dialogue, self._settings.rename)
            digest = hashlib.sha256(repr(dialogue.model_dump()).encode()).hexdigest()
            key = dialogue.source.conversation or ""
            repeats[key] += 1
            if repeats[key] > 1:
                key = f"{key} #{repeats[key]}".lstrip()
            if not file and dialogue.source.name:
                label, stem = dialogue.source.name, Path(dialogue.source.name).stem
            yield Item(
                content=dialogue,
                digest=digest,
                file=file,
                # With no file, nothing but its content says that it is the same one as last time.
                key=key if file else f"{key} {digest} {label}",
                label=f"{label} · {key}" if key else label,
                stem=f"{stem}-{key}" if key and not stem.endswith(f"-{key}") else stem,
                share=share,
            )


def renamed_where_present(dialogue: Dialogue, names: Mapping[str, str]) -> Dialogue:
    present = {old: new for old, new in names.items() if old in dialogue.speakers}
    return rename(dialogue, present) if present else dialogue


def _several(sources: Sources) -> list[DialogueSource]:
    if isinstance(sources, str | PathLike | Dialogue | DataFrame):
        return [sources]
    items = list(sources)
    is_table = items and isinstance(items[0], Mapping)
    return cast(list[DialogueSource], [items] if is_table else items)


def _telling_apart(files: Iterable[str]) -> dict[str, str]:
    """For files that share a name, as much of each path as differs."""
    by_name = defaultdict(list)
    for file in files:
        by_name[Path(file).name.casefold()].append(file)
    labels: dict[str, str] = {}
    for group in by_name.values():
        if len(group) > 1:
            one_drive = len({Path(file).drive for file in group}) == 1
            shared = os.path.commonpath(group) if one_drive else ""
            labels |= {file: Path(file[len(shared) :]).as_posix().lstrip("/") for file in group}
    return labels


def _copies(names: list[str]) -> set[str]:
    """In a folder of reports, the files that only show what its JSON files hold."""
    stems = ["index", *(name.removesuffix(".json") for name in names if name.endswith(".json"))]
    return {stem + suffix for stem in stems for suffix in FORMATS if suffix != ".json"}


def _is_visible(name: str) -> bool:
    # Word and Excel keep a "~$" file beside a document that is open.
    return not name.startswith((".", "~$", "__MACOSX"))


def _is_recording(file: str) -> bool:
    return Path(file).suffix.lower() in RECORDING_SUFFIXES


def _recording_digest(file: str) -> str:
    try:
        status = Path(file).stat()
    except OSError as error:
        raise InputError(f"Can't read it: {error.strerror}.") from None
    return f"{status.st_size} {status.st_mtime_ns}"
