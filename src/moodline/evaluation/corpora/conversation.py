"""What every corpus loader gives, and what they share."""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from os import PathLike
from pathlib import Path

from moodline.dialogue import Dialogue, Media, Topic
from moodline.errors import InputError

Location = str | PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Conversation:
    """One dialogue of a corpus, with the topics or emotions that the corpus gives it."""

    id: str
    dialogue: Dialogue
    abstract: str = ""
    """The reference summary, where the corpus has one."""
    decisions: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    extract: list[int] = field(default_factory=list)
    """The utterances of the extractive summary."""
    decision_lines: list[int] = field(default_factory=list)
    action_lines: list[int] = field(default_factory=list)
    labels: list[str | None] = field(default_factory=list)
    """The corpus's own emotion labels, including those that Moodline has no name for."""

    @property
    def media(self) -> list[Media]:
        """The recordings that were found, whole or a clip per utterance."""
        return self.dialogue.source.media


def topics_from_starts(titles: Mapping[int, str], length: int) -> list[Topic]:
    """Topics that each run to the next one's start, the first from utterance 0."""
    starts = sorted(start for start in titles if start < length)
    edges = [0, *starts[1:], length]
    return [
        Topic(first=first, last=end - 1, title=titles[start])
        for start, first, end in zip(starts, edges, edges[1:], strict=False)
    ]


def find_root(path: Location, marker: str, expected: str) -> Traversable:
    """The folder, at or a little below this folder or zip, that holds `marker`."""
    path = Path(path).expanduser()
    level: list[Traversable] = []
    if path.is_dir():
        level = [path]
    elif zipfile.is_zipfile(path):
        level = [zipfile.Path(path)]
    for _ in range(3):
        for folder in level:
            if (folder / marker).is_dir() or (folder / marker).is_file():
                return folder
        level = [child for folder in level for child in folder.iterdir() if child.is_dir()]
    raise wrong_path(path, expected)


def wrong_path(path: Path, expected: str) -> InputError:
    problem = "is not the corpus" if path.exists() else "doesn't exist"
    return InputError(f"{path} {problem}. Expected {expected}")


def check_split(split: str, known: tuple[str, ...], corpus: str) -> None:
    if split not in known:
        raise InputError(f"{corpus} has no split {split!r}. Choose from: {', '.join(known)}.")


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn the failures of parsing a damaged file into a message that names it."""
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, SyntaxError, zipfile.BadZipFile) as error:
        raise InputError(f"Can't read {what}: {type(error).__name__}: {error}") from error
