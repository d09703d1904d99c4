"""BLANC-help (Vasilyev et al. 2020): how much a summary helps BERT fill gaps in its document."""

import random
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from moodline import hub
from moodline.errors import InputError
from moodline.evaluation.bootstrap import Interval, bootstrap
from moodline.evaluation.extra import require_extra

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from moodline.evaluation.bert import Cloze

_GAP = 2
_LEAST_WORD, _LEAST_FIRST_PIECE = 4, 2
_ROOM = 510
_KEPT_OF_SENTENCE = 100
_ABBREVIATIONS = {"mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e"}


@dataclass(frozen=True)
class BlancEstimate:
    value: float
    low: float | None
    high: float | None
    """A 95% interval for the value over all sentences, where only a sample was scored."""
    sentences: int
    cut: int
    """The sentences for which the summary or sentence was shortened to fit BERT's 512 tokens."""


def blanc_help(document: str | Sequence[str], summary: str) -> float:
    """BLANC-help over every sentence. The document is a text, or a list of its sentences."""
    return estimate_blanc_help(document, summary).value


def estimate_blanc_help(
    document: str | Sequence[str], summary: str, sample: int | None = None, seed: int = 0
) -> BlancEstimate:
    """BLANC-help over at most `sample` sentences, drawn from those with a token to mask."""
    require_extra("BLANC", "torch", "nltk", "safetensors")
    from moodline.evaluation.bert import count_right

    if sample is not None and sample < 2:
        raise InputError(f"A BLANC sample needs at least 2 sentences, not {sample}.")
    texts = split_sentences(document) if isinstance(document, str) else document
    sentences = [tokens for tokens in map(_tokens, texts) if any(_maskable(tokens))]
    sampled = sample is not None and sample < len(sentences)
    if sample and sampled:
        sentences = random.Random(seed).sample(sentences, sample)
    parts = [_tokens(sentence) for sentence in split_sentences(summary)]
    fitted = [_fit(parts, sentence) for sentence in sentences]
    tasks = [(n, *pair) for n, both in enumerate(fitted) for pair in _cloze_pairs(*both)]
    right = count_right([cloze for _, helped, filled in tasks for cloze in (helped, filled)])
    tallies = [[0, 0] for _ in sentences]
    for (number, cloze, _), helped, filled in zip(tasks, right[::2], right[1::2], strict=True):
        tallies[number][0] += helped - filled
        tallies[number][1] += len(cloze.answers)
    if sampled:
        result = bootstrap(tallies, _gain)
    else:
        result = Interval(_gain([sum(one[i] for one in tallies) for i in (0, 1)]), None, None)
    cut = sum(sum(map(len, parts)) + len(sentence) > _ROOM for sentence in sentences)
    return BlancEstimate(*result, sentences=len(sentences), cut=cut)


def split_sentences(text: str) -> list[str]:
    punkt: Any = import_module("nltk.tokenize.punkt")
    parameters = punkt.PunktParameters()
    parameters.abbrev_types = _ABBREVIATIONS
    return list(punkt.PunktSentenceTokenizer(parameters).tokenize(text))


def _gain(tally: Any) -> float:
    return float(tally[0] / tally[1]) if tally[1] else 0.0


@cache
def _tokenizer() -> Tokenizer:
    from tokenizers import Tokenizer

    from moodline.evaluation.bert import MODEL

    return Tokenizer.from_file(str(hub.fetch(MODEL, "tokenizer.json") / "tokenizer.json"))


def _tokens(text: str) -> list[str]:
    encoding = _tokenizer().encode(unicodedata.normalize("NFKD", text), add_special_tokens=False)
    return list(encoding.tokens)


def _maskable(tokens: list[str]) -> Iterator[bool]:
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        least = _LEAST_FIRST_PIECE if following.startswith("##") else _LEAST_WORD
        yield not token.startswith("##") and len(token) >= least


def _fit(summary: list[list[str]], sentence: list[str]) -> tuple[list[str], list[str]]:
    """Shorten as the measure prescribes: a long sentence first, then the summary's end."""
    whole = [token for part in summary for token in part]
    sentence = sentence[: max(_KEPT_OF_SENTENCE, _ROOM - len(whole))]
    room = _ROOM - len(sentence)
    ends = [end for end in accumulate(map(len, summary)) if end <= room]
    if ends or not summary:
        return whole[: max(ends, default=0)], sentence
    return summary[0][-room:], sentence


def _cloze_pairs(summary: list[str], sentence: list[str]) -> Iterator[tuple[Cloze, Cloze]]:
    """Each masking of the sentence, after the summary and after as much filler."""
    from moodline.evaluation.bert import Cloze

    def ids(tokens: list[str]) -> tuple[int, ...]:
        return tuple(_tokenizer().token_to_id(token) or 0 for token in tokens)

    maskable = list(_maskable(sentence))
    for offset in range(_GAP):
        if gaps := [at for at in range(offset, len(sentence), _GAP) if maskable[at]]:
            masked = ["[MASK]" if at in gaps else token for at, token in enumerate(sentence)]
            positions = tuple(1 + len(summary) + at for at in gaps)
            answers = ids([sentence[at] for at in gaps])
            helped, filled = (
                Cloze(ids(["[CLS]", *front, *masked, "[SEP]"]), positions, answers)
                for front in (summary, ["."] * len(summary))
            )
            yield helped, filled
