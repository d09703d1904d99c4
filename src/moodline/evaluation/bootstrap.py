"""Seeded bootstrap intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


class Interval(NamedTuple):
    value: float
    low: float | None
    high: float | None
    """`low` and `high` bound a 95% interval. A single item has none."""


def bootstrap(
    items: ArrayLike, statistic: Callable[[NDArray[np.float64]], float] = float
) -> Interval:
    """A statistic of the items' mean, with percentiles over resamples of the items."""
    values = np.asarray(items, dtype=np.float64)
    value = statistic(values.mean(axis=0))
    if len(values) < 2:
        return Interval(value, None, None)
    random = np.random.default_rng(0)
    means = (random.choice(values, len(values)).mean(axis=0) for _ in range(RESAMPLES))
    low, high = np.percentile([statistic(mean) for mean in means], [2.5, 97.5])
    return Interval(value, float(low), float(high))
