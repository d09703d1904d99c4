"""The dialogues that line scores learn from, and what is known of each sentence."""

import hashlib
import random
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from moodline.dialogue import Dialogue, Utterance
from moodline.evaluation.corpora import Conversation, load_ami, load_qmsum
from moodline.understanding.salience import best_per_line
from moodline.understanding.sentences import Talk, talk_of
from training.topics import sources

FOLDS = 4
_DATA = Path(__file__).parent / "data"


@dataclass
class Example:
    corpus: str
    fold: int
    talk: Talk
    meeting: Conversation | None = None

    def linked(self, field: str) -> np.ndarray:
        """Per sentence: 1 where AMI links its line, 0 where not, and NaN where unknown."""
        if not self.meeting or not self.meeting.extract:
            return np.full(len(self.talk), np.nan)
        holders = np.array([sentence.holder for sentence in self.talk.sentences])
        longest = best_per_line(self.talk, self.talk.lengths)[holders]
        inside = np.isin(holders, getattr(self.meeting, field))
        # The "okay" that opens a linked line is not why it was linked.
        return np.where(inside & (self.talk.lengths < longest / 2), np.nan, inside)

    def labels(self) -> list[str]:
        """Per sentence: decision, action, neither, unclear, or "" where it has no label."""
        return [_labels().get(fingerprint(sentence.text), "") for sentence in self.talk.sentences]


def fingerprint(text: str) -> str:
    """Names a corpus's sentence without quoting it."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def load_examples(data: Path, split: str = "train") -> list[Example]:
    def fold(group: object) -> int:
        return zlib.crc32(str(group).encode()) % FOLDS

    examples = [
        Example("ami", fold(meeting.id[:6]), talk_of(meeting.dialogue), meeting)
        for meeting in load_ami(data / "ami.zip", split)
    ]
    for meeting in load_qmsum(data / "qmsum.zip", split):
        examples.append(
            Example(meeting.id.split("-")[0], fold(meeting.id), talk_of(meeting.dialogue))
        )
    others = {
        "consultations": sources.consultations(data / "primock57.zip", split),
        "chats": sources.segmented_chats(data / "dialseg/tiage.json", split),
        "written": _hosted(sources.written_dialogues()) if split == "train" else [],
    }
    for corpus, dialogues in others.items():
        examples += [Example(corpus, fold(n), talk_of(each)) for n, each in enumerate(dialogues)]
    return [example for example in examples if example.talk]


def _written_lines() -> dict[str, str]:
    return {
        line: label
        for label in ("decision", "action", "neither")
        for line in (_DATA / f"{label}.txt").read_text("utf-8").splitlines()
    }


def _hosted(dialogues: list[Dialogue]) -> list[Dialogue]:
    """The dialogues with the written lines dropped in, which gives each line a context."""
    rng = random.Random(0)
    for line in _written_lines():
        host = rng.choice(dialogues).utterances
        host.insert(rng.randint(1, len(host)), Utterance(speaker=rng.choice("AB"), text=line))
    return dialogues


@cache
def _labels() -> dict[str, str]:
    labels = dict(row.split("\t") for row in (_DATA / "labels.tsv").read_text().splitlines())
    for line, label in _written_lines().items():
        talk = talk_of(Dialogue(utterances=[Utterance(text=line)]))
        labels[fingerprint(talk.sentences[talk.lengths.argmax()].text)] = label
    return labels
