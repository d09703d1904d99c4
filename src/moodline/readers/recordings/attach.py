"""The values of `--media`, and whether they fit a transcript."""

import os
import re
from os import PathLike
from pathlib import Path

from moodline.dialogue import Dialogue, Media, Utterance
from moodline.errors import InputError
from moodline.media.container import probe
from moodline.settings import Settings

_HALVES = {
    "left": (0, 0, 0.5, 1),
    "right": (0.5, 0, 1, 1),
    "top": (0, 0, 1, 0.5),
    "bottom": (0, 0.5, 1, 1),
}
_REGION = re.compile(rf"(?P<file>.+)@(?P<region>{'|'.join(_HALVES)}|[-\d., ]+)")
_SLACK = 2.0


def parse_media(value: str | PathLike[str]) -> Media:
    """FILE, NAME=FILE or NAME=FILE@REGION. A file's own name may hold those signs."""
    text = os.fspath(value)
    if _is_file(text) or "=" not in text:
        return Media(path=_absolute(text))
    name, file = (part.strip() for part in text.split("=", 1))
    if not name or not file:
        raise InputError(f"--media takes FILE or NAME=FILE, not {text!r}.")
    if _is_file(file) or not (match := _REGION.fullmatch(file)):
        return Media(path=_absolute(file), speaker=name)
    region = _HALVES.get(match["region"]) or match["region"].split(",")
    try:
        return Media.model_validate(
            {"path": _absolute(match["file"]), "speaker": name, "region": region}
        )
    except ValueError as error:
        raise InputError(
            f"The region in {text!r} must be {', '.join(_HALVES)}, "
            "or LEFT,TOP,RIGHT,BOTTOM as numbers from 0 to 1."
        ) from error


def voice_tracks(media: list[Media]) -> dict[str, Path]:
    """The file that holds each speaker's voice. Their other files are for the picture."""
    tracks: dict[str, Path] = {}
    for item in media:
        path = Path(item.path)
        if item.speaker is None or item.region or not probe(path).sound:
            continue
        if path in tracks.values():
            raise InputError(f"{path.name} is given twice. Each speaker needs a file of their own.")
        if item.speaker in tracks:
            raise InputError(f"{item.speaker} has two files with sound. Give one.")
        tracks[item.speaker] = path
    if not tracks:
        raise InputError("With no transcript, give each speaker's sound as --media NAME=FILE.")
    if silent := {item.speaker for item in media} - {None, *tracks}:
        raise InputError(f"{silent.pop()} has no file of their own with a sound track.")
    return tracks


def attach(dialogue: Dialogue, settings: Settings) -> Dialogue:
    added = [parse_media(value) for value in settings.media]
    for media in added:
        if media.speaker not in dialogue.speakers:
            media.speaker = media.speaker and settings.rename.get(media.speaker, media.speaker)
        _check_fit(media, dialogue)
    # A saved report may point at a recording that has since moved.
    kept = [old for old in dialogue.source.media if old not in added and _is_file(old.path)]
    source = dialogue.source.model_copy(update={"media": [*added, *kept]})
    return dialogue.model_copy(update={"source": source})


def _check_fit(media: Media, dialogue: Dialogue) -> None:
    path = Path(media.path)
    contents = probe(path)
    if media.region and not contents.picture:
        raise InputError(f"{path.name} has no picture, so it can't have a region.")
    if media.speaker is not None and media.speaker not in dialogue.speakers:
        raise InputError(
            f"--media names {media.speaker!r}, who is not a speaker here. "
            f"The speakers are: {', '.join(dialogue.speakers) or 'unknown'}."
        )
    lines = [line for line in dialogue.utterances if media.speaker in (None, line.speaker)]
    timed = [line for line in lines if line.start is not None]
    if not timed:
        raise InputError(f"The transcript has no times, so it can't be lined up with {path.name}.")
    if (last := max(map(_latest_time, timed))) > contents.duration + _SLACK:
        raise InputError(
            f"The transcript's times don't fit {path.name}: they reach {last:.0f} s, "
            f"and it lasts {contents.duration:.0f} s."
        )


def _latest_time(line: Utterance) -> float:
    return max(line.start or 0, line.end or 0)


def _is_file(text: str) -> bool:
    return os.path.isfile(_absolute(text))  # noqa: PTH113 (Path.is_file raises on a long name)


def _absolute(text: str) -> str:
    # A shell leaves the ~ in NAME=~/file alone.
    return str(Path(os.path.expanduser(text)).absolute())  # noqa: PTH111
