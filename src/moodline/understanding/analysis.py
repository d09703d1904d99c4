"""Puts layer 1's findings into a report. What came with the dialogue is kept as given."""

from functools import cache
from importlib.metadata import version

from moodline.agents import EmotionRecognizer, TopicSegmenter
from moodline.dialogue import Dialogue, Topic
from moodline.errors import InputError
from moodline.report import Report, Run
from moodline.settings import Settings
from moodline.understanding.arcs import find_arcs
from moodline.understanding.language import foreign_language
from moodline.understanding.topics.titles import keyword_titles

# Paths and addresses stay out of a report, which is made to be shared.
_RECORDED = ("method", "views", "emotion_labels", "trajectory", "words", "topics", "language")
_UNLABELLED = {"emotion": None, "confidence": None, "inferred": None}
_FOREIGN_NOTE = "No emotions were read from the text"


def begin(dialogue: Dialogue, settings: Settings) -> Report:
    """A copy of the dialogue, without the summaries of any earlier run."""
    if not dialogue.utterances:
        raise InputError("The dialogue has no utterances.")
    report = Report(
        source=dialogue.source.model_copy(deep=True),
        utterances=[
            line.model_copy(update={} if settings.emotion_labels else _UNLABELLED | {"signals": {}})
            for line in dialogue.utterances
        ],
        topics=_covering(dialogue),
        notes=[note for note in dialogue.notes if not note.startswith(_FOREIGN_NOTE)],
        run=Run(version=_version(), settings={name: getattr(settings, name) for name in _RECORDED}),
    )
    if isinstance(dialogue, Report) and settings.emotion_labels:
        # Labels that are kept still owe themselves to the models that gave them.
        report.run.models = dict(dialogue.run.models)
        report.run.signals = list(dialogue.run.signals)
    return report


def add_topics(report: Report, segmenter: TopicSegmenter) -> None:
    report.topics = segmenter.segment(report)
    report.run.models |= segmenter.models


def add_emotions(report: Report, recognizer: EmotionRecognizer, settings: Settings) -> None:
    estimates = recognizer.recognize(report)
    for line, estimate in zip(report.utterances, estimates, strict=True):
        if estimate and not line.emotion:
            line.emotion = line.inferred = estimate.emotion
            line.confidence, line.signals = estimate.confidence, estimate.signals
    report.run.models |= recognizer.models
    report.run.signals = list(settings.signals)
    report.notes += [note for note in getattr(recognizer, "notes", []) if note not in report.notes]
    if not any(estimates) and (language := foreign_language(report)):
        report.notes.append(
            f"{_FOREIGN_NOTE}: it is in {language}, which the emotion model does not know. "
            f"Use --emotion-model llm with a --model that knows {language}."
        )


def finish(report: Report) -> None:
    add_keyword_titles(report)
    report.participants = find_arcs(report)


def add_keyword_titles(report: Report) -> None:
    if not all(topic.title for topic in report.topics):
        for topic, title in zip(report.topics, keyword_titles(report, report.topics), strict=True):
            topic.title = topic.title or title


def drop_keyword_titles(report: Report) -> None:
    """Clear the titles that `analyze` made, so that an LLM can write better ones."""
    for topic, title in zip(report.topics, keyword_titles(report, report.topics), strict=True):
        if topic.title == title:
            topic.title = ""


def _covering(dialogue: Dialogue) -> list[Topic]:
    """The given topics in order, with one more for each gap, so that no line is passed over."""
    topics: list[Topic] = []
    free = 0
    for topic in sorted(dialogue.topics, key=lambda topic: topic.first):
        if topic.first > free:
            topics.append(Topic(first=free, last=topic.first - 1))
        topics.append(topic.model_copy(update={"summary": []}))
        free = topic.last + 1
    if topics and free < len(dialogue.utterances):
        topics.append(Topic(first=free, last=len(dialogue.utterances) - 1))
    return topics


@cache
def _version() -> str:
    return version("moodline")
