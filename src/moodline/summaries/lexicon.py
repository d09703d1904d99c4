"""The English that choosing and checking sentences depend on."""

import re
from functools import lru_cache

from simplemma import is_known, lemmatize

from moodline.understanding.sentences import WORD


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _set("not no never nobody nothing none neither nor without nope hardly unable")
GENDERED = _set("he him his himself she her hers herself")
FIRST_PERSON = _set("i me my mine myself we us our ours ourselves")
FUNCTION_WORDS = (
    NEGATIONS
    | GENDERED
    | FIRST_PERSON
    | _set("""
    a an the this that these those there here it its itself they them their theirs themselves
    you your yours yourself one ones someone something anything thing things stuff some any
    be am is are was were been being have has had having do does did done doing get gets got
    getting go goes going gonna will would can could shall should may might must let
    and or but so because as if whether then than though although while when where why how what
    which who whom whose of to in on at by for from with about into onto over up out off like
    also too just really very quite actually basically even still now well such kind sort
    bit lot yes yeah yep okay ok oh ah right alright maybe perhaps probably possibly please
    mean know think thought guess say says said saying
    """)
)
FEELINGS = _set("""
    happy happiness glad pleased delighted thrilled joy excited excitement exciting enthusiastic
    proud relieved relief sad sadness unhappy upset disappointed disappointing miserable
    heartbroken devastated surprised surprise surprising shocked amazed astonished frustrated
    frustration frustrating annoyed annoying irritated fed angry anger furious mad outraged
    worried anxious afraid scared nervous embarrassed ashamed calm
    """)

REPORTING_WORDS = _set("""
    that whether they their them it the a an is are was were be has have had do does did not
    will would to of for in on with about and listener
    """)
"""What reported speech needs beside the speaker's own words."""
OPEN_QUESTION = re.compile(r"\b(what|how|why|where|who|when|which)\b", re.I)

_IRREGULAR = {"felt": "feel", "left": "leave", "meant": "mean", "spent": "spend"}
_CONTRACTIONS = [
    (re.compile(pattern), spelled)
    for pattern, spelled in {
        r"\bcan'?t\b|\bcannot\b": "can not",
        r"\bwon'?t\b": "will not",
        r"\bain'?t\b": "is not",
        r"n't\b|(?<=\bdo)nt\b|(?<=\bdid)nt\b|(?<=\bis)nt\b|(?<=\bdoes)nt\b": " not",
        r"\blet's\b": "let us",
        r"\bper cent\b": "percent",
        r"\bwanna\b": "want to",
        r"\bgotta\b": "got to",
        r"\bdunno\b": "do not know",
        r"'cause\b": "because",
        r"'ll\b": " will",
        r"'d\b": " would",
        r"'(s|m|re|ve)\b": "",
        r"-": " ",
    }.items()
]


def words(text: str) -> list[str]:
    """Lower-case words, with contractions spelled out."""
    text = text.lower().replace("’", "'")
    for pattern, spelled in _CONTRACTIONS:
        text = pattern.sub(spelled, text)
    return WORD.findall(text)


def content(text: str) -> list[str]:
    """The roots of the words that carry meaning, in order."""
    return [root(word) for word in words(text) if word not in FUNCTION_WORDS]


@lru_cache(maxsize=65_536)
def root(word: str) -> str:
    """A key that a word's inflections, and its British and American spellings, share."""
    lemma = _IRREGULAR.get(word) or lemmatize(word, lang="en").lower()
    lemma = re.sub(r"(?<=\w{3})(ing|ed|ly)$", "", lemma).removesuffix("e")
    return lemma.replace("our", "or").replace("iz", "is") if len(lemma) > 4 else lemma


def inflections(text: str) -> list[str]:
    """The text's words as they were said, and in the other forms that reported speech needs."""
    forms = dict.fromkeys(re.findall(r"[\w'$€£%-]+", text))
    for word in words(text):
        if word not in FUNCTION_WORDS:
            lemma = lemmatize(word, lang="en")
            stem = lemma.removesuffix("e")
            made = word, lemma, f"{lemma}s", f"{stem}ed", f"{stem}ing"
            forms |= dict.fromkeys(form for form in made if is_word(form))
    return list(forms)


def is_word(word: str) -> bool:
    return word in FUNCTION_WORDS or is_known(word, lang="en")


def names_a_feeling(text: str) -> bool:
    return not FEELINGS.isdisjoint(words(text))


def length(text: str) -> int:
    return len(text.split())


def as_spoken(word: str, said: str) -> str:
    """The word in lower case, unless it is a name: capitalized inside a sentence, and always."""
    if word.isupper() and len(word) > 1:
        return word
    named = re.search(rf"[\w,] {re.escape(word)}\b", said)
    return (
        word if named and not re.search(rf"\b{re.escape(word.lower())}\b", said) else word.lower()
    )
