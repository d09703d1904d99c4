import json
import subprocess
import sys
import time

import pytest

from ..servers.mock import MockServer, echo


@pytest.fixture
def server():
    with MockServer() as running:
        running.answer = echo
        yield running


@pytest.fixture
def calls(tmp_path):
    """Makes a folder of different conversations."""

    def make(count):
        folder = tmp_path / "calls"
        folder.mkdir(exist_ok=True)
        for number in range(count):
            (folder / f"call{number}.txt").write_text(
                f"Ann: My parcel number {number} has still not arrived at the office.\n"
                f"Bo: We will send parcel number {number} again by courier on Monday.\n"
            )
        return folder

    return make


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def start():
    """Starts Python with these arguments, and stops it when the test ends."""
    started = []

    def run(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, *map(str, arguments)], **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def command(start):
    # A shell's background job ignores Ctrl-C, and so would every process that it starts.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from moodline.cli import main; main()"
    )
    return lambda *arguments: start("-c", program, *arguments)


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


@pytest.fixture
def reports():
    """A folder's reports by name, without what differs between runs."""

    def read(folder):
        loaded = {file.stem: json.loads(file.read_bytes()) for file in folder.glob("*.json")}
        for report in loaded.values():
            del report["run"]["stages"]
        return loaded

    return read
