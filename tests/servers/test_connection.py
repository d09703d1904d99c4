import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from moodline.errors import InputError, ModelError
from moodline.llm.servers import connection, engine
from moodline.llm.servers.address import Address

from .mock import SENTENCE, MockServer, Raw, Say, error

KEY = "sk-not-a-real-key"


@pytest.mark.parametrize(
    ("typed", "api"),
    [
        ("localhost:11434", "http://localhost:11434/v1"),
        (" http://localhost:11434/api/chat ", "http://localhost:11434/v1"),
        ("http://[::1]:8000/v1/", "http://[::1]:8000/v1"),
        ("llm.example/v1/chat/completions", "https://llm.example/v1"),
        ("https://ann:secret@llm.example/lab", "https://llm.example/lab/v1"),
        ("https://llm.example/v1beta/openai/", "https://llm.example/v1beta/openai"),
    ],
)
def test_addresses(typed, api):
    assert Address.parse(typed).api == api


@pytest.mark.parametrize(
    "typed",
    ["ftp://a:secret@h", "http://", "http://h?key=secret", "http://a:secret/x@h", "h:99999"],
)
def test_bad_addresses_are_refused_without_being_repeated(typed):
    with pytest.raises(InputError) as refusal:
        Address.parse(typed)
    assert "secret" not in str(refusal.value)


def test_openais_key_goes_to_openai_alone(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Address.parse("https://api.openai.com/v1").authorization() == f"Bearer {KEY}"
    for other in ("localhost:1234", "http://api.openai.com", "https://api.openai.com.example"):
        assert Address.parse(other).authorization() is None


@pytest.mark.parametrize("status", [400, 401, 500])
@pytest.mark.parametrize("in_url", [False, True])
def test_secrets_are_sent_but_never_shown(
    server, connect, prompt, monkeypatch, caplog, status, in_url
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("MOODLINE_API_KEY", f"{KEY}\n")
    server.script(error(status, f"Bad request with {KEY}"))
    opened = connect(url=server.url.replace("//", f"//ann:{KEY}@") if in_url else None)
    with pytest.raises(ModelError, match=f"HTTP {status}") as failure:
        opened.complete(prompt)
    sent = server.headers_seen[-1]["Authorization"]
    assert sent.startswith("Basic ") if in_url else sent == f"Bearer {KEY}"
    assert KEY not in f"{failure.value} {opened.identity} {opened.name} {caplog.text}"


def test_a_loopback_server_is_not_reached_through_a_proxy(connect, prompt, monkeypatch):
    with MockServer() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert connect().complete(prompt).finished
        assert not proxy.headers_seen


def test_redirects_are_not_followed(server, connect, prompt):
    with MockServer() as other:
        server.script(Raw(307, "", {"Location": f"{other.url}/v1/chat/completions"}))
        with pytest.raises(ModelError, match="redirects"):
            connect().complete(prompt)
        assert not other.headers_seen


def test_retry_after_is_honoured(server, connect, prompt, waits):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=60), usegmt=True)
    server.script(
        error(429, "Slow down", {"Retry-After": "7"}),
        error(429, "Slow down", {"Retry-After": "7", "retry-after-ms": "250"}),
        error(503, "Loading", {"Retry-After": soon}),
        Say(),
    )
    assert connect().complete(prompt).text == SENTENCE
    assert waits == [7, 0.25, pytest.approx(55, abs=5)]


@pytest.mark.parametrize(
    "failure",
    [
        Raw(502, "<html>Bad gateway</html>"),
        Raw(200, 'data: {"error": {"message": "Overloaded"}}\n\n'),
        Raw(200, 'data: {"choices": [{"delta": {"content": "The speaker"}}]}\n\n'),
        Raw(200, 'data: {"choices": [{"delta": {"cont'),
        Raw(200, "", {"Content-Length": "99"}),
    ],
)
def test_passing_failures_get_bounded_retries(server, connect, prompt, waits, failure):
    server.script(failure, Say(), failure)
    opened = connect()
    assert opened.complete(prompt).text == SENTENCE
    with pytest.raises(ModelError, match="kept failing"):
        opened.complete(prompt)
    assert len(server.chats) == 2 + connection.ATTEMPTS
    assert waits[1:] == sorted(waits[1:])


@pytest.mark.parametrize(
    ("failure", "line"),
    [
        (error(401, "Unauthorized"), "Set MOODLINE_API_KEY"),
        (error(404, "Not found"), "the model 'large'. It offers tiny"),
        (error(429, "No credit", code="insufficient_quota"), "No credit"),
        (error(429, "Daily limit", {"Retry-After": "86400"}), "a wait of 86,400 s"),
        (Raw(200, "<html>Sign in</html>"), "like a model server"),
        (Raw(200, {"choices": "none"}), "like a model server"),
    ],
)
def test_lasting_failures_get_one_line_and_no_retry(server, connect, prompt, failure, line):
    server.script(failure)
    with pytest.raises(ModelError, match=line):
        connect(model="large").complete(prompt)
    assert len(server.chats) == 1


def test_ollama_without_the_model(server, connect):
    server.as_ollama()
    with pytest.raises(ModelError, match=r"no model 'large'\. It offers tiny:latest"):
        connect(model="large")


def test_a_refused_connection(connect, waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"Can't reach http://127\.0\.0\.1"):
            connect(url=f"127.0.0.1:{unused.getsockname()[1]}")
    assert not waits


def test_only_silence_times_out(server, connect, prompt, monkeypatch):
    monkeypatch.setattr(connection, "LONGEST_SILENCE", 1)
    monkeypatch.setattr(engine, "_SLOWEST_READING", float("inf"))
    server.script(Say(pause=0.2), Say(pause=30))
    opened = connect()
    assert opened.complete(prompt).text == SENTENCE
    with pytest.raises(ModelError, match="sent nothing for 1 s"):
        opened.complete(prompt)


def test_slots_are_filled_and_never_exceeded(server, connect, prompt):
    together = threading.Barrier(4, timeout=20)

    def answer(body):
        together.wait()
        time.sleep(0.02)
        return Say()

    server.answer = answer
    with ThreadPoolExecutor(16) as pool:
        assert all(r.finished for r in pool.map(connect(concurrency=4).complete, [prompt] * 16))
    assert server.most_in_flight == 4


def test_calls_that_overflow_a_shared_context_go_one_by_one(server, connect, prompt):
    together = threading.Barrier(3, timeout=20)

    def answer(body):
        if len(server.chats) <= 3:
            together.wait()
            return error(500, "Context size has been exceeded.")
        time.sleep(0.05)
        return Say()

    server.answer = answer
    opened = connect(concurrency=3)
    with ThreadPoolExecutor(3) as pool:
        assert all(reply.finished for reply in pool.map(opened.complete, [prompt] * 3))
        server.most_in_flight = 0
        list(pool.map(opened.complete, [prompt] * 3))
    assert server.most_in_flight == 1
