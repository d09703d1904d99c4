"""Emotion from the speaker's face."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from PIL.Image import Image

from moodline import progress
from moodline.dialogue import Dialogue
from moodline.media.excerpts import Abstentions, seen
from moodline.media.faces import speaker_faces
from moodline.media.models import labels_of, load_classifier, loading, model_folder, public_name
from moodline.understanding.emotions.fusion_rules import Belief, beliefs, named_emotions
from moodline.understanding.emotions.text import Floats, softmax

DEFAULT_MODEL = "trpakov/vit-face-expression"

# Added to every probability, so that one overconfident frame can't outvote the rest.
_DOUBT = 0.005


class FaceSignal:
    def __init__(self, model: str | None) -> None:
        self._source = model or DEFAULT_MODEL
        self.name = public_name(self._source)

    def judge(self, dialogue: Dialogue, skipped: Abstentions) -> dict[int, Belief]:
        excerpts = seen(dialogue, skipped)
        scores = {}
        with progress.task("Looking at faces", len(excerpts)) as advance:
            for index, faces in speaker_faces(excerpts, skipped):
                if faces:
                    scores[index] = np.log(softmax(self._model.scores(faces)) + _DOUBT).mean(axis=0)
                advance(1)
        if not scores:
            return {}
        return beliefs(scores, self._model.emotions, [line.speaker for line in dialogue.utterances])

    @cached_property
    def _model(self) -> FaceModel:
        return FaceModel(self._source)


class FaceModel:
    """Any transformers model for image classification."""

    def __init__(self, name: str) -> None:
        folder = model_folder(name)
        with loading(name, "an image classifier"):
            from transformers import AutoModelForImageClassification
            from transformers.models.auto.image_processing_auto import AutoImageProcessor

            self._prepare = AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
            self._model = load_classifier(AutoModelForImageClassification, folder)
        self.labels = labels_of(self._model)
        self.emotions = named_emotions(self.labels, name)

    @torch.inference_mode()
    def scores(self, faces: Sequence[Image]) -> Floats:
        """A row of logits per face. Expression sets are grey, so colour is taken out."""
        grey = [face.convert("L").convert("RGB") for face in faces]
        logits = self._model(**self._prepare(grey, return_tensors="pt")).logits
        return np.asarray(logits.float().numpy(), np.float64)
