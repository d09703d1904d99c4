"""Which agent does each job, given the settings. Each is built when it is first needed."""

from functools import cached_property

from moodline.agents import (
    Agents,
    DialogueSummarizer,
    EmotionRecognizer,
    ParticipantSummarizer,
    TopicSegmenter,
    TopicSummarizer,
)
from moodline.llm.model import LanguageModel
from moodline.llm.open import open_model
from moodline.paper import paper_agents
from moodline.settings import Settings
from moodline.summaries import default_agents


class Cast:
    def __init__(self, settings: Settings, given: Agents, llm: LanguageModel | None) -> None:
        self._settings = settings
        self._given = given
        self.open_llm = llm
        """The LLM, if anything has needed it so far."""

    @property
    def llm(self) -> LanguageModel:
        self.open_llm = self.open_llm or open_model(self._settings)
        return self.open_llm

    @cached_property
    def segmenter(self) -> TopicSegmenter:
        if agent := self._given.segmenter or (self._paper and self._method.segmenter):
            return agent
        from moodline.understanding.topics import LearnedSegmenter

        return LearnedSegmenter(self._settings.topics)

    @cached_property
    def recognizer(self) -> EmotionRecognizer:
        if self._given.recognizer:
            return self._given.recognizer
        settings = self._settings
        text_only = set(settings.signals) == {"text"}
        if settings.emotion_model == "llm" or (self._paper and not settings.emotion_model):
            if text_only:
                from moodline.paper.emotions import LlmEmotionRecognizer

                return LlmEmotionRecognizer(self.llm)
            from moodline.understanding.emotions.multimodal import MultimodalRecognizer

            return MultimodalRecognizer(self.llm, settings)
        from moodline.understanding.emotions.text import TextEmotionRecognizer

        text = TextEmotionRecognizer(settings.emotion_model)
        if text_only:
            return text
        from moodline.understanding.emotions.fusion import FusedRecognizer

        return FusedRecognizer(settings, text)

    @property
    def topic_summarizer(self) -> TopicSummarizer:
        agent = self._given.topic_summarizer or self._method.topic_summarizer
        assert agent
        return agent

    @property
    def participant_summarizer(self) -> ParticipantSummarizer:
        agent = self._given.participant_summarizer or self._method.participant_summarizer
        assert agent
        return agent

    @property
    def dialogue_summarizer(self) -> DialogueSummarizer:
        agent = self._given.dialogue_summarizer or self._method.dialogue_summarizer
        assert agent
        return agent

    @property
    def _paper(self) -> bool:
        return self._settings.method == "paper"

    @cached_property
    def _method(self) -> Agents:
        return (paper_agents if self._paper else default_agents)(self.llm)
