"""Whether a restated sentence says only what its evidence says.

The checks are lexical and strict. A true sentence that fails costs a rewrite or a quotation,
which is better than a false one that passes.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from rapidfuzz.distance import LCSseq
from text_to_num import alpha2digit

from moodline.summaries import speech
from moodline.summaries.joints import wrong_joints
from moodline.summaries.lexicon import (
    FIRST_PERSON,
    FUNCTION_WORDS,
    GENDERED,
    NEGATIONS,
    OPEN_QUESTION,
    content,
    root,
    words,
)

LISTENER = "the listener"

_ASKING = r"\?|please|wonder|\bask|\b(can|could|would|will) you\b|^(what|how|why|where|who|when)\b"
_PROPOSING = (
    r"\b(should|could|maybe|perhaps|might|let's|how about|what about|why not|why don't|what if"
    r"|suggest|propos|recommend|advi[cs]e|we can|you can|idea|better)"
)
_OFFERING = r"\bi('ll| will| can| could)\b|\blet me\b|\boffer|\bshall i\b"
# How a restatement may begin, and what the evidence must hold for it to begin so.
_SPEECH_ACTS = {
    **dict.fromkeys(["said", "explained", "noted", "reported", "mentioned", "told"], ""),
    **dict.fromkeys(["asked", "wondered"], _ASKING),
    **dict.fromkeys(["suggested", "proposed", "recommended"], _PROPOSING),
    "offered": _OFFERING,
    "thought": r"\b(think|thought|reckon|guess|believe)",
    "wanted": r"\b(want|wanna|'d like|would like)",
    "agreed": r"\bagree",
    "thanked": r"\bthank",
    "apologized": r"\b(sorry|apolog)",
}
# A restatement that draws on a sentence with one of these must have one of their partners.
_QUALIFIERS = {
    "condition": (
        r"\b(?<!see )(?<!know )(if(?! you (don't mind|like\W|will\W))|unless|as long as)\b",
        r"\b(if|unless|as long as|whether)\b",
    ),
    "doubt": (
        r"\b(maybe|perhaps|might|may|(?<!if i )could|probably|possibly|seems?|not sure)\b",
        r"\b(maybe|perhaps|might|may|could|probably|possibly|seem\w*|not sure"
        r"|suggested|proposed|asked|wondered|offered)\b",
    ),
    "plan": (r"\b(was|were) (gonna|going to)\b", r"\b(going to|would)\b"),
    "source": (r"\b(?<!i )(says|said|told|claims|according)\b", r" (says?|said|told|claim|accord)"),
}
# And a restatement may have these only where the evidence has something as strong.
_STRONG_WORDS = {
    r"\b(should|must)\b": r"\b(should|must|ought|need|have to|has to|got to|gotta|let's)",
    r"\bwill\b": r"(will|'ll|won't|going to|gonna|shall)\b",
    r"\bbecause\b": r"(cause|\bcos|\bso|\bsince|\bas|\bwhy)\b",
}
_CLAUSE_BREAK = re.compile(r"[,.;:?!…—]|\b(?:but|because|so|and|if|which|although)\b", re.I)
_FILLER = re.compile(r"\b(you know|thank you|i think|i mean|i guess)\b", re.I)
_NUMBER = re.compile(r"\d+(?:[.:]\d+)*|[$€£%]")
# Words that reported speech adds without adding a fact.
_HARMLESS = content("ask tell believe own person able use make point")
_LIGHT = {*_HARMLESS, *content("sure need want try exactly kinda definitely obviously")}
_LEAST_IN_ORDER = 0.75


def fault(claim: str, said: str, question: str = "") -> str | None:
    """What is wrong with a claim such as "said that it is late", or None if nothing is."""
    verb, _, rest = claim.partition(" ")
    evidence = f"{question} {said}"
    if verb not in speech_acts(said):
        return "a speech act that the evidence lacks"
    rest = rest.replace(LISTENER, "you")
    if not content(rest):
        return "no content"
    if re.fullmatch(r"that if [^,]*", rest):
        return "a condition without its consequence"
    if not numbers(rest) <= numbers(evidence):
        return "a number that the evidence lacks"
    if novel := novel_words(rest, evidence):
        return f"words that the evidence lacks: {', '.join(novel)}"
    drawn = [each for each in speech.sentences(said) if _draws_on(rest, each)]
    faults = chain(
        _wrong_people(claim, rest, said, question, drawn),
        _wrong_polarity(rest, said, question),
        _wrong_force(claim, evidence, drawn),
        _wrong_order(rest, evidence, bool(question)),
        _wrong_figures(rest, said),
        wrong_joints(rest, said),
    )
    return next(faults, None)


def speech_acts(said: str) -> list[str]:
    """The verbs that a claim about this speech may begin with."""
    marked = said.lower() + "?" * any(map(speech.asks, speech.sentences(said)))
    return [verb for verb, sign in _SPEECH_ACTS.items() if re.search(sign, marked)]


def numbers(text: str) -> set[str]:
    # A lone "one" is more often a pronoun than a count.
    text = alpha2digit(re.sub(r"(?<=\d),(?=\d{3})", "", text), "en", threshold=2)
    return set(_NUMBER.findall(text))


def novel_words(claim: str, evidence: str) -> list[str]:
    """The claim's content words, names and feelings among them, that the evidence lacks."""
    known = {*content(evidence), *content(alpha2digit(evidence, "en")), *_HARMLESS}
    return [
        word
        for word in words(claim)
        if word not in FUNCTION_WORDS and root(word) not in known and not numbers(word)
    ]


