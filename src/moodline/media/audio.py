"""A file's sound at 16 kHz, kept on disk so that memory stays flat however long it is."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from moodline import files, progress
from moodline.errors import InputError
from moodline.media.container import opened, origin, stated_duration

Samples = NDArray[np.float32]

RATE = 16_000
FRAME_SAMPLES = 512
FRAME = FRAME_SAMPLES / RATE
"""Seconds in a frame, the step of levels and of voice activity."""
MAX_HOURS = 24

_BLOCK = 2_000 * FRAME
_STORED = np.dtype(np.float16)
_SLIP = 0.1
_LOUD_DB = -18


class Audio:
    """Use as a context manager. The samples go to a file that has no name, and so can't linger."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []
        """What of the file could not be used."""
        self._length = 0
        self._store = tempfile.TemporaryFile(dir=files.cache_folder("audio"))  # noqa: SIM115
        try:
            with opened(path) as container, progress.task(f"Decoding {path.name}"):
                self._decode(container)
        except BaseException:
            self._store.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    @property
    def duration(self) -> float:
        return self._length / RATE

    def read(self, start: float, end: float) -> Samples:
        """The samples between two times, one row per channel."""
        first, last = (min(max(round(time * RATE), 0), self._length) for time in (start, end))
        width = self.channels * _STORED.itemsize
        self._store.seek(first * width)
        stored = np.frombuffer(self._store.read(max(last - first, 0) * width), _STORED)
        return stored.reshape(-1, self.channels).T.astype(np.float32)

    def _decode(self, container: InputContainer) -> None:
        name = self.path.name
        streams = container.streams.audio
        if not streams:
            raise InputError(f"{name} has no sound track.")
        if len(streams) > 1:
            self.notes.append(f"{name} has {len(streams)} sound tracks. The first was used.")
        self._bad_packets = 0
        self.channels = 0
        zero = origin(container)
        # A stream can change its rate or channels midway, and a resampler can't.
        for _, frames in groupby(self._frames(container), _shape):
            resampler = None
            for frame in frames:
                if not self.channels:
                    layout, self.channels = frame.layout, frame.layout.nb_channels
                resampler = resampler or av.AudioResampler("flt", layout, RATE)
                if frame.time is not None:
                    self._pad_to(frame.time - zero)
                self._append(resampler.resample(frame))
            self._append(resampler.resample(None) if resampler else [])
        if not self._length:
            raise InputError(f"{name} is damaged or empty: none of its sound can be decoded.")
        if self._bad_packets > 1:  # One is usually a tag at the end.
            self.notes.append(f"{name} is damaged in places. Speech there may be missing.")
        if (stated := stated_duration(container)) and stated > self.duration + 2:
            self.notes.append(f"The sound of {name} ends at {self.duration:.0f} s of {stated:.0f}.")

    def _frames(self, container: InputContainer) -> Iterator[av.AudioFrame]:
        for packet in container.demux(container.streams.audio[0]):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                self._bad_packets += 1

    def _pad_to(self, time: float) -> None:
        """Fill a hole in the stream with silence, so that times stay those of a player."""
        if time > MAX_HOURS * 3600:
            raise InputError(f"{self.path.name} is longer than {MAX_HOURS} hours. Split it.")
        if time > self.duration + _SLIP:
            self._length = round(time * RATE)
            self._store.seek(self._length * self.channels * _STORED.itemsize)

    def _append(self, frames: list[av.AudioFrame]) -> None:
        for frame in frames:
            samples = np.nan_to_num(frame.to_ndarray()).clip(-60_000, 60_000)
            self._store.write(samples.astype(_STORED).tobytes())
            self._length += frame.samples


@dataclass(frozen=True)
class Track:
    """One channel of a recording, or all of them mixed."""

    audio: Audio
    channel: int | None = None

    def read(self, start: float, end: float) -> Samples:
        rows = self.audio.read(start, end)
        samples: Samples = rows.mean(axis=0) if self.channel is None else rows[self.channel]
        return samples

    def blocks(self) -> Iterator[Samples]:
        """The whole track, about a minute at a time, padded to whole frames."""
        for start in np.arange(0, self.audio.duration, _BLOCK):
            block = self.read(start, start + _BLOCK)
            if len(block):
                yield np.pad(block, (0, -len(block) % FRAME_SAMPLES))

    @cached_property
    def levels(self) -> Samples:
        return np.concatenate([frame_levels(block) for block in self.blocks()])

    @cached_property
    def gain(self) -> float:
        """The factor that brings the loud parts to an ordinary level."""
        return float(10 ** ((_LOUD_DB - np.percentile(self.levels, 99.5)) / 20))


def frame_levels(samples: Samples) -> Samples:
    """Each whole frame's level in dB."""
    frames = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    levels: Samples = 10 * np.log10(frames.var(axis=1) + 1e-11)
    return levels


def at_speaking_level(samples: Samples) -> Samples:
    """Scaled to about -26 dB, since a microphone's gain says nothing of the speech."""
    return samples * np.float32(0.05 / max(float(samples.std()), 1e-6))


def _shape(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name
