"""The participant agent: each person's main points, and how their mood moved."""

from moodline.report import Participant, Report
from moodline.settings import Settings
from moodline.summaries.narrator import Narrator, Narrators
from moodline.summaries.passages import Passage

_SHARE = 0.6
_MOST_TURNING_POINTS = 8


class ParticipantWriter:
    def __init__(self, narrators: Narrators) -> None:
        self._narrators = narrators

    def summarize_participants(self, report: Report, settings: Settings) -> list[Participant]:
        narrator = self._narrators.of(report, settings)
        spoken: dict[str | None, list[Passage]] = {}
        for passage in narrator.passages:
            spoken.setdefault(passage.speaker, []).append(passage)
        groups = [spoken.get(person.name, []) for person in report.participants]
        chosen = [
            list(dict.fromkeys(said + _felt(narrator, person))) or own[:1]
            for person, own, said in zip(
                report.participants, groups, narrator.choose(groups, _SHARE), strict=True
            )
        ]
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


def _felt(narrator: Narrator, person: Participant) -> list[Passage]:
    own = [passage for passage in narrator.turning_points if passage.speaker == person.name]
    return own[:_MOST_TURNING_POINTS]
