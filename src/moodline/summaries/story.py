"""Claims in the order they were made, with each person's arc woven in.

Every word about a feeling is written here, from the arcs. The LLM never supplies one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from moodline.dialogue import Emotion, Sentence
from moodline.report import Participant, Report, Stretch
from moodline.summaries import lexicon
from moodline.summaries.moods import Mood
from moodline.summaries.passages import Passage
from moodline.summaries.restating import Claim
from moodline.understanding.arcs import STRONG_RUN

UNKNOWN_SPEAKER = "Someone"

_ADJECTIVES: dict[Emotion, str] = {
    "neutral": "calm",
    "happiness": "happy",
    "sadness": "sad",
    "surprise": "surprised",
    "excited": "excited",
    "frustration": "frustrated",
    "anger": "angry",
}
# More changes than this, with nothing said about them, would be a recital.
_MOST_UNTOLD = 3
_MOST_NAMES = 6
_MOST_RECITALS = 4
_LONGEST_JOINED = 38
_DOUBTING_SHARE = 0.2


@dataclass(frozen=True)
class Storyteller:
    report: Report
    claims: Mapping[Passage, Claim]
    moods: Mapping[Passage, Mood]

    def tell(
        self,
        passages: Sequence[Passage],
        changes: bool = False,
        closing: Sequence[Participant] = (),
        openers: Mapping[int, Sentence] | None = None,
    ) -> list[Sentence]:
        """With `changes`, say where each feeling came from; `closing` arcs are told to the end.

        Each of the `openers` goes before what was said from its line on.
        """
        waiting = dict(openers or {})
        sentences: list[Sentence] = []
        told: dict[str | None, int] = {}
        open_subject = None
        for number, passage in enumerate(sorted(passages, key=lambda each: each.place)):
            for first in [first for first in waiting if first <= passage.lines[0]]:
                sentences.append(waiting.pop(first))
                open_subject = None
            name, claim = passage.speaker or UNKNOWN_SPEAKER, self.claims[passage].text
            feeling, earlier = self._mood_at(passage, told, changes and bool(passage.speaker))
            evidence = passage.evidence + _cited([*earlier, *([feeling] if feeling else [])])
            clause = f"{self._felt(feeling)} and {claim}" if feeling else claim
            if (
                passage.speaker
                and passage.speaker == open_subject
                and not earlier
                and lexicon.length(f"{sentences[-1].text} {clause}") < _LONGEST_JOINED
            ):
                before = sentences.pop()
                link = "then" if feeling else "and"
                if not feeling and clause.startswith("said that"):
                    clause = clause.replace("said", "added", 1)
                text = f"{before.text.removesuffix('.')}, {link} {clause}"
                evidence, open_subject = before.evidence + evidence, None
            else:
                open_subject = passage.speaker
                if earlier:
                    text = f"{name}, {self._lead_up(earlier, passage)}, {clause}"
                elif feeling and feeling.emotion == "neutral":
                    text = f"Calm again, {name} {claim}"
                elif feeling and (number % 2 or self._is_given([feeling])):
                    text = f"{name}, {self._aside(feeling)}, {claim}"
                else:
                    text = f"{name} {clause}"
            sentences.append(_sentence(text, evidence))
        sentences += waiting.values()
        return sentences + self._closing([person for person in closing if person.name], told)

    def plainly(self, passage: Passage) -> Sentence:
        """A claim with no word on mood."""
        name = passage.speaker or UNKNOWN_SPEAKER
        return _sentence(f"{name} {self.claims[passage].text}", passage.evidence)

    def _mood_at(
        self, passage: Passage, told: dict[str | None, int], changes: bool
    ) -> tuple[Stretch | None, list[Stretch]]:
        """The mood to tell with a passage, and the untold ones since its speaker's last."""
        mood = self.moods.get(passage)
        last = told.get(passage.speaker, -1)
        if mood is None or mood.position <= last:
            return None, []
        untold = mood.person.arc[last + 1 : mood.position]
        if mood.stretch.emotion == "neutral" and (not changes or last < 0 or untold):
            return None, []
        told[passage.speaker] = mood.position
        here = [line for line in passage.lines if line in mood.stretch.indices]
        feeling = mood.stretch.model_copy(update={"evidence": here})
        tellable = len(untold) <= _MOST_UNTOLD and not self._in_doubt(mood.person, untold)
        return feeling, untold if changes and tellable else []

    def _in_doubt(self, person: Participant, stretches: Sequence[Stretch]) -> bool:
        """Whether a calm stretch holds too much likely feeling for anyone to call it calm."""
        for stretch in stretches:
            lines = [self.report.utterances[index] for index in stretch.indices]
            own = [line for line in lines if line.speaker == person.name and line.emotion]
            felt = sum(line.emotion != "neutral" and line.certainty >= STRONG_RUN for line in own)
            if stretch.emotion == "neutral" and felt >= _DOUBTING_SHARE * len(own):
                return True
        return False

    def _lead_up(self, earlier: list[Stretch], passage: Passage) -> str:
        if [stretch.emotion for stretch in earlier] != ["neutral"]:
            return f"who had {'been' if self._is_given(earlier) else 'sounded'} {_course(earlier)}"
        mood = self.moods[passage]
        if mood.position == 1:
            return "calm at first"
        return f"{self._mostly([mood.person], mood.position - 1)}calm in between"

    def _felt(self, stretch: Stretch) -> str:
        if stretch.emotion == "neutral":
            return "was calm again"
        verb = "was" if stretch.emotion == "surprise" else "became"
        return f"{verb if self._is_given([stretch]) else 'sounded'} {_ADJECTIVES[stretch.emotion]}"

    def _aside(self, stretch: Stretch) -> str:
        adjective = _ADJECTIVES[stretch.emotion]
        return adjective if self._is_given([stretch]) else f"sounding {adjective}"

    def _is_given(self, stretches: Sequence[Stretch]) -> bool:
        """A person's label is stated as a fact, and a model's as how the speaker sounded."""
        lines = self.report.utterances
        return all(lines[index].origin != "inferred" for index in _cited(stretches))

    def _closing(self, people: list[Participant], told: dict[str | None, int]) -> list[Sentence]:
        recitals = []
        settled: list[Participant] = []
        even: list[Participant] = []
        for person in people:
            rest = person.arc[told.get(person.name, -1) + 1 :]
            if self._in_doubt(person, rest):
                continue
            if [stretch.emotion for stretch in rest] == ["neutral"]:
                (settled if person.name in told else even).append(person)
            elif 0 < len(rest) <= _MOST_UNTOLD:
                verb = "was" if self._is_given(rest) else "sounded"
                when = "Later, " if person.name in told else "Along the way, "
                text = f"{when}{person.name} {verb} {_course(rest)}"
                recitals.append(_sentence(text, _cited(rest)))
        sentences = recitals[:_MOST_RECITALS]
        if 0 < len(settled) <= _MOST_NAMES:
            verb = "was" if len(settled) == 1 else "were"
            sentences.append(
                _about(
                    settled,
                    _names(settled),
                    f"{verb} {self._mostly(settled, -1)}calm again afterwards",
                )
            )
        everyone = len(even) == len(self.report.participants) > 2
        if everyone or 0 < len(even) <= _MOST_NAMES:
            subject = "Everyone" if everyone else _names(even)
            # A model misses many feelings, so only given labels vouch for a whole conversation.
            hedge = "" if self._is_given([person.arc[0] for person in even]) else "mostly "
            sentences.append(_about(even, subject, f"kept a {hedge}neutral tone"))
        return sentences

    def _mostly(self, people: Sequence[Participant], position: int) -> str:
        """The hedge that a calm stretch needs when it holds lines of doubtful feeling."""
        doubtful = any(
            line.speaker == person.name and line.emotion not in {"neutral", None}
            for person in people
            for line in (self.report.utterances[index] for index in person.arc[position].indices)
        )
        return "mostly " if doubtful else ""


def listed(items: Sequence[str]) -> str:
    *others, last = items
    if others and any("," in item or " and " in item for item in items):
        return f"{'; '.join(others)}; and {last}"
    return f"{', '.join(others)} and {last}" if others else last


def _names(people: Sequence[Participant]) -> str:
    return listed([str(person.name) for person in people])


def _about(people: Sequence[Participant], subject: str, predicate: str) -> Sentence:
    return _sentence(f"{subject} {predicate}", _cited([person.arc[-1] for person in people]))


def _course(stretches: Sequence[Stretch]) -> str:
    *before, last = (_ADJECTIVES[stretch.emotion] for stretch in stretches)
    return f"{', then '.join(before)} and then {last}" if before else last


def _cited(stretches: Sequence[Stretch]) -> list[int]:
    return [(stretch.evidence or [stretch.first])[0] for stretch in stretches]


def _sentence(text: str, evidence: list[int]) -> Sentence:
    stop = "" if text.endswith(("?”", "!”", "…”")) else "."
    return Sentence(text=text + stop, evidence=sorted(set(evidence)))
