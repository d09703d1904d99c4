from contextlib import ExitStack, closing

import pytest

from moodline.llm.protocol import Prompt
from moodline.llm.servers.connection import Connection
from moodline.llm.servers.engine import ServerEngine

from .mock import MockServer


@pytest.fixture
def server():
    with MockServer() as running:
        yield running


@pytest.fixture
def connect(server):
    with ExitStack() as stack:

        def open_engine(model="tiny", context=None, concurrency=None, url=None):
            engine = ServerEngine(url or server.url, model, context, concurrency)
            return stack.enter_context(closing(engine))

        yield open_engine


@pytest.fixture
def prompt():
    return Prompt("Report the speech in one sentence.", "The parts are late.", 40, one_line=True)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between tries, which are recorded instead of taken."""
    taken = []
    monkeypatch.setattr(Connection, "_sleep", lambda self, seconds: taken.append(seconds))
    return taken
