"""Loaders for public corpora. Each yields `Conversation`s one at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from moodline.dialogue import Emotion
from moodline.errors import InputError
from moodline.evaluation.corpora.ami import load_ami
from moodline.evaluation.corpora.conversation import Conversation, Location
from moodline.evaluation.corpora.iemocap import load_iemocap
from moodline.evaluation.corpora.meld import MELD_MERGES, load_meld
from moodline.evaluation.corpora.qmsum import load_qmsum

__all__ = [
    "CORPORA",
    "MELD_MERGES",
    "Conversation",
    "Corpus",
    "find_corpus",
    "load_ami",
    "load_iemocap",
    "load_meld",
    "load_qmsum",
]


@dataclass(frozen=True)
class Corpus:
    load: Callable[[Location, str], Iterator[Conversation]]
    merges: Mapping[Emotion, Emotion] = field(default_factory=dict)
    """Emotions that the corpus's labels don't tell apart."""


CORPORA = {
    "ami": Corpus(load_ami),
    "iemocap": Corpus(load_iemocap),
    "meld": Corpus(load_meld, MELD_MERGES),
    "qmsum": Corpus(load_qmsum),
}


def find_corpus(name: str) -> Corpus:
    if name.lower() not in CORPORA:
        raise InputError(f"Unknown corpus {name!r}. Choose from: {', '.join(CORPORA)}.")
    return CORPORA[name.lower()]
