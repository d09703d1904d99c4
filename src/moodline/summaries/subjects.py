"""A sentence that opens each part of a long conversation by naming what it was about."""

import re
from collections import Counter
from collections.abc import Sequence

from moodline.dialogue import Sentence, Span
from moodline.report import Report
from moodline.summaries import lexicon
from moodline.summaries.passages import Passage, by_span, size
from moodline.summaries.story import listed
from moodline.understanding.topics.phrases import DETERMINERS
from moodline.understanding.topics.titles import key_phrases

_WORDS_PER_SUBJECT = 350
_FEWEST_SUBJECTS, _MOST_SUBJECTS = 2, 6
_LEADING_SHARE = 0.65
_DETERMINED_SHARE = 0.25


def openers(
    report: Report, passages: Sequence[Passage], parts: Sequence[Span]
) -> dict[int, Sentence]:
    """The sentences by their parts' first lines. A part that names too little gets none."""
    found: dict[int, Sentence] = {}
    named: set[str] = set()
    ranked = key_phrases(report, parts)
    for part, said, phrases in zip(parts, by_span(passages, parts), ranked, strict=True):
        subjects = _subjects(phrases, said, named)
        if len(subjects) < _FEWEST_SUBJECTS:
            continue
        named.update(lexicon.content(" ".join(subjects)))
        lead = _lead_speaker(said)
        own = {phrase: [p for p in subjects[phrase] if p.speaker == lead] for phrase in subjects}
        if lead and all(own.values()):
            opening, subjects = f"{lead} talked about", own
        elif len(found) % 2:
            opening = "The conversation turned to"
        elif len(report.speakers) > 2:
            opening = f"The group {'then ' * bool(found)}discussed"
        else:
            opening = f"The conversation {'then ' * bool(found)}covered"
        names = [_with_article(phrase, mentions) for phrase, mentions in subjects.items()]
        evidence = {line for mentions in subjects.values() for line in _telling(mentions).lines}
        found[part.first] = Sentence(text=f"{opening} {listed(names)}.", evidence=sorted(evidence))
    return found


def _lead_speaker(said: list[Passage]) -> str | None:
    words: Counter[str | None] = Counter()
    for passage in said:
        words[passage.speaker] += lexicon.length(passage.text)
    return next((name for name in words if words[name] >= _LEADING_SHARE * words.total()), None)


def _subjects(phrases: list[str], said: list[Passage], named: set[str]) -> dict[str, list[Passage]]:
    """The leading phrases with the passages that have them, new ones only."""
    most = min(_FEWEST_SUBJECTS + 1 + size(said) // _WORDS_PER_SUBJECT, _MOST_SUBJECTS)
    subjects: dict[str, list[Passage]] = {}
    used: set[str] = set()
    for phrase in phrases:
        roots = set(lexicon.content(phrase))
        mentions = [p for p in said if re.search(rf"\b{re.escape(phrase)}s?\b", p.text, re.I)]
        if (
            len(subjects) < most
            # One mention makes no subject, and two make none low in the ranking.
            and len(mentions) >= (2 if len(subjects) <= _FEWEST_SUBJECTS else 3)
            and not roots <= named
            and roots.isdisjoint(used)
            and all(lexicon.is_word(word) or not word.islower() for word in phrase.split())
        ):
            subjects[phrase] = mentions
            used |= roots
    return subjects


def _with_article(phrase: str, mentions: list[Passage]) -> str:
    """A thing is "the battery" and a mass is "rubber", by how the speakers had it."""
    said = " ".join(passage.text for passage in mentions)
    before = re.findall(rf"(\w*) ?\b(\w*) ?\b{re.escape(phrase)}\b", said.lower(), re.I)
    determined = sum(not DETERMINERS.isdisjoint(words) for words in before)
    spoken = " ".join(lexicon.as_spoken(word, said) for word in phrase.split())
    return f"the {spoken}" if determined >= _DETERMINED_SHARE * len(before) else spoken


def _telling(mentions: list[Passage]) -> Passage:
    return max(mentions, key=lambda passage: passage.importance)
