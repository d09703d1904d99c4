"""The work on one conversation, in this process or on a cluster. Models load once a process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from queue import LifoQueue
from threading import Lock
from time import monotonic
from typing import Literal
from uuid import uuid4

from moodline.agents import Agents
from moodline.batch.inputs import renamed_where_present
from moodline.batch.outcome import Failure
from moodline.dialogue import Dialogue, Utterance
from moodline.errors import InputError, ModelError, MoodlineError
from moodline.llm.cache import ReplyCache
from moodline.llm.model import LanguageModel
from moodline.llm.open import open_engine
from moodline.llm.servers.failures import ServerError
from moodline.pipeline import Pipeline
from moodline.readers import read_dialogue
from moodline.report import Report
from moodline.runtime import thread_limit
from moodline.settings import Settings
from moodline.understanding.emotions.text import TextEmotionRecognizer

Stage = Literal["analyze", "summarize"]

# Past this, threads only wait for the interpreter's lock.
_MOST_THREADS = 4
_ABANDONED_SECONDS = 300
_EASY_LINES = ("The parts for the launch are late.", "Then we will move the launch to June.")


@dataclass(frozen=True)
class Job:
    stage: Stage
    settings: Settings
    has_recordings: bool
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def needs_llm(self) -> bool:
        return (
            self.stage == "summarize" or self.settings.method == "paper" or self.llm_reads_emotions
        )

    @property
    def llm_reads_emotions(self) -> bool:
        chosen = self.settings.emotion_model
        return chosen == "llm" or (not chosen and self.settings.method == "paper")


class Worker:
    """As many pipelines as can usefully run at once, over one set of models."""

    def __init__(self, job: Job) -> None:
        self._job = job
        settings = job.settings
        self._engine = engine = open_engine(settings) if job.needs_llm else None
        self._text_only = set(settings.signals) == {"text"}
        cores = min(thread_limit() or os.cpu_count() or 1, _MOST_THREADS)
        self.width = engine.slots if engine else cores
        if job.has_recordings or not self._text_only:
            self.width = 1
        agents = Agents()
        if self.width > 1 and not job.llm_reads_emotions:
            agents = Agents(recognizer=TextEmotionRecognizer(settings.emotion_model))
        cache = ReplyCache() if engine and settings.cache else None
        self._idle: LifoQueue[Pipeline] = LifoQueue()
        for _ in range(self.width):
            # Each counts its own tokens, so that a report holds only what it cost.
            llm = LanguageModel(engine, cache) if engine else None
            self._idle.put(Pipeline(settings, agents, llm))
        self._last_used = monotonic()
        self._proven = False
        self._first_run = Lock()

    def process(self, label: str, content: Dialogue | Path) -> Report | Failure:
        """Raises what would fail every other conversation too."""
        with self._pipeline() as pipeline:
            # Models load on first use, which two threads must not do at once.
            with self._first_run:
                if not self._proven:
                    return self._attempt(pipeline, label, content)
            return self._attempt(pipeline, label, content)

    @property
    def abandoned(self) -> bool:
        resting = self._idle.qsize() == self.width
        return resting and monotonic() - self._last_used > _ABANDONED_SECONDS

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def _attempt(
        self, pipeline: Pipeline, label: str, content: Dialogue | Path
    ) -> Report | Failure:
        settings = self._job.settings
        try:
            if isinstance(content, Path):
                heard = read_dialogue(content, replace(settings, rename={}))
                content = renamed_where_present(heard, settings.rename)
            report = self._run(pipeline, content)
        except MoodlineError as error:
            if self._is_general(error, pipeline, reading=isinstance(content, Path)):
                raise
            return Failure.of(label, error)
        except Exception as error:
            return Failure.of(label, error)
        self._proven = True
        return report

    def _run(self, pipeline: Pipeline, dialogue: Dialogue) -> Report:
        return (pipeline.analyze if self._job.stage == "analyze" else pipeline.summarize)(dialogue)

    def _is_general(self, error: MoodlineError, pipeline: Pipeline, reading: bool) -> bool:
        """Whether the fault lies with the models or settings: an easy dialogue then fails too."""
        if isinstance(error, ServerError) or reading or not self._text_only:
            return isinstance(error, ModelError)
        if isinstance(error, InputError) and self._proven:
            return False
        lines = [Utterance(speaker=who, text=t) for who, t in zip("AB", _EASY_LINES, strict=True)]
        try:
            self._run(pipeline, Dialogue(utterances=lines))
        except MoodlineError:
            return True
        self._proven = True
        return False

    @contextmanager
    def _pipeline(self) -> Iterator[Pipeline]:
        pipeline = self._idle.get()
        try:
            yield pipeline
        finally:
            self._last_used = monotonic()
            self._idle.put(pipeline)


_workers: dict[str, Worker] = {}
_workers_lock = Lock()


def worker_for(job: Job) -> Worker:
    with _workers_lock:
        # A run that was killed never tells a cluster to free its models.
        for key in [key for key, worker in _workers.items() if key != job.id and worker.abandoned]:
            _workers.pop(key).close()
        if job.id not in _workers:
            _workers[job.id] = Worker(job)
        return _workers[job.id]


def process(job: Job, label: str, content: Dialogue | Path) -> Report | Failure:
    return worker_for(job).process(label, content)


def release(job: Job) -> None:
    with _workers_lock:
        if worker := _workers.pop(job.id, None):
            worker.close()
