"""Where in a track someone speaks, by Silero's voice activity detector."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from moodline.media.audio import FRAME, FRAME_SAMPLES, Samples, Track

Mask = NDArray[np.bool_]

_SURE = 0.5
_FAINT = 0.2
_SHORTEST = 3


class Interval(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


def speech_frames(track: Track) -> Mask:
    """For each frame, whether it is speech: a sure core, and the fainter frames around it."""
    return detect(block * track.gain for block in track.blocks())


def detect(blocks: Iterable[Samples]) -> Mask:
    """The same for blocks of sound at an ordinary level."""
    model = get_vad_model()
    whole = (np.pad(block, (0, -len(block) % FRAME_SAMPLES)) for block in blocks)
    chances = np.concatenate([model(block).ravel() for block in whole])
    speech = np.zeros(len(chances), bool)
    for first, stop in runs(chances > _FAINT):
        speech[first:stop] = np.sum(chances[first:stop] > _SURE) >= _SHORTEST
    return speech


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The first index and the stop of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def intervals(speech: Mask, *, margin: float, bridge: float) -> list[Interval]:
    """The speech in seconds, widened by `margin` and joined across gaps up to `bridge`."""
    found: list[Interval] = []
    for first, stop in runs(speech):
        start = max(first * FRAME - margin, 0)
        if found and start - found[-1].end <= bridge:
            start = found.pop().start
        found.append(Interval(start, min(stop * FRAME + margin, len(speech) * FRAME)))
    return found


def frames_of(start: float, end: float) -> slice:
    first = int(start / FRAME)
    return slice(first, max(int(end / FRAME), first) + 1)
