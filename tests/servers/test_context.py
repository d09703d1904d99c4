from dataclasses import replace

import pytest

from moodline.errors import InputError, ModelError
from moodline.llm.servers.tokens import fewest_tokens, most_tokens

from .mock import Say, error


def test_ollama_is_asked_natively_with_a_context_and_no_cutting(server, connect, prompt):
    server.as_ollama()
    engine = connect(url=f"{server.url}/v1/")
    assert engine.complete(prompt).finished
    [chat] = server.chats
    assert chat["path"] == "/api/chat"
    assert chat["options"] == {"num_ctx": engine.context, "num_predict": 40, "temperature": 0}
    assert chat["truncate"] is chat["shift"] is chat["think"] is False


@pytest.mark.parametrize(
    ("most", "loaded", "asked", "expected"),
    [
        (131_072, None, None, 8192),
        (131_072, 2048, None, 8192),
        (131_072, 32_768, None, 32_768),
        (4096, None, None, 4096),
        (131_072, None, 20_000, 20_000),
        (4096, None, 20_000, 4096),
    ],
)
def test_ollama_context(server, connect, most, loaded, asked, expected):
    server.as_ollama(most, loaded)
    assert connect(context=asked).context == expected


def test_llama_server_gives_its_loaded_context_slots_and_real_model(server, connect):
    server.routes = {
        "/v1/models": {"data": [{"id": "/home/ann/real.gguf", "meta": {"n_ctx_train": 99_999}}]},
        "/props": {"default_generation_settings": {"n_ctx": 3000}, "total_slots": 4},
    }
    engine = connect(model="anything")
    assert (engine.context, engine.slots, engine.name) == (3000, 4, "real.gguf")


def test_vllm_and_unknown_servers(server, connect):
    assert (connect().context, connect().slots, connect(context=9000).context) == (4096, 1, 9000)
    server.routes["/v1/models"] = {"data": [{"id": "tiny", "max_model_len": 6000}]}
    assert (connect().context, connect().slots) == (6000, 16)


def test_lm_studio_is_asked_for_its_context_once_the_model_is_loaded(server, connect):
    def models(body):
        loaded = [{"id": "tiny", "config": {"context_length": 5000}}] * len(server.chats)
        return {"models": [{"key": "tiny", "max_context_length": 9999, "loaded_instances": loaded}]}

    server.routes["/api/v1/models"] = models
    assert connect().context == 5000
    with pytest.raises(ModelError, match="no model 'other'"):
        connect(model="other")


def test_the_only_model_is_the_default(server, connect):
    assert connect(model=None).name == "tiny"
    server.routes["/v1/models"]["data"].append({"id": "large"})
    with pytest.raises(InputError, match=r"--model.*tiny, large"):
        connect(model=None)


def test_new_weights_under_an_old_name_change_the_cache_identity(server, connect):
    server.as_ollama()
    before = connect().identity
    server.routes["/api/tags"]["models"][0]["digest"] = "bb"
    assert connect().identity != before


@pytest.mark.parametrize("ollama", [False, True])
def test_a_prompt_that_was_silently_cut_is_an_error(server, connect, prompt, ollama):
    if ollama:
        server.as_ollama()
    server.script(Say(prompt_tokens=1026))
    with pytest.raises(ModelError, match="cut a prompt short: it read only 1,026"):
        connect().complete(replace(prompt, text="The parts are late. " * 500))


def test_a_count_that_leaves_out_a_cached_prefix_is_no_error(server, connect, prompt):
    def answer(body):
        cached = body["messages"][0]["content"] == prompt.instruction
        return Say(prompt_tokens=2 if cached else None)

    server.answer = answer
    engine = connect()
    assert engine.complete(prompt).finished
    assert engine.complete(prompt).finished
    assert len(server.chats) == 3


def test_a_prompt_that_is_refused_as_too_long_is_not_retried(server, connect, prompt):
    server.script(error(500, "too big for max_tokens", type="exceed_context_size_error"))
    with pytest.raises(ModelError, match="--context"):
        connect().complete(prompt)
    assert len(server.chats) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Right, and the contract, has the lawyer actually seen that or not?",
        "[1042] Ann (frustration): It costs 12,480.50 a year.\n[1043] Bo: OK",
        "Die Geschäftsführung hat die Lieferung auf Juni verschoben.",
        "部品が遅れているので、発売を六月に延期します。",
    ],
)
def test_the_bounds_hold_for_a_real_tokenizer(small_model, text):
    from tokenizers import Tokenizer

    from moodline import hub

    path = hub.fetch(small_model, "tokenizer.json") / "tokenizer.json"
    count = len(Tokenizer.from_file(str(path)).encode(text).ids)
    assert fewest_tokens(text) <= count <= most_tokens(text)
