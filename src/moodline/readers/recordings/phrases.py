"""Words grouped into phrases short enough to have one speaker."""

from collections.abc import Iterator
from itertools import pairwise

from moodline.readers.cues import ends_sentence
from moodline.readers.recordings.whisper import Word

PAUSE = 0.3

_STRAY = 10.0
_BRIEF_WORD = 0.15
_LONGEST = 2.6
_SHORTEST_CLAUSE = 0.8


def to_phrases(words: list[Word]) -> list[Word]:
    words = _gathered(words)
    groups = [words[:1]] if words else []
    for before, word in pairwise(words):
        clause = before.text.endswith(",") and before.end - groups[-1][0].start > _SHORTEST_CLAUSE
        if clause or ends_sentence(before.text) or word.start - before.end >= PAUSE:
            groups.append([])
        groups[-1].append(word)
    return [
        Word("".join(word.text for word in part), part[0].start, max(word.end for word in part))
        for group in groups
        for part in _halved(group)
    ]


def _gathered(words: list[Word]) -> list[Word]:
    """Whisper tends to time a sentence's first word before the pause that precedes it."""
    words = list(words)
    for index, (word, after) in enumerate(pairwise(words)):
        opens = index == 0 or ends_sentence(words[index - 1].text)
        if opens and word.text[-1].isalnum() and PAUSE <= after.start - word.end < _STRAY:
            words[index] = Word(word.text, after.start - _BRIEF_WORD, after.start)
    return words


def _halved(words: list[Word]) -> Iterator[list[Word]]:
    start, end = words[0].start, words[-1].end
    if end - start <= _LONGEST or len(words) == 1:
        yield words
        return
    cut = min(range(1, len(words)), key=lambda i: abs(words[i].start - (start + end) / 2))
    yield from _halved(words[:cut])
    yield from _halved(words[cut:])
