"""Grouping phrases by who spoke them, with a probability that allows for abstaining.

The constants were set on conversations mixed from acted clips in simulated rooms, and AMI.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, linkage

from moodline.media.audio import Samples

Labels = NDArray[np.intp]

_LONG = 0.9
_MOST_SEEDS = 400
_MOST_SPEAKERS = 16
# Squared distances between embeddings
_SAME_PHRASE = 0.15
_APART = 0.125
_CLEARLY_APART = 0.22
_PLACE_BONUS = 0.04
_USUAL_SCATTER = 0.2
_LUCK = 1.7
# Weights in judging one phrase
_TIMBRE = 0.25
_SHARPNESS = 35.0
# Abstaining: a chance below this, or this many times the usual distance from the speaker
_SURE = 0.8
_STRANGE = 1.9
# ... or a group with this many times fewer phrases than one close by
_DWARFED = 3


@dataclass(frozen=True)
class Traits:
    """What tells voices apart, one row per phrase."""

    seconds: Samples
    voice: Samples
    timbre: Samples
    place: Samples
    """Where the sound comes from. It has no columns for a mono recording."""


def cluster(traits: Traits, continues: Samples, count: int | None) -> Labels:
    """Each phrase's speaker, or -1 where it is unclear.

    `continues` is the chance, before listening, that a phrase carries on the one before.
    """
    # How far a phrase strays from its speaker's mean: short ones stray more.
    noise = (0.65 + 0.9 / (traits.seconds + 0.35)).astype(np.float32)
    seeds = _seeds(traits, count)
    points = _points(traits, seeds)
    labels = np.full(len(points), -1)
    labels[seeds] = _group(traits, points, noise, seeds, count)
    doubtful = [] if count else _offshoots(traits, noise, seeds, labels[seeds])
    for _ in range(3):
        distances = _distances(points, noise, labels)
        talkative = np.log(np.bincount(labels[labels >= 0]))
        chances = _smooth(talkative - _SHARPNESS * distances / noise[:, None] ** 2, continues)
        best = chances.argmax(axis=1)
        strayed = distances[np.arange(len(best)), best] / noise
        usual = max(float(np.median(strayed[seeds])), _USUAL_SCATTER)
        sure = (chances.max(axis=1) > _SURE) & (strayed < _STRANGE * usual)
        if set(best[sure]) != set(labels[labels >= 0]):
            break
        labels = np.where(sure, best, -1)
    return np.where(sure & ~np.isin(best, doubtful), best, -1)


def _seeds(traits: Traits, count: int | None) -> Labels:
    """The phrases long enough to found a speaker on, thinned to keep clustering small."""
    seeds = np.flatnonzero(traits.seconds >= _LONG)
    seeds = seeds[:: len(seeds) // _MOST_SEEDS + 1]
    # A phrase heard again and again, like a message on hold, would pass for a speaker of its own.
    repeats = np.tril(_squared_distances(traits.voice[seeds]) < _SAME_PHRASE, -1).any(axis=1)
    seeds = seeds[~repeats]
    return seeds if len(seeds) >= (count or 1) else np.argsort(-traits.seconds)[: count or 1]


def _squared_distances(rows: Samples) -> Samples:
    norms = np.sum(rows**2, axis=1)
    squared: Samples = norms[:, None] + norms - 2 * rows @ rows.T
    return squared


def _points(traits: Traits, seeds: Labels) -> Samples:
    timbre = traits.timbre / (traits.timbre[seeds].std(axis=0) + 0.05)
    timbre *= _TIMBRE / np.sqrt(timbre.shape[1])
    return np.hstack([traits.voice, timbre, traits.place])


def _group(
    traits: Traits, points: Samples, noise: Samples, seeds: Labels, count: int | None
) -> Labels:
    """Start with too many groups, and merge the closest until all are distinct voices."""
    if len(seeds) == 1:
        return np.zeros(1, np.intp)
    start = min(max(len(seeds) // 2, 2), _MOST_SPEAKERS)
    start = min(max(start, count or 0), len(seeds))
    labels: Labels = cut_tree(linkage(points[seeds], "ward"), start).ravel()
    while (groups := labels.max() + 1) > (count or 1):
        members = labels == np.arange(groups)[:, None]
        gaps = _gaps(traits, seeds, members / noise[seeds])
        if gaps.min() > _APART and count is None:
            break
        kept, merged = np.unravel_index(gaps.argmin(), gaps.shape)
        labels = np.unique(np.where(labels == merged, kept, labels), return_inverse=True)[1]
        moved = _distances(points[seeds], noise[seeds], labels).argmin(axis=1)
        if len(set(moved)) == groups - 1:
            labels = moved
    return labels


def _offshoots(traits: Traits, noise: Samples, seeds: Labels, labels: Labels) -> list[int]:
    """Small groups near a large one: as likely its laughter or crosstalk as another person."""
    members = labels == np.arange(labels.max() + 1)[:, None]
    sizes = members.sum(axis=1)
    near = _gaps(traits, seeds, members / noise[seeds]) < _CLEARLY_APART
    return np.flatnonzero((near & (_DWARFED * sizes[:, None] < sizes)).any(axis=1)).tolist()


def _gaps(traits: Traits, seeds: Labels, weights: Samples) -> Samples:
    """How far apart the groups' voices are, less what picking similar phrases gives by luck."""
    totals = weights.sum(axis=1, keepdims=True)

    def apart(rows: Samples) -> Samples:
        return _squared_distances(weights @ rows[seeds] / totals)

    # A speaker may move, so place alone never makes two people.
    gaps = apart(traits.voice) + np.minimum(apart(traits.place), _PLACE_BONUS)
    voices = traits.voice[seeds]
    strays = voices - (weights @ voices / totals)[weights.argmax(axis=0)]
    scatter = weights.sum(axis=0) @ np.sum(strays**2, axis=1) + _USUAL_SCATTER
    gaps -= _LUCK * scatter / (len(seeds) - len(weights) + 1) * (1 / totals + 1 / totals.T)
    np.fill_diagonal(gaps, np.inf)
    return gaps


def _distances(points: Samples, noise: Samples, labels: Labels) -> Samples:
    """Squared distances to each speaker's mean, which leaves out the phrase being judged."""
    columns = []
    for label in range(labels.max() + 1):
        weights = (labels == label) / noise
        rest = weights.sum() - weights
        offsets = points - weights @ points / weights.sum()
        alone = rest < 1e-6
        rest[alone] = weights.sum()
        squared = np.sum(offsets**2, axis=1) * (weights.sum() / rest) ** 2
        # The mean of a few phrases is itself off the mark, which adds to every distance.
        columns.append(squared * noise / (noise + 1 / rest))
    return np.stack(columns, axis=1)


def _smooth(scores: Samples, continues: Samples) -> Samples:
    """Forward-backward over the phrases, so that a sentence tends to keep its speaker."""
    likely = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-9
    forward, backward = likely.copy(), np.ones_like(likely)

    def step(belief: Samples, stay: float) -> Samples:
        return np.asarray(stay * belief / belief.sum() + (1 - stay) / len(belief), np.float32)

    for index in range(1, len(likely)):
        forward[index] *= step(forward[index - 1], continues[index])
        backward[-index - 1] = step(backward[-index] * likely[-index], continues[-index])
    chances = np.asarray(forward * backward, np.float32)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances
