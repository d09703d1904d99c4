"""Noun phrases in talk, found with a word list in place of a tagger."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from moodline.understanding.scorers import shipped, unpack_lines
from moodline.understanding.sentences import HESITATION, WORD, speech, word_set

DETERMINERS = word_set("a an the my your our their his its any some each every another no")
GRAMMAR = DETERMINERS | word_set(
    """
    i me you he him she her it we us they them this that these those there here who whom whose
    which what when where why how whether myself yourself himself herself itself ourselves
    themselves mine yours ours theirs hers someone somebody something anyone anybody anything
    everyone everybody everything nobody nothing none somewhere anywhere everywhere whatever else
    am is are was were be been being have has had having do does did done doing will would shall
    should can cannot could may might must get gets got getting go goes going went gone let gonna
    wanna gotta kinda sorta dunno and or but nor so because cause cos if then than though although
    while unless until till since as of in on at to for from with without by about into onto over
    under up down out off through between among during before after around across along against
    towards toward within upon via per like not never always often sometimes usually just only even
    also too very quite rather really pretty almost already still yet again ever now maybe perhaps
    probably actually basically all both either neither much many more most less least few several
    such same other others own enough well yes yeah yep yup yea nope nah okay ok kay oh ooh ohh aw
    alright right sure hi hello hey bye goodbye please thanks thank sorry wow oops huh ha haha lol
    anyway however therefore etc cetera mr mrs ms dr hon sir madam mate one two three four five six
    seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred thousand first
    second last next today tomorrow yesterday tonight ago
    """
)
# Nouns that could stand in any conversation, and so name the subject of none.
VAGUE = word_set(
    """
    thing things stuff kind kinds sort sorts type types lot lots bit bits way ways ones couple
    point points idea ideas question questions answer example case fact part parts sense moment
    minute minutes seconds hour hours day days week weeks month months year years time times
    morning afternoon evening night people person guy guys man folks dude god gosh hell shit fuck
    course reason problem problems matter rest end side terms number look try guess mean deal
    percent half none place issue issues slide slides chair speaker member minister mind bunch
    monday tuesday wednesday thursday friday saturday sunday o'clock noon item items bottom top
    worries pleasure welcome luck cheers honey babe darling sweetie buddy dear stage
    meantime chance fault situation difference detail details aspect aspects factor factors
    element elements option options topic topics consideration considerations discussion
    presentation presentations possibility possibilities preference preferences em wee
    """
)
_LONGEST = 3


class Entry(NamedTuple):
    rarity: float
    """The negative log of the word's frequency in talk at large."""
    noun: float
    """The share of its uses as a noun, against those as a verb or an adjective."""
    verb: float


def clauses(text: str) -> Iterator[list[str]]:
    """The words between punctuation marks, as they were written."""
    for clause in re.split(r"[,;:!?()\"“”…—–/，。？！、]|\.(?!\w)|\s-+\s", speech(text)):
        yield WORD.findall(clause)


def is_grammar(word: str) -> bool:
    """Whether a lower-case word carries no subject matter."""
    contracted = "'" in word and (word.endswith("n't") or word.partition("'")[0] in GRAMMAR)
    return word in GRAMMAR or contracted or len(word) < 2 or bool(HESITATION.fullmatch(word))


def look_up(word: str) -> Entry:
    if entry := _lexicon().get(word):
        return entry
    if word.endswith(("ly", "ed", "ous", "ible", "able", "ful")):
        return Entry(13, 0.1, 0.3)
    # Short unknown words are mostly ones that the speaker broke off.
    return Entry(13, 0.7 if len(word) > 4 else 0.35, 0.1)


class Names:
    """The words that name the speakers."""

    def __init__(self, speakers: Iterable[str]) -> None:
        names = [WORD.findall(name.lower()) for name in speakers]
        self._parts = {word for name in names for word in name}
        self._last = {name[-1] for name in names if name}

    def __contains__(self, word: str) -> bool:
        """Where a "Marketing Expert" speaks, "marketing" can still be a subject."""
        lower = word.lower()
        certain = word != lower or lower in self._last or look_up(lower).rarity > 12
        return lower in self._parts and certain


def noun_phrases(text: str, names: Names) -> Iterator[tuple[str, float]]:
    """Each phrase as it was written, with how sure it is to be a noun phrase."""
    for clause in clauses(text):
        run: list[str] = []
        determined, owner = False, ""
        # An apostrophe and s may be "is", so it ends a phrase either way.
        words = [part for whole in clause for part in re.split("'(?=s$)", whole)]
        for word in [*words, ""]:
            lower = word.lower()
            stutter = bool(run) and run[-1].lower() == lower
            if not (stutter or is_grammar(lower) or lower.isdigit() or word in names):
                run.append(word)
                continue
            found = list(_phrases_in(run, determined))
            yield from found
            nouns = {phrase for phrase, sureness in found if sureness > 0.7}
            if owner and len(run) == 1 and run[0] in nouns:
                yield f"{owner} of {run[0]}", 1
            owner = run[-1] if lower == "of" and run and run[-1] in nouns else ""
            run, determined = [], lower in DETERMINERS


def _phrases_in(run: list[str], determined: bool) -> Iterator[tuple[str, float]]:
    """The phrases in a run of content words: nouns, with what modifies them."""
    entries = [look_up(word.lower()) for word in run]
    start = 0
    for index, (word, entry) in enumerate(zip(run, entries, strict=True)):
        lower = word.lower()
        introduced = determined and start == 0
        verb = entry.verb > (0.9 if introduced and index == 0 else 0.5)
        if verb or lower in VAGUE or (lower.endswith("ly") and entry.noun < 0.5):
            start = index + 1
            continue
        sureness = entry.noun**0.5 if introduced else entry.noun
        if sureness > 0.45 and not word[0].isdigit():
            # A noun in front of another is only half a phrase.
            unfinished = index + 1 < len(run) and entries[index + 1].noun > 0.5
            for first in range(max(start, index + 1 - _LONGEST), index + 1):
                yield " ".join(run[first : index + 1]), sureness * (0.3 if unfinished else 1)
        if lower.endswith("s") and not lower.endswith("ss") and entry.noun > 0.5:
            start = index + 1


@cache
def _lexicon() -> dict[str, Entry]:
    arrays = shipped("topics-words")
    entries = map(Entry._make, arrays["entries"].tolist())
    return dict(zip(unpack_lines(arrays["words"]), entries, strict=True))
