"""Speech made readable: hesitations and stutters go, and every other word stays."""

import re
import textwrap
from collections.abc import Iterator
from math import ceil

from moodline.summaries.lexicon import FUNCTION_WORDS, is_word
from moodline.understanding.sentences import HESITATION, speech

_HESITATION = re.compile(rf"(?<![\w'-])(?!ER\b)(?i:{HESITATION.pattern})(?![\w'-])[,.]?")
_MILLIMETRES = re.compile(r"\d ?$")
_ASIDE = re.compile(r"(?:^|,|(?<=[.?!])) ?(?:you know|I mean),", re.I)
# Across a comma, two words are no stutter: "the garden, the garden is" starts a new clause.
_REPEAT = re.compile(
    r"\b([^\W\d][\w']*(?: [^\W\d][\w']*){0,3})(?: \1(?![\w']))+"
    r"|\b([^\W\d][\w']*)(?:[,-] ?\2(?![\w']))+"
    r"|\b([^\W\d][\w']*(?: [^\W\d][\w']*){2,4})(?:, \3(?![\w']))+",
    re.I,
)
_COUNTED = re.compile(
    r"\b(zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w{3,5}ty)\b", re.I
)
_FALSE_START = re.compile(r"(?<![\w'-])(?!a )([a-z]+) (?=\1[a-z])")
# What verbatim transcripts keep of a word that was broken off. They write letters as capitals.
_FRAGMENT = re.compile(r"(?<![\w'.-])(?<!\d )(?:[b-hj-wy]|[cstw]h|s[cpt]|[bfgpt]r|[cp]l) (?=\w)")
_INVERTED = re.compile(
    r"(?:(?:what|how|why|where|when|who) )?"
    r"(?:(?:is|was|does|has)(?:n't)? (?:it|that|this|there|s?he)"
    r"|(?:are|were|do|did|should|shall|can|could|would|will)(?:n't)? (?:i|we|you|they|it|s?he)"
    r"|have (?:we|you|they))\b",
    re.I,
)
_WARM_UP = re.compile(
    r"^(?:(?:so|and|but|also|okay|well|alright|anyway|you know|i mean)\b[,.]? +)+", re.I
)
_SENTENCE_BREAK = re.compile(r"(?<=[.?!…。？！])(?<!\b[MD]r\.)(?<!\bMrs\.)(?<!\bMs\.)\s+")
_CLAUSE_BREAK = re.compile(r"(?<=[,;]) (?=(?:and|but|so)\b)")
_STANDS_ALONE_WORDS = 5
_MOST_BYTES_PER_WORD = 12


def tidy(text: str) -> str:
    text = " ".join(speech(text).split())
    fluent = " ".join(_HESITATION.sub(_unless_a_unit, text).split())
    verbatim = fluent != text and not text.islower()
    text = _FALSE_START.sub(_unless_a_word, _FRAGMENT.sub("", fluent) if verbatim else fluent)
    text = _ASIDE.sub("", text) if len(text.split()) > _STANDS_ALONE_WORDS else text
    text = _REPEAT.sub(_said_once, text)
    text = re.sub(r",? (?=[,.?!](?:\s|$))", "", text)
    return text.lstrip(",.?! ")


def without_warm_up(text: str) -> str:
    """The text from its first word that says something."""
    rest = _WARM_UP.sub("", text)
    return rest if len(rest.split()) > 2 else text


def sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text)


def asks(sentence: str) -> bool:
    """Whether it is a question, which speech that trails off or has no punctuation may hide."""
    if sentence.endswith(("?", ".", "!")):
        return sentence.endswith("?")
    return bool(_INVERTED.match(without_warm_up(sentence)))


def sentence_runs(text: str, most_words: int) -> list[str]:
    """The text in runs of whole sentences. Only a run of one sentence can be longer."""
    return list(_packed(sentences(text), most_words, most_words))


def chunks(text: str, most_words: int) -> list[str]:
    """A sentence each, with any very short ones beside it. A cut in a clause gets an ellipsis."""
    parts = [part for sentence in sentences(text) for part in _parts(sentence, most_words)]
    return list(_packed(parts, most_words // 2, _STANDS_ALONE_WORDS))


def _packed(parts: list[str], most_words: int, stands_alone: int) -> Iterator[str]:
    run = parts[0]
    for part in parts[1:]:
        if _size(f"{run} {part}") > most_words or min(_size(run), _size(part)) >= stands_alone:
            yield run
            run = part
        else:
            run += f" {part}"
    yield run


def _size(text: str) -> float:
    return max(len(text.split()), len(text.encode()) / _MOST_BYTES_PER_WORD)


def _parts(sentence: str, most_words: int) -> list[str]:
    if _size(sentence) <= most_words:
        return [sentence]
    parts = []
    for clause in _CLAUSE_BREAK.split(sentence):
        width = len(clause) // ceil(_size(clause) / most_words)
        parts += textwrap.wrap(clause, width + _MOST_BYTES_PER_WORD, break_on_hyphens=False)
    return [part if part.endswith((",", ";")) else f"{part}…" for part in parts[:-1]] + parts[-1:]


def _unless_a_unit(match: re.Match[str]) -> str:
    before = match.string[max(match.start() - 12, 0) : match.start()]
    unit = match[0].startswith(("m", "M")) and _MILLIMETRES.search(before)
    return match[0] if unit else ""


def _unless_a_word(match: re.Match[str]) -> str:
    start = match[1]
    return match[0] if start in FUNCTION_WORDS or (len(start) > 2 and is_word(start)) else ""


def _said_once(match: re.Match[str]) -> str:
    # "Twenty twenty" and "five five five" are numbers, not stutters.
    once = match[1] or match[2] or match[3]
    return match[0] if _COUNTED.search(once) else once
