"""The options that commands share. A parameter takes the name of its field in `Settings`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, Option

from moodline import settings
from moodline.errors import InputError


def _option(flags: str, metavar: str | None, text: str, envvar: str | None = None) -> Any:
    return Option(*flags.split(), metavar=metavar, help=text, envvar=envvar)


Files = Annotated[
    list[str] | None,
    Argument(metavar="FILE", help="A transcript or recording, or - for standard input."),
]
Json = Annotated[bool, _option("--json", None, "Print the report as JSON, and nothing else.")]
Output = Annotated[
    list[Path] | None,
    _option(
        "--output -o",
        "PATH",
        "Write a .json, .md, .html, .csv, .svg or .png file; may be repeated. "
        "For many conversations, a folder.",
    ),
]

Columns = Annotated[
    list[str] | None,
    _option("--columns", "ROLE=NAME,...", "Name a table's columns, as in speaker=Who,text=Said."),
]
Rename = Annotated[
    list[str] | None, _option("--rename", "OLD=NEW", "Rename or merge speakers; may be repeated.")
]
Media = Annotated[
    list[str] | None,
    _option(
        "--media",
        "[NAME=]FILE",
        "The transcript's recording, or one file per speaker. "
        "NAME=FILE@left is a part of the picture.",
    ),
]
Speakers = Annotated[int | None, _option("--speakers", "N", "How many speak in a recording.")]
SpeechModel = Annotated[str | None, _option("--speech-model", "NAME", "A Whisper model.")]

Signals = Annotated[
    str, _option("--signals", "text,voice,face", "What emotions are read from, joined by commas.")
]
Topics = Annotated[settings.Granularity, _option("--topics", None, "Fewer or more topics.")]
EmotionModel = Annotated[
    str | None,
    _option("--emotion-model", "FOLDER|llm", "Your own text emotion model, or the LLM."),
]
VoiceModel = Annotated[str | None, _option("--voice-model", "NAME", "An audio classifier.")]
FaceModel = Annotated[str | None, _option("--face-model", "NAME", "An image classifier.")]

Method = Annotated[settings.Method, _option("--method", None, "Whose agents to run.")]
Views = Annotated[settings.Views, _option("--views", None, "What the summary is built from.")]
EmotionLabels = Annotated[
    bool,
    _option("--emotion-labels/--no-emotion-labels", None, "Label each utterance's emotion."),
]
Trajectory = Annotated[
    bool, _option("--trajectory/--no-trajectory", None, "Tell how each person's mood moved.")
]
Words = Annotated[int | None, _option("--words", "N", "The most words in the summary.")]
Language = Annotated[
    str | None,
    _option("--language", "NAME", "The summary's language, if not the conversation's."),
]

Model = Annotated[
    str | None,
    _option(
        "--model",
        "NAME",
        f"A GGUF file, a Hugging Face name or a server's model. Default: {settings.DEFAULT_MODEL}.",
        "MOODLINE_MODEL",
    ),
]
Server = Annotated[
    str | None,
    _option("--server", "URL", "Send the LLM's work to this server.", "MOODLINE_SERVER"),
]
Context = Annotated[
    int | None, _option("--context", "TOKENS", "The LLM's context size.", "MOODLINE_CONTEXT")
]
Concurrency = Annotated[
    int | None,
    _option("--concurrency", "N", "Calls sent to a server at once.", "MOODLINE_CONCURRENCY"),
]
Cache = Annotated[
    bool, _option("--cache/--no-cache", None, "Keep model replies, and reuse those kept.")
]
Formats = Annotated[
    str, _option("--formats", "json,html", "The files that each conversation in a folder gets.")
]
Scheduler = Annotated[
    str | None,
    _option("--scheduler", "ADDRESS", "Run many conversations on this Dask cluster."),
]


def chosen(parameters: Mapping[str, Any]) -> settings.Options:
    """A command's parameters as the keyword arguments of the Python functions."""
    options = {name: value for name, value in parameters.items() if name in _SETTINGS}
    columns = [pair for text in options.get("columns") or [] for pair in text.split(",")]
    options["columns"] = _pairs("--columns", columns)
    options["rename"] = _pairs("--rename", options.get("rename") or [])
    options["media"] = options.get("media") or ()
    return cast(settings.Options, options)


_SETTINGS = settings.Options.__annotations__


def _pairs(flag: str, texts: list[str]) -> dict[str, str]:
    pairs = {}
    for text in texts:
        left, _, right = (part.strip() for part in text.partition("="))
        if not left or not right:
            raise InputError(f"{flag} needs two names with = between them, not {text!r}.")
        pairs[left] = right
    return pairs
