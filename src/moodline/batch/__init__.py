"""Many conversations in one run: a report for each, and an index across them."""

from collections.abc import Sequence
from os import PathLike
from typing import Unpack

from moodline.batch.inputs import Sources
from moodline.batch.outcome import Failure, Outcome
from moodline.batch.run import run_corpus
from moodline.settings import Options, Settings

__all__ = ["Failure", "Outcome", "analyze_many", "summarize_many"]


def analyze_many(
    sources: Sources,
    folder: str | PathLike[str],
    *,
    formats: str | Sequence[str] = ("json", "html"),
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Outcome:
    """Analyze each conversation in some files, folders or tables, and write reports to `folder`.

    Work that an earlier run finished is kept. A conversation that fails is listed in the outcome;
    what would fail them all, such as a dead server, raises. `scheduler` is a Dask address.
    """
    return run_corpus("analyze", sources, folder, formats, scheduler, Settings(**options))


def summarize_many(
    sources: Sources,
    folder: str | PathLike[str],
    *,
    formats: str | Sequence[str] = ("json", "html"),
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Outcome:
    """As `analyze_many`, with the summaries."""
    return run_corpus("summarize", sources, folder, formats, scheduler, Settings(**options))
