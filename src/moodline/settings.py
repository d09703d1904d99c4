"""Every choice that a user can make, shared by the commands and the Python functions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Literal

Method = Literal["moodline", "paper"]
Views = Literal["topics", "participants", "both"]
Signal = Literal["text", "voice", "face"]
Granularity = Literal["coarse", "normal", "fine"]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Reading
    columns: Mapping[str, str] = field(default_factory=dict)
    rename: Mapping[str, str] = field(default_factory=dict)
    media: Sequence[str | PathLike[str]] = ()
    speakers: int | None = None
    speech_model: str | None = None
    # Understanding
    signals: Sequence[Signal] = ("text",)
    topics: Granularity = "normal"
    emotion_model: str | None = None
    voice_model: str | None = None
    face_model: str | None = None
    # Summaries
    method: Method = "moodline"
    views: Views = "both"
    emotion_labels: bool = True
    trajectory: bool = True
    words: int | None = None
    language: str | None = None
    # The LLM
    model: str | None = None
    server: str | None = None
    context: int | None = None
    concurrency: int | None = None
    cache: bool = True

    @property
    def emotions(self) -> bool:
        """Whether emotions are inferred or mentioned at all."""
        return self.emotion_labels or self.trajectory
