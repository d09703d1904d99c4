"""The functions that mirror the commands. Their keyword arguments are the commands' options."""

from collections.abc import Iterator
from os import PathLike
from typing import Unpack

from moodline.agents import Agents
from moodline.dialogue import Dialogue
from moodline.readers import DialogueSource, load_report, read_dialogue, read_dialogues
from moodline.report import Report
from moodline.settings import Options, Settings


def read(source: DialogueSource | None = None, **options: Unpack[Options]) -> Dialogue:
    """The utterances of one conversation. With no source, `media` gives a file per speaker."""
    settings = Settings(**options)
    if source is None:
        from moodline.readers.recordings import read_tracks
        from moodline.renaming import rename

        return rename(read_tracks(settings), settings.rename)
    return read_dialogue(source, settings)


def read_all(source: DialogueSource, **options: Unpack[Options]) -> Iterator[Dialogue]:
    """Each conversation of a source that holds several, such as a table with an id column."""
    return read_dialogues(source, Settings(**options))


def analyze(
    source: DialogueSource | None = None,
    *,
    agents: Agents | None = None,
    **options: Unpack[Options],
) -> Report:
    """Add emotions, topics and arcs. The default method needs no LLM for this."""
    from moodline.pipeline import Pipeline

    with Pipeline(Settings(**options), agents) as pipeline:
        return pipeline.analyze(read(source, **options))


def summarize(
    source: DialogueSource | None = None,
    *,
    agents: Agents | None = None,
    **options: Unpack[Options],
) -> Report:
    """Analyze, then add the summaries, decisions and actions."""
    from moodline.pipeline import Pipeline

    with Pipeline(Settings(**options), agents) as pipeline:
        return pipeline.summarize(read(source, **options))


def load(path: str | PathLike[str]) -> Report:
    """A saved report, whole."""
    return load_report(path)
