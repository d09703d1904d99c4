"""Topics from learned boundary probabilities. The number of topics follows from them."""

from itertools import pairwise

import numpy as np

from moodline.dialogue import Dialogue, Topic
from moodline.settings import Granularity
from moodline.understanding import embeddings
from moodline.understanding.embeddings import Floats
from moodline.understanding.scorers import (
    Arrays,
    forest_sums,
    network_logits,
    shipped,
    shipped_cues,
    sigmoid,
)
from moodline.understanding.sentences import Talk, talk_of
from moodline.understanding.topics.features import boundary_features, usual_length

# The probability that a boundary needs, and the shortest topic as a share of the usual length.
LIMITS: dict[Granularity, tuple[float, float]] = {
    "coarse": (0.7, 0.7),
    "normal": (0.47, 0.2),
    "fine": (0.2, 0.15),
}
_FEWEST_WORDS = 20


class LearnedSegmenter:
    """Finds boundaries from cohesion, cue phrases, pauses and shifts in who talks."""

    def __init__(self, granularity: Granularity = "normal") -> None:
        self._limits = LIMITS[granularity]

    @property
    def models(self) -> dict[str, str]:
        return {"topics": f"moodline-topics over {embeddings.MODEL}"}

    def segment(self, dialogue: Dialogue) -> list[Topic]:
        talk = talk_of(dialogue)
        if talk.total < 2 * _FEWEST_WORDS:
            return topics_at(talk, [])
        weights = shipped("topics")
        cues = shipped_cues("topics").logits(talk)
        features = boundary_features(talk, cues, weights["projection"])
        chances = opening_chances(weights, features)
        return topics_at(talk, choose_openings(talk, chances, *self._limits))


def opening_chances(weights: Arrays, features: Floats) -> Floats:
    """Each sentence's probability of opening a topic: the geometric mean of two models'."""
    by_network = sigmoid(network_logits(weights, features, "boundary"))
    by_trees = np.exp(np.minimum(forest_sums(weights, features), 0))
    chances: Floats = np.sqrt(by_network * by_trees)
    return chances


def choose_openings(talk: Talk, chances: Floats, needed: float, shortest: float) -> list[int]:
    """The sentences that open a topic.

    The model is often sure of a change of subject but not of its exact place, so a sentence is
    supported by the probability near it. A chosen boundary uses up the nearest of it.
    """
    scale = usual_length(talk.total)
    chances = chances * (talk.starts > 0)
    expected_length = min(talk.total / (1 + float(chances.sum())), 3 * scale)
    radius, gap = 0.55 * expected_length, max(shortest * scale, _FEWEST_WORDS)
    low, high = talk.reach(radius)
    free = np.minimum(talk.starts, talk.total - talk.starts) >= max(gap / 2, _FEWEST_WORDS)
    blocked_from, blocked_to = talk.reach(gap)

    def nearness(index: int, within: float) -> Floats:
        distances = np.abs(talk.starts[low[index] : high[index]] - talk.starts[index])
        shares: Floats = np.maximum(1 - distances / within, 0)
        return shares

    peaks = [chances[low[i] : high[i]] @ nearness(i, radius / 4) for i in range(len(talk))]
    openings = []
    for index in np.argsort(peaks, kind="stable")[::-1].tolist():
        if not free[index]:
            continue
        free[blocked_from[index] + 1 : blocked_to[index]] = False
        near = slice(low[index], high[index])
        if chances[near] @ nearness(index, radius) >= needed:
            openings.append(index)
            chances[near] *= 1 - nearness(index, 0.6 * radius)
    return sorted(openings)


def topics_at(talk: Talk, openings: list[int]) -> list[Topic]:
    """Topics that cover the dialogue, each from the utterance start nearest to its opening."""
    firsts = np.flatnonzero(np.diff(talk.begins_in, prepend=-1))
    edges = {0, len(talk.utterances)}
    if openings:
        places = talk.starts[firsts]
        nearest = np.searchsorted((places[1:] + places[:-1]) / 2, talk.starts[openings])
        edges.update(talk.begins_in[firsts[nearest[nearest > 0]]].tolist())
    return [Topic(first=first, last=end - 1) for first, end in pairwise(sorted(edges))]
