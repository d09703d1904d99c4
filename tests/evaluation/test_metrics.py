import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import segmentation as nltk

from moodline.dialogue import EMOTIONS, Span
from moodline.errors import InputError
from moodline.evaluation import (
    boundary_f1,
    emotion_scores,
    pk,
    rouge_scores,
    trajectory_scores,
    window_diff,
)
from moodline.evaluation.bootstrap import bootstrap


@pytest.mark.parametrize(
    ("reference", "prediction", "definitions", "expected"),
    [
        ("nnfaa", "nfa", "paper", (1, 1, 1, 1)),
        ("nfa", "na", "paper", (2 / 3, 2 / 9, 0, 0)),
        ("nfnf", "nfa", "paper", (1 / 2, 1 / 2, 1 / 3, 2 / 10**0.5)),
        ("nf", "nfa", "paper", (2 / 3, 1, 1 / 2, 1 / 2**0.5)),
        ("nfa", "n", "paper", (1 / 3, 1 / 9, 0, 0)),
        ("n", "n", "paper", (1, 1, 1, 1)),
        ("n", "nf", "paper", (1 / 2, 1, 0, 0)),
        ("n", "", "paper", (0, 0, 0, 0)),
        ("", "n", "paper", (0, 0, 0, 0)),
        ("", "", "paper", (1, 1, 1, 1)),
        ("nfa", "n", "authors", (1 / 3, 1, 1 / 3, 1 / 3)),
        ("nf", "nfnf", "authors", (1 / 2, 5 / 12, 1 / 2, 2 / 5**0.5)),
        ("", "", "authors", (1, 1, 1, 1)),
    ],
)
def test_trajectory_values(reference, prediction, definitions, expected):
    scores = trajectory_scores(list(reference), list(prediction), definitions)
    assert (scores.lev, scores.ngr, scores.jac, scores.cos) == pytest.approx(expected)


labels = st.lists(st.sampled_from(EMOTIONS), max_size=12)


@given(labels, labels, st.sampled_from(["paper", "authors"]))
def test_trajectory_scores_are_bounded_and_perfect_on_a_match(one, other, definitions):
    assert all(0 <= score <= 1 for score in trajectory_scores(one, other, definitions))
    assert trajectory_scores(one, one, definitions) == (1, 1, 1, 1)


def test_a_string_is_not_a_trajectory():
    with pytest.raises(InputError, match="list of labels"):
        trajectory_scores("neutral", ["neutral"])


def spans(starts, length=30):
    edges = sorted({0, *starts})
    return [Span(first=a, last=b - 1) for a, b in zip(edges, [*edges[1:], length], strict=True)]


starts = st.sets(st.integers(1, 29), max_size=8)


@given(starts, starts, st.integers(1, 10))
def test_pk_and_window_diff_agree_with_nltk(one, other, k):
    gaps = ["".join(str(int(n in side)) for n in range(1, 30)) for side in (one, other)]
    assert pk(spans(one), spans(other), k) == pytest.approx(nltk.pk(*gaps, k))
    assert window_diff(spans(one), spans(other), k) == pytest.approx(nltk.windowdiff(*gaps, k))


def test_the_window_is_half_the_mean_topic():
    assert pk(spans({10, 20}), spans(())) == pk(spans({10, 20}), spans(()), k=5) == 10 / 25


def test_a_boundary_is_matched_once():
    assert boundary_f1(spans({10}), spans({9, 11})) == 0
    assert boundary_f1(spans({10}), spans({9, 11}), tolerance=1) == pytest.approx(2 / 3)


def test_topics_of_different_dialogues_are_refused():
    with pytest.raises(InputError, match="30 utterances"):
        pk(spans(()), spans((), length=20))


def test_emotion_f1_skips_missing_references_and_counts_missing_predictions():
    reference = ["neutral", "neutral", "neutral", "anger", None]
    scores = emotion_scores(reference, ["neutral", "neutral", None, "anger", "sadness"])
    assert scores.weighted_f1 == pytest.approx(0.75 * 0.8 + 0.25)
    assert scores.macro_f1 == pytest.approx(0.9)
    assert scores.confusion[0].tolist() == [2, 0, 0, 0, 0, 0, 0, 1]


def test_rouge_stems():
    assert rouge_scores("the boilers failed", "the boiler works") == pytest.approx(
        (2 / 3, 0.5, 2 / 3)
    )


def test_the_bootstrap_is_seeded_and_as_wide_as_theory_says():
    values = [0, 1] * 50
    assert bootstrap(values) == bootstrap(values) == pytest.approx((0.5, 0.4, 0.6), abs=0.015)
    assert bootstrap([0.3]) == (0.3, None, None)
