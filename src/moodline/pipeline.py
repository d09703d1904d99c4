"""The three layers, composed: understanding, perspectives, and one account."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Self

from moodline import progress
from moodline.agents import Agents
from moodline.dialogue import Dialogue
from moodline.llm.model import LanguageModel
from moodline.methods import Cast
from moodline.report import Report, Stage
from moodline.settings import Settings
from moodline.understanding import analysis


class Pipeline:
    """Keeps its models loaded from one dialogue to the next. An `llm` passed in is not closed."""

    def __init__(
        self, settings: Settings, agents: Agents | None = None, llm: LanguageModel | None = None
    ) -> None:
        self.settings = settings
        self._cast = Cast(settings, agents or Agents(), llm)
        self._owns_llm = llm is None

    def analyze(self, dialogue: Dialogue) -> Report:
        cast, settings = self._cast, self.settings
        report = analysis.begin(dialogue, settings)
        if not report.topics:
            with self._stage(report, "topics", "Finding topics"):
                analysis.add_topics(report, cast.segmenter)
        if settings.emotion_labels and any(not line.emotion for line in report.utterances):
            with self._stage(report, "emotions", "Reading emotions"):
                analysis.add_emotions(report, cast.recognizer, settings)
        with self._stage(report, "arcs", "Tracing moods"):
            analysis.finish(report)
        return report

    def summarize(self, dialogue: Dialogue) -> Report:
        cast, settings = self._cast, self.settings
        report = self.analyze(dialogue)
        if settings.views != "participants":
            with self._stage(report, "topic_summaries", "Summarizing topics"):
                analysis.drop_keyword_titles(report)
                report.topics = cast.topic_summarizer.summarize_topics(report, settings)
                analysis.add_keyword_titles(report)
        if settings.views != "topics":
            with self._stage(report, "participant_summaries", "Summarizing participants"):
                agent = cast.participant_summarizer
                report.participants = agent.summarize_participants(report, settings)
        with self._stage(report, "dialogue_summary", "Writing the summary"):
            account = cast.dialogue_summarizer.summarize_dialogue(report, settings)
        report.summary = account.summary
        report.decisions, report.actions = account.decisions, account.actions
        return report

    @property
    def llm(self) -> LanguageModel:
        return self._cast.llm

    def close(self) -> None:
        if self._owns_llm and self._cast.open_llm:
            self._cast.open_llm.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _stage(self, report: Report, name: str, description: str) -> Iterator[None]:
        start, before = perf_counter(), self._usage()
        with progress.task(description):
            yield
        spent = self._usage() - before
        report.run.stages[name] = Stage(seconds=round(perf_counter() - start, 3), **spent)
        if spent:
            report.run.models["llm"] = self.llm.engine.name

    def _usage(self) -> Counter[str]:
        llm = self._cast.open_llm
        return llm.usage.copy() if llm else Counter()