def _draws_on(claim: str, sentence: str) -> bool:
    roots = set(content(sentence))
    return len(roots & set(content(claim))) >= min(2, max(len(roots), 1))


def _wrong_people(
    claim: str, rest: str, said: str, question: str, drawn: list[str]
) -> Iterator[str]:
    claimed, spoken = set(words(claim)), set(words(said))
    for gender in ({"he", "him", "his", "himself"}, {"she", "her", "hers", "herself"}):
        if claimed & gender and not spoken & gender:
            yield "a gender that the evidence lacks"
    subject = re.match(r"(?:that |if |whether )?(he|she|they|his|her|their)\b(.*)", rest)
    if subject and not _is_the_speaker(subject[1], subject[2], said, question):
        yield "a pronoun that would be read as the speaker"
    if claimed & FIRST_PERSON or "speaker" in claimed - spoken:
        yield "the first person"
    if claimed & {"you", "your"}:
        yield "the second person"
    meant = words(_FILLER.sub("", " ".join(drawn)))
    addressed = set(meant)
    if "they" in claimed and meant.count("you") + meant.count("your") > claim.count(LISTENER):
        yield "the speaker and the listener run together"
    if LISTENER in claim and not addressed & {"you", "your", "please"}:
        yield "a listener that the evidence lacks"
    own = _heads(r"\b(i|we|my|our)\b", said) - _heads(r"\byour?\b", said)
    if not own.isdisjoint(map(_head, claim.split(LISTENER)[1:])):
        yield "the speaker turned into the listener"
    others = _heads(r"\bthey\b", said) - own
    if subject and not question and not others.isdisjoint(content(rest)):
        yield "the speaker and others run together"
    stand_ins = sum(word in {"they", "them", "their"} for word in words(claim))
    unexplained = LISTENER in claim or stand_ins > sum(w in FIRST_PERSON for w in words(said))
    if addressed & GENDERED and unexplained and not claimed & GENDERED:
        yield "someone else turned into the speaker or the listener"


