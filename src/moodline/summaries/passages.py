"""The evidence: short stretches of one person's speech, each scored for how much it matters."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log

from moodline.dialogue import Dialogue, Span, Utterance
from moodline.report import Report
from moodline.summaries import lexicon, speech
from moodline.understanding import salience
from moodline.understanding.topics.phrases import is_grammar, look_up

# Backchannels from others may come between the halves of a sentence.
_FARTHEST_CONTINUATION = 4
_ANSWER = re.compile(r"(yes|yeah|yep|no|nope|not really|never|sure)\b", re.I)
# An exclaimed "yeah, right" or "no way" is not the yes or no that it looks like.
_MAYBE_IRONIC = re.compile(r"!|\byeah,? (right|sure)\b|\bno (way|idea|kidding)\b|\bknow\b", re.I)
_BARE_ANSWER_WORDS = 3
_LONGEST_QUESTION = 25


@dataclass(frozen=True)
class Passage:
    speaker: str | None
    text: str
    lines: tuple[int, ...]
    place: int = 0
    """Its position among the dialogue's passages."""
    lateness: float = 0
    """That position as a share of them."""
    question: str = ""
    """What someone else just asked, where the passage means little without it."""
    question_line: int | None = None
    importance: float = 0
    decision: float = 0
    action: float = 0
    keyness: float = 0
    """How thick it is with the words that set this conversation apart."""

    @property
    def evidence(self) -> list[int]:
        return [*([] if self.question_line is None else [self.question_line]), *self.lines]

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset(lexicon.content(f"{self.question} {self.text}"))


def find_passages(report: Report, most_words: int) -> list[Passage]:
    """Every word that was said, in passages in order of their first lines."""
    passages = [
        Passage(speaker, chunk, lines)
        for speaker, text, lines in _remarks(report, most_words)
        for chunk in speech.chunks(text, most_words)
    ]
    if not passages:
        return []
    spoken = [Utterance(speaker=passage.speaker, text=passage.text) for passage in passages]
    scores = salience.score_lines(Dialogue(utterances=spoken))
    keyness = _keyness([passage.text for passage in passages])
    return [
        replace(
            _with_question(passage, passages[place - 1]) if place else passage,
            place=place,
            lateness=place / len(passages),
            importance=float(scores.importance[place]),
            decision=float(scores.decision[place]),
            action=float(scores.action[place]),
            keyness=keyness[place],
        )
        for place, passage in enumerate(passages)
    ]


def by_span(passages: Sequence[Passage], spans: Sequence[Span]) -> list[list[Passage]]:
    groups: list[list[Passage]] = [[] for _ in spans]
    starts = [span.first for span in spans]
    for passage in passages if spans else ():
        groups[bisect_right(starts, passage.lines[0]) - 1].append(passage)
    return groups


def size(passages: Sequence[Passage]) -> int:
    return sum(lexicon.length(passage.text) for passage in passages)


def _keyness(texts: list[str]) -> list[float]:
    said = [sorted({w for w in lexicon.words(text) if not is_grammar(w)}) for text in texts]
    counts = Counter(word for words in said for word in words)
    total = sum(map(lexicon.length, texts))

    def weight(word: str) -> float:
        entry = look_up(word)
        overuse = max(log(counts[word] / total) + entry.rarity, 0)
        return overuse * (0.3 + 0.7 * entry.noun) * min(counts[word], 4) / 4

    return [
        sum(map(weight, words)) / (lexicon.length(text) + 10)
        for text, words in zip(texts, said, strict=True)
    ]


def _remarks(report: Report, most_words: int) -> list[tuple[str | None, str, tuple[int, ...]]]:
    """Tidied utterances, with a sentence that runs over several of them put back together."""
    breaks = {topic.first for topic in report.topics}
    breaks |= {stretch.first for person in report.participants for stretch in person.arc}
    remarks: list[tuple[str | None, str, tuple[int, ...]]] = []
    latest: dict[str | None, int] = {}
    for index, utterance in enumerate(report.utterances):
        text, speaker = speech.tidy(utterance.text), utterance.speaker
        if not lexicon.words(text):
            continue
        if speaker in latest and index not in breaks:
            _, before, lines = remarks[latest[speaker]]
            reach = _FARTHEST_CONTINUATION if speaker and before[0].isupper() else 1
            joined = speech.tidy(f"{before} {text}")
            if (
                index - lines[-1] <= reach
                and before[-1] not in ".?!…"
                and (text[0].islower() or re.match(r"I\b", text))
                and lexicon.length(joined) <= most_words
            ):
                remarks[latest[speaker]] = speaker, joined, (*lines, index)
                continue
        latest[speaker] = len(remarks)
        remarks.append((speaker, text, (index,)))
    return remarks


def _with_question(passage: Passage, previous: Passage) -> Passage:
    question = speech.sentences(previous.text)[-1]
    if (
        previous.speaker != passage.speaker
        and question.endswith("?")
        and not passage.text.endswith("?")
        and lexicon.content(question)
        and lexicon.length(question) <= _LONGEST_QUESTION
        and not _MAYBE_IRONIC.search(passage.text)
        and lexicon.NEGATIONS.isdisjoint(lexicon.words(question))
        and (
            0 < len(passage.roots) <= _BARE_ANSWER_WORDS
            if lexicon.OPEN_QUESTION.search(question)
            else _ANSWER.match(passage.text)
        )
    ):
        return replace(passage, question=question, question_line=previous.lines[-1])
    return passage
