"""Which speech on a track is its owner's, and which has leaked from another person."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from moodline.media.audio import FRAME, Audio, Samples, Track
from moodline.readers.recordings.activity import Mask, runs

_SMOOTHING = 7
_TWO_SIDES = 10
_MARGIN = 6
_LOUDEST_BLEED = 10
_ISOLATED = 10
_ISOLATED_SHARE = 0.7


def own_speech(tracks: Sequence[Track], speech: Sequence[Mask]) -> list[Mask]:
    """Each track's speech, less the frames that another track's speech accounts for."""
    length = max(map(len, speech))
    levels = [_envelope(track, length) for track in tracks]
    heard = [np.pad(mask, (0, length - len(mask))) for mask in speech]
    own = [mask.copy() for mask in heard]
    for this, other in permutations(range(len(tracks)), 2):
        if (both := heard[this] & heard[other]).any():
            lead = levels[this] - levels[other]
            own[this] &= ~both | (
                lead > _bleed_ceiling(lead[heard[this] | heard[other]], lead[heard[other]])
            )
    return [_steady(mask)[: len(whole)] & whole for mask, whole in zip(own, speech, strict=True)]


def _steady(mask: Mask) -> Mask:
    """Between syllables the other track wins for a moment, and the reverse. Undo both."""
    for value, briefest in ((False, 7), (True, 4)):
        for first, stop in runs(mask == value):
            if stop - first < briefest:
                mask[first:stop] = not value
    return mask


def separate_parties(audio: Audio, speech: Mask) -> bool:
    """Whether each channel holds a party of its own, as a call recorder writes them."""
    if audio.channels < 2:
        return False
    levels = np.array([_envelope(Track(audio, n), len(speech)) for n in range(audio.channels)])
    ranked = np.sort(levels[:, speech], axis=0)
    isolated = ranked[-1] - ranked[-2] > _ISOLATED
    seconds = np.bincount(levels[:, speech].argmax(axis=0)[isolated]) * FRAME
    return bool(isolated.mean() > _ISOLATED_SHARE and np.sum(seconds > 0.5) > 1)


def _bleed_ceiling(lead: Samples, lead_while_other_speaks: Samples) -> float:
    """How many dB above the other track this one can be with its owner silent."""
    low, high = np.percentile(lead, [1, 99])
    if high - low < _TWO_SIDES:
        return 0  # Only one of the two ever speaks: the louder.
    # Sound leaks about equally both ways, so the midpoint is the difference in gain.
    middle = min((low + high) / 2, _LOUDEST_BLEED)
    leaked = lead_while_other_speaks[lead_while_other_speaks < middle]
    return float(min(np.median(leaked) + _MARGIN, middle)) if len(leaked) else -np.inf


def _envelope(track: Track, length: int) -> Samples:
    power = np.pad(10 ** (track.levels.astype(float) / 10), (0, length - len(track.levels)))
    mean = np.convolve(np.pad(power, _SMOOTHING // 2), np.ones(_SMOOTHING), "valid") / _SMOOTHING
    envelope: Samples = 10 * np.log10(mean.clip(1e-11))
    return envelope
