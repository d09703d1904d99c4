import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.dialogue import EMOTIONS
from moodline.errors import ModelError
from moodline.understanding.arcs import STRONG_LINE
from moodline.understanding.emotions.fusion import fuse
from moodline.understanding.emotions.fusion_rules import beliefs, named_emotions, revise


def words(**chances):
    row = np.array([chances.get(emotion, 0.002) for emotion in EMOTIONS])
    return row / row.sum()


def likeliest(found):
    return [max(belief, key=belief.get) for belief in found.values()]


def test_an_angry_voice_turns_neutral_words_but_is_no_turning_point_alone():
    assert fuse(words(neutral=1), {"voice": {"neutral": 1}}).emotion == "neutral"
    shouted = fuse(words(neutral=1), {"voice": {"anger": 1}})
    assert shouted.emotion == "anger"
    assert shouted.confidence < STRONG_LINE
    assert set(shouted.signals) == {"text", "voice"}
    assert fuse(words(neutral=1), {"voice": {"anger": 0.6, "neutral": 0.4}}).emotion == "neutral"


@pytest.mark.parametrize(
    ("said", "voice", "expected"),
    [
        (words(frustration=0.6, anger=0.3), "anger", "anger"),
        (words(frustration=0.3, anger=0.6), "neutral", "frustration"),
        (words(happiness=0.5, excited=0.4), "happiness", "excited"),
        (words(happiness=0.3, excited=0.6), "neutral", "happiness"),
        (words(happiness=0.9), "happiness", "happiness"),
        (words(excited=0.9), "anger", "excited"),
        (words(surprise=0.9), "happiness", "surprise"),
        (words(sadness=0.9), "neutral", "sadness"),
    ],
)
def test_voice_sharpens_the_words(said, voice, expected):
    assert fuse(said, {"voice": {voice: 1}}).emotion == expected


def test_missing_signals_change_nothing():
    said = words(sadness=0.8, neutral=0.2)
    assert fuse(said, {}).confidence == round(said.max(), 3)
    assert fuse(None, {}) is None
    assert fuse(None, {"face": {"happiness": 0.95}}).emotion == "happiness"


def test_a_feeling_outside_the_seven_is_no_evidence():
    emotions = named_emotions(["Neutral", "fear", "hap"], "model")
    [belief] = beliefs({0: np.array([0, 30.0, 0])}, emotions, ["Ann"]).values()
    said = words(sadness=0.8, neutral=0.2)
    assert revise(said, belief, "voice") == pytest.approx(said)


def test_a_model_that_lacks_neutral_does_not_find_a_feeling_everywhere():
    found = beliefs({0: np.array([1.0, 0]), 1: np.array([0, 14.0])}, ["anger", "happiness"], "AB")
    assert likeliest(found) == ["neutral", "happiness"]


def test_a_model_without_emotions_is_refused():
    with pytest.raises(ModelError, match="LABEL_0"):
        named_emotions(["LABEL_0", "LABEL_1"], "model")


def test_a_gruff_voice_is_not_angry_until_it_rises():
    gruff, mild, raised = np.array([0, 5.0]), np.array([0, -3.0]), np.array([0, 11.0])
    scores = dict(enumerate([gruff] * 15 + [mild] * 15 + [raised]))
    found = beliefs(scores, ["neutral", "anger"], "A" * 15 + "B" * 15 + "A")
    assert likeliest(found) == ["neutral"] * 30 + ["anger"]


def test_shouting_throughout_is_not_taken_for_a_baseline():
    scores = dict(enumerate([np.array([0, 14.0])] * 12))
    assert set(likeliest(beliefs(scores, ["neutral", "anger"], "A" * 12))) == {"anger"}


logits = st.lists(st.floats(-30, 30), min_size=7, max_size=7).map(np.array)


@given(logits, st.lists(logits, min_size=1, max_size=4), st.sampled_from(["voice", "face"]))
def test_revised_probabilities_stay_probabilities(text, rows, signal):
    before = np.exp(text) / np.exp(text).sum()
    for belief in beliefs(dict(enumerate(rows)), EMOTIONS, [None] * 4).values():
        after = revise(before, belief, signal)
        assert after.sum() == pytest.approx(1)
        assert after.min() > -1e-9
