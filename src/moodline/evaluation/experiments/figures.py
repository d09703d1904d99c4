"""The paper's two figures, as PNG."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from moodline.dialogue import EMOTIONS
from moodline.evaluation.emotions import COLUMNS, Confusion


def shares_figure(shares: Mapping[str, Sequence[float]]) -> bytes:
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    places, width = np.arange(len(EMOTIONS)), 0.8 / len(shares)
    for number, (source, values) in enumerate(shares.items()):
        axes.bar(places - 0.4 + (number + 0.5) * width, values, width, label=source)
    axes.set_xticks(places, EMOTIONS)
    axes.set_ylabel("share of trajectory entries")
    axes.legend(frameon=False)
    return _png(figure)


def confusion_figure(confusions: Mapping[str, Confusion]) -> bytes:
    """A panel per method. Cells give counts, and are shaded by their share of the row."""
    figure = Figure(figsize=(4.6 * len(confusions), 4.2), layout="constrained")
    panels = figure.subplots(1, len(confusions), squeeze=False)[0]
    for axes, (method, counts) in zip(panels, confusions.items(), strict=True):
        rows = np.flatnonzero(counts.any(axis=1))
        columns = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
        shown = counts[np.ix_(rows, columns)]
        shade = shown / shown.sum(axis=1, keepdims=True)
        axes.imshow(shade, cmap="Blues", vmin=0, vmax=1)
        for (y, x), count in np.ndenumerate(shown):
            colour = "white" if shade[y, x] > 0.5 else "black"
            axes.text(x, y, f"{count:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(len(columns)), [COLUMNS[i] for i in columns], rotation=45, ha="right")
        axes.set_yticks(range(len(rows)), [COLUMNS[i] for i in rows])
        axes.set(title=method, xlabel="inferred", ylabel="reference")
    return _png(figure)


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=150)
    return buffer.getvalue()
