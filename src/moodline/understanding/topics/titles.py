"""Titles made of the key phrases that were said in a topic. No LLM."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from moodline.dialogue import Dialogue, Span
from moodline.understanding.embeddings import embed, unit_length
from moodline.understanding.sentences import talk_of
from moodline.understanding.topics.phrases import Names, is_grammar, look_up, noun_phrases

Key = tuple[str, ...]

_MAX_CHARACTERS = 52
_QUOTED_WORDS = 6
_UNKNOWN = 7


@dataclass
class _Phrase:
    mentions: float = 0
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def text(self) -> str:
        """The commonest spelling, in lower case if it was ever written so."""
        commonest = self.spellings.most_common(1)[0][0]
        return commonest.lower() if commonest.lower() in self.spellings else commonest


def keyword_titles(dialogue: Dialogue, spans: Sequence[Span]) -> list[str]:
    """A title for each span, from up to three phrases that set it apart from the rest."""
    return [
        _title(scores, phrases, 2 if words < 150 else 3) if phrases else _quotation(dialogue, span)
        for span, (scores, phrases, words) in zip(spans, _ranked(dialogue, spans), strict=True)
    ]


def key_phrases(dialogue: Dialogue, spans: Sequence[Span]) -> list[list[str]]:
    """The phrases that set each span apart, best first."""
    return [
        [phrases[key].text for key in sorted(scores, key=lambda key: -scores[key])]
        for scores, phrases, _ in _ranked(dialogue, spans)
    ]


def _ranked(
    dialogue: Dialogue, spans: Sequence[Span]
) -> Iterator[tuple[dict[Key, float], dict[Key, _Phrase], int]]:
    """For each span: the scores of its best phrases, all its phrases, and its length in words."""
    names = Names(dialogue.speakers)
    said = [list(noun_phrases(line.text, names)) for line in dialogue.utterances]
    everywhere = _collect([phrase for line in said for phrase in line])
    talk = talk_of(dialogue)
    for span in spans:
        phrases = _collect([phrase for index in span.indices for phrase in said[index]])
        inside = slice(*np.searchsorted(talk.begins_in, [span.first, span.last + 1]))
        words = int(talk.lengths[inside].sum())
        scores = {key: _keyness(phrases[key], everywhere[key]) for key in phrases}
        best = sorted(scores, key=lambda key: -scores[key])[: min(5 + words // 60, 16)]
        meaning = unit_length((talk.lengths[inside] - 1).astype("f4") @ talk.vectors[inside])
        fits = embed([phrases[key].text.lower() for key in best]) @ meaning
        ranked = {key: scores[key] * max(fit, 0.05) for key, fit in zip(best, fits, strict=True)}
        yield ranked, phrases, words


def _collect(mentions: list[tuple[str, float]]) -> dict[Key, _Phrase]:
    phrases: dict[Key, _Phrase] = {}
    for text, sureness in mentions:
        phrase = phrases.setdefault(tuple(map(_singular, text.lower().split())), _Phrase())
        phrase.mentions += sureness
        phrase.spellings[text] += 1
    return phrases


def _singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def _keyness(here: _Phrase, everywhere: _Phrase) -> float:
    """High for a phrase that is frequent here, seldom said elsewhere, and specific."""
    words = [word for word in here.text.lower().split() if not is_grammar(word)]
    rarities = [max(look_up(word).rarity - 6, 0.5) for word in words]
    specific = min(max(rarities), 5) + 0.6 * (sum(rarities) - max(rarities))
    # Words that stood together once may have done so by chance.
    repeated = 0.7 ** (len(words) - 1) if here.spellings.total() == 1 else 1
    # A word that is neither known, a name, nor said again was more likely garbled.
    if everywhere.spellings.total() == 1 and here.text.islower() and max(rarities) >= _UNKNOWN:
        repeated /= 4
    distinctive = math.sqrt(here.mentions / everywhere.mentions)
    return math.log1p(here.mentions) * distinctive * specific * repeated


def _title(scores: dict[Key, float], phrases: dict[Key, _Phrase], most: int) -> str:
    chosen: list[str] = []
    used: set[str] = set()
    top = max(scores.values())
    for key in sorted(scores, key=lambda key: -scores[key]):
        stems = {word[:4] for word in key if word != "of"}
        if len(chosen) == most or scores[key] < top * (0.4, 0.4, 0.6)[len(chosen)]:
            break
        fits = len(_listed([*chosen, phrases[key].text])) <= _MAX_CHARACTERS
        if not chosen or (fits and not stems & used):
            chosen.append(phrases[key].text)
            used |= stems
    title = _listed(chosen)[:_MAX_CHARACTERS]
    # "iPhone" keeps its case.
    return title[0].upper() + title[1:] if title.split()[0].islower() else title


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def _quotation(dialogue: Dialogue, span: Span) -> str:
    """For a span that names nothing: the start of its longest line."""
    words = max((dialogue.utterances[index].text for index in span.indices), key=len).split()
    opening = " ".join(words[:_QUOTED_WORDS])[:_MAX_CHARACTERS]
    cut = "…" if opening != " ".join(words) else ""
    return f"“{opening}{cut}”" if words else "No words"
