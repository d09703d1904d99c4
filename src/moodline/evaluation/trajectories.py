"""How closely one sequence of emotions follows another."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import sqrt
from statistics import fmean
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from moodline.dialogue import Dialogue, Emotion
from moodline.errors import InputError

Definitions = Literal["paper", "authors"]
Trajectories = dict[str, list[Emotion]]


class TrajectoryScores(NamedTuple):
    lev: float
    ngr: float
    jac: float
    cos: float


def compress[Label: str](labels: Iterable[Label]) -> list[Label]:
    """Each run of one emotion as a single entry."""
    return [label for label, _ in groupby(labels)]


def merged(labels: Iterable[Emotion], merges: Mapping[Emotion, Emotion]) -> list[Emotion]:
    return compress(merges.get(label, label) for label in labels)


def labelled_trajectories(dialogue: Dialogue) -> Trajectories:
    """The compressed labels of each named speaker who has any."""
    labels: Trajectories = {}
    for utterance in dialogue.utterances:
        if utterance.speaker and utterance.emotion:
            labels.setdefault(utterance.speaker, []).append(utterance.emotion)
    return {speaker: compress(own) for speaker, own in labels.items()}


def trajectory_scores(
    reference: Sequence[str], prediction: Sequence[str], definitions: Definitions = "paper"
) -> TrajectoryScores:
    """LEV, NGR, JAC and COS of two lists of labels, after compressing both.

    Two empty lists score 1, and one empty list 0. Where a side has no transition, JAC and COS
    are 1 if the lists are equal and otherwise 0. `definitions="authors"` follows the paper's
    code in place of its formulas.
    """
    if definitions not in ("paper", "authors"):
        raise InputError(f"definitions must be paper or authors, not {definitions!r}.")
    if isinstance(reference, str) or isinstance(prediction, str):
        raise InputError("A trajectory is a list of labels, not a string.")
    expected, found = compress(reference), compress(prediction)
    if not expected or not found:
        return TrajectoryScores(*[float(expected == found)] * 4)
    authors = definitions == "authors"
    ngr = (_ngram_precision if authors else _ngram_recall)(expected, found)
    ours, theirs = _ngrams(expected, 2), _ngrams(found, 2)
    if ours and theirs:
        jac, cos = _jaccard(ours, theirs), _cosine(ours, theirs)
    else:
        jac = cos = _jaccard(expected, found) if authors else float(expected == found)
    return TrajectoryScores(Levenshtein.normalized_similarity(expected, found), ngr, jac, cos)


def _ngrams(labels: list[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(labels[start : start + n]) for start in range(len(labels) - n + 1))


def _ngram_recall(expected: list[str], found: list[str]) -> float:
    pairs = ((_ngrams(expected, n).keys(), _ngrams(found, n).keys()) for n in (1, 2, 3))
    return fmean(len(ours & theirs) / len(ours) for ours, theirs in pairs if ours)


def _ngram_precision(expected: list[str], found: list[str]) -> float:
    pairs = ((_ngrams(expected, n), _ngrams(found, n)) for n in (1, 2, 3))
    return fmean(
        (ours & theirs).total() / theirs.total() for ours, theirs in pairs if ours and theirs
    )


def _jaccard(ours: Iterable[object], theirs: Iterable[object]) -> float:
    return len(set(ours) & set(theirs)) / len(set(ours) | set(theirs))


def _cosine(ours: Counter[tuple[str, ...]], theirs: Counter[tuple[str, ...]]) -> float:
    squares = sum(n * n for n in ours.values()) * sum(n * n for n in theirs.values())
    return sum(count * theirs[pair] for pair, count in ours.items()) / sqrt(squares)
