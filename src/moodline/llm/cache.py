"""Replies kept by the content of their prompts, so that a rerun redoes only what changed."""

import hashlib
import json
from dataclasses import asdict

from diskcache import Cache

from moodline.files import cache_folder
from moodline.llm.protocol import Prompt


class ReplyCache:
    """Safe to share between threads and processes."""

    def __init__(self) -> None:
        self._store = Cache(str(cache_folder("replies")))

    def get(self, identity: str, prompt: Prompt) -> str | None:
        text: str | None = self._store.get(_key(identity, prompt))
        return text

    def put(self, identity: str, prompt: Prompt, text: str) -> None:
        self._store.set(_key(identity, prompt), text)


def _key(identity: str, prompt: Prompt) -> str:
    content = json.dumps([identity, asdict(prompt)], sort_keys=True, default=bytes.hex)
    return hashlib.sha256(content.encode()).hexdigest()
