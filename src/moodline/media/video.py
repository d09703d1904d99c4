"""A few frames from each excerpt of a video."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from PIL.Image import Image

from moodline.errors import InputError
from moodline.media.container import moving_picture, opened, origin
from moodline.media.excerpts import Excerpt, by_file

_FEWEST, _MOST = 3, 6
_LONGEST_SIDE = 640
_WORTH_SEEKING = 5.0
_FURTHEST = 1.0


def pictures(excerpts: list[Excerpt]) -> Iterator[tuple[int, list[Image]]]:
    """Each excerpt's index and about a frame a second, upright and cut to its region."""
    for path, group in by_file(excerpts):
        with opened(path) as container:
            player = _Player(container, path)
            for excerpt in group:
                count = min(max(round(excerpt.end - excerpt.start), _FEWEST), _MOST)
                times = np.linspace(excerpt.start, excerpt.end, 2 * count + 1)[1::2]
                frames = filter(None, map(player.frame_at, times))
                yield excerpt.index, [_picture(frame, excerpt) for frame in frames]


class _Player:
    def __init__(self, container: InputContainer, path: Path) -> None:
        if (stream := moving_picture(container)) is None:
            raise InputError(f"{path.name} has no picture.")
        self._container, self._stream = container, stream
        self._origin = origin(container)
        self._frames = self._decode()
        self._current = next(self._frames, None)
        self._asked = 0.0

    def frame_at(self, time: float) -> av.VideoFrame | None:
        """The first frame from this time on, unless the video has a hole there."""
        if not 0 <= time - self._asked < _WORTH_SEEKING:
            self._container.seek(int((time + self._origin) * av.time_base))
            self._frames = self._decode()
            self._current = next(self._frames, None)
        self._asked = time
        while self._current and self._current[0] < time:
            self._current = next(self._frames, None)
        return self._current[1] if self._current and self._current[0] < time + _FURTHEST else None

    def _decode(self) -> Iterator[tuple[float, av.VideoFrame]]:
        for packet in self._container.demux(self._stream):
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    if frame.time is not None:
                        yield frame.time - self._origin, frame


def _picture(frame: av.VideoFrame, excerpt: Excerpt) -> Image:
    image: Image = frame.to_image().rotate(frame.rotation, expand=True)
    if region := excerpt.media.region:
        left, top, right, bottom = (np.array(region) * (image.size * 2)).astype(int).tolist()
        image = image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return image
