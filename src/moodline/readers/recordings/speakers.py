"""Who said each phrase of a mixed recording."""

from itertools import pairwise

import numpy as np

from moodline import progress
from moodline.media.audio import Samples, Track
from moodline.readers.cues import ends_sentence
from moodline.readers.recordings.clustering import Traits, cluster
from moodline.readers.recordings.phrases import PAUSE
from moodline.readers.recordings.voiceprints import VoiceEncoder, place, timbre
from moodline.readers.recordings.whisper import Word

_BATCH = 32
_SHORTEST = 0.2


def tell_apart(track: Track, phrases: list[Word], count: int | None) -> list[int | None]:
    """A number for each phrase's speaker, or None where the voice is unclear."""
    continues = np.array([0, *(_continues(*pair) for pair in pairwise(phrases))], np.float32)
    labels = cluster(_traits(track, phrases), continues, count)
    return [None if label < 0 else int(label) for label in labels]


def _continues(before: Word, phrase: Word) -> float:
    if ends_sentence(before.text):
        return 0
    return 0.9 if phrase.start - before.end < PAUSE else 0.6


def _traits(track: Track, phrases: list[Word]) -> Traits:
    encoder = VoiceEncoder()
    seconds = np.array([phrase.end - phrase.start for phrase in phrases], np.float32)
    # Phrases of like length share a batch, so that little of it is padding.
    order = np.argsort(seconds)
    rows: list[tuple[Samples, Samples, Samples]] = []
    with progress.task("Telling the speakers apart", len(phrases)) as advance:
        for first in range(0, len(order), _BATCH):
            sounds = [_sound(track, phrases[index]) for index in order[first : first + _BATCH]]
            clips = [channels.mean(axis=0) for channels in sounds]
            rows += zip(encoder.embed(clips), map(timbre, clips), map(place, sounds), strict=True)
            advance(len(clips))
    back = np.argsort(order)
    return Traits(seconds, *(np.array(trait)[back] for trait in zip(*rows, strict=True)))


def _sound(track: Track, phrase: Word) -> Samples:
    margin = max(_SHORTEST - (phrase.end - phrase.start), 0) / 2
    return track.audio.read(phrase.start - margin, phrase.end + margin) * np.float32(track.gain)
