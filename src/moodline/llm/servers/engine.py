"""A model on a server, asked again until it gives a usable reply or shows that it can't."""

import json
import secrets
from contextlib import nullcontext
from dataclasses import replace
from threading import BoundedSemaphore, Lock

from moodline import progress
from moodline.errors import ModelError
from moodline.llm.protocol import Prompt, Reply
from moodline.llm.servers.address import Address
from moodline.llm.servers.connection import Connection
from moodline.llm.servers.dialects import ChatCompletions, Completion, Dialect, OllamaChat
from moodline.llm.servers.discovery import discover, offering
from moodline.llm.servers.failures import Refusal, ServerError
from moodline.llm.servers.replies import judge
from moodline.llm.servers.tokens import fewest_tokens, most_tokens

_OLLAMA_CONTEXT = 8192
_OPENAI_CONTEXT = 16_384
_UNKNOWN_CONTEXT = 4096
# Greedy decoding would give the same bad reply again.
_TEMPERATURES = (0.0, 0.0, 0.5)
_THINKING_TOKENS = 2048
_TOKENS_PER_MESSAGE = 8
_SLOWEST_READING = 4  # Prompt tokens a second, during which a server sends nothing.
_REMINDER = "Reply briefly, with the answer alone and no reasoning."
_EASY_TEXT = "The delivery was late, so we moved the launch to June."


class ServerEngine:
    def __init__(
        self, url: str, model: str | None, context: int | None, concurrency: int | None
    ) -> None:
        address = Address.parse(url)
        self._connection = Connection(address)
        try:
            self._server = server = discover(self._connection, model, context or _OLLAMA_CONTEXT)
        except BaseException:
            self.close()
            raise
        self.name = server.model_name
        self.identity = f"server {address.root} {server.model} {server.weights}"
        assumed = _OPENAI_CONTEXT if server.kind == "OpenAI" else _UNKNOWN_CONTEXT
        self.context = min(filter(None, (context, server.context)), default=assumed)
        if context and self.context < context:
            progress.announce(f"{address.root} gives {self.name} only {self.context:,} tokens.")
        self.slots = concurrency or server.slots
        self._dialect: Dialect = (
            OllamaChat(server, f"{address.root}/api/chat")
            if server.kind == "Ollama"
            else ChatCompletions(server, f"{address.api}/chat/completions")
        )
        self._free_slots = BoundedSemaphore(self.slots)
        self._one_at_a_time = Lock()
        # What the replies so far have shown.
        self._crowded = False
        self._thinks = False
        self._working = False
        self._longest_read = 0

    def count_tokens(self, text: str) -> int:
        return most_tokens(text)

    def complete(self, prompt: Prompt) -> Reply:
        with self._free_slots:
            reply, problem = self._insist(prompt)
            was_working, self._working = self._working, not problem
            # An easy prompt of the same kind tells a stubborn prompt from a useless model.
            if problem and not was_working and self._insist(_easy(prompt))[1]:
                raise ServerError(
                    f"{self.name} on {self._connection.address.root} gives nothing usable: "
                    f"its reply was {problem}. Try another --model."
                )
            return reply

    def close(self) -> None:
        self._connection.close()

    def _insist(self, prompt: Prompt) -> tuple[Reply, str | None]:
        """A usable reply, or an unfinished one and what was wrong with the last try."""
        read = written = cuts = 0
        for attempt, temperature in enumerate(_TEMPERATURES):
            worded = self._worded(prompt, remind=attempt > 0)
            wanted = prompt.max_tokens * 3**cuts + self._thinks * _THINKING_TOKENS * max(1, cuts**2)
            allowed = max(prompt.max_tokens, min(wanted, self.context - _size(worded)))
            completion = self._send_whole(replace(worded, max_tokens=allowed), temperature)
            read += completion.prompt_tokens
            written += completion.reply_tokens
            verdict = judge(prompt, completion)
            self._thinks |= verdict.thought
            cuts += completion.ending == "length"
            if not verdict.problem:
                return Reply(verdict.text, True, read, written), None
        return Reply("", False, read, written), verdict.problem

    def _worded(self, prompt: Prompt, remind: bool) -> Prompt:
        """The prompt with its constraints in words, at the end so that prefixes stay shared."""
        requests = [_REMINDER] if remind else []
        if prompt.opening:
            requests.append(f'Begin your reply with "{prompt.opening}".')
        if prompt.avoid:
            requests.append(f"Don't use these words: {', '.join(prompt.avoid)}.")
        if prompt.schema is not None:
            described = f"Reply with JSON that fits this schema: {json.dumps(prompt.schema)}"
            fits = _size(prompt) + most_tokens(described) + prompt.max_tokens <= self.context
            requests.append(described if fits else "Reply with JSON.")
        if not requests:
            return prompt
        return replace(prompt, text=f"{prompt.text}\n\n({' '.join(requests)})")

    def _send_whole(self, prompt: Prompt, temperature: float) -> Completion:
        """Send a prompt, and make sure by the server's count that the model saw all of it."""
        least = sum(fewest_tokens(message["content"]) for message in prompt.messages)
        completion = self._send(prompt, temperature)
        if least > self._longest_read and self._was_cut(completion, least):
            # Some servers leave a cached prefix out of the count. A new first word prevents that.
            instruction = f"#{secrets.token_hex(3)}\n{prompt.instruction}"
            completion = self._send(replace(prompt, instruction=instruction), temperature)
            if self._was_cut(completion, least):
                raise ServerError(
                    f"{self._connection.address.root} cut a prompt short: it read only "
                    f"{completion.prompt_tokens:,} tokens of about {_size(prompt):,}. Load "
                    f"{self.name} with a larger context, or give its real size with --context."
                )
        self._longest_read = max(self._longest_read, least)
        return completion

    def _was_cut(self, completion: Completion, least: int) -> bool:
        read, window = completion.prompt_tokens, self._server.context
        return 0 < read < 0.9 * least or bool(window and read >= window - 1)

    def _send(self, prompt: Prompt, temperature: float) -> Completion:
        dialect, connection = self._dialect, self._connection
        reading_time = _size(prompt) / _SLOWEST_READING
        while True:
            body, alone = dialect.request(prompt, temperature, self._thinks), self._crowded
            try:
                with self._one_at_a_time if alone else nullcontext():
                    return connection.stream(dialect.url, body, dialect.read, reading_time)
            except Refusal as refusal:
                if refusal.crowded and not alone:
                    self._crowded = True
                elif not dialect.adapt(body, refusal):
                    raise self._failure(refusal) from None
            except AttributeError, TypeError, ValueError:
                raise connection.not_a_model_server() from None

    def _failure(self, refusal: Refusal) -> ModelError:
        cause = self._connection.explain(refusal).rstrip(".")
        if refusal.too_long or refusal.crowded:
            return ModelError(f"{cause}. Give a --context below {self.context}.")
        if refusal.status == 404:
            hint = f"Check --server, and that it has the model {self.name!r}."
            return ServerError(f"{cause}. {hint}{offering(self._server.offered)}")
        # A hosted filter answers 400 to one conversation and takes the next.
        return (ModelError if refusal.status in (400, 413) else ServerError)(f"{cause}.")


def _size(prompt: Prompt) -> int:
    return sum(most_tokens(message["content"]) + _TOKENS_PER_MESSAGE for message in prompt.messages)


def _easy(prompt: Prompt) -> Prompt:
    text = prompt.examples[0][0] if prompt.examples else _EASY_TEXT
    return replace(prompt, text=text, opening="", avoid=())
