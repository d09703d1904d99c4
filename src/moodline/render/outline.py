"""What every format shows of a report, worked out once."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from moodline.dialogue import Dialogue, Emotion, Origin, Sentence, Topic
from moodline.render import words
from moodline.render.axis import Axis
from moodline.render.palette import LOOKS
from moodline.report import Participant, Report, Stretch

ESTIMATES = "Inferred emotions are estimates of what was expressed, not of what anyone felt."
NO_SPEAKERS = "The transcript names no speakers, so there is no view per person."
NO_TURNING_POINTS = "No turning points were found."
STALE = (
    "Labels or names were changed after this report was made, so its arcs and summaries are "
    "out of date. Run it through moodline again."
)
MOST_LANES = 8


def as_report(dialogue: Dialogue) -> Report:
    return dialogue if isinstance(dialogue, Report) else Report(**dict(dialogue))


@dataclass(frozen=True)
class Person:
    name: str | None
    label: str
    turns: list[int]
    share: float
    """Of all words."""
    arc: list[Stretch]
    summary: list[Sentence]

    @property
    def moods(self) -> list[Emotion]:
        return [emotion for emotion, _ in groupby(stretch.emotion for stretch in self.arc)]

    @property
    def turning_points(self) -> list[TurningPoint]:
        return [
            TurningPoint(self, stretch.emotion, sorted(stretch.evidence) or [stretch.first])
            for stretch in self.arc
            if stretch.emotion != "neutral"
        ]


@dataclass(frozen=True)
class TurningPoint:
    person: Person
    emotion: Emotion
    evidence: list[int]

    @property
    def line(self) -> int:
        return self.evidence[0]


class Outline:
    def __init__(self, dialogue: Dialogue) -> None:
        self.report = as_report(dialogue)
        self.utterances = self.report.utterances
        self.title = words.title(dialogue)
        self.has_speakers = any(line.speaker is not None for line in self.utterances)

    @property
    def emotions_allowed(self) -> bool:
        settings = self.report.run.settings
        return bool(settings.get("emotion_labels", True) or settings.get("trajectory", True))

    @cached_property
    def has_emotions(self) -> bool:
        return self.emotions_allowed and any(line.emotion for line in self.utterances)

    @cached_property
    def has_arcs(self) -> bool:
        return any(person.arc for person in self.people)

    @cached_property
    def emotions(self) -> list[Emotion]:
        """Those that occur, from pleasant to unpleasant."""
        present = {line.emotion for line in self.utterances}
        present.update(mood for person in self.people for mood in person.moods)
        return [emotion for emotion in LOOKS if self.has_emotions and emotion in present]

    @cached_property
    def axis(self) -> Axis:
        return Axis.of(self.report)

    @cached_property
    def word_counts(self) -> list[int]:
        return [len(line.text.split()) for line in self.utterances]

    def label(self, speaker: str | None) -> str:
        if speaker is not None:
            return speaker
        return "Unknown speaker" if self.has_speakers else "Conversation"

    def emotion(self, index: int) -> Emotion | None:
        return self.utterances[index].emotion if self.has_emotions else None

    @cached_property
    def origins(self) -> Counter[Origin]:
        return Counter(line.origin for line in self.utterances if line.origin and self.has_emotions)

    def time(self, index: int) -> str:
        start = self.utterances[index].start
        return "" if start is None else words.clock(start)

    @cached_property
    def people(self) -> list[Person]:
        """In order of first appearance."""
        found = {participant.name: participant for participant in self.report.participants}
        total = sum(self.word_counts) or 1
        people = []
        for name, turns in self.report.turns_by_speaker.items():
            participant = found.get(name) or Participant(name=name)
            share = sum(self.word_counts[index] for index in turns) / total
            arc = participant.arc if self.has_emotions else []
            people.append(Person(name, self.label(name), turns, share, arc, participant.summary))
        return people

    @cached_property
    def lanes(self) -> tuple[list[Person], list[Person]]:
        """The main speakers, and the minor ones that a crowded view folds away."""
        if len(self.people) <= MOST_LANES + 1:
            return self.people, []
        ranked = sorted(self.people, key=lambda person: -person.share)
        return ranked[:MOST_LANES], ranked[MOST_LANES:]

    @cached_property
    def topics(self) -> list[Topic]:
        """In order, each with a title."""
        ordered = sorted(self.report.topics, key=lambda topic: topic.first)
        return [
            topic.model_copy(update={"title": topic.title.strip() or f"Topic {number}"})
            for number, topic in enumerate(ordered, 1)
        ]

    @cached_property
    def topic_titles(self) -> dict[int, str]:
        """The title of each utterance's topic."""
        return {index: topic.title for topic in self.topics for index in topic.indices}

    @cached_property
    def topic_numbers(self) -> dict[int, int]:
        """Each topic's number, by its first utterance."""
        return {topic.first: number for number, topic in enumerate(self.topics, 1)}

    def voices(self, topic: Topic) -> list[tuple[Person, float]]:
        """Who speaks in a topic, with their share of its words, the largest first."""
        spoken: Counter[str | None] = Counter()
        for index in topic.indices:
            spoken[self.utterances[index].speaker] += self.word_counts[index]
        total = spoken.total() or 1
        return [(self._by_name[name], count / total) for name, count in spoken.most_common()]

    @cached_property
    def _by_name(self) -> dict[str | None, Person]:
        return {person.name: person for person in self.people}

    @cached_property
    def turning_points(self) -> list[TurningPoint]:
        points = [point for person in self.people for point in person.turning_points]
        return sorted(points, key=lambda point: point.line)

    @cached_property
    def facts(self) -> list[str]:
        """The size of the conversation."""
        facts = [words.count(len(self.report.speakers), "speaker")] if self.has_speakers else []
        facts += [words.count(len(self.utterances), "line")]
        facts += [words.count(sum(self.word_counts), "word")]
        if self.axis.timed:
            seconds = round(self.axis.end - self.axis.start)
            facts.append(f"{seconds} s" if seconds < 120 else f"{seconds / 60:,.0f} min")
        return facts

    @cached_property
    def notes(self) -> list[str]:
        own = {STALE: self._is_stale(), NO_SPEAKERS: not self.has_speakers}
        return [note for note, applies in own.items() if applies] + self.report.notes

    def _is_stale(self) -> bool:
        """Whether a line has been edited so that it no longer shows what an arc cites it for."""
        return self.has_emotions and any(
            (self.utterances[index].speaker, self.emotion(index)) != (person.name, stretch.emotion)
            for person in self.report.participants
            for stretch in person.arc
            for index in stretch.evidence
        )

    @cached_property
    def method(self) -> list[str]:
        """Sentences on how the report was made."""
        run = self.report.run
        sentences = []
        if run.models:
            models = "; ".join(f"{role}: {name}" for role, name in run.models.items())
            sentences.append(f"Models: {models}.")
        if self.has_emotions:
            sentences += self._origins()
        if checked := run.checks.passed + run.checks.rewritten + run.checks.quoted:
            sentences.append(
                f"{words.count(checked, 'sentence')} went through automatic checks against the "
                f"cited lines: {run.checks.rewritten} rewritten, "
                f"{run.checks.quoted} replaced by a quotation."
            )
        return sentences

    def _origins(self) -> list[str]:
        signals = ", ".join(self.report.run.signals)
        phrases = {
            "inferred": f"inferred from {signals}" if signals else "inferred",
            "given": "given in the input",
            "corrected": "corrected",
        }
        counts = (f"{count:,} {phrases[origin]}" for origin, count in self.origins.most_common())
        caveats = [ESTIMATES] if "inferred" in self.origins else []
        return [f"Emotion labels: {'; '.join(counts)}.", *caveats]
