"""Which passages are worth telling, best first."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

from moodline.dialogue import Dialogue
from moodline.summaries import lexicon, speech
from moodline.summaries.passages import Passage

_MEETING_WORDS = 4500
_MEETING_SUMMARY = 250
_GROWTH = 0.4
_SHORTEST_SUMMARY = 30
_LONGEST_SUMMARY = 400
_WORDS_PER_TURNING_POINT = 12
_MOST_OF_SPOKEN = 0.75

_FULL_ROOTS = 5
_CRISP_WORDS = 24
_REPEATED_SHARE = 0.6
# A sentence that trails off, or leans on an earlier one, misleads when it stands alone.
_UNFINISHED = re.compile(r"[\w,…]$")
_PADDING = re.compile(r"\b(?:you know|i mean|sort of|kind of|kinda|stuff|whatever|yeah)\b", re.I)
_PLAIN_WORD = re.compile(r"(?<![\w'-])[a-z]+(?![\w'-])")
# Greetings, and saying what will be talked about, say nothing of the subject.
_PROCEDURE = re.compile(
    r"\b(talk(ing)? (a little |a bit |a little bit )?about|presentations?|slides?|agenda"
    r"|mov(e|ing) on|next item|hello|hi|good (morning|afternoon|evening)|(good)?bye)\b",
    re.I,
)
_DANGLING = re.compile(r"\b(that|this|it|them|one|those)[.?!,]?$|\bdo that\b", re.I)
_LEANING = re.compile(r"(?:\w+,? )?(?:it|that|they|he|she|those|which)\b", re.I)


def content_length(dialogue: Dialogue) -> int:
    """The words that a dialogue's content deserves: 250 for half an hour's talk."""
    words = round(_MEETING_SUMMARY * (_spoken(dialogue) / _MEETING_WORDS) ** _GROWTH)
    return min(max(words, _SHORTEST_SUMMARY), _LONGEST_SUMMARY)


def summary_length(dialogue: Dialogue, turning_points: int) -> int:
    """A short exchange gets room for its turning points on top; a long one has room already."""
    content = content_length(dialogue)
    wanted = content + _WORDS_PER_TURNING_POINT * turning_points
    return max(content, min(wanted, _MEETING_SUMMARY, round(_MOST_OF_SPOKEN * _spoken(dialogue))))


def _spoken(dialogue: Dialogue) -> int:
    return sum(len(lexicon.words(utterance.text)) for utterance in dialogue.utterances)


def merit(passage: Passage) -> float:
    """How much a passage matters, and how well it stands alone."""
    # Fitted on meetings and consultations: what settles something, late on, is what gets noted.
    score = (passage.importance + passage.decision) * math.pow(0.1 + passage.keyness, 1.7)
    score *= math.sqrt(0.003 + passage.decision) * math.exp2(passage.lateness)
    score *= min(len(passage.roots) / _FULL_ROOTS, 1)
    said = lexicon.words(passage.text)
    score *= min(_CRISP_WORDS / max(len(said), 1), 1)
    stumbles = [word for word in _PLAIN_WORD.findall(passage.text) if not lexicon.is_word(word)]
    score *= 0.8 ** (len(stumbles) + len(_PADDING.findall(passage.text)))
    if _PROCEDURE.search(passage.text):
        score *= 0.3
    if dangles(passage):
        score *= 0.7
    if _UNFINISHED.search(passage.text):
        score *= 0.7
    if _LEANING.match(passage.text):
        score *= 0.75
    if speech.asks(speech.sentences(passage.text)[-1]):
        score *= 0.5
    return score


def dangles(passage: Passage) -> bool:
    """Whether it ends on a pronoun that only the talk before it explains."""
    return bool(_DANGLING.search(passage.text))


def best(
    passages: Iterable[Passage],
    count: int,
    told: Sequence[Passage] = (),
    worth: Callable[[Passage], float] = merit,
) -> list[Passage]:
    """The passages of most worth that repeat neither each other nor those told."""
    return distinct(sorted(passages, key=worth, reverse=True), count, told)


def distinct(ranked: Iterable[Passage], count: int, told: Sequence[Passage] = ()) -> list[Passage]:
    chosen: list[Passage] = []
    for passage in ranked:
        if len(chosen) >= count:
            break
        if passage.roots and not any(repeats(passage, other) for other in [*told, *chosen]):
            chosen.append(passage)
    return chosen


def repeats(passage: Passage, other: Passage) -> bool:
    answered = other.question_line in passage.lines or passage.question_line in other.lines
    shared = len(passage.roots & other.roots)
    return answered or shared >= _REPEATED_SHARE * len(passage.roots)
