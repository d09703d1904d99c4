"""The dialogue agent: one chronological account, from the evidence that the views cite."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from moodline.agents import Account
from moodline.dialogue import Sentence, Span, Topic
from moodline.report import Participant, Report
from moodline.settings import Settings
from moodline.summaries import lexicon, selection
from moodline.summaries.narrator import WORDS_PER_PASSAGE, Narrator, Narrators
from moodline.summaries.passages import Passage, by_span, size
from moodline.summaries.subjects import openers
from moodline.understanding import salience

_WORDS_PER_PART = 45
_FEWEST_PARTS = 3
_WORDS_PER_DECISION = 80
_LEAST_MERIT = 0.02
_CONTENT_SHARE = 0.6
_NEXT_SENTENCE_WORTH = 0.8
_OPENERS_FROM_WORDS = 120
_FEWEST_OUTCOME_ROOTS = 2


class AccountWriter:
    def __init__(self, narrators: Narrators) -> None:
        self._narrators = narrators

    def summarize_dialogue(self, report: Report, settings: Settings) -> Account:
        narrator = self._narrators.of(report, settings)
        decided = _outcomes(narrator, "decision", "action", salience.DECISION_THRESHOLD)
        to_do = _outcomes(narrator, "action", "decision", salience.ACTION_THRESHOLD)
        narrator.restate(decided + to_do)
        summary = _summary(narrator, report, settings, decided)
        plain = [[narrator.story.plainly(each) for each in group] for group in (decided, to_do)]
        return Account(*narrator.finished(report, [summary, *plain]))


@dataclass
class _Draft:
    """A summary that takes in passages for as long as it has room."""

    write: Callable[[list[Passage]], list[Sentence]]
    passages: list[Passage] = field(default_factory=list)

    @property
    def length(self) -> int:
        return _length(self.write(self.passages))

    def offer(self, passage: Passage, room: float) -> None:
        longer = list(dict.fromkeys([*self.passages, passage]))
        if _length(self.write(longer)) <= room:
            self.passages = longer


def _summary(
    narrator: Narrator, report: Report, settings: Settings, decided: list[Passage]
) -> list[Sentence]:
    content = narrator.content_words
    room = settings.words or selection.summary_length(report, len(narrator.turning_points))
    cited = _cited_passages(narrator, report, settings)
    # Spare room is better left empty than filled with pleasantries.
    floor = _LEAST_MERIT * max(map(selection.merit, cited), default=0)
    pool = [passage for passage in cited if selection.merit(passage) >= floor]
    felt = narrator.turning_points[: room // (WORDS_PER_PASSAGE // 2)]
    spans = _parts(narrator, report, max(_FEWEST_PARTS, content // _WORDS_PER_PART))
    parts = by_span(pool, spans)
    leading = [
        passage for part in parts for passage in selection.best(part, 1, worth=narrator.worth)
    ]

    subjects = openers(report, narrator.passages, spans) if content >= _OPENERS_FROM_WORDS else {}
    closing = report.participants if settings.trajectory else []
    if _length(narrator.story.tell([], closing=closing)) > room * _CONTENT_SHARE:
        closing = []
    draft = _Draft(
        lambda chosen: narrator.story.tell(chosen, settings.trajectory, closing, subjects)
    )

    main = selection.best(decided, content // _WORDS_PER_DECISION)
    for passage in main + selection.best(leading, len(leading), main, narrator.worth):
        draft.offer(passage, max(content * _CONTENT_SHARE, room - WORDS_PER_PASSAGE * len(felt)))
    # Feelings may take what the content doesn't need, and never crowd it out.
    feelings_room = min(room, draft.length + room - content * _CONTENT_SHARE)
    for passage in felt:
        if draft.length + WORDS_PER_PASSAGE // 3 <= feelings_room:
            narrator.restate([passage])
            draft.offer(passage, feelings_room)
    causes = narrator.with_causes(passage for passage in felt if passage in draft.passages)
    narrator.restate(causes)
    for passage in causes:
        draft.offer(passage, room)
    # Each further sentence on one part is worth less, which spreads them over the conversation.
    worth = {
        passage: narrator.worth(passage) * _NEXT_SENTENCE_WORTH**rank
        for part in parts
        for rank, passage in enumerate(selection.best(part, len(part), worth=narrator.worth))
    }
    ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    for passage in selection.distinct(ranked, len(ranked), draft.passages):
        draft.offer(passage, room)
    if not draft.passages and pool:
        return min(([narrator.story.plainly(passage)] for passage in pool), key=_length)
    return draft.write(draft.passages)


def _cited_passages(narrator: Narrator, report: Report, settings: Settings) -> list[Passage]:
    views: list[Topic | Participant] = [
        *(report.topics if settings.views != "participants" else []),
        *(report.participants if settings.views != "topics" else []),
    ]
    lines = {line for view in views for sentence in view.summary for line in sentence.evidence}
    cited = [passage for passage in narrator.passages if passage.lines[0] in lines]
    pool = [passage for passage in cited if passage in narrator.claims]
    if not pool:
        # Another agent wrote the views, or none did.
        count = narrator.content_words // WORDS_PER_PASSAGE + 1
        pool = selection.best(cited or narrator.passages, count)
        narrator.restate(pool)
    return pool


def _parts(narrator: Narrator, report: Report, count: int) -> list[Span]:
    """The topics, with neighbours joined until each part can have a sentence of its own."""
    spans = [Span(first=topic.first, last=topic.last) for topic in report.topics]
    sizes = [size(group) for group in by_span(narrator.passages, spans)]
    while len(spans) > count:
        place = min(range(len(spans) - 1), key=lambda left: sizes[left] + sizes[left + 1])
        spans[place : place + 2] = [Span(first=spans[place].first, last=spans[place + 1].last)]
        sizes[place : place + 2] = [sizes[place] + sizes[place + 1]]
    return spans


def _outcomes(narrator: Narrator, kind: str, rival: str, threshold: float) -> list[Passage]:
    """The passages that state a decision, or a task, in the order they were said."""
    chance, other = attrgetter(kind), attrgetter(rival)
    likely = [
        passage
        for passage in narrator.passages
        if chance(passage) >= max(threshold, other(passage))
        and len(passage.roots) >= _FEWEST_OUTCOME_ROOTS + 3 * selection.dangles(passage)
    ]
    likely.sort(key=chance, reverse=True)
    return sorted(selection.distinct(likely, len(likely)), key=attrgetter("place"))


def _length(sentences: Sequence[Sentence]) -> int:
    return sum(lexicon.length(sentence.text) for sentence in sentences)
