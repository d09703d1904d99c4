"""Audio and video files as dialogues. Light to import: the work needs the `media` extra."""

from collections.abc import Callable
from pathlib import Path

from moodline.dialogue import Dialogue, Media
from moodline.errors import InputError
from moodline.media import require_extra
from moodline.settings import Settings

__all__ = ["RECORDING_SUFFIXES", "attach_media", "read_recording", "read_tracks"]

DEFAULT_SPEECH_MODEL = "openai/whisper-small"

_AUDIO = "aac ac3 aif aiff amr au caf dss flac m4a m4b mka mp3 oga ogg opus sph w64 wav weba wma"
_VIDEO = "3gp avi flv gif m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv ts webm wmv"
RECORDING_SUFFIXES = frozenset(f".{name}" for name in f"{_AUDIO} {_VIDEO}".split())


def read_recording(path: Path, settings: Settings) -> Dialogue:
    """Transcribe one file that holds everyone. `settings.media` is left to `attach_media`."""
    require_extra("Reading a recording")
    if settings.speakers is not None and settings.speakers < 1:
        raise InputError(f"--speakers must be 1 or more, not {settings.speakers}.")

    def transcribe(model: str) -> Dialogue:
        from moodline.readers.recordings.transcribe import transcribe_mixed

        return transcribe_mixed(path, model, settings.speakers)

    dialogue = _transcribed([path], settings.speakers, transcribe, settings)
    dialogue.source.name = path.name
    dialogue.source.media.insert(0, Media(path=""))
    for media in dialogue.source.media:
        media.path = str(path.absolute())
    return dialogue


def read_tracks(settings: Settings) -> Dialogue:
    """Transcribe the files of `settings.media`, which hold one speaker each."""
    require_extra("Reading a recording")
    from moodline.readers.recordings.attach import parse_media, voice_tracks

    media = [parse_media(value) for value in settings.media]
    tracks = voice_tracks(media)

    def transcribe(model: str) -> Dialogue:
        from moodline.readers.recordings.transcribe import transcribe_tracks

        return transcribe_tracks(tracks, model)

    dialogue = _transcribed(list(tracks.values()), list(tracks), transcribe, settings)
    dialogue.source.media = media
    return dialogue


def attach_media(dialogue: Dialogue, settings: Settings) -> Dialogue:
    """The dialogue with the recordings of `settings.media`, which must fit its names and times."""
    if not settings.media:
        return dialogue
    require_extra("--media")
    from moodline.readers.recordings.attach import attach

    return attach(dialogue, settings)


def _transcribed(
    paths: list[Path], choices: object, transcribe: Callable[[str], Dialogue], settings: Settings
) -> Dialogue:
    from moodline.media.container import probe
    from moodline.media.models import identity
    from moodline.readers.recordings.cache import cached

    for path in paths:
        if not probe(path).sound:
            raise InputError(f"{path.name} has no sound track, so there is nothing to transcribe.")
    model = settings.speech_model or DEFAULT_SPEECH_MODEL
    if not settings.cache:
        return transcribe(model)
    return cached(paths, (identity(model), choices), lambda: transcribe(model))
