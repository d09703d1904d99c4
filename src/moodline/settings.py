"""Every choice that a user can make, shared by the commands and the Python functions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal, TypedDict, get_args

from moodline.errors import InputError

Method = Literal["moodline", "paper"]
Views = Literal["topics", "participants", "both"]
Signal = Literal["text", "voice", "face"]
Granularity = Literal["coarse", "normal", "fine"]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

_LEAST = {"speakers": 1, "words": 10, "context": 1024, "concurrency": 1}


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
    server: str | None = field(default=None, repr=False)
    context: int | None = None
    concurrency: int | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        # One file, or "text,voice" as the command takes it, would be read letter by letter.
        if isinstance(self.media, str | PathLike):
            object.__setattr__(self, "media", (self.media,))
        if isinstance(self.signals, str):
            object.__setattr__(self, "signals", self.signals.lower().replace(",", " ").split())
        object.__setattr__(self, "signals", tuple(dict.fromkeys(self.signals)))
        _check_choice("method", self.method, Method)
        _check_choice("views", self.views, Views)
        _check_choice("topics", self.topics, Granularity)
        if not self.signals:
            raise InputError("signals must name at least one of text, voice, face.")
        for signal in self.signals:
            _check_choice("signals", signal, Signal)
        for name, least in _LEAST.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"{name} must be at least {least}, not {value}.")

    @property
    def emotions(self) -> bool:
        """Whether emotions are inferred or mentioned at all."""
        return self.emotion_labels or self.trajectory


class Options(TypedDict, total=False):
    """The fields of `Settings`, as type checkers need them for keyword arguments."""

    columns: Mapping[str, str]
    rename: Mapping[str, str]
    media: Sequence[str | PathLike[str]]
    speakers: int | None
    speech_model: str | None
    signals: Sequence[Signal]
    topics: Granularity
    emotion_model: str | None
    voice_model: str | None
    face_model: str | None
    method: Method
    views: Views
    emotion_labels: bool
    trajectory: bool
    words: int | None
    language: str | None
    model: str | None
    server: str | None
    context: int | None
    concurrency: int | None
    cache: bool


def _check_choice(name: str, value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise InputError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}.")
