"""Has the LLM put passages into reported speech, and quotes those that it gets wrong."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Prompt
from moodline.summaries import checks, lexicon, prompts, speech
from moodline.summaries.passages import Passage
from moodline.summaries.translation import Translator

_FEWEST_ROOTS = 3
_QUOTED_WORDS = 18
_STATEMENT = re.compile(r"(i|we|my|our|the|a|an|it|that|this|there|people|most|some)\b", re.I)
_THIRD_PERSON = {
    "i am": "they are",
    "i was": "they were",
    "i'm": "they are",
    "we": "they",
    "my": "their",
    "our": "their",
    "me": "them",
    "us": "them",
}
_FIRST_PERSON = re.compile(rf"\b(?!US\b)(?i:{'|'.join(_THIRD_PERSON)})\b")
_ADDRESSED = {"your": "'s", "you're": " is", "you've": " has", "you'll": " will", "you": ""}
_SECOND_PERSON = re.compile(rf"(?<!thank )\b({'|'.join(_ADDRESSED)})\b(?!'| know\b)", re.I)
# "Confirmed that" and "admitted that" say more than the evidence does, and "said that" can't.
_OTHER_VERB = re.compile(
    r"^(?!(?:suggested|proposed|recommended|asked|explained|noted) )\w+ed that "
)


@dataclass(frozen=True)
class Claim:
    """What follows the speaker's name, as in "said that the parts are late"."""

    text: str
    outcome: Literal["passed", "rewritten", "quoted", "short"]
    """How it came about. A short passage is quoted without asking the LLM."""


class Restater:
    def __init__(
        self, llm: LanguageModel, translator: Translator, speakers: list[str | None]
    ) -> None:
        self._llm = llm
        self._translator = translator
        self._speakers = speakers

    def restate(self, passages: Iterable[Passage]) -> dict[Passage, Claim]:
        claims = {passage: Claim(quotation(passage), "short") for passage in passages}
        worthy = [p for p in claims if len(p.roots) >= (1 if p.question else _FEWEST_ROOTS)]
        claims |= {passage: Claim(claims[passage].text, "quoted") for passage in worthy}
        english = self._in_english(worthy)
        pending = {passage: self._prompt(english[passage]) for passage in english}
        for outcome in ("passed", "rewritten"):
            replies = self._llm.ask(list(pending.values()), "Restating")
            failed = {}
            for passage, reply in zip(pending, replies, strict=True):
                claim = _predicate(reply or "")
                if text := self._accepted(claim, english[passage]):
                    claims[passage] = Claim(text, outcome)
                elif _may_retry(english[passage]):
                    failed[passage] = self._prompt(english[passage], retry=True)
            pending = failed
        return claims

    def _in_english(self, passages: list[Passage]) -> dict[Passage, Passage]:
        texts = self._translator.into_english([passage.text for passage in passages])
        questions = self._translator.into_english([passage.question for passage in passages])
        return {
            passage: replace(passage, text=text, question=question)
            for passage, text, question in zip(passages, texts, questions, strict=True)
            if text and question is not None
        }

    def _accepted(self, claim: str, passage: Passage) -> str | None:
        if checks.fault(claim, passage.text, passage.question):
            return None
        claim = claim.replace("said that that's", "said that's")
        if checks.LISTENER not in claim:
            return claim
        listener = self._listener(passage)
        return claim.replace(checks.LISTENER, listener) if listener else None

    def _listener(self, passage: Passage) -> str | None:
        """Who "you" is. Among more than two people, nothing in the words says so."""
        others = [name for name in self._speakers if name != passage.speaker]
        return others[0] if len(others) == 1 and passage.speaker else None

    def _prompt(self, passage: Passage, retry: bool = False) -> Prompt:
        """A retry gets less to read and its first words forced, to keep it close to the speech."""
        said = _core(passage) if retry else speech.without_warm_up(passage.text)
        opening = ""
        if all(map(speech.asks, speech.sentences(said))):
            opening = "asked"
        elif retry:
            opening = f"said that {_first_word(said)}"
        prefer = lexicon.inflections(f"{said} {passage.question}") + checks.speech_acts(said)
        prefer += sorted(lexicon.REPORTING_WORDS)
        avoid = sorted(lexicon.GENDERED - set(lexicon.words(said)))
        if self._listener(passage):
            # Left as "you", a small model turns the listener into the speaker.
            said = _SECOND_PERSON.sub(lambda m: checks.LISTENER + _ADDRESSED[m[0].lower()], said)
        return prompts.restate(said, passage.question, opening, prefer, avoid)


def _may_retry(passage: Passage) -> bool:
    """Only a plain statement survives being forced into reported speech."""
    said = _core(passage)
    return bool(_STATEMENT.match(said)) and not re.search(r"\?|\byour?\b", said, re.I)


def _first_word(said: str) -> str:
    return _third_person(said.split()[0].partition("'")[0].lower())


def _core(passage: Passage) -> str:
    """The passage's most telling run of whole sentences."""
    runs = speech.sentence_runs(speech.without_warm_up(passage.text), _QUOTED_WORDS)
    return max(runs, key=lambda run: (lexicon.names_a_feeling(run), len(lexicon.content(run))))


def quotation(passage: Passage) -> str:
    words = _core(passage)
    if passage.question:
        return f"answered {_quoted(passage.question)} with {_quoted(words)}"
    return f"{'asked' if words.endswith('?') else 'said'} {_quoted(words)}"


def _quoted(words: str) -> str:
    # Quotation marks inside would let speech pass for the summary's own words.
    words = words.translate(str.maketrans('“”"', "‘’'")).replace("...", "…").rstrip(".,; ")
    return f"“{words}”"


def _predicate(reply: str) -> str:
    first = speech.sentences(reply.removeprefix(prompts.SUBJECT).strip())[0]
    return _third_person(_OTHER_VERB.sub("said that ", first)).rstrip(".!? ")


def _third_person(text: str) -> str:
    text = _FIRST_PERSON.sub(lambda word: _THIRD_PERSON[word[0].lower()], text)
    # Not every I is a pronoun, as in "World War I".
    text = re.sub(r"(^|\b[a-z]+,? )[iI]\b", r"\1they", text)
    return text.replace("gonna", "going to").replace("wanna", "want to")
