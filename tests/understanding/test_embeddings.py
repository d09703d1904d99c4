import numpy as np

from moodline.understanding.embeddings import DIMENSIONS, embed


def test_related_texts_are_closer_than_unrelated_ones():
    battery, charger, recipe = embed(
        ["The battery is flat.", "My phone has run out of power.", "Add flour."]
    )
    assert battery @ charger > battery @ recipe


def test_every_text_gets_a_unit_vector():
    vectors = embed(["", "?!", "hello", "你好", "word " * 2000])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert embed([]).shape == (0, DIMENSIONS)


def test_the_end_of_a_long_text_counts():
    opening = "We went over the quarterly budget and the invoices. " * 70
    ending = "Penguins dive for fish under the Antarctic ice. " * 70
    without, with_ending, penguins = embed([opening, opening + ending, "penguins"])
    assert with_ending @ penguins > without @ penguins + 0.2


def test_changing_a_result_does_not_change_the_next_one():
    embed(["remembered"])[:] = 0
    assert embed(["remembered"]).any()
