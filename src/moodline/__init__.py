"""A short, cited account of what was said in a conversation and how each person's mood moved."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# These libraries read the switches when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

# Names are imported on first use, which keeps `moodline --help` quick.
_HOMES = "errors settings dialogue report agents renaming api render pipeline batch"

if TYPE_CHECKING:
    from moodline.agents import Agents
    from moodline.api import analyze, load, read, read_all, summarize
    from moodline.batch import analyze_many, summarize_many
    from moodline.dialogue import Dialogue, Sentence, Topic, Utterance
    from moodline.errors import InputError, ModelError, MoodlineError
    from moodline.pipeline import Pipeline
    from moodline.renaming import rename
    from moodline.render import save
    from moodline.report import Participant, Report, Stretch
    from moodline.settings import Settings
else:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for home in _HOMES.split():
                if found := getattr(import_module(f"moodline.{home}"), name, None):
                    return found
        raise AttributeError(f"module 'moodline' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Agents",
    "Dialogue",
    "InputError",
    "ModelError",
    "MoodlineError",
    "Participant",
    "Pipeline",
    "Report",
    "Sentence",
    "Settings",
    "Stretch",
    "Topic",
    "Utterance",
    "analyze",
    "analyze_many",
    "load",
    "read",
    "read_all",
    "rename",
    "save",
    "summarize",
    "summarize_many",
]
