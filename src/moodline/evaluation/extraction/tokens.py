"""Prose as sentences of tokens, with names and feelings marked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from moodline.dialogue import Emotion
from moodline.evaluation.extraction import lexicon

_TOKEN = re.compile(r"\w+(?=n't)|n't|'(?:s|ll)\b|\w+|(?<=\s)-(?=\s)|[,;:()–—]")
_QUOTATION = re.compile(r'"[^"\n]*?([.!?]?)"|“[^“”\n]*?([.!?]?)”')
_TITLE = re.compile(rf"\b({'|'.join(lexicon.TITLES)})\.", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…]+(?:\s+|$)|\n")
_GROUPS = {tuple(one.split("_")) for one in lexicon.EVERYONE | lexicon.OTHERS | lexicon.PAIR}
_LONGEST_PHRASE = max(map(len, [*lexicon.STATES, *_GROUPS]))


@dataclass(frozen=True)
class Token:
    word: str
    """In lower case, with an underscore between the words of a phrase."""
    speaker: str | None = None
    emotion: Emotion | None = None


class Tokenizer:
    def __init__(self, speakers: Sequence[str]) -> None:
        names = {_name_words(speaker): speaker for speaker in speakers}
        parts = Counter(word for words in names for word in set(words))
        # "Weiss" stands for "Dr. Anna Weiss" where no one else has that word.
        self._short = {
            word: speaker
            for words, speaker in names.items()
            for word in words
            if parts[word] == 1 and word.isalpha() and len(word) > 2 and word not in lexicon.TITLES
        }
        self._names = names
        self._longest = max([_LONGEST_PHRASE, *map(len, names)])

    def sentences(self, text: str) -> Iterator[list[Token]]:
        # What people say is not the summary's own claim about them.
        text = _QUOTATION.sub(_without_quotation, text.replace("’", "'"))
        for sentence in _SENTENCE_END.split(_TITLE.sub(r"\1", text)):
            tokens: list[Token] = []
            words, at = _TOKEN.findall(sentence), 0
            while at < len(words):
                token, length = self._token(words, at)
                if token.speaker and tokens and tokens[-1].word in ("the", *lexicon.TITLES):
                    tokens.pop()
                tokens.append(token)
                at += length
            if tokens:
                yield tokens

    def _token(self, words: list[str], at: int) -> tuple[Token, int]:
        for length in range(min(self._longest, len(words) - at), 0, -1):
            phrase = tuple(word.lower() for word in words[at : at + length])
            joined = "_".join(phrase)
            speaker = self._names.get(phrase)
            if speaker and (length > 1 or _looks_like_name(words, at)):
                return Token(joined, speaker=speaker), length
            if phrase in lexicon.STATES or phrase in _GROUPS:
                return Token(joined, emotion=lexicon.STATES.get(phrase)), length
        word = words[at].lower()
        return Token(word, speaker=self._short.get(word) if words[at][0].isupper() else None), 1


def _without_quotation(match: re.Match[str]) -> str:
    ends_sentence = match.string[match.end() : match.end() + 2].strip()[:1].isupper()
    return " quotation" + ("." if (match[1] or match[2]) and ends_sentence else " ")


def _name_words(speaker: str) -> tuple[str, ...]:
    words = tuple(_TOKEN.findall(speaker.lower().replace("’", "'")))
    return words[1:] if words[:1] == ("the",) and len(words) > 1 else words


def _looks_like_name(words: list[str], at: int) -> bool:
    """Tells Will from "will", and "A is calm" from "A call comes"."""
    if words[at] == "A" and at == 0:
        after = words[1] if len(words) > 1 else ""
        return after in lexicon.LINKING_VERBS | lexicon.CLAUSE_OPENERS or after.endswith(
            ("s", "ed")
        )
    return not words[at].islower() or (at > 0 and words[at - 1].lower() == "the")
