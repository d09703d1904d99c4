"""Fit the voice model: a linear head on Whisper's encoder, from EmoDB's acted clips.

python training/voice/train.py EMODB_FOLDER src/moodline/weights/voice.npz
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from scipy.signal import butter, fftconvolve, lfilter, resample_poly, sosfilt
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import balanced_accuracy_score, log_loss

from moodline.media.audio import RATE, Audio, Track, at_speaking_level
from moodline.understanding.emotions.text import softmax
from moodline.understanding.emotions.voice import spoken_pieces
from moodline.understanding.emotions.voice_models import WhisperFeatures

# The sixth letter of a clip's name. Boredom, disgust and fear are not among Moodline's emotions.
EMODB = {"N": "neutral", "F": "happiness", "T": "sadness", "W": "anger"}
DEGRADED_COPIES = 2
# Far more than EmoDB itself would ask for: the head has to carry over to other languages and rooms.
PENALTY = 30.0
# Real talk varies more than one studio's clips, so the head should be less sure than it is there.
DOUBT = 0.65


def load(path: Path) -> np.ndarray:
    with Audio(path) as audio:
        return Track(audio).read(0, audio.duration)


def degrade(clip: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The clip with another pitch, room, microphone and noise, and now and then by telephone."""
    clip = resample_poly(clip, 20, rng.integers(18, 23))
    decay = np.exp(-6.9 * np.arange(6000) / RATE / rng.uniform(0.15, 0.6))
    echoes = rng.normal(size=len(decay)) * decay
    echoes *= 10 ** (-rng.uniform(3, 18) / 20) / np.linalg.norm(echoes)
    clip = clip + fftconvolve(clip, echoes)[: len(clip)]
    clip = lfilter([1, rng.uniform(-0.7, 0.7)], [1], clip)
    noise = lfilter([1], [1, -rng.uniform(0.5, 0.99)], rng.normal(size=len(clip)))
    clip += noise * clip.std() / noise.std() * 10 ** (-rng.uniform(12, 40) / 20)
    if rng.random() < 0.25:
        clip = sosfilt(butter(6, [300, 3400], "band", fs=RATE, output="sos"), clip)
    return clip.astype(np.float32)


def extract(clips: Iterable[np.ndarray], cache: Path | None, bf16: bool) -> np.ndarray:
    if cache and cache.exists():
        return np.load(cache)
    encode = WhisperFeatures()
    rows = []
    with torch.autocast("cpu", enabled=bf16):
        for clip in clips:
            pieces = list(spoken_pieces(clip)) or [at_speaking_level(clip)]
            rows.append(np.mean([encode(piece) for piece in pieces], axis=0))
    if cache:
        np.save(cache, rows)
    return np.array(rows)


def fit(features: np.ndarray, labels: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """Weights and bias on raw features, with a column for each label in sorted order."""
    scale = (features.std(axis=0) + 1e-6) * np.sqrt(features.shape[1])
    ridge = RidgeClassifier(penalty, class_weight="balanced").fit(features / scale, labels)
    return ridge.coef_.T / scale[:, None], ridge.intercept_


def held_out_scores(
    features: np.ndarray, labels: np.ndarray, speakers: np.ndarray, penalty: float
) -> np.ndarray:
    """Each clip's scores from a head that never heard its speaker."""
    scores = np.zeros((len(labels), len(set(labels))))
    for speaker in set(speakers):
        held = speakers == speaker
        weights, bias = fit(features[~held], labels[~held], penalty)
        scores[held] = features[held] @ weights + bias
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("emodb", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--features", type=Path, help="an .npy file to keep the features in")
    parser.add_argument("--bf16", action="store_true", help="faster on CPUs that have it")
    options = parser.parse_args()

    paths = [path for path in sorted(options.emodb.glob("[0-9]*")) if path.name[5] in EMODB]
    clips = [load(path) for path in paths]
    rng = np.random.default_rng(0)
    clips += [degrade(clip, rng) for clip in clips * DEGRADED_COPIES]
    paths *= 1 + DEGRADED_COPIES
    labels = np.array([EMODB[path.name[5]] for path in paths])
    speakers = np.array([path.name[:2] for path in paths])
    features = extract(clips, options.features, options.bf16)

    # Ridge scores are not logits. Scale them so that they are, for speakers never heard.
    names = np.unique(labels)
    scores = held_out_scores(features, labels, speakers, PENALTY)
    scale = minimize_scalar(lambda k: log_loss(labels, softmax(k * scores)), bounds=(1, 30)).x
    accuracy = balanced_accuracy_score(labels, names[scores.argmax(axis=1)])
    print(f"unseen speakers: unweighted accuracy {accuracy:.3f}, scale {scale:.1f}")
    weights, bias = fit(features, labels, PENALTY)
    scale *= DOUBT
    np.savez(options.output, labels=names, weights=np.float32(scale * weights), bias=scale * bias)


if __name__ == "__main__":
    main()
