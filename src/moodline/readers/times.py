"""Times as transcripts write them."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime

from moodline.errors import InputError
from moodline.readers.notes import quote

CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
"""A pattern for `1:05`, `00:01:05.250` and `1:05 PM`."""
DAY = 86_400

_CLOCK = re.compile(
    r"(?:(\d{1,3}):)?(\d{1,4}):(\d{1,2})(?:[.,](\d{1,9})|[:;]\d\d)?(?:\s?([ap])\.?m\.?)?", re.I
)
_LOCAL_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{2,4})(?:,? (.+))?")
_AMOUNT = r"(\d{1,9}(?:[.,]\d+)?)\s?"
_UNITS = re.compile(
    rf"(?:{_AMOUNT}h(?:ours?|rs?)?\s?)?(?:{_AMOUNT}m(?:inutes?|ins?)?\s?)?"
    rf"(?:{_AMOUNT}s(?:econds?|ecs?)?)?(?:{_AMOUNT}ms)?",
    re.I,
)


def seconds(value: object, *, unpadded: bool = False) -> float:
    """A number, a clock time or a length such as `1m 5s`, in seconds.

    With `unpadded`, the fraction counts milliseconds, so that `0:0:3.80` is 3.08.
    """
    text = str(value).strip().strip("[]()")
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, whole, fraction, half = clock.groups()
        if half:
            if hours is None:
                hours, minutes, whole = minutes, whole, "0"
            hours = int(hours) % 12 + (12 if half in "pP" else 0)
        total = int(hours or 0) * 3600 + int(minutes) * 60 + int(whole)
        return float(f"{total}.{(fraction or '0').zfill(3 if unpadded else 0)}")
    if text and (units := _UNITS.fullmatch(text)):
        amounts = (float(amount.replace(",", ".")) for amount in units.groups("0"))
        return sum(a * unit for a, unit in zip(amounts, (3600, 60, 1, 0.001), strict=True))
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < 1e15:
        raise InputError(f"{quote(text)} is not a time.")
    return number


def moments(texts: list[str]) -> dict[str, float]:
    """Dates with times, as seconds from the earliest. Empty unless every text is one."""
    readings = []
    for day_first in (True, False):
        with suppress(ValueError, OverflowError, InputError):
            readings.append({text: _moment(text, day_first) for text in texts})
    if not readings or not texts:
        return {}
    # Where 01/02 could be either order, one conversation takes the shorter time.
    best = min(readings, key=lambda times: max(times.values()) - min(times.values()))
    first = min(best.values())
    return {text: round(time - first, 3) for text, time in best.items()}


def _moment(text: str, day_first: bool) -> float:
    if local := _LOCAL_DATE.fullmatch(text):
        one, other, year = map(int, local.groups()[:3])
        day, month = (one, other) if day_first else (other, one)
        midnight = datetime(year if year > 99 else 2000 + year, month, day, tzinfo=UTC)
        clock = local[4] or "0:00"
        with_seconds = re.sub(r"^(\d+:\d+)(?![\d:])", r"\1:00", clock)
        return midnight.timestamp() + seconds(with_seconds)
    if not re.match(r"\d{4}[-/]", text):
        raise ValueError(text)
    moment = datetime.fromisoformat(text.replace("/", "-").removesuffix(" UTC"))
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
