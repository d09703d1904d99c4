"""Whisper at 8 bits: stretches of speech in, timed words out.

faster-whisper's own loop decodes what is left after a window's last word, and there Whisper
invents "Thank you". Here it hears only what the detector calls speech, and never samples.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import StorageView  # type: ignore[attr-defined]
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer

from moodline import files, progress, runtime
from moodline.media.audio import FRAME, Track
from moodline.media.models import identity, loading, model_folder
from moodline.readers.recordings.activity import Interval, Mask, frames_of, intervals, runs
from moodline.readers.recordings.passages import WINDOW, Passage, pack

_KIND = "a Whisper model"
_COPIED = ("tokenizer.json", "preprocessor_config.json")
_BEAM = 4
_BATCH = 6
# Whisper copies the style of what came before. Unprimed, it tidies talk and drops punctuation.
_STYLE = " Okay. So, um, what's next? Yeah, I, I mean, well, let's see. Mm-hmm. Right."
_UNSPACED = ("ja", "lo", "my", "th", "yue", "zh")
_FEWEST_TOKENS_PER_SECOND = 0.5
_LEAST_LOG_PROBABILITY = -1.0
_SURE_LOG_PROBABILITY = -0.5
_MOST_NO_SPEECH = 0.5
_MOST_COMPRESSION = 2.4
_LONGEST_WORD = 1.0
_SKIPPED = 1.5
_SURE_OF_LANGUAGE = 0.9


@dataclass(frozen=True)
class Word:
    text: str
    """With the space before it, in languages that have one."""
    start: float
    end: float


@dataclass(frozen=True)
class Transcription:
    words: list[Word]
    missed: list[Interval]
    """Speech for which there are no words to trust."""


class Whisper:
    def __init__(self, name: str) -> None:
        self._model = WhisperModel(
            str(_converted(name)),
            device="cpu",
            compute_type="int8",
            cpu_threads=runtime.thread_limit() or 0,
        )
        self._language: str | None = None

    def transcribe(self, track: Track, speech: Mask) -> Transcription:
        words = self._pass(track, speech, again=False)
        # Whisper sometimes skips sentences, or gives up on a window.
        words += self._pass(track, _without_words(speech, words), again=True)
        words.sort(key=lambda word: word.start)
        return Transcription(words, intervals(_without_words(speech, words), margin=0, bridge=1))

    def _pass(self, track: Track, speech: Mask, *, again: bool) -> list[Word]:
        passages = pack(track, speech, WINDOW / 2 if again else WINDOW)
        words: list[Word] = []
        doing = "Listening again to" if again else "Transcribing"
        with progress.task(f"{doing} {track.audio.path.name}", len(passages)) as advance:
            for first in range(0, len(passages), _BATCH):
                batch = passages[first : first + _BATCH]
                for passage, heard in zip(batch, self._hear(batch, not again), strict=True):
                    for word in heard:
                        start = max(word.start, word.end - _LONGEST_WORD)
                        place = _on_speech(passage.locate(start, word.end), speech)
                        words.append(Word(word.text, *place))
                advance(len(batch))
        return words

    def _hear(self, batch: list[Passage], primed: bool) -> Iterator[list[Word]]:
        """Each passage's words, timed from its start. Decoding several at once is faster."""
        features = [self._model.feature_extractor(passage.sound())[:, :-1] for passage in batch]
        encoded = [self._model.encode(pad_or_trim(frames)) for frames in features]
        tokenizers = self._tokenizers(encoded)
        primed = primed and all(tokenizer.language_code == "en" for tokenizer in tokenizers)
        results = self._model.model.generate(
            StorageView.from_array(np.concatenate([np.asarray(states) for states in encoded])),
            [
                self._model.get_prompt(tokenizer, tokenizer.encode(_STYLE) if primed else [], True)
                for tokenizer in tokenizers
            ],
            beam_size=_BEAM,
            return_scores=True,
            return_no_speech_prob=True,
        )
        for passage, frames, states, tokenizer, result in zip(
            batch, features, encoded, tokenizers, results, strict=True
        ):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            # A word or two for a whole window means that Whisper gave up on it.
            scant = primed and len(tokens) < _FEWEST_TOKENS_PER_SECOND * passage.length
            text = tokenizer.decode(tokens)
            if scant or not _trustworthy(text, result.scores[0], result.no_speech_prob):
                yield []
                continue
            texts: Any = [tokens]  # It takes a batch, though its annotation says otherwise.
            [timings] = self._model.find_alignment(tokenizer, texts, states, frames.shape[1])
            pieces = [Word(t["word"], float(t["start"]), float(t["end"])) for t in timings]
            yield _whole_words(pieces, spaced=tokenizer.language_code not in _UNSPACED)

    def _tokenizers(self, encoded: list[StorageView]) -> list[Tokenizer]:
        """One per passage, in its language. Where that is unclear, it is the one before."""
        multilingual = self._model.model.is_multilingual
        tokenizers = []
        for states in encoded:
            if multilingual:
                token, chance = self._model.model.detect_language(states)[0][0]
                if self._language is None or chance > _SURE_OF_LANGUAGE:
                    self._language = token.strip("<|>")
            tokenizers.append(
                Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", self._language)
            )
        return tokenizers


