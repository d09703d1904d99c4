"""How a classifier's scores become a belief, and how that belief revises what the words say.

No public corpus has talk, sound and labels together, so these numbers are not fitted. The odds
were chosen on calm meetings and acted clips, as docs/recordings.md says, and the rest by reasoning.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from moodline.dialogue import EMOTIONS, Emotion
from moodline.errors import ModelError
from moodline.understanding.emotions.text import Floats, softmax

Belief = dict[Emotion, float]
"""Probabilities of the emotions that a model knows. The rest of 1 is feelings outside the seven."""

_NAMES: dict[Emotion, str] = {
    "neutral": "neutral neu calm",
    "happiness": "happiness happy hap joy",
    "sadness": "sadness sad",
    "surprise": "surprise surprised sur",
    "excited": "excited excitement exc",
    "frustration": "frustration frustrated fru",
    "anger": "anger angry ang",
}
_EMOTION_NAMED = {name: emotion for emotion, names in _NAMES.items() for name in names.split()}

# Classifiers learn from sets in which every feeling is as common as calm. These are the log odds
# against calm in real talk. Delight passes for anger, and quiet talk or a resting face for sadness,
# so those two need more evidence.
_ODDS: dict[Emotion | None, float] = {"neutral": 0.0, "anger": -4.0, "sadness": -6.0}
_OTHER_ODDS = -3.0
_BASELINE_WEIGHT = 0.9
# In logits. More than this is no longer a manner, but a feeling that lasts.
_HIGHEST_BASELINE = 6.0

# How well each feeling explains a display. Columns follow EMOTIONS:
# neutral, happiness, sadness, surprise, excited, frustration, anger.
_EXPLAINS: dict[Emotion, tuple[float, ...]] = {
    "happiness": (0.012, 0.7, 0.01, 0.15, 1.0, 0.02, 0.02),
    "sadness": (0.015, 0.01, 1.0, 0.02, 0.01, 0.1, 0.02),
    "surprise": (0.015, 0.1, 0.02, 1.0, 0.2, 0.02, 0.05),
    "excited": (0.01, 0.3, 0.01, 0.2, 1.0, 0.02, 0.05),
    "frustration": (0.01, 0.01, 0.1, 0.02, 0.01, 1.0, 0.3),
    "anger": (0.005, 0.01, 0.01, 0.05, 0.1, 0.25, 1.0),
}
# Any words can be said with any feeling, whatever the text model makes of them.
_UNSAID = np.array([0.04, 0.05, 0.04, 0.04, 0.015, 0.04, 0.04])
_MILDER: dict[Emotion, Emotion] = {"excited": "happiness", "anger": "frustration"}
# The share of a strong feeling that a calm display moves to its milder kin. A raised voice tells
# the two apart; a face does not.
_CALMING = {"voice": 0.5, "face": 0.0}
# Mouths move in speech, which misleads models trained on still faces.
_TRUST = {"voice": 1.0, "face": 0.8}

WORDS_UNKNOWN: Floats = np.array([0.7, *[0.05] * 6])


def named_emotions(labels: Sequence[str], model: str) -> list[Emotion | None]:
    """A classifier's labels as emotions, with None for those outside the seven."""
    emotions = [_EMOTION_NAMED.get(label.strip().lower()) for label in labels]
    if not set(emotions) - {None, "neutral"}:
        raise ModelError(f"{model} doesn't name emotions: its labels are {', '.join(labels[:8])}.")
    return emotions


def beliefs(
    scores: Mapping[int, Floats], emotions: Sequence[Emotion | None], speakers: Sequence[str | None]
) -> dict[int, Belief]:
    """Calibrate each utterance's logits for ordinary talk, against its speaker's usual manner."""
    if not scores:
        return {}
    rows = np.array(list(scores.values()))
    columns = list(emotions)
    if "neutral" not in columns:
        # Such a model finds a feeling everywhere. It has to stand out from the others to count.
        rows, columns = np.column_stack([rows, rows.mean(axis=1)]), [*columns, "neutral"]
    rows = from_baseline(rows, [speakers[index] for index in scores], columns.index("neutral"))
    chances = softmax(rows + [_ODDS.get(emotion, _OTHER_ODDS) for emotion in columns])
    known = {e: np.array([e == column for column in columns]) for e in EMOTIONS if e in columns}
    return {
        index: {emotion: float(row[where].sum()) for emotion, where in known.items()}
        for index, row in zip(scores, chances, strict=True)
    }


def from_baseline(scores: Floats, speakers: Sequence[str | None], neutral: int) -> Floats:
    """Scores less their mean over the calmer half of each speaker's lines.

    That takes out the voice or face itself, and the room. With few lines the baseline leans on
    the whole recording's, and a lone line has none.
    """
    scores = scores - scores[:, [neutral]]

    def baseline(rows: Floats, fallback: Floats) -> Floats:
        calm = rows[np.argsort(rows.max(axis=1) + rows.mean(axis=1))[: (len(rows) + 1) // 2]]
        share = (len(rows) - 1) / (len(rows) + 1)
        blend: Floats = share * calm.mean(axis=0) + (1 - share) * fallback
        return blend

    shared = baseline(scores, np.zeros(scores.shape[1]))
    for name in set(speakers):
        own = np.array([speaker == name for speaker in speakers])
        scores[own] -= _BASELINE_WEIGHT * baseline(scores[own], shared).clip(max=_HIGHEST_BASELINE)
    return scores


def revise(before: Floats, belief: Belief, signal: str) -> Floats:
    """Probabilities over EMOTIONS, once a voice or a face is taken into account."""
    after = before.copy()
    for display, chance in belief.items():
        if display == "neutral":
            given = _calmed(before, _CALMING[signal])
        else:
            given = (before + _UNSAID) * _EXPLAINS[display]
        after += _TRUST[signal] * chance * (given / given.sum() - before)
    return after


def _calmed(chances: Floats, share: float) -> Floats:
    calmed = chances.copy()
    for strong, mild in _MILDER.items():
        moved = share * chances[EMOTIONS.index(strong)]
        calmed[EMOTIONS.index(strong)] -= moved
        calmed[EMOTIONS.index(mild)] += moved
    return calmed
