"""Layers 2 and 3: what each topic and person said, and one account of the whole."""

from moodline.agents import Agents
from moodline.llm.model import LanguageModel


def default_agents(llm: LanguageModel) -> Agents:
    from moodline.summaries.dialogue import AccountWriter
    from moodline.summaries.narrator import Narrators
    from moodline.summaries.participant import ParticipantWriter
    from moodline.summaries.topic import TopicWriter

    narrators = Narrators(llm)
    return Agents(
        topic_summarizer=TopicWriter(narrators),
        participant_summarizer=ParticipantWriter(narrators),
        dialogue_summarizer=AccountWriter(narrators),
    )
