import numpy as np
import pytest

from moodline.readers.recordings.clustering import Traits, cluster
from moodline.readers.recordings.phrases import to_phrases
from moodline.readers.recordings.whisper import Word

VOICES = np.eye(64)[:8] * 0.5


def grouped(voices, seconds=2.0, count=None, continues=0.0, scatter=0.06):
    rows = len(voices)
    voices = voices + np.random.default_rng(0).normal(0, scatter, (rows, 64))
    traits = Traits(
        np.broadcast_to(seconds, rows), voices, np.zeros((rows, 4)), np.zeros((rows, 0))
    )
    return cluster(traits, np.broadcast_to(continues, rows), count).tolist()


@pytest.mark.parametrize(("people", "phrases"), [(1, 1), (1, 30), (2, 12), (5, 100), (3, 3000)])
def test_the_number_of_speakers_is_found(people, phrases):
    who = np.arange(phrases) % people
    found = grouped(VOICES[who])
    pairs = {pair for pair in zip(who, found, strict=True) if pair[1] >= 0}
    assert len(pairs) == len(set(found) - {-1}) == people
    assert found.count(-1) <= phrases // 50


def test_a_given_number_separates_voices_that_are_alike():
    voices = VOICES[np.arange(80) % 2] * 0.45
    assert set(grouped(voices)) - {-1} == {0}
    assert set(grouped(voices, count=2)) - {-1} == {0, 1}


def test_more_speakers_than_phrases_is_no_error():
    assert sorted(grouped(VOICES[:2], count=5)) == [0, 1]


def test_a_strangers_brief_remark_is_given_to_nobody():
    voices = np.vstack([VOICES[np.arange(20) % 2], VOICES[2] * 2])
    found = grouped(voices, seconds=[2.0] * 20 + [0.8])
    assert found[-1] == -1
    assert -1 not in found[:-1]


def test_a_doubtful_phrase_follows_its_sentence():
    voices = np.vstack([VOICES[np.arange(20) % 2], VOICES[:2].mean(axis=0)])
    seconds = [2.0] * 20 + [0.2]
    assert grouped(voices, seconds)[-1] == -1
    found = grouped(voices, seconds, continues=[0] * 20 + [0.9])
    assert found[-1] == found[-2]


def test_phrases_end_at_sentences_and_pauses_and_take_in_a_stray_first_word():
    timed = [
        ("Yes.", 0, 0.3),
        ("I", 0.3, 0.4),
        ("think", 2, 2.3),
        ("so", 2.3, 2.5),
        ("too", 4, 4.3),
    ]
    phrases = to_phrases([Word(f" {text}", start, end) for text, start, end in timed])
    assert [phrase.text for phrase in phrases] == [" Yes.", " I think so", " too"]
    assert phrases[1].start > 1.5


def test_repeated_phrases_found_no_speakers_of_their_own():
    said = VOICES[np.arange(12) % 2] + np.random.default_rng(1).normal(0, 0.06, (12, 64))
    assert set(grouped(np.tile(said, (20, 1)), scatter=0.01)) == {0, 1}


def test_a_small_group_near_a_large_one_is_given_to_nobody():
    laughs = VOICES[0] + VOICES[3] * 0.9
    found = grouped(np.vstack([VOICES[np.arange(200) % 2], *[laughs] * 20]))
    assert set(found) == {0, 1, -1}
    assert found[200:].count(-1) >= 18
