"""The paper's method: each of the five agents is an LLM that reads its whole input."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moodline.agents import Agents
    from moodline.llm.model import LanguageModel


def paper_agents(llm: LanguageModel) -> Agents:
    from moodline.agents import Agents
    from moodline.paper.emotions import LlmEmotionRecognizer
    from moodline.paper.summaries import LlmSummarizer
    from moodline.paper.topics import LlmTopicSegmenter

    summarizer = LlmSummarizer(llm)
    return Agents(
        segmenter=LlmTopicSegmenter(llm),
        recognizer=LlmEmotionRecognizer(llm),
        topic_summarizer=summarizer,
        participant_summarizer=summarizer,
        dialogue_summarizer=summarizer,
    )
