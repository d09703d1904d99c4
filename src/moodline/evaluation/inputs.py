"""Outputs and references on disk, paired by file name."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from moodline.dialogue import Dialogue, Emotion
from moodline.errors import InputError
from moodline.evaluation.cases import Case, summary_of
from moodline.evaluation.corpora import Conversation, find_corpus
from moodline.evaluation.tables import FORMATS
from moodline.readers import SUFFIXES, read_dialogue
from moodline.readers.detect import decode
from moodline.readers.limits import check_size
from moodline.render import check_destination
from moodline.settings import Settings

MOST_WORDS = 20_000
_OUTPUT_SUFFIXES = (".json", ".txt")


def check_output(output: Path, sources: Sequence[Path]) -> None:
    """Refuse a path that scores can't be written to, or that would replace an input."""
    if output.suffix.lower() not in FORMATS:
        raise InputError(f"Can't write {output}: its name must end in one of {', '.join(FORMATS)}.")
    check_destination(output)
    if output.exists() and any(
        source.exists() and (source.samefile(output) or source.samefile(output.parent))
        for source in sources
    ):
        raise InputError(f"{output} is among the inputs. Write to another path.")


def read_references(
    path: Path | None, corpus: str | None, split: str
) -> tuple[Iterable[Conversation] | None, Mapping[Emotion, Emotion]]:
    """A corpus or labelled transcripts, and the emotions that they don't tell apart."""
    if path is None:
        if corpus:
            raise InputError("--corpus needs the corpus's path as --reference.")
        return None, {}
    if corpus:
        found = find_corpus(corpus)
        return found.load(path, split), found.merges
    return [_reference(name, file) for name, file in _files([path], SUFFIXES).items()], {}


def _reference(name: str, file: Path) -> Conversation:
    dialogue = read_dialogue(file, Settings())
    return Conversation(id=name, dialogue=dialogue, abstract=summary_of(dialogue) or "")


def read_cases(
    outputs: Sequence[Path],
    references: Iterable[Conversation] | None,
    abstracts: Path | None = None,
) -> list[Case]:
    """A case per output. Without references, a report's prose is held to its own labels."""
    files = _files(outputs, _OUTPUT_SUFFIXES)
    known = None if references is None else _paired(files, {one.id: one for one in references})
    given = _paired(files, _files([abstracts], (".txt",))) if abstracts else {}
    cases = []
    for name, file in files.items():
        analysis: Dialogue | None = None
        if file.suffix.lower() == ".json":
            analysis = read_dialogue(file, Settings())
        if known:
            reference = known[name]
        elif analysis:
            reference = Conversation(id=name, dialogue=analysis)
        else:
            raise InputError(
                f"{file} is plain text, so it needs a --reference to be scored against."
            )
        cases.append(
            Case(
                name=file.name,
                reference=reference.dialogue,
                summary=summary_of(analysis) if analysis else _text(file),
                analysis=analysis if known else None,
                abstract=_text(given[name]) if given else reference.abstract,
            )
        )
    return cases


def _paired[Item](outputs: Mapping[str, Path], others: Mapping[str, Item]) -> dict[str, Item]:
    if len(outputs) == len(others) == 1:
        return dict(zip(outputs, others.values(), strict=True))
    for name, file in outputs.items():
        if name not in others:
            raise InputError(
                f"No reference is named {name!r}, as {file} needs. "
                f"Their names are like: {', '.join(list(others)[:3])}."
            )
    return {name: others[name] for name in outputs}


def _files(paths: Sequence[Path], suffixes: Iterable[str]) -> dict[str, Path]:
    """The files, and those in the folders, by their names without an extension."""
    files: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} doesn't exist.")
        found = [path]
        if path.is_dir():
            found = sorted(f for f in path.glob("[!.]*") if f.suffix.lower() in suffixes)
        if not found:
            raise InputError(f"{path} holds no {' or '.join(sorted(suffixes))} file.")
        for file in found:
            if files.setdefault(file.stem, file) != file:
                raise InputError(f"{files[file.stem]} and {file} are both named {file.stem!r}.")
    return files


def _text(file: Path) -> str:
    check_size(file.stat().st_size, file.name)
    try:
        text = decode(file.read_bytes()).lstrip("\ufeff")
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if len(text.split()) > MOST_WORDS:
        raise InputError(f"{file} has over {MOST_WORDS:,} words, too many for a summary.")
    return text
