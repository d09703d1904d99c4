"""Opening an audio or video file, and finding what it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video import VideoStream

from moodline.errors import InputError

# FFmpeg goes by content, so a playlist named like a recording could reach other files or hosts.
_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": "aac,ac3,aiff,amr,asf,au,avi,caf,dss,flac,flv,gif,matroska,mov,mp3,mpeg,"
    "mpegts,mxf,nistsphere,ogg,w64,wav",
}


@dataclass(frozen=True)
class Contents:
    duration: float
    sound: bool
    picture: bool


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    if not path.is_file():
        raise InputError(f"There is no recording at {path}.")
    try:
        with av.open(str(path.absolute()), options=_OPTIONS) as container:
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"{path.name} is damaged, or is not audio or video: {error.strerror}."
        ) from error


def probe(path: Path) -> Contents:
    with opened(path) as container:
        return Contents(
            stated_duration(container) or _measured_duration(container),
            sound=bool(container.streams.audio),
            picture=moving_picture(container) is not None,
        )


def moving_picture(container: InputContainer) -> VideoStream | None:
    """The video stream. Cover art is stored as one too, and doesn't count."""
    streams = container.streams.video
    return next((s for s in streams if not s.disposition & Disposition.attached_pic), None)


def origin(container: InputContainer) -> float:
    """The timestamp that a player shows as 0:00."""
    return (container.start_time or 0) / av.time_base


def stated_duration(container: InputContainer) -> float | None:
    """The length in the header. These formats' lengths are guessed from the first frames."""
    if not container.duration or container.format.name in ("aac", "mp3"):
        return None
    return container.duration / av.time_base


def _measured_duration(container: InputContainer) -> float:
    ends = (
        float((packet.pts + (packet.duration or 0)) * packet.time_base)
        for packet in container.demux()
        if packet.pts is not None and packet.time_base
    )
    return max(ends, default=0) - origin(container)
