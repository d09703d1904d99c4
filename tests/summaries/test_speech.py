import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.summaries.speech import chunks, tidy


@pytest.mark.parametrize(
    ("said", "tidied"),
    [
        ("Um, so we we need the uh the the b blue one.", "so we need the blue one."),
        ("It's 5 mm thick.", "It's 5 mm thick."),
        ("Take him to the ER.", "Take him to the ER."),
        ("Back in twenty twenty.", "Back in twenty twenty."),
        ("The theory is in interesting shape.", "The theory is in interesting shape."),
        ("I love the garden, the garden is best.", "I love the garden, the garden is best."),
    ],
)
def test_tidying_drops_only_stumbles(said, tidied):
    assert tidy(said) == tidied


@given(st.lists(st.sampled_from(["oven", "late,", "and", "stop.", "why?", "x" * 9]), min_size=1))
def test_chunks_keep_every_word_in_order(words):
    parts = chunks(" ".join(words), 8)
    assert " ".join(parts).replace("…", "").split() == words
    assert all(len(part.split()) <= 16 for part in parts)
