"""`analyze` and `summarize` with a folder as their output."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import typer

from moodline import batch, progress
from moodline.cli.options import chosen
from moodline.render.words import count, one_line


def run_batch(
    stage: Literal["analyze", "summarize"],
    files: Sequence[str],
    folder: Path,
    parameters: Mapping[str, Any],
) -> None:
    run = batch.analyze_many if stage == "analyze" else batch.summarize_many
    formats, scheduler = parameters["formats"], parameters["scheduler"]
    with progress.shown():
        outcome = run(files, folder, formats=formats, scheduler=scheduler, **chosen(parameters))
    for line in _account(outcome):
        print(one_line(line), file=sys.stderr)
    if parameters["json"]:
        print(json.dumps(asdict(outcome), indent=2, default=str))
    raise typer.Exit(outcome.exit_status)


def _account(outcome: batch.Outcome) -> list[str]:
    totals = [f"Wrote {count(outcome.written, 'report')}"]
    if outcome.kept:
        totals.append(f"{outcome.kept:,} already done")
    if outcome.failures:
        totals.append(f"{len(outcome.failures):,} failed")
    failures = [
        f"Failed: {failure.name}: {failure.cause.removeprefix(f'{failure.name}: ')}"
        for failure in outcome.failures
    ]
    return [*outcome.notes, *failures, f"{', '.join(totals)}. See {outcome.index}"]
