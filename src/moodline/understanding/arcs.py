"""Each person's emotions as an arc: a few stretches, each with the lines that show it."""

from collections.abc import Sequence
from itertools import groupby

from moodline.dialogue import Dialogue, Emotion, Utterance
from moodline.report import Participant, Stretch

STRONG_LINE = 0.75
"""The confidence at which one inferred line is a turning point."""
STRONG_RUN = 0.55
"""The confidence that two lines of an unbroken run need to be one together."""

_EVIDENCE_LINES = 3
# A line with this many different words says something; more doesn't make it better evidence.
_FULL_LINE_WORDS = 12


def find_arcs(dialogue: Dialogue) -> list[Participant]:
    """One participant per speaker, with stretches that cover their labelled utterances."""
    return [
        Participant(name=name, arc=_arc(dialogue.utterances, turns))
        for name, turns in dialogue.turns_by_speaker.items()
    ]


def _arc(utterances: Sequence[Utterance], turns: list[int]) -> list[Stretch]:
    labelled = [(emotion, index) for index in turns if (emotion := utterances[index].emotion)]
    moods: dict[int, Emotion | None] = {}
    for emotion, group in groupby(labelled, key=lambda pair: pair[0]):
        run = [index for _, index in group]
        shown = emotion == "neutral" or _is_convincing([utterances[index] for index in run])
        moods.update(dict.fromkeys(run, emotion if shown else None))
    return [
        _stretch(utterances, emotion, [index for index, _ in group])
        for emotion, group in groupby(_settled(moods).items(), key=lambda pair: pair[1])
    ]


def _is_convincing(run: list[Utterance]) -> bool:
    strengths = [_strength(utterance) for utterance in run]
    return max(strengths) >= STRONG_LINE or sum(s >= STRONG_RUN for s in strengths) >= 2


def _strength(utterance: Utterance) -> float:
    return utterance.certainty if utterance.origin == "inferred" else 1.0


def _settled(moods: dict[int, Emotion | None]) -> dict[int, Emotion]:
    """The moods with each doubtful line (None) in a neighbouring stretch, a calm one if it can."""
    runs = [(mood, list(group)) for mood, group in groupby(moods, key=moods.__getitem__)]
    settled: dict[int, Emotion] = {}
    for position, (mood, indices) in enumerate(runs):
        near = [other for other, _ in runs[max(position - 1, 0) : position + 2] if other]
        fallback: Emotion = near[0] if near and "neutral" not in near else "neutral"
        settled.update(dict.fromkeys(indices, mood or fallback))
    return settled


def _stretch(utterances: Sequence[Utterance], emotion: Emotion, indices: list[int]) -> Stretch:
    def merit(index: int) -> tuple[float, float]:
        utterance = utterances[index]
        content = min(len(set(utterance.text.lower().split())) / _FULL_LINE_WORDS, 1)
        # The surest neutral lines are "Okay." and "Mm-hmm.", which show nothing.
        return _strength(utterance) * (content if emotion == "neutral" else 1), content

    showing = [index for index in indices if utterances[index].emotion == emotion]
    if emotion != "neutral":
        showing = [index for index in showing if _strength(utterances[index]) >= STRONG_RUN]
    evidence = sorted(showing, key=merit, reverse=True)[:_EVIDENCE_LINES]
    return Stretch(emotion=emotion, first=indices[0], last=indices[-1], evidence=evidence)
