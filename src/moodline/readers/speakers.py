"""Which of the labels that start lines are speakers, and which are words like `Bottom line:`.

Position and recurrence decide. A label's wording counts only where those two leave doubt.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from moodline.readers.cues import ends_sentence
from moodline.readers.notes import listing

# A colon between digits or before a slash belongs to a time or an address.
COLON_LABEL = re.compile(
    r"(?P<name>[^:：]{1,100}?) ?(?:：|:(?![/\\])(?!(?<=\d:)\d))\s*(?P<text>.*)"
)

_LEAD_INS = """
    action actually add advice agenda also and another answer anyway are aside background bad
    basically because besides bonus bottom btw but catch caveat conclusion condition cons context
    correction deadline decision disclaimer edit eg example fact finally first following follows
    fyi goal good here here's hint honestly however i i'm idea important is issue it it's item last
    lastly line link listen look meaning my nb news next note notes now number ok okay one option
    otherwise our plan please plus point problem pros ps question quick quote reason recap remember
    reminder result rule said say says second seriously short so solution source spoiler status step
    story summary takeaway that that's then thing things third this tip tl;dr tldr todo translation
    truth two update verdict wait warning was we well what why words you
"""
LEAD_INS = frozenset(_LEAD_INS.split())
_ROLES = re.compile(r"\b(speaker|caller|member|guest|participant|voice|person|man|woman|user)\b")
_CHAT = re.compile(r"From (.+?)(?: [Tt]o (?:Everyone|.+\((?:Direct Message|[Pp]rivately)\)))")
_ASIDE = re.compile(r"(.+) ([(\[][a-z' ,]+[)\]])")


@dataclass(slots=True)
class Line:
    """A line or caption, which may start with a speaker's label."""

    text: str
    opens: bool = True
    """Whether it starts a paragraph or a caption."""
    start: float | None = None
    end: float | None = None
    label: str | None = None
    speech: str = ""
    """What follows the label."""

    def find_label(self, pattern: re.Pattern[str] = COLON_LABEL) -> re.Match[str] | None:
        found = pattern.fullmatch(self.text)
        if found:
            name = " ".join(found["name"].split())
            name = chat[1] if (chat := _CHAT.fullmatch(name)) else name
            self.label = (name[1:-1] if re.fullmatch(r"\[[^\]]+\]", name) else name) or None
            self.speech = found["text"] or ""
        return found

    @property
    def words(self) -> str:
        return self.text if self.label is None else self.speech


def confirm_labels(lines: list[Line], *, captions: bool = False) -> list[str]:
    """Clear each label that is no speaker. Returns a note on the doubtful ones."""
    _move_asides(lines)
    speakers = _speakers(lines, captions)
    doubtful = []
    for line in lines:
        if line.label is not None and line.label not in speakers:
            if speakers and len(line.label.split()) <= 3 and (line.opens or line.label.istitle()):
                doubtful.append(f"{line.label}:")
            line.label = None
    return [f"Taken as speech, not as a speaker's name: {listing(doubtful)}."] if doubtful else []


def is_phrase(label: str) -> bool:
    """Whether a label is cased like the start of a sentence, as `Good news` is."""
    words = label.split()
    return (
        len(words) > 1
        and words[-1].islower()
        and not re.search(r"[|()\[\]@_/]| - ", label)
        and not _ROLES.fullmatch(words[-1])
    )


def _is_lead_in(label: str) -> bool:
    """Whether a label is made of words with which people introduce a remark."""
    words = label.lower().replace("’", "'").replace(".", "").replace(",", "").split()
    if len(words) == 1:
        return words[0] in LEAD_INS and words[0] not in ("i", "we", "you")
    return is_phrase(label) and (len(words) > 4 or not LEAD_INS.isdisjoint(words))


def _speakers(lines: list[Line], captions: bool) -> set[str]:
    counts = Counter(line.label for line in lines if line.label)
    total = counts.total()
    regulars = {
        label
        for label, count in counts.items()
        if count > 1 and (not _is_lead_in(label) or count >= total / 4)
    }
    # Where the regulars start paragraphs, that is the place for a name. Otherwise any line is.
    known = regulars or {label for label in counts if not _is_lead_in(label)}
    starts = [line.opens for line in lines if line.label in known]
    in_paragraphs = sum(starts) > 0.7 * len(starts) and total < len(lines)
    places = [line for line in lines if line.opens or not in_paragraphs]
    labels = [line.label for line in places if line.label]
    if not labels:
        return set()
    dense = len(labels) >= 0.9 * len(places)
    repeats = sum(one == other for one, other in pairwise(labels))
    if dense and captions and repeats > len(labels) / 10:
        # The exporter names the speaker on every caption, so nothing else can stand there.
        return set(labels)

    turn_ends = [ends_sentence(one.text) for one, other in pairwise(lines) if other.label in known]
    punctuated = sum(turn_ends) > 0.8 * len(turn_ends)
    capitals = len(regulars) > 1 and all(label.isupper() and label[2:] for label in regulars)
    speakers = regulars & set(labels)
    pair = {label for label in counts if label.lower() in ("question", "answer")}
    pair = pair if len(pair) > 1 and len(counts) == len(pair) else set()
    for before, line in zip([None, *lines], lines, strict=False):
        label = line.label
        if not label or label in speakers or (in_paragraphs and not line.opens):
            continue
        if _is_lead_in(label) and label not in pair:
            continue
        wrapped = before and punctuated and not line.opens and not ends_sentence(before.text)
        unlike = is_phrase(label) or (capitals and not label.isupper())
        if dense or not (wrapped or (unlike and before)):
            speakers.add(label)

    # A few scattered labels in a long text are part of that text.
    turns = sum(label in speakers for label in labels)
    share = 0.02 if len(speakers & regulars) > 1 else 0.25
    opening = lines[0].label in speakers and not is_phrase(lines[0].label or "")
    return speakers if opening or (turns > 1 and turns >= share * len(places)) or dense else set()


def _move_asides(lines: list[Line]) -> None:
    """Read `Ann (laughing): no` as Ann's, where Ann speaks elsewhere."""
    labels = {line.label for line in lines}
    for line in lines:
        if line.label and (aside := _ASIDE.fullmatch(line.label)) and aside[1] in labels:
            line.label, line.speech = aside[1], f"{aside[2]} {line.speech}"
