"""Trains the scores for important lines, decisions and actions, and prints cross-validated figures.

    python -m training.salience.train DATA
"""

import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from moodline.dialogue import Dialogue, Utterance
from moodline.evaluation.corpora import Conversation, load_ami, load_qmsum
from moodline.understanding.salience import KINDS, best_per_line, sentence_features
from moodline.understanding.scorers import network_logits, sigmoid
from moodline.understanding.sentences import Spoken, Talk
from training.topics import sources
from training.topics.fitting import CueTable, common_words, fit_network, parse_arguments, save, thinned

FOLDS = 4
OWN_DATA = Path(__file__).parent / "data"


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


def fingerprint(sentence: Spoken) -> str:
    """Names a corpus's sentence without quoting it."""
    return hashlib.sha256(sentence.text.encode()).hexdigest()[:10]


def load_examples(data: Path, split: str = "train") -> list[Example]:
    def fold(group: object) -> int:
        return zlib.crc32(str(group).encode()) % FOLDS

    examples = [
        Example("ami", fold(meeting.id[:6]), Talk(meeting.dialogue), meeting)
        for meeting in load_ami(data / "ami.zip", split)
    ]
    for meeting in load_qmsum(data / "qmsum.zip", split):
        examples.append(Example(meeting.id.split("-")[0], fold(meeting.id), Talk(meeting.dialogue)))
    others = {
        "consultations": sources.consultations(data / "primock57.zip", split),
        "chats": sources.segmented_chats(data / "dialseg/tiage.json", split),
        "written": sources.written_dialogues() if split == "train" else [],
    }
    for corpus, dialogues in others.items():
        examples += [Example(corpus, fold(n), Talk(each)) for n, each in enumerate(dialogues)]
    return [example for example in examples if example.talk]


def written_lines() -> list[Example]:
    """Model-written lines, each a dialogue of its own. The corpus is the label."""
    return [
        Example(kind, number % FOLDS, Talk(Dialogue(utterances=[Utterance(text=line)])))
        for kind in ("decision", "action", "neither")
        for number, line in enumerate((OWN_DATA / f"{kind}.txt").read_text("utf-8").splitlines())
    ]
