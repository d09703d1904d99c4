"""llama.cpp inside this process, reached on a loopback port whose key only this process has."""

import hashlib
import secrets
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx

from moodline import progress
from moodline.errors import ModelError
from moodline.files import cache_folder
from moodline.llm.protocol import Prompt, Reply
from moodline.runtime import thread_limit

_MARK = "@@message@@"
# Holds the examples of one kind of prompt while another kind runs.
_PREFIX_CACHE_MIB = 320
# In logits: enough to settle a choice between synonyms, too little to break the grammar.
_PREFERENCE = 4.0


class EmbeddedEngine:
    """Loads the model on first use, so that a run that is all cached never does."""

    slots = 1

    def __init__(self, name: str, weights: Path, context: int) -> None:
        self.name = name
        self.context = context
        status = weights.stat()
        self.identity = f"embedded {weights.resolve()} {status.st_size} {status.st_mtime_ns}"
        self._weights = weights
        self._tokenize = lru_cache(maxsize=1024)(self._request_tokens)
        self._scaffold = cache(self._request_scaffold)
        self._primed = False

    def count_tokens(self, text: str) -> int:
        return len(self._tokenize(text))

    def complete(self, prompt: Prompt) -> Reply:
        if prompt.attachments:
            raise ModelError("The embedded engine reads text only. Use --server for media.")
        examples, material = self._encode(prompt)
        if prompt.examples and not self._primed:
            self._prime(examples)
        tokens = examples + material
        request: dict[str, Any] = {
            "prompt": tokens,
            "n_predict": prompt.max_tokens,
            "temperature": 0,
            "samplers": ["top_k", "temperature"],
            "top_k": 1,
            "cache_prompt": True,
            "stop": ["\n"] if prompt.one_line else [],
            "logit_bias": self._biases(prompt),
        }
        if prompt.schema is not None:
            # Left free, small models spend their tokens on line breaks and indentation.
            compact = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
            request["json_schema"] = {**prompt.schema, "x-guidance": compact}
        result = self._post("/completion", request)
        return Reply(
            text=prompt.opening + result["content"],
            finished=result["stop_type"] != "limit" and not result["truncated"],
            prompt_tokens=len(tokens),
            reply_tokens=result["tokens_predicted"],
        )

    def close(self) -> None:
        if client := self.__dict__.pop("_client", None):
            client.close()
            del self._server
            self._primed = False

    def _prime(self, examples: list[int]) -> None:
        """Read the first prompt's examples, or restore the state that an earlier run saved."""
        self._primed = True
        origin = f"{self.identity} {self.context} {version('xllamacpp')} {examples}"
        folder, key = cache_folder("models"), hashlib.sha256(origin.encode()).hexdigest()
        for state in folder.glob(f"{key}.*.state"):
            # llama.cpp aborts the process on a truncated file, so each is named by its size.
            if state.name == f"{key}.{state.stat().st_size}.state":
                self._post("/slots/0?action=restore", {"filename": state.name})
                return
        self._post("/completion", {"prompt": examples, "n_predict": 0, "cache_prompt": True})
        draft = folder / secrets.token_hex()
        try:
            # The state only saves time, so a full disk is no reason to stop.
            with suppress(ModelError):
                self._post("/slots/0?action=save", {"filename": draft.name})
                draft.replace(folder / f"{key}.{draft.stat().st_size}.state")
        finally:
            draft.unlink(missing_ok=True)

    def _encode(self, prompt: Prompt) -> tuple[list[int], list[int]]:
        """The tokens before the prompt's text, and the rest.

        Messages are tokenized apart from the chat template, so that no speech is a control token.
        """
        messages = prompt.messages
        head, *joints, tail = self._scaffold(tuple(message["role"] for message in messages))
        tokens = list(head)
        for message, joint in zip(messages[:-1], joints, strict=True):
            tokens += self._tokenize(message["content"]) + joint
        return tokens, self._tokenize(prompt.text) + tail + self._tokenize(prompt.opening)

    def _request_scaffold(self, roles: tuple[str, ...]) -> list[list[int]]:
        request = {
            "messages": [{"role": role, "content": _MARK} for role in roles],
            "chat_template_kwargs": {"enable_thinking": False},
        }
        pieces = self._post("/apply-template", request)["prompt"].split(_MARK)
        if len(pieces) != len(roles) + 1:
            raise ModelError(f"The chat template of {self.name} drops or repeats messages.")
        return [
            self._request_tokens(piece, template=True, first=place == 0)
            for place, piece in enumerate(pieces)
        ]

    def _request_tokens(self, text: str, template: bool = False, first: bool = False) -> list[int]:
        request = {"content": text, "parse_special": template, "add_special": first}
        tokens: list[int] = self._post("/tokenize", request)["tokens"]
        return tokens

    def _biases(self, prompt: Prompt) -> list[tuple[int, float | bool]]:
        biases: dict[int, float | bool] = {}
        if prompt.prefer:
            # Punctuation and stopping are favoured too, or the reply would never end.
            tokens = (
                self._tokenize(f" {' '.join(prompt.prefer)}") + self._scaffold(("user",))[1][:1]
            )
            for piece in (*".,-\n", "'s", "'t"):
                tokens += self._tokenize(piece)
            biases = dict.fromkeys(tokens, _PREFERENCE)
        for word in prompt.avoid:
            if len(tokens := self._tokenize(f" {word}")) == 1:
                biases[tokens[0]] = False
        return list(biases.items())

    def _post(self, path: str, request: dict[str, Any]) -> Any:
        try:
            response = self._client.post(path, json=request)
        except httpx.HTTPError as error:
            raise ModelError(f"The engine running {self.name} stopped: {error}") from error
        if response.is_error:
            raise ModelError(f"{self.name} failed: {response.json()['error']['message']}")
        return response.json()

    @cached_property
    def _client(self) -> httpx.Client:
        import xllamacpp

        key = secrets.token_urlsafe()
        params = xllamacpp.CommonParams()
        params.model.path = str(self._weights)
        params.hostnames = ["127.0.0.1"]
        params.api_keys = [key]
        params.ui = False
        params.endpoint_slots = False
        params.slot_save_path = f"{cache_folder('models')}/"
        params.verbosity = 0
        params.warmup = False
        params.n_ctx = self.context
        # The engine notices a cancelled call only between batches.
        params.n_batch = params.n_ubatch
        params.n_parallel = self.slots
        # A restatement mostly copies its prompt, so the next tokens can be drafted from there.
        drafts = params.speculative
        drafts.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
        drafts.ngram_simple.size_n, drafts.ngram_simple.size_m = 2, 3
        params.cache_ram_mib = _PREFIX_CACHE_MIB
        # The weights are rearranged as they load, so mapping the file would hold them twice.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        if threads := thread_limit():
            params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
        with progress.task(f"Loading {self.name}"):
            try:
                self._server = xllamacpp.Server(params)
            except RuntimeError as error:
                raise ModelError(f"Can't load {self._weights}: {error}") from error
        return httpx.Client(
            base_url=self._server.listening_address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=None,
            # A proxy named in the environment must never see the conversation.
            trust_env=False,
        )
