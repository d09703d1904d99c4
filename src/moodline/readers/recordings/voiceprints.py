"""Speaker embeddings from Resemblyzer's encoder, a three-layer LSTM (Wan et al. 2018)."""

import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray
from scipy.fft import dct

from moodline.errors import ModelError
from moodline.media.audio import RATE, Samples
from moodline.media.models import start_torch

_HOP = 160
_WIDTH = 400
_BANDS = 40
_SIZE = 256
_RMS = 0.08
_TRAINED_LENGTH = 25_600
_CEPSTRA = 24
_SPEECH_BINS = slice(4, 100)
_WEIGHTS_SHA256 = "39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e"


def _spectrum(samples: Samples) -> NDArray[np.complex64]:
    """The complex spectrum of the last axis, every 10 ms: (..., frames, bins)."""
    padded = np.pad(samples, [(0, 0)] * (samples.ndim - 1) + [(_WIDTH // 2, _WIDTH // 2)])
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WIDTH, axis=-1)[..., ::_HOP, :]
    return np.fft.rfft(frames * np.hanning(_WIDTH + 1)[:-1].astype(np.float32))


@cache
def _mel_filters() -> Samples:
    extractor = FeatureExtractor(_BANDS, RATE, _HOP, n_fft=_WIDTH)
    filters: Samples = extractor.mel_filters
    return filters.T


def _mel_power(clip: Samples) -> Samples:
    power: Samples = np.abs(_spectrum(clip)) ** 2 @ _mel_filters()
    return power


def _weights() -> dict[str, torch.Tensor]:
    # Only the weights are read: importing the package would load librosa and numba.
    path = Path(str(distribution("resemblyzer").locate_file("resemblyzer/pretrained.pt")))
    saved = path.read_bytes()
    # PyTorch reads this old format only as a full pickle, which can run code.
    if hashlib.sha256(saved).hexdigest() != _WEIGHTS_SHA256:
        raise ModelError(f"{path} is not the released file. Reinstall resemblyzer 0.1.4.")
    checkpoint = torch.load(BytesIO(saved), map_location="cpu", weights_only=False)
    return dict(checkpoint["model_state"])


class VoiceEncoder:
    def __init__(self) -> None:
        start_torch()
        state = _weights()
        self._lstm = torch.nn.LSTM(_BANDS, _SIZE, 3, batch_first=True)
        self._linear = torch.nn.Linear(_SIZE, _SIZE)
        layers = torch.nn.ModuleDict({"lstm": self._lstm, "linear": self._linear})
        layers.load_state_dict({name: state[name] for name in layers.state_dict()})

    @torch.inference_mode()
    def embed(self, clips: Sequence[Samples]) -> Samples:
        """A unit vector for each clip."""
        mels = []
        for clip in clips:
            # The encoder was trained on 1.6 s, and does better on a short clip when it repeats.
            looped = np.resize(clip, max(len(clip), _TRAINED_LENGTH))
            mels.append(torch.from_numpy(_mel_power(looped * (_RMS / (clip.std() + 1e-9)))))
        states, _ = self._lstm(torch.nn.utils.rnn.pad_sequence(mels, batch_first=True).float())
        last = states[range(len(mels)), [len(mel) - 1 for mel in mels]]
        vectors: Samples = torch.nn.functional.normalize(self._linear(last).relu()).numpy()
        return vectors


def timbre(clip: Samples) -> Samples:
    """The mean cepstrum of the louder frames. It holds the voice, and the microphone too."""
    mel = _mel_power(clip)
    loud = mel[mel.sum(axis=1) >= np.percentile(mel.sum(axis=1), 30)]
    cepstrum: Samples = dct(np.log(loud + 1e-14).mean(axis=0), norm="ortho")[:_CEPSTRA]
    return cepstrum


def place(channels: Samples) -> Samples:
    """How the first two channels differ in level and phase at each frequency. Length 1 at most."""
    if len(channels) < 2:
        return np.zeros(0, np.float32)
    left, right = _spectrum(channels[:2])[..., _SPEECH_BINS]
    power = np.abs(left) ** 2 + np.abs(right) ** 2 + 1e-20
    cross = 2 * left * right.conj()
    cues = np.stack([np.abs(left) ** 2 - np.abs(right) ** 2, cross.real, cross.imag]) / power
    # Louder moments count for more, though not so much that one vowel decides.
    weights = np.sqrt(power)
    means: Samples = (cues * weights).sum(axis=1) / weights.sum(axis=0)
    return means.ravel() / np.float32(np.sqrt(means.shape[1]))
