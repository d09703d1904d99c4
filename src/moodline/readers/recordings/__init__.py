"""Audio and video files as dialogues. Light to import: the work needs the `media` extra."""

from pathlib import Path

from moodline.dialogue import Dialogue
from moodline.media import require_extra
from moodline.settings import Settings

__all__ = ["RECORDING_SUFFIXES", "attach_media", "read_recording", "read_tracks"]

_AUDIO = "aac ac3 aif aiff amr au caf dss flac m4a m4b mka mp3 oga ogg opus sph w64 wav weba wma"
_VIDEO = "3gp avi flv gif m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv ts webm wmv"
RECORDING_SUFFIXES = frozenset(f".{name}" for name in f"{_AUDIO} {_VIDEO}".split())


def read_recording(path: Path, settings: Settings) -> Dialogue:
    """Transcribe one file that holds everyone. `settings.media` is left to `attach_media`."""
    require_extra("Reading a recording")
    from moodline.readers.recordings.transcribe import transcribe_mixed

    return transcribe_mixed(Path(path), settings)


def read_tracks(settings: Settings) -> Dialogue:
    """Transcribe the files of `settings.media`, which hold one speaker each."""
    require_extra("Reading a recording")
    from moodline.readers.recordings.transcribe import transcribe_tracks

    return transcribe_tracks(settings)


def attach_media(dialogue: Dialogue, settings: Settings) -> Dialogue:
    """The dialogue with the recordings of `settings.media`, which must fit its names and times."""
    if not settings.media:
        return dialogue
    require_extra("--media")
    from moodline.readers.recordings.attach import attach

    return attach(dialogue, settings)
