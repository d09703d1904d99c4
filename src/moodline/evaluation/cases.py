"""One system's output for one conversation, beside what it is scored against."""

from collections.abc import Iterable
from dataclasses import dataclass

from moodline.dialogue import Dialogue, Sentence
from moodline.report import Report


@dataclass(frozen=True, kw_only=True)
class Case:
    reference: Dialogue
    """The conversation, with whatever emotions and topics count as true."""
    summary: str | None = None
    """The system's prose. None where it wrote none, as after `analyze`."""
    analysis: Dialogue | None = None
    """The system's own emotions and topics, where they are to be scored."""
    abstract: str = ""
    """A reference summary."""
    name: str = ""


def prose(sentences: Iterable[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def summary_of(dialogue: Dialogue) -> str | None:
    """The prose of a report's main summary."""
    return prose(dialogue.summary) or None if isinstance(dialogue, Report) else None
