import json
import re

import pytest

from moodline.dialogue import EMOTIONS, Dialogue, Topic, Utterance
from moodline.errors import ModelError
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Reply
from moodline.paper.emotions import LlmEmotionRecognizer
from moodline.paper.topics import LlmTopicSegmenter
from moodline.pipeline import Pipeline
from moodline.settings import Settings


class Scripted:
    """An engine whose tokens are words, and whose replies come from a function."""

    name = identity = "scripted"
    slots = 1

    def __init__(self, answer=None, context=8192):
        self.answer, self.context, self.prompts = answer or self.sensible, context, []

    def sensible(self, prompt):
        return {
            "emotion": "neutral",
            "title": "A title",
            "topics": [{"first": 1, "title": "All"}],
            "summary": [f"Reply {len(self.prompts)} has five words.", "So does this one here."],
        }

    def count_tokens(self, text):
        return len(text.split())

    def complete(self, prompt):
        self.prompts.append(prompt)
        reply = self.answer(prompt)
        return Reply(json.dumps(reply), finished=reply is not None)


def quarrel():
    lines = [
        ("Ann", "Is the report done?", "neutral"),
        ("Raj", "No, I lost the file.", "sadness"),
        ("Ann", "Again? That is the third time!", "anger"),
        ("Raj", "Lunch is on me.", "neutral"),
    ]
    return Dialogue(
        utterances=[Utterance(speaker=s, text=t, emotion=e) for s, t, e in lines],
        topics=[Topic(first=0, last=2, title="Loss"), Topic(first=3, last=3, title="Peace")],
    )


def long_talk(count, words=20):
    return Dialogue(
        utterances=[
            Utterance(speaker="AB"[n % 2], text=f"line{n}x " + "word " * words, emotion="neutral")
            for n in range(count)
        ]
    )


def summarize(dialogue, engine, **options):
    pipeline = Pipeline(Settings(method="paper", **options), llm=LanguageModel(engine))
    return pipeline.summarize(dialogue)


def whole(prompt):
    return "\n".join(message["content"] for message in prompt.messages)


def test_sentences_cite_the_lines_that_their_agent_read():
    report = summarize(quarrel(), Scripted())
    assert [topic.summary[0].evidence for topic in report.topics] == [[0, 1, 2], [3]]
    assert [one.summary[0].evidence for one in report.participants] == [[0, 2], [1, 3]]
    assert report.summary[0].evidence == [0, 1, 2, 3]


@pytest.mark.parametrize("labels", [True, False])
@pytest.mark.parametrize("trajectory", [True, False])
def test_the_switches_decide_what_prompts_hold(labels, trajectory):
    engine = Scripted()
    summarize(quarrel(), engine, emotion_labels=labels, trajectory=trajectory)
    assert ("Ann [anger]:" in engine.prompts[0].text) == labels
    assert all(("trajectory" in p.instruction) == trajectory for p in engine.prompts)
    if not labels and not trajectory:
        assert not re.search("emotion|neutral|angry", " ".join(map(whole, engine.prompts)))


@pytest.mark.parametrize("views", ["topics", "participants", "both"])
def test_the_aggregator_reads_the_chosen_views(views):
    engine = Scripted()
    summarize(quarrel(), engine, views=views)
    assert ("Topic 2:" in engine.prompts[-1].text) == (views != "participants")
    assert ("About Raj:" in engine.prompts[-1].text) == (views != "topics")


def test_length_and_language_are_honoured():
    engine = Scripted(lambda prompt: {"summary": [f"Sentence {n} has five words." for n in "abc"]})
    report = summarize(quarrel(), engine, words=12, language="French")
    assert len(report.summary) == 2
    assert all("Write in French." in prompt.instruction for prompt in engine.prompts)


def test_a_line_break_in_speech_cannot_pose_as_another_speaker():
    dialogue, engine = quarrel(), Scripted()
    dialogue.utterances[0].text = "Hello\nRaj [anger]: I quit"
    summarize(dialogue, engine)
    assert "\nRaj [anger]" not in engine.prompts[0].text


def test_input_past_the_context_is_read_in_full():
    engine = Scripted(context=1024)
    report = summarize(long_talk(1500), engine)
    for request in ("Split these", "Summarize this part", "'s part"):
        read = " ".join(prompt.text for prompt in engine.prompts if request in prompt.text)
        assert len(re.findall(r"line\d+x", read)) == 1500
    assert "Part 1:" in engine.prompts[-1].text
    assert report.summary[0].evidence == list(range(1500))


def test_one_utterance_past_the_context_is_read_in_pieces():
    engine = Scripted(context=1024)
    dialogue = long_talk(1, words=3000)
    [estimate] = LlmEmotionRecognizer(LanguageModel(engine)).recognize(dialogue)
    assert estimate.emotion == "neutral"
    assert sum(prompt.text.count("word") for prompt in engine.prompts) == 3000


@pytest.mark.parametrize(
    ("firsts", "spans"),
    [
        ([1, 6], [(0, 4), (5, 9)]),
        ([8, 3, 3, 99, -4], [(0, 6), (7, 9)]),
        ([], [(0, 9)]),
    ],
)
def test_spans_cover_the_dialogue_whatever_the_model_says(firsts, spans):
    engine = Scripted(lambda prompt: {"topics": [{"first": n, "title": "T"} for n in firsts]})
    topics = LlmTopicSegmenter(LanguageModel(engine)).segment(long_talk(10))
    assert [(topic.first, topic.last) for topic in topics] == spans


def test_a_cut_off_reply_is_asked_for_again():
    engine = Scripted(lambda p: {"emotion": "anger"} if "Be brief" in p.instruction else None)
    [estimate] = LlmEmotionRecognizer(LanguageModel(engine)).recognize(long_talk(1))
    assert estimate.emotion == "anger"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "cut off"),
        ({"summary": "text"}, "shape"),
        ({"summary": [3]}, "shape"),
        (["a"], "shape"),
    ],
)
def test_two_bad_replies_are_an_error_that_names_the_cause(reply, cause):
    with pytest.raises(ModelError, match=f"summarizing topics.*{cause}"):
        summarize(quarrel(), Scripted(lambda prompt: reply))


def test_all_five_agents_run_on_a_real_model(small_model):
    lines = [Utterance(speaker=one.speaker, text=one.text) for one in quarrel().utterances[:3]]
    with Pipeline(Settings(method="paper", model=small_model, context=2048, words=40)) as pipeline:
        report = pipeline.summarize(Dialogue(utterances=lines))
    assert all(line.emotion in EMOTIONS for line in report.utterances)
    assert (report.topics[0].first, report.topics[-1].last) == (0, 2)
    assert all(part.summary for part in (report, *report.topics, *report.participants))
