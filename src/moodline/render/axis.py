"""Where each utterance lies on a timeline."""

from dataclasses import dataclass
from itertools import count, pairwise

from moodline.dialogue import Dialogue, Span, Utterance
from moodline.render import words

_WORDS_PER_SECOND = 2.5
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)


@dataclass(frozen=True)
class Axis:
    """Seconds where the times allow it, and otherwise utterance order."""

    timed: bool
    extents: list[tuple[float, float]]
    """Each utterance's start and end, from 0 to 1."""
    start: float
    end: float

    @classmethod
    def of(cls, dialogue: Dialogue) -> Axis:
        timed = _seconds(dialogue.utterances)
        extents = timed or [(index, index + 1) for index in range(len(dialogue.utterances))]
        start = min((left for left, _ in extents), default=0)
        end = max((right for _, right in extents), default=1)
        length = end - start
        scaled = [((left - start) / length, (right - start) / length) for left, right in extents]
        return cls(bool(timed), scaled, start, end)

    def extent(self, span: Span) -> tuple[float, float]:
        """A topic's place. It runs up to the next utterance, so that topics leave no gaps."""
        left = self.extents[span.first][0]
        right = self.extents[span.last + 1][0] if span.last + 1 < len(self.extents) else 1
        return left, max(left, right)

    def middle(self, index: int) -> float:
        return sum(self.extents[index]) / 2

    def ticks(self, most: int = 10) -> list[tuple[float, str]]:
        """Round positions, from 0 to 1, with their labels."""
        length = self.end - self.start
        decimal = (digit * 10**power for power in count() for digit in (1, 2, 5))
        steps = (*_CLOCK_STEPS, None) if self.timed else (None,)
        step = next(step for step in steps if step is None or length / step <= most)
        if step is None:
            unit = 3600 if self.timed else 1
            step = next(unit * size for size in decimal if length / (unit * size) <= most)
        first = int(-(-self.start // step) * step)
        if self.timed:
            values = range(first, int(self.end) + 1, step)
            return [((value - self.start) / length, words.clock(value)) for value in values]
        return [(self.middle(index), str(index)) for index in range(0, len(self.extents), step)]


def _seconds(utterances: list[Utterance]) -> list[tuple[float, float]]:
    """Each utterance's times, or nothing where they can't carry an axis."""
    known = [utterance.start for utterance in utterances if utterance.start is not None]
    if not known or len(known) < 0.9 * len(utterances):
        return []
    length = max(known) - min(known)
    restarts = any(before - after > max(60, length / 4) for before, after in pairwise(known))
    if restarts or not 0 < length < 1e9:
        return []
    extents = []
    start = known[0]
    for utterance, following in zip(utterances, [*utterances[1:], None], strict=True):
        start = start if utterance.start is None else utterance.start
        end = utterance.end
        if end is None or end <= start:
            end = start + max(1, len(utterance.text.split()) / _WORDS_PER_SECOND)
            if following and following.start is not None and following.start > start:
                end = min(end, following.start)
        extents.append((start, end))
    return extents
