"""HTTP to one server: streamed replies, bounded retries, and errors that hold no secret."""

import json
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from threading import Event, Lock
from time import monotonic
from typing import Any
from weakref import WeakSet

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential, wait_random

from moodline import progress
from moodline.llm.servers.address import Address
from moodline.llm.servers.failures import Refusal, ServerError, requested_wait

ATTEMPTS = 6
LONGEST_WAIT = 300
LONGEST_SILENCE = 600
_BACKOFF = wait_exponential(multiplier=0.5) + wait_random(0, 0.5)
_CONNECT_SECONDS = 15
_LOOKUP_SECONDS = 120
_MESSAGE_LENGTH = 300
_SHORTEST_REAL_KEY = 8
_MOST_CHARACTERS = 50_000_000


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._authorization = address.authorization()
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=None)
        self._client = httpx.Client(
            headers={"Authorization": self._authorization} if self._authorization else {},
            limits=limits,
            # Given a transport, httpx ignores any proxy named in the environment.
            transport=httpx.HTTPTransport(limits=limits) if address.is_loopback else None,
            follow_redirects=False,
        )
        self._closed = Event()
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._sockets_lock = Lock()
        self._last_heard: float | None = None

    def look_up(self, url: str, body: dict[str, Any] | None = None) -> Any:
        """The JSON at a URL, or None if it holds something else. Raises Refusal."""

        def attempt() -> Any:
            with self._open(url, body, _LOOKUP_SECONDS) as response:
                return _json("".join(self._lines(response)))

        # Many servers answer a path that they don't know with a 500.
        return self._retrying(attempt, lambda refusal: refusal.status in (429, 503))

    def stream[Result](
        self,
        url: str,
        body: dict[str, Any],
        read: Callable[[Iterator[dict[str, Any]]], Result],
        reading_time: float,
    ) -> Result:
        """A reply's events through `read`. Only silence times out. Raises Refusal."""

        def attempt() -> Result:
            with self._open(url, body, LONGEST_SILENCE + reading_time) as response:
                return read(self._events(response))

        return self._retrying(attempt, lambda refusal: True)

    def explain(self, refusal: Refusal) -> str:
        """One line on a request that can't be saved."""
        root, said = self.address.root, self._without_secrets(refusal.message)
        if refusal.status in (401, 403):
            if not self._authorization:
                return f"{root} needs a key (HTTP {refusal.status}). Set MOODLINE_API_KEY."
            # The server's own words often quote part of the key.
            what = "the password in --server" if self.address.credentials else "the API key"
            return f"{root} refused {what} (HTTP {refusal.status})."
        status = f" (HTTP {refusal.status})" if refusal.status else ""
        if refusal.passing and (refusal.wait or 0) > LONGEST_WAIT:
            return f"{root} asks for a wait of {refusal.wait:,.0f} s{status}: {said}"
        return f"{root} {'kept failing' if refusal.passing else 'failed'}{status}: {said}"

    def close(self) -> None:
        """Ends the calls in flight too, so that Ctrl-C doesn't wait for a slow server."""
        self._closed.set()
        with self._sockets_lock:
            for opened in self._sockets:
                with suppress(OSError):
                    opened.shutdown(socket.SHUT_RDWR)
        self._client.close()

    def _note_socket(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._sockets_lock:
                self._sockets.add(details["return_value"].get_extra_info("socket"))

    def _retrying[Result](
        self, attempt: Callable[[], Result], worth: Callable[[Refusal], bool]
    ) -> Result:
        def again(error: BaseException) -> bool:
            if not isinstance(error, Refusal):
                return False
            return error.passing and worth(error) and (error.wait or 0) <= LONGEST_WAIT

        retrying = Retrying(
            retry=retry_if_exception(again),
            stop=lambda state: state.attempt_number >= ATTEMPTS,
            wait=_wait,
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(attempt)

    def _sleep(self, seconds: float) -> None:
        with progress.task(f"Waiting {seconds:.0f} s to try {self.address.root} again"):
            self._closed.wait(seconds)

    @contextmanager
    def _open(
        self, url: str, body: dict[str, Any] | None, silence: float
    ) -> Iterator[httpx.Response]:
        self._check_open()
        root = self.address.root
        try:
            with self._client.stream(
                "POST" if body else "GET",
                url,
                json=body,
                timeout=httpx.Timeout(silence, connect=_CONNECT_SECONDS),
                extensions={"trace": self._note_socket},
            ) as response:
                self._last_heard = monotonic()
                if not response.is_success:
                    text = "\n".join(self._lines(response))
                    cause = _json(text) or (text if text[:1] not in "<" else response.reason_phrase)
                    if 300 <= response.status_code < 400:
                        cause = "it redirects, which is not followed. Give the final URL."
                    raise Refusal(response.status_code, cause, requested_wait(response.headers))
                yield response
        except httpx.RequestError as error:
            cause = self._without_secrets(str(error) or type(error).__name__)
            if self._last_heard is None:
                raise ServerError(f"Can't reach {root}: {cause}. Is the server running?") from None
            # A call that only waited in a queue while others were answered is tried again.
            if isinstance(error, httpx.ReadTimeout) and monotonic() - self._last_heard >= silence:
                raise ServerError(f"{root} has sent nothing for {silence:,.0f} s.") from None
            raise Refusal(None, f"the connection was lost ({cause})") from None

    def _events(self, response: httpx.Response) -> Iterator[dict[str, Any]]:
        lines = filter(str.strip, self._lines(response))
        for line in lines:
            if line.startswith((":", "event:", "id:", "retry:")):
                continue
            payload = line.removeprefix("data:").strip()
            if payload == "[DONE]":
                yield {"done": True}
                continue
            if line.startswith("error:"):
                raise Refusal(None, _json(cause := line.removeprefix("error:")) or cause)
            # A server that doesn't stream may spread one object over many lines.
            event = _json(payload) or _json("".join(chain([payload], lines)))
            if event is None and payload.startswith("{"):
                return  # The reply broke off inside an event.
            if not isinstance(event, dict):
                raise self.not_a_model_server()
            if event.get("error"):
                raise Refusal(None, event)
            yield event

    def not_a_model_server(self) -> ServerError:
        return ServerError(
            f"{self.address.root} doesn't answer like a model server. Check the URL."
        )

    def _lines(self, response: httpx.Response) -> Iterator[str]:
        # `iter_lines` would also split at U+2028 and the like, which JSON may hold raw.
        rest, size = "", 0
        for text in response.iter_text():
            self._check_open()
            self._last_heard = monotonic()
            if (size := size + len(text)) > _MOST_CHARACTERS:
                raise ServerError(f"{self.address.root} sent a reply that doesn't end.")
            *lines, rest = (rest + text).split("\n")
            yield from lines
        yield rest

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise ServerError(f"The connection to {self.address.root} was closed.")

    def _without_secrets(self, text: str) -> str:
        secrets = [(self._authorization or "").partition(" ")[2], *(self.address.credentials or ())]
        for secret in filter(None, secrets):
            # Local servers take any key, so it is often a letter or two that other words hold.
            edge = r"\b" if len(secret) < _SHORTEST_REAL_KEY and secret.isalnum() else ""
            text = re.sub(f"{edge}{re.escape(secret)}{edge}", "***", text)
        return " ".join(text.split())[:_MESSAGE_LENGTH]


def _wait(state: RetryCallState) -> float:
    refusal = state.outcome and state.outcome.exception()
    asked = refusal.wait if isinstance(refusal, Refusal) else None
    return _BACKOFF(state) if asked is None else asked


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return None
