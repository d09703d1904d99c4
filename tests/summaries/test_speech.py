import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.summaries.speech import chunks, tidy


@pytest.mark.parametrize(
    ("said", "tidied"),
    [
        ("Um, so we we need the uh the the b blue one.", "so we need the blue one."),
        ("Uh, I think wh the p lid sticks.", "I think the lid sticks."),
        ("Um, I take 5 g of it, plan B.", "I take 5 g of it, plan B."),
        ("i think option b is best", "i think option b is best"),
        ("It could be a, you know, could be a leak.", "It could be a leak."),
        ("Do you know, roughly, what it costs?", "Do you know, roughly, what it costs?"),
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
