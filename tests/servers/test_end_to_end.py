import json
import subprocess
import sys
from pathlib import Path

import pytest

import moodline
from moodline.llm.open import open_model
from moodline.llm.protocol import Prompt
from moodline.llm.weights import find_weights
from moodline.paper.asking import object_schema
from moodline.runtime import thread_limit

from .mock import Say, echo

EXAMPLE = Path(__file__).parents[2] / "examples" / "bakery.txt"
KEY = "sk-not-a-real-key"
SHORT = (
    "Ann: The parts for the launch have still not arrived from the supplier.\n"
    "Bo: Then we should move the launch to June and tell the customers today.\n"
)


def command(*arguments):
    start = [sys.executable, "-c", "from moodline.cli import main; main()"]
    return subprocess.run([*start, *arguments], input=SHORT, capture_output=True, text=True)


def test_the_environment_names_the_server_and_the_key_is_kept_nowhere(
    server, monkeypatch, private_cache
):
    server.answer = echo
    monkeypatch.setenv("MOODLINE_SERVER", server.url)
    monkeypatch.setenv("MOODLINE_API_KEY", KEY)
    done = command("summarize", "-", "--json")
    assert json.loads(done.stdout)["run"]["models"]["llm"] == "tiny"
    kept = b"".join(file.read_bytes() for file in (private_cache / "replies").glob("*.*"))
    assert b"supplier" in kept
    assert KEY not in done.stdout + done.stderr + kept.decode("latin-1")
    assert server.url not in done.stdout


def test_a_model_that_gives_nothing_ends_in_exit_1(server):
    server.script(Say("..."))
    done = command("summarize", "-", "--server", server.url)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    assert "nothing usable: its reply was empty" in line


def test_a_rerun_is_answered_from_the_cache(server):
    server.answer = echo
    first = moodline.summarize(EXAMPLE, server=server.url)
    calls = len(server.chats)
    assert moodline.summarize(EXAMPLE, server=server.url).summary == first.summary
    assert len(server.chats) == calls > 0


@pytest.fixture(scope="module")
def llama_server(small_model):
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(find_weights(small_model))
    params.model_alias = {"SmolLM2-135M"}
    params.hostnames, params.api_keys = ["127.0.0.1"], [KEY]
    params.n_ctx, params.n_parallel = 4096, 2
    params.ui = params.warmup = False
    params.verbosity = 0
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = thread_limit() or 2
    running = xllamacpp.Server(params)
    yield running.listening_address
    del running


def test_a_real_llama_server(llama_server, monkeypatch, tmp_path):
    with pytest.raises(moodline.ModelError, match="MOODLINE_API_KEY"):
        moodline.summarize(EXAMPLE, server=llama_server, model="any")
    monkeypatch.setenv("MOODLINE_API_KEY", KEY)

    llm = open_model(moodline.Settings(server=llama_server))
    assert (llm.engine.context, llm.engine.slots) == (2048, 2)
    schema = object_schema({"mood": {"type": "string", "enum": ["glad", "cross"]}})
    [reply] = llm.ask([Prompt("Name the mood.", "I won!", 40, schema=schema)])
    assert json.loads(reply)["mood"] in ("glad", "cross")
    with pytest.raises(moodline.ModelError, match="--context"):
        llm.engine.complete(Prompt("Shorten this.", "one two " * 1500, 10))
    llm.engine.close()

    (tmp_path / "talk.txt").write_text(SHORT)
    report = moodline.summarize(tmp_path / "talk.txt", server=llama_server)
    assert report.run.models["llm"] == "SmolLM2-135M"
    assert sum(stage.prompt_tokens for stage in report.run.stages.values()) > 200
    assert report.summary
    assert all(sentence.evidence for sentence in report.summary)
