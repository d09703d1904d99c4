"""Classifiers of a clip of speech. Each has `labels`, and gives one logit per label."""

from pathlib import Path

import numpy as np
import torch
from faster_whisper.feature_extractor import FeatureExtractor
from torch.nn.functional import gelu, layer_norm

from moodline.media.audio import RATE, Samples
from moodline.media.models import labels_of, load_classifier, loading, model_folder
from moodline.understanding.emotions.text import Floats

SHIPPED = Path(__file__).parents[2] / "weights" / "voice.npz"

_ENCODER = "openai/whisper-small"
# Earlier layers hold the voice and the room, and later ones the words.
_LAYERS = range(3, 7)


class WhisperFeatures:
    """The mean and spread over time of the middle layers of Whisper's encoder."""

    def __init__(self) -> None:
        folder = model_folder(_ENCODER)
        with loading(_ENCODER, "a Whisper model"):
            from transformers import WhisperModel

            self._encoder = WhisperModel.from_pretrained(
                folder, encoder_layers=_LAYERS.stop, decoder_layers=0, dtype=torch.float32
            ).encoder
        self._mel = FeatureExtractor()

    @torch.no_grad()
    def __call__(self, clip: Samples) -> Samples:
        encoder = self._encoder
        # The encoder's own forward pass insists on 30 s, most of which would be padding.
        mel = torch.from_numpy(self._mel(clip, padding=0))[None]
        states = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2)
        states = states + encoder.embed_positions.weight[: states.shape[1]]
        pooled = []
        for depth, layer in enumerate(encoder.layers):
            states = layer(states, None)
            if depth in _LAYERS:
                frames = layer_norm(states[0].float(), states.shape[-1:])
                pooled += [frames.mean(dim=0), frames.std(dim=0)]
        features: Samples = torch.cat(pooled).numpy()
        return features


class LinearVoiceModel:
    """The shipped head, or another that the training recipe made."""

    def __init__(self, path: str | None = None) -> None:
        file = Path(path or SHIPPED).expanduser()
        with loading(str(file), "a voice model"), np.load(file) as head:
            self.labels: list[str] = head["labels"].tolist()
            self._weights, self._bias = head["weights"], head["bias"]
        self._features = WhisperFeatures()

    def scores(self, clip: Samples) -> Floats:
        return np.asarray(self._features(clip) @ self._weights + self._bias, np.float64)


class HubVoiceModel:
    """Any transformers model for audio classification."""

    def __init__(self, name: str) -> None:
        folder = model_folder(name)
        with loading(name, "an audio classifier"):
            from transformers import AutoFeatureExtractor, AutoModelForAudioClassification

            self._prepare = AutoFeatureExtractor.from_pretrained(folder, trust_remote_code=False)
            self._model = load_classifier(AutoModelForAudioClassification, folder)
            self.labels = labels_of(self._model)
            self.scores(np.zeros(RATE, np.float32))

    @torch.inference_mode()
    def scores(self, clip: Samples) -> Floats:
        inputs = self._prepare(clip, sampling_rate=RATE, return_tensors="pt")
        return np.asarray(self._model(**inputs).logits[0].numpy(), np.float64)
