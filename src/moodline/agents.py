"""The five agents as protocols, so that each can run alone or be swapped."""

from dataclasses import dataclass, field
from typing import Protocol

from moodline.dialogue import Dialogue, Emotion, Sentence, Topic
from moodline.report import Participant, Report
from moodline.settings import Settings


@dataclass(frozen=True)
class Estimate:
    """One utterance's emotion."""

    emotion: Emotion
    confidence: float | None
    signals: dict[str, dict[Emotion, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Account:
    """The summary of a whole dialogue."""

    summary: list[Sentence]
    decisions: list[Sentence] = field(default_factory=list)
    actions: list[Sentence] = field(default_factory=list)


class TopicSegmenter(Protocol):
    @property
    def models(self) -> dict[str, str]:
        """The models in use by role, for the report's `run`."""

    def segment(self, dialogue: Dialogue) -> list[Topic]:
        """Contiguous spans that cover the dialogue. Titles may be empty."""


class EmotionRecognizer(Protocol):
    @property
    def models(self) -> dict[str, str]:
        """The models in use by role, for the report's `run`."""

    def recognize(self, dialogue: Dialogue) -> list[Estimate | None]:
        """One estimate per utterance, or None where the agent can't judge."""


class TopicSummarizer(Protocol):
    def summarize_topics(self, report: Report, settings: Settings) -> list[Topic]:
        """The report's topics, with titles and summaries."""


class ParticipantSummarizer(Protocol):
    def summarize_participants(self, report: Report, settings: Settings) -> list[Participant]:
        """The report's participants, with summaries."""


class DialogueSummarizer(Protocol):
    def summarize_dialogue(self, report: Report, settings: Settings) -> Account:
        """One chronological account, from the views that `settings.views` names."""


@dataclass(frozen=True, kw_only=True)
class Agents:
    """Agents to use in place of the method's own."""

    segmenter: TopicSegmenter | None = None
    recognizer: EmotionRecognizer | None = None
    topic_summarizer: TopicSummarizer | None = None
    participant_summarizer: ParticipantSummarizer | None = None
    dialogue_summarizer: DialogueSummarizer | None = None
