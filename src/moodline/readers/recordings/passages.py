"""Speech packed into Whisper's 30-second windows, with long pauses left out."""

from dataclasses import dataclass

import numpy as np

from moodline.media.audio import FRAME, Samples, Track, at_speaking_level
from moodline.readers.recordings.activity import Interval, Mask, frames_of, intervals

WINDOW = 30.0

_MARGIN = 0.2
_BRIDGE = 0.2
_PAUSE_FRAMES = 7


@dataclass(frozen=True)
class Passage:
    track: Track
    parts: list[Interval]

    @property
    def length(self) -> float:
        return sum(part.length for part in self.parts)

    def sound(self) -> Samples:
        return at_speaking_level(np.concatenate([self.track.read(*part) for part in self.parts]))

    def locate(self, start: float, end: float) -> Interval:
        """Times in the passage as times in the recording, within the part that holds most."""
        offsets = np.cumsum([0, *(part.length for part in self.parts)])
        index = int(np.argmax(np.minimum(offsets[1:], end) - np.maximum(offsets[:-1], start)))
        part = self.parts[index]
        times = np.clip(np.array([start, end]) - offsets[index] + part.start, *part)
        return Interval(*times.tolist())


def pack(track: Track, speech: Mask, window: float) -> list[Passage]:
    """Fill each window well, since it costs the same however little it holds."""
    passages: list[Passage] = []
    room = 0.0
    for start, end in intervals(speech, margin=_MARGIN, bridge=_BRIDGE):
        while start < end:
            if room < min(end - start, window / 4):
                passages.append(Passage(track, []))
                room = window
            fits = end - start <= room
            cut = end if fits else _quietest(track, start + room * 0.6, min(start + room, end - 1))
            passages[-1].parts.append(Interval(start, cut))
            room = room - (cut - start) if fits else 0
            start = cut
    return passages


def _quietest(track: Track, start: float, end: float) -> float:
    frames = frames_of(start, end)
    levels = np.convolve(track.levels[frames], np.ones(_PAUSE_FRAMES), "valid")
    return float(frames.start + np.argmin(levels) + _PAUSE_FRAMES / 2) * FRAME
