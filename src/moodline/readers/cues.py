"""The one step from timed pieces of speech to utterances."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from moodline.dialogue import Dialogue, Source, Utterance

LONGEST = 600
"""Characters in an utterance, about 110 words. Counting characters serves unspaced scripts too."""
PAUSE = 3.0
"""Seconds of silence that end an utterance even in mid-sentence."""

_NO_ABBREVIATION = r"(?<!\b[DM][rs])(?<!\bMrs)(?<!\bProf)(?<!\b(?:St|vs))(?<!\be\.g)(?<!\bi\.e)"
_STOP = rf"(?:[!?…؟।]|{_NO_ABBREVIATION}\.)[\"'”’»)\]]?"
_WIDE_STOP = r"[。！？][」』”]?"
_FINISHED = re.compile(rf"(?:{_STOP}|{_WIDE_STOP})$")
# Where to cut long speech, best first.
_BREAKS = [re.compile(p) for p in (rf"{_STOP} |{_WIDE_STOP}", r"[,;:] |[，、；]", " ")]


@dataclass(slots=True)
class Cue:
    """A piece of speech as a file or a recognizer cut it: a word, a caption, a paragraph."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    opens: bool = False
    """Whether it starts an utterance even if the one before stopped in mid-sentence."""


@dataclass
class Transcript:
    """What the reader of a family of formats found."""

    format: str
    cues: list[Cue]
    notes: list[str] = field(default_factory=list)

    def dialogue(self) -> Dialogue:
        utterances = to_utterances(self.cues)
        return Dialogue(source=Source(format=self.format), utterances=utterances, notes=self.notes)


def ends_sentence(text: str) -> bool:
    return _FINISHED.search(text, max(0, len(text) - 2)) is not None


def to_utterances(cues: Iterable[Cue]) -> list[Utterance]:
    """Join a speaker's cues that stop in mid-sentence, and split long ones at sentences."""
    return [utterance for cue in _joined(cues) for utterance in _split(cue)]


def _joined(cues: Iterable[Cue]) -> Iterator[Cue]:
    held: Cue | None = None
    for cue in cues:
        text = " ".join(cue.text.split())
        if not text:
            continue
        if held and _continues(held, cue):
            held.text += " " + text
            held.start = cue.start if held.start is None else held.start
            held.end = held.end if cue.end is None else cue.end
            continue
        if held:
            yield held
        held = Cue(text, cue.speaker, cue.start, cue.end)
    if held:
        yield held


def _continues(held: Cue, cue: Cue) -> bool:
    if cue.opens or cue.speaker != held.speaker or ends_sentence(held.text):
        return False
    if held.end is not None and cue.start is not None and cue.start - held.end > PAUSE:
        return False
    # Unpunctuated captions never end a sentence. Cutting between cues keeps their real times.
    return len(held.text) + len(cue.text) < LONGEST or (cue.start is None and len(held.text) < 4000)


def _split(cue: Cue) -> Iterator[Utterance]:
    text, at = cue.text, 0
    while at < len(text):
        cut = len(text) if len(text) - at <= LONGEST else _next_cut(text, at)
        start, end = cue.start, cue.end if cut == len(text) else None
        if cue.start is not None and cue.end is not None and cut - at < len(text):
            pace = (cue.end - cue.start) / len(text)
            start = round(cue.start + pace * at, 3) if at else start
            end = round(cue.start + pace * cut, 3) if end is None else end
        yield Utterance(speaker=cue.speaker, text=text[at:cut].strip(), start=start, end=end)
        at = cut


def _next_cut(text: str, at: int) -> int:
    """The best break near the point that gives pieces of even length."""
    left = len(text) - at
    ideal = at + left // -(-left // LONGEST)
    for pattern in _BREAKS:
        if cuts := [found.end() for found in pattern.finditer(text, at + 1, at + LONGEST)]:
            return min(cuts, key=lambda cut: abs(cut - ideal))
    space = text.find(" ", at + LONGEST, at + 4 * LONGEST)
    return ideal if space < 0 else space + 1