def _is_the_speaker(pronoun: str, predicate: str, said: str, question: str) -> bool:
    """Whether the speaker said this of themselves: what follows "they" followed "I" or "we"."""
    if pronoun in GENDERED:
        return False
    if question and not set(words(question)) & {"i", "my", "they", "their", *GENDERED}:
        return True
    return _head(predicate) in _heads(r"\b(i|we)\b" if pronoun == "they" else r"\b(my|our)\b", said)


def _heads(pronouns: str, said: str) -> set[str | None]:
    return {_head(said[match.start() :]) for match in re.finditer(pronouns, said, re.I)}


def _head(text: str) -> str | None:
    return next((word for word in content(text) if word not in _LIGHT), None)


def _wrong_polarity(claim: str, said: str, question: str) -> Iterator[str]:
    allowed = _polarities(said)
    denial = bool(re.match(r"(no|nope|not|never)\b", said.lower()))
    allowed |= {(word, denial) for word in content(question)}
    if denial and question:
        allowed |= {(word, False) for word in content(question)}
        if not NEGATIONS & set(words(claim)) and set(content(claim)) - set(content(said)):
            yield "a denial turned into a yes"
    if OPEN_QUESTION.search(question) and not set(content(said)) & set(content(claim)):
        yield "the question taken for its answer"
    known = {word for word, _ in allowed}
    if any(word in known and (word, denied) not in allowed for word, denied in _polarities(claim)):
        yield "a negation added or dropped"
    if NEGATIONS & set(words(claim)) and not NEGATIONS & set(words(said)):
        yield "a negation added"


def _polarities(text: str) -> set[tuple[str, bool]]:
    """Each content word, and whether a negation comes before it in its clause."""
    found = set()
    for clause in _CLAUSE_BREAK.split(text):
        denied = False
        for word in words(clause):
            denied = denied or word in NEGATIONS
            if word not in FUNCTION_WORDS:
                found.add((root(word), denied))
    return found


def _wrong_force(claim: str, evidence: str, drawn: list[str]) -> Iterator[str]:
    claim = claim.lower()
    for sentence in map(str.lower, drawn):
        for name, (sign, partner) in _QUALIFIERS.items():
            if re.search(sign, sentence) and not re.search(partner, claim):
                yield f"a {name} dropped"
        # Transcribers end many a question with a full stop.
        question = speech.asks(sentence.removesuffix("."))
        if question and not re.search(r"asked|wondered|suggested|proposed", claim):
            yield "a question turned into a statement"
    if claim.startswith(("asked", "wondered")) and not any(
        "asked" in speech_acts(sentence) for sentence in drawn
    ):
        yield "a statement turned into a question"
    for word, warrant in _STRONG_WORDS.items():
        if re.search(word, claim) and not re.search(warrant, evidence.lower()):
            yield "more force than the evidence has"


def _wrong_figures(claim: str, evidence: str) -> Iterator[str]:
    """A figure must count what it counted: the words just after it came after it before."""
    source = content(alpha2digit(evidence, "en", threshold=2))
    for clause in _CLAUSE_BREAK.split(alpha2digit(claim, "en", threshold=2)):
        roots = content(clause)
        for place, figure in enumerate(roots):
            if figure.isdecimal() and figure in source:
                after = source[source.index(figure) + 1 :]
                counted = roots[place + 1 : place + 3]
                taken = [word for word in counted if word in source]
                if not set(taken) <= set(after[: len(counted) + 2]):
                    yield "a figure moved"


def _wrong_order(claim: str, evidence: str, answers: bool) -> Iterator[str]:
    """Reordered words are how who did what to whom, or which figure is which, gets swapped."""
    source = content(alpha2digit(evidence, "en"))
    claimed = [word for word in content(alpha2digit(claim, "en")) if word in source]
    if Counter(claimed) - Counter(source):
        yield "a word used for more than it was"
    moved = len(claimed) - LCSseq.similarity(claimed, source) - answers
    if moved > min(1, (1 - _LEAST_IN_ORDER) * len(claimed)):
        yield "words out of order"
