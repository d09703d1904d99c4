"""One run over a corpus. This process reads and writes; only the work between moves elsewhere."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from os import PathLike
from pathlib import Path

from moodline import progress, render
from moodline.batch.folder import ReportFolder, opened_folder
from moodline.batch.inputs import Inputs, Item, Sources
from moodline.batch.ledger import Entry
from moodline.batch.outcome import Failure, Outcome
from moodline.batch.pace import Pace
from moodline.batch.places import Place, Result, opened_place
from moodline.batch.worker import Job, Stage
from moodline.errors import InputError, MoodlineError
from moodline.llm.servers.address import Address
from moodline.readers import load_report
from moodline.report import Report
from moodline.settings import Settings

_LLM_SETTINGS = ("model", "server", "context")
_RECORDING_SETTINGS = ("rename", "speakers", "speech_model")
# These change no report, or change it only through the dialogue that was read.
_OTHER_SETTINGS = ("cache", "concurrency", "columns", "media")


def run_corpus(
    stage: Stage,
    sources: Sources,
    path: str | PathLike[str],
    formats: str | Sequence[str],
    scheduler: str | None,
    settings: Settings,
) -> Outcome:
    if settings.media:
        raise InputError("--media goes with one conversation, not with a folder of reports.")
    if not all(name.strip() for name in settings.rename.values()):
        raise InputError("--rename needs a new name that is not empty.")
    outcome = Outcome(Path(path) / "index.html")
    with opened_folder(Path(path), _suffixes(formats)) as folder:
        inputs = Inputs(sources, settings, folder.holds)
        folder.inputs = inputs.files
        folder.check_index()
        job = Job(stage, settings, inputs.has_recordings)
        with (
            opened_place(job, scheduler) as place,
            progress.task("Conversations", len(inputs)) as advance,
        ):
            run = _Run(job, folder, place, Pace(len(inputs), advance), outcome)
            try:
                for item in inputs:
                    run.take(item)
                run.wait_until_fewer_than(1)
            except MoodlineError, KeyboardInterrupt:
                if outcome.written:
                    with suppress(MoodlineError):
                        folder.write_index(outcome.failures)
                raise
        outcome.failures.sort(key=lambda failure: failure.name)
        outcome.notes = inputs.notes()
        folder.write_index(outcome.failures)
    return outcome


class _Run:
    def __init__(
        self, job: Job, folder: ReportFolder, place: Place, pace: Pace, outcome: Outcome
    ) -> None:
        self._folder = folder
        self._place = place
        self._pace = pace
        self._outcome = outcome
        self._recipes = {recording: _recipe(job, recording) for recording in (False, True)}
        self._under_way: dict[Result, tuple[Item, Entry]] = {}

    def take(self, item: Item | Failure) -> None:
        if isinstance(item, Failure):
            self._outcome.failures.append(item)
            return self._pace.passed(1)
        entry, fingerprint = self._folder.entry(item), self._fingerprint(item)
        try:
            due = self._folder.due(entry, fingerprint)
            saved = due and self._folder.saved_json(entry, fingerprint)
            report = load_report(saved) if saved else None
        except InputError as error:
            self._outcome.failures.append(Failure.of(item.label, error))
            return self._pace.passed(item.share)
        if not due:
            self._folder.keep(entry)
            self._outcome.kept += 1
            return self._pace.passed(item.share)
        if report:
            return self._finish(item, entry, report)
        self._under_way[self._place.submit(item)] = item, entry
        return self.wait_until_fewer_than(self._place.capacity)

    def wait_until_fewer_than(self, limit: int) -> None:
        """Write every report that is ready, and wait for more while too many are under way."""
        while self._under_way:
            full = len(self._under_way) >= limit
            ready = wait(self._under_way, None if full else 0, FIRST_COMPLETED).done
            if not ready:
                return
            # What went well is saved before an error ends the run.
            for result in sorted(ready, key=lambda one: one.cancelled() or bool(one.exception())):
                item, entry = self._under_way.pop(result)
                self._finish(item, entry, self._place.collect(item, result))

    def _finish(self, item: Item, entry: Entry, result: Report | Failure) -> None:
        self._pace.finished(item.share)
        if isinstance(result, Failure):
            return self._outcome.failures.append(result)
        fingerprint = self._fingerprint(item)
        try:
            contents = self._folder.draft(entry, fingerprint, result)
            entry = self._folder.describe(entry, result, item.label)
        except Exception as error:
            return self._outcome.failures.append(Failure.of(item.label, error))
        self._folder.write(entry, fingerprint, contents)
        self._outcome.written += 1
        return None

    def _fingerprint(self, item: Item) -> str:
        recipe = self._recipes[isinstance(item.content, Path)]
        return hashlib.sha256(f"{recipe} {item.digest}".encode()).hexdigest()[:32]


def _recipe(job: Job, recording: bool) -> str:
    """All but the input that decides a report."""
    chosen = asdict(job.settings)
    if job.settings.server and job.needs_llm:
        chosen["server"] = Address.parse(job.settings.server).root
    ignored = {
        *_OTHER_SETTINGS,
        *(() if job.needs_llm else _LLM_SETTINGS),
        *(() if recording else _RECORDING_SETTINGS),
    }
    deciding = {name: value for name, value in chosen.items() if name not in ignored}
    stamps = [_stamp(value) for name, value in deciding.items() if name.endswith("model") and value]
    recipe = [job.stage, version("moodline"), deciding, stamps]
    return json.dumps(recipe, sort_keys=True, default=str)


def _stamp(model: str) -> int | None:
    """When a model on this computer last changed, as it does when it is trained again."""
    try:
        path = Path(model).expanduser()
        return max(
            file.stat().st_mtime_ns for file in (path.iterdir() if path.is_dir() else [path])
        )
    except OSError, ValueError:
        return None


def _suffixes(formats: str | Sequence[str]) -> list[str]:
    names = formats.replace(",", " ").split() if isinstance(formats, str) else formats
    suffixes = list(dict.fromkeys(f".{name.lower().lstrip('.')}" for name in names))
    if not suffixes or not set(suffixes) <= set(render.FORMATS):
        known = ", ".join(suffix[1:] for suffix in render.FORMATS)
        raise InputError(f"formats must be among {known}, not {formats!r}.")
    return suffixes
