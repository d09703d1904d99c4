"""Other names for the seven emotions."""

from moodline.dialogue import EMOTIONS, Emotion

_SYNONYMS: dict[Emotion, list[str]] = {
    "neutral": ["neu", "neutrality", "no emotion", "no_emotion"],
    "happiness": ["hap", "happy", "joy", "joyful"],
    "sadness": ["sad"],
    "surprise": ["sur", "surprised"],
    "excited": ["exc", "excitement"],
    "frustration": ["fru", "frustrated", "annoyed", "annoyance"],
    "anger": ["ang", "angry", "mad"],
}
_BY_NAME = {name: emotion for emotion in EMOTIONS for name in (emotion, *_SYNONYMS[emotion])}
SEVEN = ", ".join(EMOTIONS)


def emotion_named(label: str) -> Emotion | None:
    """The emotion that a label means, or None if it is not one of the seven."""
    return _BY_NAME.get(label.strip().casefold())
