"""How well predicted topics match reference topics. Both must cover the same utterances."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from moodline.dialogue import Span
from moodline.errors import InputError


def pk(reference: Sequence[Span], prediction: Sequence[Span], k: int | None = None) -> float:
    """The share of pairs k utterances apart that only one side puts in the same topic."""
    expected, found = _boundaries_per_window(reference, prediction, k)
    return float(np.mean((expected > 0) != (found > 0)))


def window_diff(
    reference: Sequence[Span], prediction: Sequence[Span], k: int | None = None
) -> float:
    """The share of windows of k gaps in which the two sides count different boundaries."""
    expected, found = _boundaries_per_window(reference, prediction, k)
    return float(np.mean(expected != found))


def boundary_f1(reference: Sequence[Span], prediction: Sequence[Span], tolerance: int = 0) -> float:
    """F1 of boundaries, paired one to one where they lie within `tolerance` utterances."""
    _common_length(reference, prediction)
    expected, found = _boundaries(reference), _boundaries(prediction)
    if not expected and not found:
        return 1.0
    hits = position = 0
    for boundary in expected:
        while position < len(found) and found[position] < boundary - tolerance:
            position += 1
        if position < len(found) and found[position] <= boundary + tolerance:
            hits += 1
            position += 1
    return 2 * hits / (len(expected) + len(found))


def covering(topics: Sequence[Span], whole: Span) -> list[Span]:
    """The topics, with each stretch that none of them holds as one more."""
    edges = {edge for span in (*topics, whole) for edge in (span.first, span.last + 1)}
    return [Span(first=first, last=end - 1) for first, end in pairwise(sorted(edges))]


def _boundaries(topics: Sequence[Span]) -> list[int]:
    return sorted(topic.first for topic in topics)[1:]


def _common_length(reference: Sequence[Span], prediction: Sequence[Span]) -> int:
    expected, found = (max((t.last + 1 for t in s), default=0) for s in (reference, prediction))
    if expected != found or not expected:
        raise InputError(
            f"The reference topics cover {expected} utterances and the predicted ones {found}. "
            "Both must cover the same dialogue."
        )
    return expected


def _boundaries_per_window(
    reference: Sequence[Span], prediction: Sequence[Span], k: int | None
) -> list[NDArray[np.intp]]:
    length = _common_length(reference, prediction)
    if k is None:
        k = round(length / len(reference) / 2)
    k = max(1, min(k, length - 1))
    first = np.arange(max(1, length - k))
    return [
        np.searchsorted(edges, first + k, "right") - np.searchsorted(edges, first, "right")
        for edges in (_boundaries(reference), _boundaries(prediction))
    ]
