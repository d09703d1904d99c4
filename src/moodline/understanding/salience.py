"""Which lines belong in a summary, and which state a decision or a task."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from moodline.dialogue import Dialogue
from moodline.understanding.embeddings import Floats, unit_length
from moodline.understanding.scorers import network_logits, shipped, shipped_cues, sigmoid
from moodline.understanding.sentences import Talk, talk_of, word_set
from moodline.understanding.topics.phrases import is_grammar, look_up

# Chosen by cross-validation; training/salience/train.py prints the table.
DECISION_THRESHOLD = 0.65
ACTION_THRESHOLD = 0.75

_ASSENT = re.compile(r"(?:\S+ )?(?:yeah|yes|yep|okay|ok|right|sure|agreed|exactly|good|fine)\b")
_POINTING = word_set("it it's that that's this they them those these")
_LEAD_IN = r"(?:(?:yeah|yes|yep|okay|ok|well|oh|sorry|actually|but|good|great|sure|fine) ){0,3}"
_ACCEPTS = re.compile(
    _LEAD_IN + r"(?:agreed|deal$|done$|(?:that )?(?:sounds good|works for me)|(?:fine|ok) by me"
    r"|let's do (?:it|that)|(?:that's|it's) (?:settled|decided|agreed)|will do|on it$)"
)
_REFUSES = re.compile(
    _LEAD_IN + r"(?:(?:no|nope|nah)\b(?! (?:problem|worries|objection|rush|argument|need to worry))"
    r"|(?:absolutely|definitely) not|(?:i|we) (?:can't(?! wait)|cannot|won't|disagree|object)\b"
    r"|i don't (?:think|agree)|i'd rather not|i'm (?:against|not sure|not convinced)|let's not"
    r"|wait\b|hang on|hold on|don't bother|not so fast|that won't work|scratch that)"
)
_REPLY_WORDS = 20


@dataclass(frozen=True)
class LineScores:
    """One probability of each kind per utterance."""

    importance: Floats
    """That the line belongs in a summary."""
    decision: Floats
    """That it states something the group decided."""
    action: Floats
    """That it assigns or takes on a task to do after the conversation."""


def score_lines(dialogue: Dialogue) -> LineScores:
    talk = talk_of(dialogue)
    if not talk:
        return LineScores(*np.zeros((3, len(dialogue.utterances)), np.float32))
    wording, decision, action = shipped_cues("salience").logits(talk).T
    features = importance_features(talk, wording)
    importance = sigmoid(network_logits(shipped("salience"), features, "importance"))
    decision, action = as_received(talk, decision), as_received(talk, action)
    importance = np.maximum.reduce([importance, decision, action])
    return LineScores(*(best_per_line(talk, each) for each in (importance, decision, action)))


def as_received(talk: Talk, logits: Floats) -> Floats:
    """Probabilities given the reply: "Agreed" settles a plan, and "No, I can't" undoes it."""
    chances = sigmoid(logits + np.float32(1.5) * _answered(talk, _ACCEPTS))
    return np.where(_answered(talk, _REFUSES), chances / 5, chances)


def _answered(talk: Talk, pattern: re.Pattern[str]) -> NDArray[np.bool_]:
    """Whether someone else says such a thing within the next few words."""
    answered = np.zeros(len(talk), bool)
    ends = talk.starts + talk.lengths
    for index, reply in enumerate(talk.sentences):
        if pattern.match(reply.text):
            first = int(np.searchsorted(ends, talk.starts[index] - _REPLY_WORDS))
            for earlier in reversed(range(max(first, index - 3), index)):
                sentence = talk.sentences[earlier]
                answered[earlier] |= reply.speaker is None or reply.speaker != sentence.speaker
                if sentence.question:  # The reply is to this, and not to what came before it.
                    break
    return answered


def best_per_line(talk: Talk, chances: Floats) -> Floats:
    """A line scores as its best sentence does, so a long turn gains nothing from its length."""
    best = np.zeros(len(talk.utterances), np.float32)
    np.maximum.at(best, [sentence.holder for sentence in talk.sentences], chances)
    return best


def importance_features(talk: Talk, wording: Floats) -> Floats:
    """One row per sentence. No column says what the conversation is about."""
    columns = [wording, *_substance(talk), *_centrality(talk), *_setting(talk, wording)]
    return np.stack(columns, axis=1, dtype=np.float32)


def _substance(talk: Talk) -> Floats:
    """How much a sentence says, how much of it is new, and how much is said again."""
    content = [{w for w in sentence.words if not is_grammar(w)} for sentence in talk.sentences]
    remaining = Counter(word for words in content for word in words)
    latest: dict[str, int] = {}
    rows = []
    for sentence, words, start in zip(talk.sentences, content, talk.starts.tolist(), strict=True):
        remaining.subtract(words)
        entries = {word: look_up(word) for word in sorted(words)}
        nouns = {word: max(each.rarity - 6, 0) * each.noun / 4 for word, each in entries.items()}
        new = {word: nouns[word] for word in nouns if start - latest.get(word, -999) > 300}
        rows.append(
            [
                len(sentence.words),
                len(words),
                sum(nouns.values()),
                sum(new.values()),
                sum(weight for word, weight in new.items() if remaining[word]),
                sum(weight * min(remaining[word], 5) for word, weight in nouns.items()),
                sum(word in _POINTING for word in sentence.words),
                sentence.question,
            ]
        )
        latest.update(dict.fromkeys(words, start))
    return np.log1p(np.array(rows, np.float32)).T


def _centrality(talk: Talk) -> Iterator[Floats]:
    """How close a sentence is to the talk before it, after it and as a whole."""
    weighted = talk.vectors * np.minimum(talk.lengths - 1, 15).astype(np.float32)[:, None]
    whole = talk.vectors @ unit_length(weighted.sum(axis=0))
    yield whole - np.average(whole, weights=talk.lengths)
    for words in (40, 250):
        before, after = talk.sums_around(weighted, words)
        after -= weighted
        for side in (before, after):
            alike = np.einsum("ij,ij->i", talk.vectors, unit_length(side))
            yield alike - np.average(alike, weights=talk.lengths)


def _setting(talk: Talk, wording: Floats) -> Iterator[Floats]:
    """Where the sentence stands, how others answer it, and how weighty the talk around it is."""
    yield talk.starts / talk.total
    yield np.exp((talk.starts - talk.total) / 300)
    yield _answered(talk, _ASSENT).astype(np.float32)
    weight = sigmoid(wording)
    for words in (25, 150):
        before, after = talk.sums_around(weight, words)
        yield from (np.sqrt(np.abs(side) / words) for side in (before, after - weight))
