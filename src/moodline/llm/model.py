"""An engine behind the rules that every call shares: fit, cache, and no broken replies."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

from moodline import progress
from moodline.errors import ModelError
from moodline.llm.cache import ReplyCache
from moodline.llm.protocol import Engine, Prompt, Reply

_TOKENS_PER_MESSAGE = 8
_LOOP_WORDS = 6
_LOOP_REPEATS = 4


class LanguageModel:
    def __init__(self, engine: Engine, cache: ReplyCache | None = None) -> None:
        self.engine = engine
        self.usage: Counter[str] = Counter()
        """Running totals, named as the fields of `Stage`."""
        self._cache = cache
        self._usage_lock = Lock()

    def room(self, prompt: Prompt) -> int:
        """The tokens that could still be added to this prompt."""
        used = sum(
            self.engine.count_tokens(message["content"]) + _TOKENS_PER_MESSAGE
            for message in prompt.messages
        )
        return self.engine.context - used - prompt.max_tokens - _TOKENS_PER_MESSAGE

    def ask(self, prompts: Sequence[Prompt], doing: str = "Writing") -> list[str | None]:
        """One reply per prompt, or None where it was cut off, empty, looping or not JSON."""
        pool = ThreadPoolExecutor(self.engine.slots)
        # In this thread, Ctrl-C also ends the call. The embedded engine can't close until then.
        answers = (pool.map if self.engine.slots > 1 else map)(self._answer, prompts)
        replies = []
        try:
            with progress.task(doing, len(prompts)) as advance:
                for reply in answers:
                    replies.append(reply)
                    advance(1)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return replies

    def _answer(self, prompt: Prompt) -> str | None:
        if self._cache and (text := self._cache.get(self.engine.identity, prompt)):
            self._count(cached_calls=1)
            return text
        if (room := self.room(prompt)) < 0:
            raise ModelError(
                f"A prompt is {-room} tokens too long for the {self.engine.context}-token "
                f"context of {self.engine.name}. Raise it with --context."
            )
        reply = self.engine.complete(prompt)
        self._count(calls=1, prompt_tokens=reply.prompt_tokens, reply_tokens=reply.reply_tokens)
        if fault(prompt, reply):
            return None
        text = reply.text.strip()
        if self._cache:
            self._cache.put(self.engine.identity, prompt, text)
        return text

    def _count(self, **amounts: int) -> None:
        with self._usage_lock:
            self.usage.update(amounts)


def fault(prompt: Prompt, reply: Reply) -> str | None:
    """Why a reply can't be used, or None if it can."""
    if not reply.finished:
        return "cut off at the token limit"
    words = re.findall(r"\w+", reply.text.strip().removeprefix(prompt.opening).lower())
    if not words:
        return "empty"
    if prompt.schema is not None:
        try:
            json.loads(reply.text)
        except ValueError:
            return "not JSON"
    elif _loops(words):
        return "looping"
    return None


def _loops(words: list[str]) -> bool:
    phrases: Iterable[tuple[str, ...]] = zip(*(words[n:] for n in range(_LOOP_WORDS)), strict=False)
    return max(Counter(phrases).values(), default=0) >= _LOOP_REPEATS
