"""Whether a claim joins the speaker's words as the speaker did.

Every word of "change the case and lose the screen" is in "better change the case than lose the
screen", in order. Only the small words between them show that it says the opposite.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq
from text_to_num import alpha2digit

from moodline.summaries.lexicon import FUNCTION_WORDS, root, words
from moodline.understanding.sentences import word_set

_RELATIONS = word_set("of for from by with in on at about than or")
_SUBJECTS = word_set("he she it they")
_OBJECTS = word_set("me you him her us")
_SPOKEN_BREAKS = word_set(", . and but so or")
_WRITTEN_BREAKS = _SPOKEN_BREAKS | word_set("that which because if while as when")


class _Word(NamedTuple):
    root: str
    joint: frozenset[str]
    """The function words and punctuation between it and the content word before."""


def wrong_joints(claim: str, said: str) -> Iterator[str]:
    claimed, spoken = _content(claim), _content(said)
    if said.endswith("…") and claimed and spoken and claimed[-1].root == spoken[-1].root:
        yield "a phrase that was cut off"
    # People repeat themselves, and the claim may draw on the first time or on the last.
    from_end = [(len(claimed) - 1 - a, len(spoken) - 1 - b) for a, b in _pairs(claimed, spoken, -1)]
    readings = _pairs(claimed, spoken, 1), from_end[::-1]
    yield from min((list(_faults(claimed, spoken, pairs)) for pairs in readings), key=len)


def _pairs(claimed: list[_Word], spoken: list[_Word], step: int) -> list[tuple[int, int]]:
    """The places of the words that the two share, in order."""
    edits = LCSseq.editops(*([word.root for word in text[::step]] for text in (claimed, spoken)))
    return [(b.a + n, b.b + n) for b in edits.as_matching_blocks() for n in range(b.size)]


def _faults(
    claimed: list[_Word], spoken: list[_Word], pairs: list[tuple[int, int]]
) -> Iterator[str]:
    for (before, source_before), (here, source_here) in pairwise(pairs):
        written = _joint(claimed[before + 1 : here + 1])
        heard = _joint(spoken[source_before + 1 : source_here + 1])
        # A word that moved takes its preposition with it.
        known = heard if here == before + 1 else _joint(spoken)
        if (written & _RELATIONS) - known:
            yield "a relation that the evidence lacks"
        if not written and heard & _OBJECTS and heard & _RELATIONS:
            yield "a person dropped from between two words"
        if "than" in heard - written or ("or" in heard - written and "and" in written - heard):
            yield "an alternative turned into an addition"
        parted = "." in heard or heard == {","} or source_here > source_before + 1
        parted |= "," in heard and not _SUBJECTS.isdisjoint(heard)
        if parted and heard & _SPOKEN_BREAKS and not written & _WRITTEN_BREAKS:
            yield "two clauses run together"


def _joint(span: list[_Word]) -> frozenset[str]:
    return frozenset().union(*(word.joint for word in span))


def _content(text: str) -> list[_Word]:
    found: list[_Word] = []
    joint: set[str] = set()
    for clause, mark in re.findall(r"(.*?)([,;:.?!…—](?!\w)|$)", alpha2digit(text, "en")):
        for word in words(clause):
            if word in FUNCTION_WORDS:
                joint.add(word)
            else:
                found.append(_Word(root(word), frozenset(joint)))
                joint.clear()
        joint.add("." if mark in ".?!" else ",")
    return found
