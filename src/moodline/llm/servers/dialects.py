"""The two wire formats: OpenAI's chat completions, and Ollama's own chat."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from moodline.llm.protocol import Attachment, Prompt
from moodline.llm.servers.discovery import Server
from moodline.llm.servers.failures import Refusal

Body = dict[str, Any]

_NO_SYSTEM_ROLE = re.compile(r"system (role|message)|roles must alternate", re.I)


@dataclass
class Completion:
    """A reply as the server gave it."""

    content: str = ""
    reasoning: str = ""
    ending: str | None = None
    """Why it ended: "stop", "length", "content_filter" and so on."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    hidden_reasoning: bool = False


class Dialect:
    """Builds requests, and remembers what the server has refused in them."""

    optional: tuple[str, ...]
    """Parameters that a request can do without."""

    def __init__(self, server: Server, url: str) -> None:
        self.url = url
        self._server = server
        self._refused: set[str] = set()

    def request(self, prompt: Prompt, temperature: float, thinks: bool) -> Body:
        raise NotImplementedError

    def read(self, events: Iterator[Body]) -> Completion:
        completion = Completion()
        for event in events:
            self._add(completion, event)
        if not completion.ending:
            raise Refusal(None, "the reply broke off before its end")
        return completion

    def adapt(self, sent: Body, refusal: Refusal) -> bool:
        """Leave out from now on what the server objects to. False if it names nothing."""
        if refusal.status not in (400, 422) or refusal.too_long:
            return False
        if _NO_SYSTEM_ROLE.search(refusal.message) and sent["messages"][0]["role"] == "system":
            self._refused.add("system")
            return True
        for name in self.optional:
            if name in sent and re.search(rf"\b{name}(ing)?\b", refusal.details):
                self._refused.add(self._culprit(name, sent))
                return True
        return False

    def _add(self, completion: Completion, event: Body) -> None:
        raise NotImplementedError

    def _culprit(self, name: str, sent: Body) -> str:
        return name

    def _messages(self, prompt: Prompt) -> list[Body]:
        system, first, *others = prompt.messages
        if "system" not in self._refused:
            return [system, first, *others]
        return [first | {"content": f"{system['content']}\n\n{first['content']}"}, *others]

    def _allowed(self, body: Body) -> Body:
        return {name: value for name, value in body.items() if name not in self._refused}


class ChatCompletions(Dialect):
    optional = (
        "max_tokens",
        "stream_options",
        "chat_template_kwargs",
        "temperature",
        "reasoning_effort",
        "response_format",
        "stream",
    )

    def request(self, prompt: Prompt, temperature: float, thinks: bool) -> Body:
        kind = self._server.kind
        messages = self._messages(prompt)
        if prompt.attachments:
            text = {"type": "text", "text": messages[-1]["content"]}
            messages[-1]["content"] = [*map(_part, prompt.attachments), text]
        renamed = kind == "OpenAI" or "max_tokens" in self._refused
        body: Body = {
            "model": self._server.model,
            "messages": messages,
            "max_completion_tokens" if renamed else "max_tokens": prompt.max_tokens,
            "temperature": temperature,
        }
        if "stream" not in self._refused:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        if prompt.schema is not None:
            schema = {"name": "reply", "strict": True, "schema": prompt.schema}
            body["response_format"] = (
                {"type": "json_object"}
                if "json_schema" in self._refused
                else {"type": "json_schema", "json_schema": schema}
            )
        if kind == "OpenAI":
            body["store"] = False
        if kind in ("llama-server", "vLLM"):
            body["chat_template_kwargs"] = {"enable_thinking": False}
        # Sent unasked, this is refused by some models and turns reasoning on in others.
        if thinks:
            body["reasoning_effort"] = "none"
        return self._allowed(body)

    def _add(self, completion: Completion, event: Body) -> None:
        for choice in event.get("choices") or []:
            message = choice.get("delta") or choice.get("message") or {}
            content = message.get("content") or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            completion.content += content
            completion.reasoning += (
                message.get("reasoning") or message.get("reasoning_content") or ""
            )
            ending = "refusal" if message.get("refusal") else choice.get("finish_reason")
            whole = "stop" if "message" in choice and "delta" not in choice else None
            completion.ending = completion.ending or ending or whole
        if usage := event.get("usage"):
            completion.prompt_tokens = int(usage.get("prompt_tokens") or 0)
            completion.reply_tokens = int(usage.get("completion_tokens") or 0)
            details = usage.get("completion_tokens_details") or {}
            completion.hidden_reasoning = bool(details.get("reasoning_tokens"))
        if event.get("done"):
            completion.ending = completion.ending or "stop"

    def _culprit(self, name: str, sent: Body) -> str:
        strict = name == "response_format" and "json_schema" in sent[name]
        return "json_schema" if strict else name


class OllamaChat(Dialect):
    """Ollama's OpenAI-style API can't set the context, and cuts long prompts without a word."""

    optional = ("think", "format")

    def request(self, prompt: Prompt, temperature: float, thinks: bool) -> Body:
        messages = self._messages(prompt)
        if prompt.attachments:
            # Sound travels in this field too.
            messages[-1]["images"] = [_base64(attachment) for attachment in prompt.attachments]
        body: Body = {
            "model": self._server.model,
            "messages": messages,
            "stream": True,
            "think": False,
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": self._server.context,
                "num_predict": prompt.max_tokens,
                "temperature": temperature,
            },
        }
        if prompt.schema is not None:
            body["format"] = prompt.schema
        return self._allowed(body)

    def _add(self, completion: Completion, event: Body) -> None:
        message = event.get("message") or {}
        completion.content += message.get("content") or ""
        completion.reasoning += message.get("thinking") or ""
        if event.get("done"):
            completion.ending = event.get("done_reason") or "stop"
            completion.prompt_tokens = int(event.get("prompt_eval_count") or 0)
            completion.reply_tokens = int(event.get("eval_count") or 0)


def _part(attachment: Attachment) -> Body:
    data = _base64(attachment)
    if attachment.kind == "image":
        return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{data}"}}
    return {"type": "input_audio", "input_audio": {"data": data, "format": "wav"}}


def _base64(attachment: Attachment) -> str:
    return b64encode(attachment.data).decode()
