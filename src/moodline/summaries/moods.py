"""Ties each stretch of an arc to the passage that shows it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from moodline.report import Participant, Report, Stretch
from moodline.summaries import lexicon
from moodline.summaries.passages import Passage

_OWN_FEELING = re.compile(
    r"\b(?:i'm|i am|i was|i feel|i felt|we're|we are|makes me)\b(?: (?!not\b)\w+){0,2} "
    rf"(?:{'|'.join(sorted(lexicon.FEELINGS))})\b(?! to\b| that\b)",
    re.I,
)
_CLEAR_ROOTS = 2
_CAUSE_REACH = 3


@dataclass(frozen=True)
class Mood:
    """One stretch of one person's arc."""

    person: Participant
    position: int

    @property
    def stretch(self) -> Stretch:
        return self.person.arc[self.position]


class Moods:
    def __init__(self, report: Report, passages: Sequence[Passage]) -> None:
        self._report = report
        self._passages = passages
        in_line: dict[int, list[Passage]] = {}
        for passage in passages:
            for line in passage.lines:
                in_line.setdefault(line, []).append(passage)
        self.shown: dict[Passage, Mood] = {}
        """The mood of each passage that shows one, neutral included."""
        self._turning: list[Passage] = []
        for person in report.participants:
            for position, stretch in enumerate(person.arc):
                showing = [
                    max(in_line[line], key=self._clarity)
                    for line in stretch.indices
                    if line in in_line and self._shows(line, person, stretch)
                ]
                self.shown |= dict.fromkeys(showing, Mood(person, position))
                if stretch.emotion != "neutral" and showing:
                    self._turning.append(max(showing, key=self._clarity))

    def turning_points(self) -> list[Passage]:
        """One passage per feeling, strongest first. Without labels, where people name their own."""
        if not any(person.arc for person in self._report.participants):
            return [passage for passage in self._passages if _OWN_FEELING.search(passage.text)]
        return sorted(self._turning, key=self._clarity, reverse=True)

    def cause(self, passage: Passage) -> Passage | None:
        """What was said just before an outburst that doesn't say what it is about."""
        if len(passage.roots) >= _CLEAR_ROOTS + 1:
            return None
        before = self._passages[max(passage.place - _CAUSE_REACH, 0) : passage.place]
        return next((each for each in reversed(before) if len(each.roots) > _CLEAR_ROOTS), None)

    def _shows(self, line: int, person: Participant, stretch: Stretch) -> bool:
        utterance = self._report.utterances[line]
        if utterance.speaker != person.name or utterance.emotion != stretch.emotion:
            return False
        trusted = stretch.emotion == "neutral" or utterance.origin != "inferred"
        return trusted or line in stretch.evidence

    def _clarity(self, passage: Passage) -> float:
        sure = max(self._report.utterances[line].certainty for line in passage.lines)
        marked = lexicon.names_a_feeling(passage.text) + ("!" in passage.text) / 2
        return sure + 0.1 * marked + 0.03 * min(len(passage.roots), 5)
