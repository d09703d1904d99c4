"""Emotion from how an utterance sounds."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from moodline import progress
from moodline.dialogue import Dialogue
from moodline.media.audio import FRAME, FRAME_SAMPLES, RATE, Samples, at_speaking_level
from moodline.media.excerpts import Abstentions, heard, sounds
from moodline.media.models import public_name
from moodline.readers.recordings.activity import detect
from moodline.understanding.emotions.fusion_rules import Belief, beliefs, named_emotions
from moodline.understanding.emotions.voice_models import HubVoiceModel, LinearVoiceModel

_LEAST_SPEECH = 0.6
_LONGEST_PIECE = 8 * RATE
_MARGIN_FRAMES = 2


class VoiceSignal:
    def __init__(self, model: str | None) -> None:
        self._source = model
        self.name = "moodline-voice-1" if model is None else public_name(model)

    def judge(self, dialogue: Dialogue, skipped: Abstentions) -> dict[int, Belief]:
        excerpts = heard(dialogue, skipped)
        emotions = named_emotions(self._model.labels, self.name)
        scores = {}
        with progress.task("Listening for emotions", len(excerpts)) as advance:
            for index, sound in sounds(excerpts):
                if pieces := list(spoken_pieces(sound)):
                    scores[index] = np.mean([self._model.scores(p) for p in pieces], axis=0)
                else:
                    skipped["too little speech"] += 1
                advance(1)
        return beliefs(scores, emotions, [line.speaker for line in dialogue.utterances])

    @cached_property
    def _model(self) -> LinearVoiceModel | HubVoiceModel:
        if self._source is None or self._source.endswith(".npz"):
            return LinearVoiceModel(self._source)
        return HubVoiceModel(self._source)


def spoken_pieces(sound: Samples) -> Iterator[Samples]:
    """The sound from its first speech to its last, in even pieces as long as training clips."""
    if len(sound) < _LEAST_SPEECH * RATE:
        return
    speech = np.flatnonzero(detect([at_speaking_level(sound)]))
    if len(speech) * FRAME < _LEAST_SPEECH:
        return
    first = max(speech[0] - _MARGIN_FRAMES, 0)
    spoken = sound[first * FRAME_SAMPLES : (speech[-1] + 1 + _MARGIN_FRAMES) * FRAME_SAMPLES]
    yield from map(at_speaking_level, np.array_split(spoken, -(-len(spoken) // _LONGEST_PIECE)))
