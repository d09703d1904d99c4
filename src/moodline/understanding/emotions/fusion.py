"""One emotion per utterance from its words, its sound and its speaker's face."""

from collections import Counter
from typing import Protocol

from moodline.agents import Estimate
from moodline.dialogue import EMOTIONS, Dialogue
from moodline.media import require_extra
from moodline.settings import Settings
from moodline.understanding.emotions.fusion_rules import WORDS_UNKNOWN, Belief, revise
from moodline.understanding.emotions.text import Floats, TextEmotionRecognizer
from moodline.understanding.language import foreign_language


class Signal(Protocol):
    @property
    def name(self) -> str:
        """The model, as a report names it."""

    def judge(self, dialogue: Dialogue, skipped: Counter[str]) -> dict[int, Belief]:
        """Beliefs by utterance index. The others are counted in `skipped`, by reason."""


class FusedRecognizer:
    def __init__(self, settings: Settings, text: TextEmotionRecognizer) -> None:
        require_extra("Emotion from voice or face")
        self.notes: list[str] = []
        """Where a signal abstained on the last dialogue, and why."""
        self._text = text if "text" in settings.signals else None
        self._signals: dict[str, Signal] = {}
        if "voice" in settings.signals:
            from moodline.understanding.emotions.voice import VoiceSignal

            self._signals["voice"] = VoiceSignal(settings.voice_model)
        if "face" in settings.signals:
            from moodline.understanding.emotions.face import FaceSignal

            self._signals["face"] = FaceSignal(settings.face_model)

    @property
    def models(self) -> dict[str, str]:
        models = {role: signal.name for role, signal in self._signals.items()}
        return (self._text.models if self._text else {}) | models

    def recognize(self, dialogue: Dialogue) -> list[Estimate | None]:
        self.notes = []
        judged = {}
        for role, signal in self._signals.items():
            skipped: Counter[str] = Counter()
            judged[role] = signal.judge(dialogue, skipped)
            self.notes += abstention_notes(role, skipped)
        words = self._from_words(dialogue)
        return [
            fuse(words.get(index), {role: by[index] for role, by in judged.items() if index in by})
            for index in range(len(dialogue.utterances))
        ]

    def _from_words(self, dialogue: Dialogue) -> dict[int, Floats]:
        if self._text is None:
            return {}
        readable = [estimate is not None for estimate in self._text.recognize(dialogue)]
        if not any(readable):
            language = foreign_language(dialogue) or "another language"
            self.notes.append(f"The words were left out of the emotions: they are in {language}.")
            return {}
        rows = self._text.probabilities(dialogue)
        return {index: row for index, row in enumerate(rows) if readable[index]}


def fuse(words: Floats | None, beliefs: dict[str, Belief]) -> Estimate | None:
    """None where no signal had anything to say."""
    if words is None and not beliefs:
        return None
    said = {} if words is None else {"text": dict(zip(EMOTIONS, words.tolist(), strict=True))}
    chances = WORDS_UNKNOWN if words is None else words
    for role, belief in beliefs.items():
        chances = revise(chances, belief, role)
    signals = {
        role: {emotion: round(chance, 3) for emotion, chance in belief.items()}
        for role, belief in (said | beliefs).items()
    }
    return Estimate(EMOTIONS[chances.argmax()], round(float(chances.max()), 3), signals)


def abstention_notes(role: str, skipped: Counter[str]) -> list[str]:
    reasons = "; ".join(f"{reason}: {count}" for reason, count in (+skipped).most_common())
    return (
        [f"Lines on which the {role} was not judged. {reasons[0].upper()}{reasons[1:]}."]
        if reasons
        else []
    )
