import pytest

import moodline
from moodline.llm.cache import ReplyCache
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Reply


class Scripted:
    """An engine whose replies come from a function of the prompt."""

    name = identity = "scripted"
    context = 2048
    slots = 1

    def __init__(self, answer):
        self.answer = answer
        self.prompts = []

    def count_tokens(self, text):
        return len(text.encode()) // 2

    def complete(self, prompt):
        self.prompts.append(prompt)
        return Reply(self.answer(prompt), finished=True)

    def close(self):
        pass


def echo(prompt):
    said = prompt.text.rpartition("Speech: ")[2].strip('"')
    return f"The speaker said that {said[0].lower()}{said[1:]}"


@pytest.fixture
def summarize():
    """Summarize rows of (speaker, text, emotion, ...). The last engine is `.engine`."""

    def run(rows, answer=echo, agents=None, **options):
        columns = "speaker", "text", "emotion", "inferred", "confidence"
        lines = [dict(zip(columns, row, strict=False)) for row in rows]
        run.engine = Scripted(answer)
        llm = LanguageModel(run.engine, ReplyCache())
        pipeline = moodline.Pipeline(moodline.Settings(**options), agents, llm)
        return pipeline.summarize(moodline.Dialogue(utterances=lines))

    return run
