"""What Moodline needs from an LLM, wherever it runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Attachment:
    kind: Literal["image", "audio"]
    data: bytes
    """JPEG or WAV."""


@dataclass(frozen=True)
class Prompt:
    instruction: str
    text: str
    """The material to work on. The conversation goes here, never into the instruction."""
    max_tokens: int
    examples: tuple[tuple[str, str], ...] = ()
    """Pairs of a text and its reply, shown first so that prompts share a prefix."""
    schema: Mapping[str, Any] | None = None
    """A JSON schema, with an object at its root, that the reply must fit."""
    opening: str = ""
    """Words to start the reply with. An engine that can't force them may ignore them."""
    avoid: tuple[str, ...] = ()
    """Words to keep out of the reply. An engine that can't ban them may ignore them."""
    prefer: tuple[str, ...] = ()
    """Words to build the reply from. An engine that can't favour them may ignore them."""
    one_line: bool = False
    """The reply ends at its first line break."""
    attachments: tuple[Attachment, ...] = ()
    """Sent with the text. Only servers take these."""

    @property
    def messages(self) -> list[dict[str, str]]:
        messages = [{"role": "system", "content": self.instruction}]
        for text, reply in self.examples:
            messages += [{"role": "user", "content": text}, {"role": "assistant", "content": reply}]
        return [*messages, {"role": "user", "content": self.text}]


@dataclass(frozen=True)
class Reply:
    text: str
    """The whole reply, its opening included."""
    finished: bool
    """False where the token limit cut it off."""
    prompt_tokens: int = 0
    reply_tokens: int = 0


class Engine(Protocol):
    @property
    def name(self) -> str:
        """The model, as a report names it."""

    @property
    def identity(self) -> str:
        """Whatever decides the replies, for cache keys. It holds no secret."""

    @property
    def context(self) -> int:
        """The tokens that one prompt and its reply may take together."""

    @property
    def slots(self) -> int:
        """How many calls may run at once."""

    def count_tokens(self, text: str) -> int:
        """The exact count, or an estimate that errs high."""

    def complete(self, prompt: Prompt) -> Reply:
        """Decode greedily. Safe to call from `slots` threads. Raises ModelError."""

    def close(self) -> None:
        """Free the model or the connections."""
