"""What a server's errors mean: wait, change the request, or stop."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from moodline.errors import ModelError

_TOO_LONG = re.compile(
    r"exceed_context_size|context_length_exceeded|maximum (context|model) length"
    r"|(exceeds|greater than|longer than) the (\w+ )?context|context length of only",
    re.I,
)
_NO_CREDIT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance", re.I)


class ServerError(ModelError):
    """The server or its model is of no use, whatever the conversation."""


class Refusal(Exception):
    """One failed request, before anything is decided about it."""

    def __init__(self, status: int | None, error: Any, wait: float | None = None) -> None:
        self.status = status
        """None where the connection failed, or the error came inside a reply without one."""
        self.wait = wait
        if isinstance(error, dict):
            error = error.get("error") or error
        fields = error if isinstance(error, dict) else {"message": error}
        if status is None and isinstance(fields.get("code"), int):
            self.status = fields["code"]
        self.message = str(fields.get("message") or fields.get("detail") or error or "")
        self.details = " ".join(
            [self.message, *(str(fields.get(name, "")) for name in ("type", "code", "param"))]
        )

    @property
    def too_long(self) -> bool:
        return bool(_TOO_LONG.search(self.details))

    @property
    def crowded(self) -> bool:
        """Whether calls in flight overflowed a context that they share."""
        return "context size has been exceeded" in self.message.lower()

    @property
    def passing(self) -> bool:
        """Whether the same request may work later."""
        if self.too_long or self.crowded or _NO_CREDIT.search(self.details):
            return False
        return self.status in (None, 408, 409, 429) or (500 <= (self.status or 0) != 501)


def requested_wait(headers: httpx.Headers) -> float | None:
    """The seconds that the server asks for before another try."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "")):
            return float(value) * unit
    try:
        moment = parsedate_to_datetime(value)
    except ValueError:
        return None
    return max(
        0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    )
