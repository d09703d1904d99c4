"""How well predicted emotions match reference labels, utterance by utterance."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moodline.dialogue import EMOTIONS
from moodline.errors import InputError
from moodline.evaluation.extra import require_extra

COLUMNS = (*EMOTIONS, "unlabelled")
Confusion = NDArray[np.float64]


class EmotionScores(NamedTuple):
    weighted_f1: float
    macro_f1: float
    confusion: Confusion
    """Counts, with a row for each reference label and a column for each prediction, as COLUMNS."""


def emotion_scores(
    reference: Sequence[str | None], prediction: Sequence[str | None]
) -> EmotionScores:
    """Utterances without a reference label are left out. One without a prediction is a miss."""
    counts = confusion(reference, prediction)
    return EmotionScores(f1(counts, "weighted"), f1(counts, "macro"), counts)


def confusion(reference: Sequence[str | None], prediction: Sequence[str | None]) -> Confusion:
    if len(reference) != len(prediction):
        raise InputError(
            f"The reference has {len(reference)} utterances and the prediction {len(prediction)}."
        )
    if unknown := {*reference, *prediction} - {*EMOTIONS, None}:
        raise InputError(f"{unknown.pop()!r} is not one of {', '.join(EMOTIONS)}.")
    counts = np.zeros((len(COLUMNS), len(COLUMNS)))
    for expected, found in zip(reference, prediction, strict=True):
        if expected:
            counts[COLUMNS.index(expected), COLUMNS.index(found or "unlabelled")] += 1
    return counts


def f1(counts: Confusion, average: Literal["weighted", "macro"]) -> float:
    """F1 averaged over the emotions that the reference has."""
    require_extra("Emotion F1", "sklearn")
    from sklearn.metrics import f1_score

    rows, columns = np.nonzero(counts)
    if not len(rows):
        raise InputError("The reference has no emotion labels.")
    weights = counts[rows, columns]
    return float(
        f1_score(rows, columns, labels=np.unique(rows), average=average, sample_weight=weights)
    )
