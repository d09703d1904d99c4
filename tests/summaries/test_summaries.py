import random
import re
from typing import ClassVar

import pytest

import moodline
from moodline.summaries.lexicon import names_a_feeling

CALL = [
    ("Ada", "The delivery van reached the depot on Tuesday.", "neutral"),
    ("Bo", "The invoice lists forty crates of apples.", "neutral"),
    ("Ada", "The driver dropped half the crates in the yard!", "anger"),
    ("Bo", "The insurer covers broken crates under the contract.", "neutral"),
    ("Ada", "The refund arrived in the account this morning!", "happiness"),
    ("Bo", "The next delivery leaves the orchard on Friday.", "neutral"),
]
GERMAN = [
    ("Ada", "Der Lieferwagen ist am Dienstag mit 40 Kisten im Lager angekommen."),
    ("Bo", "Die Versicherung übernimmt den Schaden an den zerbrochenen Kisten."),
]


def prose(sentences):
    return " ".join(sentence.text for sentence in sentences)


def test_turning_points_are_told_in_order_with_their_lines(summarize):
    report = summarize(CALL, words=80)
    assert re.search(r"Ada.*calm.*angry.*dropped half.*happy.*refund", prose(report.summary))
    assert 2 in next(s for s in report.summary if "angry" in s.text).evidence
    assert "Bo kept a neutral tone." in prose(report.summary)
    assert all(sentence.evidence for sentence in report.sentences)


def test_someone_who_may_have_been_cross_is_not_called_calm(summarize):
    rows = [*CALL, ("Bo", "Nobody even asked me about it.", "frustration", "frustration", 0.65)]
    text = prose(summarize(rows, words=80).summary)
    assert "angry" in text and not re.search("Bo kept|frustrated", text)


def test_a_lying_model_gets_nothing_into_the_report(summarize):
    report = summarize(CALL, lambda prompt: "The speaker said that he sacked Zed for 99 reasons.")
    text = prose(report.sentences) + " ".join(topic.title for topic in report.topics)
    assert not re.search(r"Zed|99|sacked|\bhe\b", text)
    assert report.run.checks.quoted > 0 == report.run.checks.passed
    for sentence in report.sentences:
        cited = " ".join(report.utterances[line].text for line in sentence.evidence)
        assert all(quote in cited for quote in re.findall("“(.*?)”", sentence.text))


def test_a_failed_sentence_is_rewritten_and_counted(summarize):
    def right_when_steered(prompt):
        said = prompt.text.partition(": ")[2].strip('"')
        return f"The speaker said that {said}" if "said" in prompt.opening else "The speaker lied."

    checks = summarize(CALL, right_when_steered).run.checks
    assert checks.rewritten > 0 == checks.passed


def test_names_and_labels_never_reach_the_model(summarize):
    summarize(CALL)
    assert summarize.engine.prompts
    assert not any(re.search(r"Ada|Bo\b|anger", p.text) for p in summarize.engine.prompts)


def test_a_corrected_label_changes_the_story_without_rereading(summarize):
    summarize(CALL)
    corrected = [(*row[:2], "sadness") if row[2] == "anger" else row for row in CALL]
    text = prose(summarize(corrected).summary)
    assert "sad" in text and "angry" not in text
    assert summarize.engine.prompts == []


def test_with_emotions_off_none_is_inferred_or_mentioned(summarize):
    rows = [*CALL, ("Ada", "I am furious about the broken crates and the driver.")]
    report = summarize(rows, emotion_labels=False, trajectory=False)
    assert report.summary and not names_a_feeling(prose(report.sentences))
    assert "neutral" not in prose(report.sentences)
    assert not any(line.emotion for line in report.utterances)
    assert not any(person.arc for person in report.participants)


def test_without_labels_only_feelings_that_people_name_are_told(summarize):
    rows = [*CALL, ("Ada", "I am furious about the driver.")]
    text = prose(summarize(rows, emotion_labels=False, words=80).summary)
    assert "furious" in text and "angry" not in text


def test_without_the_trajectory_no_change_of_mood_is_told(summarize):
    assert not re.search("calm|neutral", prose(summarize(CALL, trajectory=False).sentences))


@pytest.mark.parametrize("views", ["topics", "participants"])
def test_one_view_alone_feeds_the_summary(summarize, views):
    report = summarize(CALL, views=views)
    assert report.summary
    assert any(topic.summary for topic in report.topics) == (views == "topics")
    assert any(person.summary for person in report.participants) == (views == "participants")


