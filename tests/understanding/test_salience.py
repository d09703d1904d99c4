import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodline.dialogue import Dialogue, Utterance
from moodline.understanding.salience import ACTION_THRESHOLD, DECISION_THRESHOLD, score_lines


def scored(*texts):
    lines = [Utterance(speaker="AB"[index % 2], text=text) for index, text in enumerate(texts)]
    return score_lines(Dialogue(utterances=lines))


def listed(scores):
    decisions = np.flatnonzero(scores.decision >= DECISION_THRESHOLD).tolist()
    return decisions, np.flatnonzero(scores.action >= ACTION_THRESHOLD).tolist()


def test_a_meeting_yields_its_decision_and_its_task():
    scores = scored(
        "Okay, let's get started, I'll share my screen.",
        "Yeah.",
        "The ferry company has doubled its freight rate, so the island deliveries now lose money.",
        "Should we go with the air courier instead?",
        "Mm, maybe.",
        "Okay, so we've decided to go with one weekly delivery by ferry.",
        "I'll email the island shops the new timetable by Thursday.",
        "Thanks, bye.",
    )
    assert listed(scores) == ([5], [6])
    assert scores.importance[[2, 5, 6]].min() > scores.importance[[0, 1, 4, 7]].max()


def test_casual_talk_has_no_decisions_or_tasks():
    scores = scored(
        "We're going camping in the hills this summer.",
        "Nice, I'll probably just stay home and read.",
        "My sister decided to get a puppy last month.",
        "Ha, you'll never get any sleep when you visit.",
    )
    assert listed(scores) == ([], [])


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        ("Okay, so let's go with the cheaper printer.", "No, I disagree."),
        ("Ravi, can you send the auditors the ledger by Monday?", "Sorry, I can't."),
    ],
)
def test_a_refusal_undoes_a_plan(line, refusal):
    assert listed(scored(line, "No problem.")) != ([], [])
    assert listed(scored(line, refusal)) == ([], [])


def test_a_no_to_a_later_question_undoes_nothing():
    scores = scored("I'll send you a new kettle tomorrow. Is there anything else?", "No, thanks.")
    assert listed(scores) == ([], [0])


def test_a_sentence_that_subtitles_broke_is_listed_once():
    cues = ["Okay, so we've decided to go with", "the ferry."]
    scores = score_lines(Dialogue(utterances=[Utterance(text=text) for text in cues]))
    assert listed(scores) == ([0], [])


@settings(max_examples=40)
@given(st.lists(st.text() | st.sampled_from(["", "Um.", "No.", "Agreed."]), max_size=8))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_line_gets_three_probabilities(texts):
    scores = scored(*texts)
    for chances in (scores.importance, scores.decision, scores.action):
        assert chances.shape == (len(texts),)
        assert ((chances >= 0) & (chances <= 1)).all()
