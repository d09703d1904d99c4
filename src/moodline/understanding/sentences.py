"""A dialogue as sentences, which stay the same however a format cuts or joins utterances."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moodline.dialogue import Dialogue
from moodline.understanding.embeddings import Floats, embed

Integers = NDArray[np.int64]

# Scripts without spaces count a character as a word. Marks that Indic scripts attach to letters
# are not word characters to Python.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0e7f])+"
WORD = re.compile(rf"[{_UNSPACED}]|{_LETTERS}(?:['-]{_LETTERS})*")
HESITATION = re.compile(r"u+[hm]+|e+r+m*|a+h+|eh|h*m+|(?:mm|uh|um)-h\w+")

_SENTENCE_END = re.compile(r"(?<!\b[MD]r)(?<!\bMs)(?<!\bMrs)[.?!…][\"'”’)]?(?=\s|$)|[。？！]")
_NOT_SPEECH = re.compile(r"\{[^{}]{1,30}\}|\[[^\[\]]{1,30}\]|</?[A-Za-z_]{1,30}/?>")
_LOOSE_ENDING = re.compile(r" (?=(?:'(?:s|m|re|ve|ll|d|t)|n't)\b)")
_MAX_WORDS = 48


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def speech(text: str) -> str:
    """The text without transcribers' marks: [laughs], {gap}, "I 'm", "T_V_"."""
    text = _LOOSE_ENDING.sub("", _NOT_SPEECH.sub(" ", text.replace("’", "'")))
    return re.sub(r"(?<=[A-Z])_", "", text)


@dataclass(frozen=True)
class Spoken:
    """One sentence, or part of one that is too long."""

    words: list[str]
    """In lower case, without hesitations and stutters."""
    utterance: int
    """The utterance in which it begins."""
    holder: int
    """The utterance that holds most of it."""
    speaker: str | None
    question: bool

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Line(NamedTuple):
    """What sentences need of an utterance."""

    speaker: str | None
    text: str
    start: float | None
    end: float | None


class _Piece(NamedTuple):
    """A sentence, or as much of it as one utterance has."""

    text: str
    ending: str
    utterance: int
    speaker: str | None


class Talk:
    """The sentences of a dialogue, placed on a line that is measured in words."""

    def __init__(self, utterances: Sequence[Line]) -> None:
        self.utterances = utterances
        self.sentences = [part for whole in _mended(_pieces(utterances)) for part in _spoken(whole)]
        # A bare "mm-hmm" takes up room too.
        self.lengths = np.array([len(each.words) or 1 for each in self.sentences], np.int64)
        self.starts: Integers = np.cumsum(self.lengths) - self.lengths
        self.total = int(self.lengths.sum())

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def vectors(self) -> Floats:
        return embed([sentence.text for sentence in self.sentences])

    @cached_property
    def begins_in(self) -> Integers:
        """The utterance in which each sentence begins."""
        return np.array([sentence.utterance for sentence in self.sentences], np.int64)

    @cached_property
    def speakers(self) -> Integers:
        """Each sentence's speaker, numbered in order of first appearance."""
        numbers: dict[str | None, int] = {}
        return np.array([numbers.setdefault(s.speaker, len(numbers)) for s in self.sentences])

    def reach(self, words: float) -> tuple[Integers, Integers]:
        """Bounds of the sentences within so many words before and after each one's start.

        For sentence i, those before are `low[i]` up to i, and those after are i up to `high[i]`.
        """
        low = np.searchsorted(self.starts, self.starts - words, side="right") - 1
        return np.maximum(low, 0), np.searchsorted(self.starts, self.starts + words)

    def sums_around(self, values: Floats, words: float) -> tuple[Floats, Floats]:
        """Sums of per-sentence values over the two stretches that `reach` gives."""
        low, high = self.reach(words)
        totals = np.zeros((len(self) + 1, *values.shape[1:]), np.float32)
        np.cumsum(values, axis=0, out=totals[1:])
        return totals[:-1] - totals[low], totals[high] - totals[:-1]


def talk_of(dialogue: Dialogue) -> Talk:
    """The dialogue's sentences. The latest are kept, since several stages ask in a row."""
    return _talk(tuple(Line(u.speaker, u.text, u.start, u.end) for u in dialogue.utterances))


_talk = lru_cache(maxsize=1)(Talk)


def _pieces(utterances: Sequence[Line]) -> Iterator[_Piece]:
    for index, utterance in enumerate(utterances):
        said = speech(utterance.text)
        endings = [*_SENTENCE_END.findall(said), ""]
        for text, ending in zip(_SENTENCE_END.split(said), endings, strict=True):
            if first := WORD.search(text):
                yield _Piece(text[first.start() :], ending, index, utterance.speaker)


def _mended(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    """Group the pieces of each sentence that a format broke, as subtitles do."""
    group: list[_Piece] = []
    for piece in pieces:
        if group and not _continues(group, piece):
            yield group
            group = []
        group.append(piece)
    if group:
        yield group


def _continues(group: list[_Piece], piece: _Piece) -> bool:
    # Where sentences don't begin with capitals, a missing full stop says nothing.
    unfinished = group[0].text[0].isupper() and not group[-1].ending
    runs_on = not piece.text[0].isupper() or bool(re.match(r"I\b", piece.text))
    return unfinished and runs_on and piece.speaker == group[0].speaker


def _spoken(pieces: list[_Piece]) -> Iterator[Spoken]:
    words: list[str] = []
    sources: list[int] = []
    for piece in pieces:
        for word in WORD.findall(piece.text.lower()):
            if not HESITATION.fullmatch(word) and words[-1:] != [word]:
                words.append(word)
                sources.append(piece.utterance)
    asks = pieces[-1].ending.startswith(("?", "？"))
    parts = len(words) // _MAX_WORDS + 1
    for part in range(parts):
        cut = slice(len(words) * part // parts, len(words) * (part + 1) // parts)
        held = sources[cut] or [pieces[0].utterance]
        question = asks and part == parts - 1
        yield Spoken(words[cut], held[0], mode(held), pieces[0].speaker, question)