@pytest.mark.parametrize("words", [15, 30, 60])
def test_words_is_a_limit(summarize, words):
    assert 0 < len(prose(summarize(CALL, words=words).summary).split()) <= words


def test_next_to_nothing_stays_next_to_nothing(summarize):
    report = summarize([("A", "Hello.", "neutral")])
    assert report.summary[0].text == "A said “Hello”."
    assert summarize.engine.prompts == [] and report.decisions == report.actions == []


@pytest.mark.parametrize("text", ["…", "Um.", "[laughs]", "👍"])
def test_a_dialogue_without_words_gets_no_claims(summarize, text):
    assert "said" not in prose(summarize([("A", text), (None, text)]).sentences)


def test_unknown_speakers_are_not_given_one_arc(summarize):
    text = prose(summarize([(None, *row[1:]) for row in CALL]).summary)
    assert "Someone" in text and "calm" not in text


def test_a_long_meeting_is_covered_to_its_end_in_prompts_that_fit(summarize):
    rng = random.Random(0)
    nouns = ["budget", "roof", "tree", "garden", "lease", "desk", "fence", "hall", "permit", "van"]
    rows = [
        (f"P{n % 30}", f"The {nouns[n // 40]} needs {n} new {rng.choice(nouns)} parts.", "neutral")
        for n in range(400)
    ]
    report = summarize(rows)
    cited = [line for sentence in report.summary for line in sentence.evidence]
    assert min(cited) < 100 and max(cited) > 300
    assert len(prose(report.summary).split()) <= 400
    assert all(person.summary for person in report.participants)


def test_each_part_of_a_long_meeting_opens_with_its_subjects(summarize):
    parts = [("boiler", "radiator", "Ada"), ("garden", "fence", "Bo"), ("budget", "loan", "Cy")]
    rows = [
        (name, f"The {first} matters, and so does the {second} for {n} people.", "neutral")
        for first, second, name in parts
        for n in range(40)
    ]

    class InThirds:
        models: ClassVar = {}

        def segment(self, dialogue):
            return [moodline.Topic(first=n, last=n + 39) for n in (0, 40, 80)]

    report = summarize(rows, agents=moodline.Agents(segmenter=InThirds()))
    openers = [sentence for sentence in report.summary if "talked about" in sentence.text]
    assert openers[0] == report.summary[0]
    for (first, second, name), sentence in zip(parts, openers, strict=True):
        assert sentence.text.startswith(name) and f"the {second}" in sentence.text
        assert all(first in report.utterances[line].text for line in sentence.evidence)


def test_between_two_people_you_is_the_other_one(summarize):
    rows = [("Ada", "Your parcel left the depot on Monday."), ("Bo", "Okay.")]
    assert "Ada said that Bo's parcel left the depot" in prose(summarize(rows).summary)
    assert "“Your parcel" in prose(summarize([*rows, ("Cy", "Okay.")]).summary)


def test_one_endless_utterance_is_read_in_passages(summarize):
    tale = " ".join(f"and the farmer sold {n} geese at market" for n in range(900))
    assert summarize([("A", tale, "neutral")]).summary
    assert max(len(prompt.text.split()) for prompt in summarize.engine.prompts) < 300


def test_an_agent_can_be_swapped(summarize):
    class FirstLines:
        def summarize_topics(self, report, settings):
            sentence = moodline.Sentence(text="Mine.", evidence=[1])
            return [topic.model_copy(update={"summary": [sentence]}) for topic in report.topics]

    agents = moodline.Agents(topic_summarizer=FirstLines())
    report = summarize(CALL, agents=agents, views="topics", trajectory=False)
    assert prose(report.topics[0].summary) == "Mine."
    assert [sentence.evidence for sentence in report.summary] == [[1]]


def test_a_foreign_conversation_is_summarized_in_its_language(summarize):
    def interpreter(prompt):
        if "into English" in prompt.instruction:
            return "The van brought 40 crates." if "40" in prompt.text else "It covers 7 crates."
        if "into German" in prompt.instruction:
            return prompt.text.replace("said that the van brought", "sagte, der Wagen brachte")
        return "The speaker said that the van brought 40 crates."

    text = prose(summarize(GERMAN, interpreter).summary)
    assert "Ada sagte, der Wagen brachte 40" in text
    # The translation that invented a figure gives way to the speaker's own words.
    assert "“Die Versicherung übernimmt" in text


def test_the_default_model_refuses_other_languages(small_model):
    rows = [{"speaker": name, "text": text} for name, text in GERMAN]
    with pytest.raises(moodline.InputError, match=r"English only.*German"):
        moodline.summarize(rows, model=small_model)
