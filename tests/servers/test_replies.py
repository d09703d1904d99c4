from base64 import b64encode
from dataclasses import replace

import pytest

from moodline.errors import ModelError
from moodline.llm.protocol import Attachment
from moodline.paper.asking import object_schema

from .mock import SENTENCE, Raw, Say, error

SCHEMA = object_schema({"title": {"type": "string"}})
TITLE = '{"title": "Late parts"}'


@pytest.mark.parametrize(
    "written",
    [
        f"<think>\nWho is late?\n</think>\n\n{SENTENCE}",
        f"Who is late?</think>{SENTENCE}",
        f"Here is the sentence:\n\n**{SENTENCE}**\nAnything else?",
        f'\n"{SENTENCE}"',
    ],
)
def test_the_answer_is_taken_from_around_it(server, connect, prompt, written):
    server.script(Say(written))
    assert connect().complete(prompt).text == SENTENCE


@pytest.mark.parametrize("said", ["They typed </think> by mistake.", "Let me think\u2028about it."])
def test_speech_is_not_taken_for_reasoning(server, connect, prompt, said):
    server.script(Say(said))
    assert connect().complete(replace(prompt, text=said)).text == said


@pytest.mark.parametrize("ollama", [False, True])
@pytest.mark.parametrize(
    ("bad", "schema", "cause"),
    [
        (Say(ending="length"), None, "cut off"),
        (Say(""), None, "empty"),
        (Say("..."), None, "empty"),
        (Say("and so on and so on " * 9), None, "looping"),
        (Say("<think>Who is late?"), None, "reasoning with no answer"),
        (Say("", reasoning=SENTENCE), None, "reasoning with no answer"),
        (Say("Okay, the user wants a sentence."), None, "reasoning with no answer"),
        (Say(TITLE), None, "JSON where a sentence"),
        (Say(ending="content_filter"), None, "content filter"),
        (Say(), SCHEMA, "not JSON"),
        (Say('{"heading": "Late parts"}'), SCHEMA, "wrong shape"),
        (Say('{"title": "..."}'), SCHEMA, "in place of text"),
    ],
)
def test_a_bad_reply_is_retried_and_then_named(server, connect, prompt, bad, schema, cause, ollama):
    if ollama:
        server.as_ollama()
    prompt, good = replace(prompt, schema=schema), TITLE if schema else SENTENCE
    server.script(bad, Say(good))
    assert connect().complete(prompt).text == good
    server.script(bad)
    with pytest.raises(ModelError, match=f"nothing usable.*{cause}"):
        connect().complete(prompt)
    assert len(server.chats) == 2 + 6


def test_stubborn_prompts_come_back_unfinished_while_the_model_works(server, connect, prompt):
    server.answer = lambda body: Say("" if prompt.text in str(body) else SENTENCE)
    engine = connect()
    assert [engine.complete(prompt).finished for _ in range(3)] == [False] * 3
    assert engine.complete(replace(prompt, text="Another.")).finished
    server.script(Say(""))
    assert not engine.complete(prompt).finished
    with pytest.raises(ModelError, match="nothing usable"):
        engine.complete(prompt)


def test_a_thinking_model_gets_room_from_then_on(server, connect, prompt):
    def answer(body):
        return Say(reasoning="Hm.") if body["max_tokens"] > 900 else Say("", "Hm.", "length")

    server.answer = answer
    engine = connect()
    assert engine.complete(prompt).text == engine.complete(prompt).text == SENTENCE
    assert len(server.chats) == 3
    assert server.chats[-1]["reasoning_effort"] == "none"
    assert all(chat["max_tokens"] < engine.context for chat in server.chats)


@pytest.mark.parametrize("say", [Say("", reasoning=TITLE), Say(f"```json\n{TITLE}\n```")])
def test_valid_json_is_found_in_reasoning_or_a_fence(server, connect, prompt, say):
    server.script(say)
    assert connect().complete(replace(prompt, schema=SCHEMA)).text == TITLE


def test_a_server_that_does_not_stream(server, connect, prompt):
    server.script(Raw(200, {"choices": [{"message": {"content": SENTENCE}}]}))
    assert connect().complete(prompt).text == SENTENCE


def test_hints_are_asked_for_in_words(server, connect, prompt):
    connect().complete(replace(prompt, opening="The speaker said", avoid=("he", "she")))
    asked = server.chats[0]["messages"][-1]["content"]
    assert asked.startswith(prompt.text)
    assert '"The speaker said"' in asked
    assert "he, she" in asked


def test_refused_parameters_are_changed_once(server, connect, prompt):
    def answer(body):
        if "max_tokens" in body:
            return error(400, "Use max_completion_tokens.", param="max_tokens")
        if "temperature" in body:
            return error(400, "Unsupported value.", param="temperature")
        if body["response_format"]["type"] != "json_object":
            return error(400, "This response_format type is unavailable.")
        if body["messages"][0]["role"] == "system":
            return error(400, "System role not supported")
        return Say(TITLE)

    server.answer = answer
    engine, prompt = connect(), replace(prompt, schema=SCHEMA)
    assert engine.complete(prompt).text == engine.complete(prompt).text == TITLE
    assert len(server.chats) == 4 + 2
    assert server.chats[-1]["max_completion_tokens"] == 40
    assert prompt.instruction in server.chats[-1]["messages"][0]["content"]


def test_attachments(server, connect, prompt):
    prompt = replace(
        prompt, attachments=(Attachment("image", b"jpeg"), Attachment("audio", b"wav"))
    )
    image, sound = b64encode(b"jpeg").decode(), b64encode(b"wav").decode()
    connect().complete(prompt)
    assert server.chats[0]["messages"][-1]["content"] == [
        {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{image}"}},
        {"type": "input_audio", "input_audio": {"data": sound, "format": "wav"}},
        {"type": "text", "text": prompt.text},
    ]
    server.as_ollama()
    connect().complete(prompt)
    assert server.chats[1]["messages"][-1]["images"] == [image, sound]
