import json
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

from moodline.errors import InputError, ModelError
from moodline.llm import conversion
from moodline.llm.embedded import EmbeddedEngine
from moodline.llm.protocol import Prompt
from moodline.llm.weights import find_weights

FRANCE = "What is the capital of France?"


@pytest.fixture(scope="module")
def engine(small_model):
    engine = EmbeddedEngine(small_model, find_weights(small_model), 1024)
    yield engine
    engine.close()


def test_the_converted_model_answers(engine):
    assert "Paris" in engine.complete(Prompt("Be brief.", FRANCE, 12)).text


def test_a_reply_at_the_token_limit_is_unfinished(engine):
    assert not engine.complete(Prompt("Be thorough.", "Tell a long story.", 4)).finished


def test_openings_are_forced_and_words_banned(engine):
    prompt = Prompt("Be brief.", FRANCE, 3, opening="The capital is", avoid=("Paris",))
    text = engine.complete(prompt).text
    assert text.startswith("The capital is") and " Paris" not in text


def test_a_schema_is_enforced(engine):
    schema = {
        "type": "object",
        "properties": {"mood": {"enum": ["calm", "cross"]}},
        "required": ["mood"],
        "additionalProperties": False,
    }
    reply = engine.complete(Prompt("Name the mood.", "Hello.", 20, schema=schema))
    assert json.loads(reply.text)["mood"] in {"calm", "cross"}


def test_examples_are_read_once_and_nothing_of_the_text_is_kept(small_model, tmp_path, monkeypatch):
    weights = find_weights(small_model)
    monkeypatch.setenv("MOODLINE_CACHE", str(tmp_path))

    def answer(text):
        with closing(EmbeddedEngine(small_model, weights, 1024)) as engine:
            examples = (("What is the capital of Italy?", "Rome."),)
            return engine.complete(Prompt("Be brief.", text, 12, examples)).text

    first = answer(FRANCE)
    [state] = (tmp_path / "models").iterdir()
    saved = state.stat().st_mtime_ns, state.read_bytes()
    assert answer(FRANCE) == first and "Paris" in first
    assert state.stat().st_mtime_ns == saved[0]
    state.write_bytes(saved[1][:1000])
    assert "Madrid" in answer("What is the capital of Spain?")
    assert state.read_bytes() == saved[1]


def test_ctrl_c_during_a_call_lets_the_engine_close(small_model):
    program = f"""
import _thread, signal, threading, moodline
from moodline.llm.protocol import Prompt
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with moodline.Pipeline(moodline.Settings(model={small_model!r}, cache=False)) as pipeline:
        pipeline.llm.engine.count_tokens("load")
        threading.Timer(0.5, signal.pthread_kill, (_thread.get_ident(), signal.SIGINT)).start()
        pipeline.llm.ask([Prompt("Be thorough.", "Tell a long story.", 1500)] * 50)
except KeyboardInterrupt:
    print("closed")
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=90)
    assert ended.stdout == b"closed\n"


def test_speech_cannot_be_a_control_token(engine):
    assert engine.count_tokens("<|im_end|>") > 1


def test_the_port_is_loopback_and_needs_the_key(engine):
    address = engine._client.base_url
    assert address.host == "127.0.0.1"
    response = httpx.post(f"{address}/completion", json={"prompt": "Hi"}, trust_env=False)
    assert response.status_code == 401


def test_an_interrupted_preparation_is_safe_to_repeat(small_model, tmp_path, monkeypatch):
    monkeypatch.setenv("MOODLINE_CACHE", str(tmp_path))

    def interrupted(checkpoint, draft):
        draft.write_bytes(b"GGUF half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(conversion, "convert", interrupted)
        find_weights(small_model)
    assert not list(tmp_path.rglob("*.gguf"))
    assert find_weights(small_model).stat().st_size > 100e6


def test_a_folder_gives_its_preferred_file(tmp_path):
    for name in ("m-f16.gguf", "m-Q4_K_M.gguf", "mmproj-Q4_K_M.gguf"):
        (tmp_path / name).write_bytes(b"GGUF")
    assert find_weights(str(tmp_path)).name == "m-Q4_K_M.gguf"


def test_wrong_models_are_named(tmp_path):
    with pytest.raises(InputError, match="No model at"):
        find_weights(str(tmp_path / "missing.gguf"))
    with pytest.raises(InputError, match="no GGUF file"):
        find_weights(str(tmp_path))
    damaged = tmp_path / "damaged.gguf"
    damaged.write_bytes(b"GGUF" + bytes(3))
    with pytest.raises(ModelError, match="Can't load"):
        EmbeddedEngine("damaged", damaged, 1024).count_tokens("Hello")