def _whole_words(pieces: list[Word], *, spaced: bool) -> list[Word]:
    """Join punctuation, and the parts of "mm-hmm" or "100%", to the word before."""
    words = pieces[:1]
    for piece in pieces[1:]:
        spoken = any(map(str.isalnum, piece.text))
        if piece.text.startswith(" ") or (spoken and not spaced):
            words.append(piece)
        else:
            last = words[-1]
            words[-1] = Word(last.text + piece.text, last.start, piece.end if spoken else last.end)
    return words


def _trustworthy(text: str, log_probability: float, no_speech: float) -> bool:
    # The detector lets a note of music through now and then, and Whisper guesses a filler for it.
    least = _SURE_LOG_PROBABILITY if no_speech > _MOST_NO_SPEECH else _LEAST_LOG_PROBABILITY
    loops = len(text.encode()) > _MOST_COMPRESSION * len(zlib.compress(text.encode()))
    echoes = SequenceMatcher(a=text, b=_STYLE).find_longest_match().size > len(_STYLE) / 2
    return any(map(str.isalnum, text)) and log_probability > least and not loops and not echoes


def _on_speech(place: Interval, speech: Mask) -> Interval:
    """Whisper stretches a word over the pause beside it. Keep its longest run of speech."""
    start, end = place
    frames = frames_of(start, end)
    if found := runs(speech[frames]):
        first, stop = max(found, key=lambda run: run[1] - run[0])
        start = max(start, (frames.start + first) * FRAME)
        end = min(end, (frames.start + stop) * FRAME)
    return Interval(round(start, 2), round(max(start, end), 2))


def _without_words(speech: Mask, words: list[Word]) -> Mask:
    """The speech in gaps between words, where there is too much of it to be a breath or "um"."""
    bare = np.ones(len(speech), bool)
    for word in words:
        bare[frames_of(word.start, word.end)] = False
    skipped = np.zeros(len(speech), bool)
    for first, stop in runs(bare):
        if speech[first:stop].sum() * FRAME >= _SKIPPED:
            skipped[first:stop] = speech[first:stop]
    return skipped


def _converted(name: str) -> Path:
    """The model in CTranslate2's format, which is made once from a transformers model."""
    local = Path(name).expanduser()
    if (local / "model.bin").is_file():
        return local
    target = files.cache_folder("models") / f"{local.name}-int8-{identity(name)}"
    if target.is_dir():
        return target
    from filelock import FileLock

    source = model_folder(name, "generation_config.json", "tokenizer_config.json", *_COPIED)
    with FileLock(f"{target}.lock"), progress.task(f"Preparing {name}"), loading(name, _KIND):
        if not target.is_dir():
            from ctranslate2.converters.transformers import TransformersConverter

            with files.replacing(target) as draft:
                converter = TransformersConverter(str(source), copy_files=list(_COPIED))
                converter.convert(str(draft), quantization="int8")  # type: ignore[no-untyped-call]
    return target
