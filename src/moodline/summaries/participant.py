"""The participant agent: each person's main points, and how their mood moved."""

from moodline.report import Participant, Report
from moodline.settings import Settings
from moodline.summaries import selection
from moodline.summaries.narrator import Narrator, Narrators
from moodline.summaries.passages import Passage
from moodline.summaries.topic import size

_SUMMARY_WORDS_PER_PASSAGE = 22
_MOST_TURNING_POINTS = 8


class ParticipantWriter:
    def __init__(self, narrators: Narrators) -> None:
        self._narrators = narrators

    def summarize_participants(self, report: Report, settings: Settings) -> list[Participant]:
        narrator = self._narrators.of(report, settings)
        per_word = (
            narrator.content_words / _SUMMARY_WORDS_PER_PASSAGE / (size(narrator.passages) or 1)
        )
        chosen = [_choose(narrator, person, per_word) for person in report.participants]
        narrator.restate(passage for passages in chosen for passage in passages)
        stories = [
            narrator.story.tell(passages, settings.trajectory, [person] * settings.trajectory)
            for person, passages in zip(report.participants, chosen, strict=True)
        ]
        summaries = narrator.finished(report, stories)
        return [
            person.model_copy(update={"summary": summary})
            for person, summary in zip(report.participants, summaries, strict=True)
        ]


def _choose(narrator: Narrator, person: Participant, per_word: float) -> list[Passage]:
    own = [passage for passage in narrator.passages if passage.speaker == person.name]
    felt = [passage for passage in narrator.turning_points if passage.speaker == person.name]
    said = selection.best(own, max(1, round(per_word * size(own))))
    return list(dict.fromkeys(said + felt[:_MOST_TURNING_POINTS])) or own[:1]
