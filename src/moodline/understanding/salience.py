"""Which lines belong in a summary, and which state a decision or a task."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from moodline.dialogue import Dialogue
from moodline.understanding.embeddings import Floats, unit_length
from moodline.understanding.scorers import network_logits, shipped, shipped_cues, sigmoid
from moodline.understanding.sentences import Talk
from moodline.understanding.topics.phrases import is_grammar, look_up

DECISION_THRESHOLD = 0.7
ACTION_THRESHOLD = 0.7

KINDS = ("importance", "decision", "action")

_ASSENT = frozenset(
    "yeah yes yep okay ok right sure agreed exactly good fine alright great".split()
)
_DISSENT = frozenset("no but or although well maybe actually".split())
_POINTING = frozenset("it it's that that's this they them those these one there".split())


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
    talk = Talk(dialogue)
    if not talk:
        return LineScores(*np.zeros((len(KINDS), len(dialogue.utterances)), np.float32))
    features = sentence_features(talk, shipped_cues("salience").logits(talk))
    chances = (sigmoid(network_logits(shipped("salience"), features, kind)) for kind in KINDS)
    return LineScores(*(best_per_line(talk, each) for each in chances))


def best_per_line(talk: Talk, chances: Floats) -> Floats:
    """A line scores as its best sentence does, so a long turn gains nothing from its length."""
    best = np.zeros(len(talk.utterances), np.float32)
    np.maximum.at(best, [sentence.holder for sentence in talk.sentences], chances)
    return best


def sentence_features(talk: Talk, cues: Floats) -> Floats:
    """One row per sentence. No column says what the conversation is about."""
    columns = [*cues.T, *_wording(talk), *_centrality(talk), *_setting(talk, cues)]
    return np.stack(columns, axis=1, dtype=np.float32)


def _wording(talk: Talk) -> Floats:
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


def _setting(talk: Talk, cues: Floats) -> Iterator[Floats]:
    """Where the sentence stands, and how others answer it."""
    yield talk.starts / talk.total
    yield np.exp((talk.starts - talk.total) / 300)
    changes = np.diff(talk.speakers, prepend=0) != 0
    for group in (_ASSENT, _DISSENT):
        opens = [bool(group.intersection(sentence.words[:2])) for sentence in talk.sentences]
        own = (np.array(opens) * (changes | (talk.speakers.max() == 0))).astype(np.float32)
        yield np.minimum(np.convolve(own, [1, 1, 1, 0])[3:], 2)
    for cue in sigmoid(cues).T:
        for words in (25, 150):
            before, after = talk.sums_around(cue, words)
            yield from (np.sqrt(np.abs(side) / words) for side in (before, after - cue))
