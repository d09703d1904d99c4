"""Finds out which server this is, what it calls the model, and the context that is loaded."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any, Literal
from urllib.parse import urlencode

from moodline.errors import InputError
from moodline.llm.servers.connection import Connection
from moodline.llm.servers.failures import Refusal, ServerError

Kind = Literal["Ollama", "llama-server", "vLLM", "LM Studio", "OpenAI", "other"]

_MODELS_SHOWN = 8


@dataclass(frozen=True)
class Server:
    kind: Kind
    model: str
    """The model's name in requests."""
    context: int | None = None
    """The most that a call may take, where the server says."""
    slots: int = 1
    weights: str = ""
    """Whatever changes when other weights are served under the same name."""
    offered: tuple[str, ...] = ()

    @property
    def model_name(self) -> str:
        """Without any folder, since reports are shared."""
        path = PureWindowsPath(self.model)
        return path.name if path.anchor or path.suffix == ".gguf" else self.model


def discover(connection: Connection, model: str | None, wanted_context: int) -> Server:
    """`wanted_context` is for Ollama, the one server that lets a client choose."""
    address = connection.address
    if address.is_openai and model:
        return Server("OpenAI", model, slots=8)
    listed = _listed(connection, needed=not model)
    model = model or _only_model(connection, listed)
    if context := _count(listed.get(model), "max_model_len"):
        return Server("vLLM", model, context, 16, str(_at(listed[model], "root")))
    return (
        _llama_server(connection, model, listed)
        or _ollama(connection, model, wanted_context)
        or _lm_studio(connection, model)
        or Server("other", model, offered=tuple(listed))
    )


def offering(models: tuple[str, ...]) -> str:
    more = f" and {len(models) - _MODELS_SHOWN} more" if len(models) > _MODELS_SHOWN else ""
    return f" It offers {', '.join(models[:_MODELS_SHOWN])}{more}." if models else ""


def _listed(connection: Connection, needed: bool) -> dict[str, Any]:
    try:
        return _by("id", connection.look_up(f"{connection.address.api}/models"), "data")
    except Refusal as refusal:
        # A key may be allowed to chat, but not to list models.
        if refusal.status in (429, 503) or (needed and refusal.status not in (404, 405, 501)):
            raise ServerError(connection.explain(refusal)) from None
        return {}


def _only_model(connection: Connection, listed: dict[str, Any]) -> str:
    if len(listed) != 1:
        root = connection.address.root
        raise InputError(f"Say with --model which model of {root} to use.{offering(tuple(listed))}")
    return next(iter(listed))


def _llama_server(connection: Connection, model: str, listed: dict[str, Any]) -> Server | None:
    properties = _probe(connection, f"/props?{urlencode({'model': model})}")
    if not (context := _count(properties, "default_generation_settings", "n_ctx")):
        return None
    # With one model it answers to any name, so the report takes the name from the server.
    served = next(iter(listed)) if len(listed) == 1 else model
    weights = f"{_at(properties, 'model_path')} {_at(listed.get(served), 'meta', 'size')}"
    return Server("llama-server", served, context, _count(properties, "total_slots") or 1, weights)


def _ollama(connection: Connection, model: str, wanted: int) -> Server | None:
    if not (_at(_probe(connection, "/api/version"), "version")):
        return None
    try:
        shown = connection.look_up(f"{connection.address.root}/api/show", {"model": model})
    except Refusal:
        shown = None
    pulled = _by("name", _probe(connection, "/api/tags"), "models")
    loaded = _by("name", _probe(connection, "/api/ps"), "models")
    tag = model if ":" in model else f"{model}:latest"
    if pulled and not shown and not pulled.keys() & {model, tag}:
        raise _unknown(connection, model, pulled)
    facts = _at(shown, "model_info")
    most = _count(facts, f"{_at(facts, 'general.architecture')}.context_length")
    # Asking for another size would make it load the model again, for its other users too.
    context = max(wanted, _count(loaded.get(tag), "context_length") or 0)
    digest = str(_at(pulled.get(tag), "digest"))
    return Server("Ollama", model, min(context, most or context), 1, digest, tuple(pulled))


def _lm_studio(connection: Connection, model: str) -> Server | None:
    contexts = _lm_studio_contexts(connection)
    if not contexts:
        return None
    # It would answer an unknown name with whichever model is loaded.
    if model not in contexts:
        raise _unknown(connection, model, contexts)
    if not contexts[model]:
        greeting = {
            "model": model,
            "messages": [{"role": "user", "content": "Hi"}],
            "max_tokens": 1,
        }
        with suppress(Refusal):
            connection.stream(f"{connection.address.api}/chat/completions", greeting, list, 0)
        contexts = _lm_studio_contexts(connection)
    return Server("LM Studio", model, contexts.get(model))


def _lm_studio_contexts(connection: Connection) -> dict[str, int | None]:
    """Each model's loaded context, or None where it isn't loaded."""
    contexts: dict[str, int | None] = {}
    for key, entry in _by("key", _probe(connection, "/api/v1/models"), "models").items():
        instances = _by("id", entry, "loaded_instances")
        loaded = {name: _count(one, "config", "context_length") for name, one in instances.items()}
        contexts |= {key: min(filter(None, loaded.values()), default=None)} | loaded
    if contexts:
        return contexts
    older = _by("id", _probe(connection, "/api/v0/models"), "data")
    return {name: _count(e, "loaded_context_length") for name, e in older.items() if "state" in e}


def _unknown(connection: Connection, model: str, known: dict[str, Any]) -> ServerError:
    return ServerError(f"{connection.address.root} has no model {model!r}.{offering(tuple(known))}")


def _probe(connection: Connection, path: str) -> Any:
    try:
        return connection.look_up(connection.address.root + path)
    except Refusal:
        return None


def _at(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _count(document: Any, *keys: str) -> int | None:
    value = _at(document, *keys)
    return value if isinstance(value, int) and value > 0 else None


def _by(name: str, document: Any, key: str) -> dict[str, Any]:
    """The entries of a list in a document, by one of their fields."""
    entries = _at(document, key)
    if not isinstance(entries, list):
        return {}
    return {entry[name]: entry for entry in entries if isinstance(_at(entry, name), str)}
