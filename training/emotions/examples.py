"""The unit of training data, and the ways in which transcripts write the same speech."""

import random
import re
from dataclasses import dataclass

from moodline.dialogue import Emotion


@dataclass(frozen=True)
class Example:
    text: str
    labels: tuple[Emotion, ...]
    """Any of these counts as right. Empty for a line that only gives context."""
    speaker: str | None = None


Conversation = list[Example]

FILLERS = ("uh", "um", "um,", "like,", "you know,", "I mean")


def unpunctuated(text: str) -> str:
    """The text as a speech recognizer without punctuation gives it."""
    return " ".join(re.findall(r"\w+(?:['’]\w+)*", text.lower())) or text


def vary(text: str, rng: random.Random) -> str:
    """The text as another transcriber might have written it."""
    if rng.random() < 0.2:
        text = _hesitant(text, rng)
    draw = rng.random()
    if draw < 0.2:
        return unpunctuated(text)
    if draw < 0.3:
        return re.sub(r"(?<=\?)!+", "", text).replace("!", ".")
    return text


def _hesitant(text: str, rng: random.Random) -> str:
    """With fillers and stutters, which would otherwise mark a line as calm meeting talk."""
    words = []
    for word in text.split():
        draw = rng.random()
        if draw < 0.1:
            words.append(rng.choice(FILLERS))
        elif draw < 0.17 and word[-1].isalpha():
            words.append(word)
        words.append(word)
    return " ".join(words)


def held_out(
    conversations: list[Conversation], share: float, rng: random.Random
) -> tuple[list[Conversation], list[Conversation]]:
    """The conversations to train on, and the share of them to calibrate on."""
    shuffled = rng.sample(conversations, len(conversations))
    count = max(1, round(share * len(shuffled)))
    return shuffled[count:], shuffled[:count]
