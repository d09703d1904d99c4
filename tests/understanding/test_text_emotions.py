import shutil

import numpy as np
import pytest

from moodline.dialogue import EMOTIONS, Dialogue, Utterance
from moodline.errors import InputError, ModelError
from moodline.understanding.emotions.text import GRAPH, HEAD, SHIPPED, Head, TextEmotionRecognizer

GERMAN = ["Guten Tag, was kann ich für Sie tun?", "Mein Paket ist immer noch nicht angekommen!"]


@pytest.fixture(scope="module")
def recognizer():
    return TextEmotionRecognizer()


def talk(*texts):
    lines = [Utterance(speaker="AB"[n % 2], text=text) for n, text in enumerate(texts)]
    return Dialogue(utterances=lines)


def labels(recognizer, *texts):
    return [estimate and estimate.emotion for estimate in recognizer.recognize(talk(*texts))]


@pytest.mark.parametrize(
    ("emotion", "text"),
    [
        ("anger", "You liar, how dare you say that to me!"),
        ("frustration", "ugh it has crashed again this is so annoying"),
        ("sadness", "I miss him terribly and I cry every night."),
        ("happiness", "I'm so pleased, that’s really lovely of you."),
        ("excited", "We won! I can't wait to tell everyone!"),
        ("surprise", "What? Are you serious?"),
        ("neutral", "Oops. Sorry."),
        ("neutral", "Okay, great. Next slide."),
        ("neutral", "The pain is mostly in my left knee."),
    ],
)
def test_plain_cases(recognizer, emotion, text):
    assert labels(recognizer, "So, where were we?", text)[1] == emotion


def test_a_calm_reply_does_not_inherit_a_feeling(recognizer):
    found = labels(
        recognizer,
        "You people are useless, I'm furious!",
        "Let me look at the account.",
        "You've stolen my money, you crooks!",
        "Okay.",
    )
    assert found[1::2] == ["neutral", "neutral"]
    assert "neutral" not in found[::2]


def test_earlier_turns_count_and_later_ones_do_not(recognizer):
    after_joy = recognizer.probabilities(talk("We got the house! I'm so happy!", "That's great."))
    after_calm = recognizer.probabilities(talk("The file is in the folder.", "That's great."))
    assert after_joy[1, 0] < after_calm[1, 0]
    alone = recognizer.probabilities(talk("The file is in the folder."))
    np.testing.assert_allclose(alone[0], after_calm[0])


def test_the_end_of_a_long_turn_is_read(recognizer):
    story = (
        "We moved to the coast in the spring of that year, when the firm opened its second office. "
        "The house was near the station, with a yard at the back and two rooms upstairs. "
        "My wife taught at the primary school, and I did the accounts for the harbour board. "
        "On Saturdays we usually took the bus into town for the market, and came back by train. "
        "Later on we bought a van, and her sister rented the flat across the road for a while. "
    )
    ending = "And then she died, and I was heartbroken, I miss her so much and I can't stop crying."
    assert labels(recognizer, story) == ["neutral"]
    assert labels(recognizer, story + ending) == ["sadness"]


@pytest.mark.parametrize("texts", [[], [""], ["...", "🙂", "\x00", "a" * 5000]])
def test_any_text_gives_probabilities(recognizer, texts):
    rows = recognizer.probabilities(talk(*texts))
    assert rows.shape == (len(texts), len(EMOTIONS))
    np.testing.assert_allclose(rows.sum(axis=1), 1)


def test_another_language_gets_no_labels(recognizer):
    assert labels(recognizer, *GERMAN) == [None, None]


def test_a_foreign_aside_gets_no_label(recognizer):
    english = [f"We can go over item {n} of the budget when everyone is here." for n in range(9)]
    assert labels(recognizer, *english, GERMAN[1])[-2:] == ["neutral", None]


@pytest.fixture
def own_model(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "mine")


def test_an_own_model_judges_its_own_language(own_model):
    head = Head.model_validate_json((own_model / HEAD).read_bytes())
    head.languages = ["German"]
    (own_model / HEAD).write_text(head.model_dump_json())
    recognizer = TextEmotionRecognizer(str(own_model))
    assert all(labels(recognizer, *GERMAN))
    assert recognizer.models == {"emotions": "mine"}


def test_a_folder_that_is_no_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=GRAPH):
        TextEmotionRecognizer(str(tmp_path))


@pytest.mark.parametrize("name", [GRAPH, HEAD])
def test_a_damaged_model_is_named(own_model, name):
    (own_model / name).write_text("{}")
    with pytest.raises(ModelError, match="mine"):
        labels(TextEmotionRecognizer(str(own_model)), "Hello.")
