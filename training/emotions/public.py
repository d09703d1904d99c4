"""GoEmotions and XED, with their labels mapped to the seven emotions."""

import random
import re
from collections.abc import Iterable
from pathlib import Path

from moodline.dialogue import EMOTIONS, Emotion
from training.emotions.examples import Example

# A label that is a feeling in one line and mere politeness in the next allows both readings.
# Lines with a label that is missing here, such as fear, are left out.
GOEMOTIONS: dict[str, tuple[Emotion, ...]] = {
    "admiration": ("happiness", "excited"),
    "amusement": ("happiness",),
    "anger": ("anger",),
    "annoyance": ("frustration", "anger"),
    "approval": ("neutral",),
    "confusion": ("neutral",),
    "curiosity": ("neutral",),
    "disappointment": ("sadness", "frustration"),
    "disapproval": ("neutral", "frustration"),
    "disgust": ("frustration", "anger"),
    "excitement": ("excited",),
    "gratitude": ("neutral", "happiness"),
    "grief": ("sadness",),
    "joy": ("happiness",),
    "love": ("happiness", "excited"),
    "neutral": ("neutral",),
    "pride": ("happiness",),
    "relief": ("happiness",),
    "remorse": ("neutral", "sadness"),
    "sadness": ("sadness",),
    "surprise": ("surprise",),
}
XED: dict[str, tuple[Emotion, ...]] = {
    "1": ("frustration", "anger"),
    "3": ("frustration", "anger"),
    "5": ("happiness", "excited"),
    "6": ("sadness",),
    "7": ("surprise",),
}
# Calm comments are plentiful and teach little about talk.
CALM_COMMENT_SHARE = 0.45
NAMES = ("Sam", "Maria", "John", "Priya", "Tom", "Anna", "David", "Kim", "Omar", "Lucy")


def goemotions(folder: Path, rng: random.Random) -> list[Example]:
    names = (folder / "labels.txt").read_text("utf-8").split()
    examples = []
    for text, numbers, _ in _rows(folder / "train.tsv") + _rows(folder / "dev.tsv"):
        labels = _allowed((names[int(number)] for number in numbers.split(",")), GOEMOTIONS)
        if labels and ("neutral" not in labels or rng.random() < CALM_COMMENT_SHARE):
            examples.append(Example(text.replace("[NAME]", rng.choice(NAMES)), labels))
    return examples


def xed(folder: Path) -> list[Example]:
    examples = [Example(row[1], ("neutral",)) for row in _rows(folder / "neu_en.txt") if row[1]]
    for text, numbers in _rows(folder / "en-annotated.tsv"):
        labels = _allowed(numbers.split(", "), XED)
        if labels and re.search(r"\w", text):
            examples.append(Example(text, labels))
    return examples


def _allowed(names: Iterable[str], table: dict[str, tuple[Emotion, ...]]) -> tuple[Emotion, ...]:
    allowed = {emotion for name in names for emotion in table.get(name, ())}
    return tuple(emotion for emotion in EMOTIONS if emotion in allowed)


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").split("\n") if line]
