"""Picks the engine that the settings name."""

from moodline.llm.cache import ReplyCache
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Engine
from moodline.settings import DEFAULT_MODEL, Settings

# The engine sets memory aside for its whole context, and only the paper's agents need much.
_EMBEDDED_CONTEXT = {"moodline": 2048, "paper": 8192}


def open_model(settings: Settings) -> LanguageModel:
    return LanguageModel(open_engine(settings), ReplyCache() if settings.cache else None)


def open_engine(settings: Settings) -> Engine:
    if settings.server:
        from moodline.llm.servers.engine import ServerEngine

        return ServerEngine(settings.server, settings.model, settings.context, settings.concurrency)

    from moodline.llm.embedded import EmbeddedEngine
    from moodline.llm.weights import find_weights

    model = settings.model or DEFAULT_MODEL
    context = settings.context or _EMBEDDED_CONTEXT[settings.method]
    return EmbeddedEngine(model, find_weights(model), context)
