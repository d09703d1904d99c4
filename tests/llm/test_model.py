import stat
from types import SimpleNamespace

import pytest

from moodline.errors import ModelError
from moodline.llm.cache import ReplyCache
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Prompt, Reply

PROMPT = Prompt("Sum up.", "The boiler broke.", max_tokens=20)


def model(reply, identity="one"):
    engine = SimpleNamespace(name="fake", identity=identity, context=200, slots=2, count_tokens=len)
    engine.complete = lambda prompt: reply
    return LanguageModel(engine, ReplyCache())


def test_replies_are_cached_by_prompt_and_model():
    assert model(Reply("First.", True)).ask([PROMPT]) == ["First."]
    assert model(Reply("Second.", True)).ask([PROMPT]) == ["First."]
    assert model(Reply("Third.", True), "other").ask([PROMPT]) == ["Third."]


@pytest.mark.parametrize(
    "broken",
    [Reply("The boiler", False), Reply(" ... ", True), Reply("it broke and then " * 9, True)],
)
def test_broken_replies_are_neither_used_nor_cached(broken):
    assert model(broken).ask([PROMPT]) == [None]
    assert model(Reply("Whole.", True)).ask([PROMPT]) == ["Whole."]


def test_a_prompt_that_does_not_fit_is_refused_not_cut():
    with pytest.raises(ModelError, match="too long"):
        model(Reply("Fine.", True)).ask([Prompt("Sum up.", "x" * 500, max_tokens=20)])


def test_the_cache_is_private(private_cache):
    model(Reply("Secret.", True)).ask([PROMPT])
    assert stat.S_IMODE((private_cache / "replies").stat().st_mode) == 0o700
