"""Progress through a corpus: a bar, and now and then a line that also reaches a log."""

from collections.abc import Callable
from datetime import timedelta
from time import monotonic

from moodline import progress

_LINE_EVERY_SECONDS = 30


class Pace:
    """Counts in sources: each of a table's conversations is a share of one."""

    def __init__(self, sources: int, advance: Callable[[float], None]) -> None:
        self._left = float(sources)
        self._advance = advance
        self._worked = 0.0
        self._conversations = 0
        self._started = self._last_line = monotonic()

    def passed(self, share: float) -> None:
        """Count what took no work, and so says nothing of the time left."""
        self._left -= share
        self._conversations += 1
        self._advance(share)

    def finished(self, share: float) -> None:
        self.passed(share)
        self._worked += share
        now = monotonic()
        if now - self._last_line >= _LINE_EVERY_SECONDS:
            self._last_line = now
            seconds = round((now - self._started) * max(self._left, 0) / self._worked)
            progress.announce(f"{self._conversations:,} done, about {timedelta(0, seconds)} left.")
