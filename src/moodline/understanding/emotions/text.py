"""Emotions from words: an encoder scores each utterance, and the turns before adjust the scores."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moodline import progress
from moodline.agents import Estimate
from moodline.dialogue import EMOTIONS, Dialogue, Record
from moodline.errors import InputError, ModelError
from moodline.runtime import onnx_session
from moodline.understanding.language import foreign_language, is_foreign_line

Floats = NDArray[np.float64]

SHIPPED = Path(__file__).parents[2] / "weights" / "emotions"
GRAPH, TOKENIZER, HEAD = "encoder.onnx", "tokenizer.json", "head.json"
WINDOW_TOKENS = 64

_REMEMBERED_TEXTS = 4096
_CALM_WINDOW_WEIGHT = 0.15
# How much of a speaker's mood, and of the room's, is left after one more line.
_OWN_MEMORY = 0.5
_ROOM_MEMORY = 0.9


class Head(Record):
    """The linear layer from `context_features` to calibrated scores."""

    languages: list[str]
    """The English names of the languages that the model can judge."""
    weights: list[list[float]]
    bias: list[float]

    def probabilities(self, scores: Floats, speakers: Sequence[str | None]) -> Floats:
        return softmax(context_features(scores, speakers) @ np.array(self.weights) + self.bias)


class TextEmotionRecognizer:
    """The shipped model, or the one in a folder that the training recipe made."""

    def __init__(self, model: str | None = None) -> None:
        self._folder = SHIPPED if model is None else Path(model).expanduser()
        for name in (GRAPH, TOKENIZER, HEAD):
            if model is not None and not (self._folder / name).is_file():
                raise InputError(f"{model} is not an emotion model's folder: it has no {name}.")

    @property
    def models(self) -> dict[str, str]:
        shipped = self._folder == SHIPPED
        return {"emotions": "moodline-emotions-1" if shipped else self._folder.resolve().name}

    def recognize(self, dialogue: Dialogue) -> list[Estimate | None]:
        """One estimate per utterance, or None for a line in a language that it can't judge."""
        languages = self._loaded[1].languages
        language = foreign_language(dialogue)
        if language is not None and language not in languages:
            return [None] * len(dialogue.utterances)
        return [
            None
            if languages == ["English"] and is_foreign_line(utterance.text)
            else Estimate(EMOTIONS[row.argmax()], round(float(row.max()), 3))
            for utterance, row in zip(
                dialogue.utterances, self.probabilities(dialogue), strict=True
            )
        ]

    def probabilities(self, dialogue: Dialogue) -> Floats:
        """A calibrated row per utterance, in the order of EMOTIONS, whatever the language."""
        encoder, head = self._loaded
        scores = encoder.scores([utterance.text for utterance in dialogue.utterances])
        return head.probabilities(scores, [utterance.speaker for utterance in dialogue.utterances])

    @cached_property
    def _loaded(self) -> tuple[LineEncoder, Head]:
        try:
            head = Head.model_validate_json((self._folder / HEAD).read_bytes())
            head.probabilities(np.zeros((1, len(EMOTIONS))), [None])
            return LineEncoder(self._folder), head
        except Exception as error:  # onnxruntime and tokenizers share no narrower class.
            cause = str(error).partition("\n")[0]
            raise ModelError(f"Can't load the emotion model in {self._folder}: {cause}") from error


class LineEncoder:
    """Log probabilities of the emotions, from each line's own words."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.enable_truncation(WINDOW_TOKENS)
        self._session = onnx_session(folder / GRAPH)
        self._score = lru_cache(_REMEMBERED_TEXTS)(self._score_line)

    def scores(self, texts: Sequence[str]) -> Floats:
        scores = np.empty((len(texts), len(EMOTIONS)))
        with progress.task("Finding emotions", len(texts)) as advance:
            for row, text in enumerate(texts):
                scores[row] = self._score(text)
                advance(1)
        return scores

    def _score_line(self, text: str) -> Floats:
        encoding = self._tokenizer.encode(text)
        windows = [window.ids for window in (encoding, *encoding.overflowing)]
        inputs = [{"input_ids": np.array([ids], np.int64)} for ids in windows]
        logits = np.array([self._session.run(None, feed) for feed in inputs], np.float64)
        shares = softmax(logits.reshape(len(windows), -1))
        # A long turn is mostly narration: the part with a feeling in it counts for more.
        weights = (1 - shares[:, 0] + _CALM_WINDOW_WEIGHT) * [len(ids) for ids in windows]
        scores: Floats = np.log(weights @ shares / weights.sum())
        return scores


def context_features(scores: Floats, speakers: Sequence[str | None]) -> Floats:
    """Each line's scores, then the earlier mood of its speaker, the last line and the room."""
    count = len(EMOTIONS)
    features = np.zeros((len(scores), 4 * count))
    own: dict[str | None, Floats] = {}
    previous = room = np.zeros(count)
    for row, (line, speaker) in enumerate(zip(scores, speakers, strict=True)):
        mood = own.get(speaker, np.zeros(count))
        features[row] = np.concatenate([line, mood, previous, room])
        previous = np.exp(line)
        room = room + (previous - room) * max(1 - _ROOM_MEMORY, 1 / (row + 2))
        if speaker is not None:
            own[speaker] = mood + (previous - mood) * (1 - _OWN_MEMORY)
    return features


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares
