"""Trains the topic boundary model, and prints its cross-validated figures.

python -m training.topics.train DATA
"""

import copy
import random
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from moodline.dialogue import Dialogue, Topic
from moodline.evaluation.corpora import load_ami, load_qmsum
from moodline.evaluation.segmentation import pk, window_diff
from moodline.understanding.scorers import Arrays, sigmoid
from moodline.understanding.sentences import Talk, talk_of
from moodline.understanding.topics.features import boundary_features, usual_length
from moodline.understanding.topics.segmenter import (
    LIMITS,
    choose_openings,
    opening_chances,
    topics_at,
)
from training.topics import sources
from training.topics.fitting import (
    CueTable,
    common_words,
    fit_forest,
    fit_network,
    parse_arguments,
    save,
    thinned,
)

FOLDS = 4
SHORT = ("chats", "joined", "requests")
# How much a boundary of each corpus counts. Short dialogues have many more of them.
WEIGHT = {
    "ami": 1,
    "icsi": 1,
    "committee": 1,
    "consultations": 1,
    "chats": 0.2,
    "joined": 0.4,
    "requests": 0.5,
}
# Each cue: whether it is learned from the short dialogues, and the words around a boundary at
# which its sentences begin. The first must be the one that opens a meeting's topics.
CUES = ((False, (0, 12)), (False, (-20, -1)), (True, (0, 0)), (True, (-10, -1)))


@dataclass
class Example:
    corpus: str
    fold: int
    talk: Talk
    topics: list[Topic]

    @classmethod
    def of(cls, corpus: str, group: str, dialogue: Dialogue) -> Example:
        """Dialogues of one group, which share people or text, fall in one fold."""
        return cls(corpus, zlib.crc32(group.encode()) % FOLDS, talk_of(dialogue), dialogue.topics)

    def openings(self) -> np.ndarray:
        """The first sentence of each topic but the first."""
        found = np.unique(
            np.searchsorted(self.talk.begins_in, [topic.first for topic in self.topics[1:]])
        )
        return found[(found > 0) & (found < len(self.talk))]

    def near_openings(self, earliest: int, latest: int) -> np.ndarray:
        """1 for the sentences that begin within this range of words from a boundary."""
        offsets = self.talk.starts[:, None] - self.talk.starts[self.openings()]
        return ((offsets >= earliest) & (offsets <= latest)).any(axis=1).astype(np.float32)

    def targets(self) -> np.ndarray:
        """Each boundary, spread over the sentences close to it, since its place is a judgement."""
        offsets = self.talk.starts[:, None] - self.talk.starts[self.openings()]
        nearness = np.exp(-np.abs(offsets) / (usual_length(self.talk.total) / 100))
        return np.minimum((nearness / nearness.sum(axis=0)).sum(axis=1), 1)


def load_examples(data: Path) -> list[Example]:
    examples = [
        Example.of("ami", meeting.id[:6], meeting.dialogue)
        for meeting in load_ami(data / "ami.zip", "train")
        if meeting.dialogue.topics
    ]
    for meeting in load_qmsum(data / "qmsum.zip", "train"):
        corpus = "icsi" if meeting.id.startswith("Academic") else "committee"
        examples.append(Example.of(corpus, meeting.id, meeting.dialogue))
    for dialogue in sources.labelled_consultations(data / "primock57.zip", "train"):
        examples.append(Example.of("consultations", dialogue.source.name, dialogue))
    for number, chat in enumerate(sources.segmented_chats(data / "dialseg/tiage.json", "train")):
        examples.append(Example.of("chats", str(number), chat))
    rng = random.Random(0)
    written = (
        ("joined", sources.written_dialogues(), 140),
        ("requests", sources.written_requests(), 40),
    )
    for corpus, dialogues, per_fold in written:
        for fold in list(range(FOLDS)) * per_fold:
            joined = sources.joined(dialogues[fold::FOLDS], rng)
            examples.append(Example(corpus, fold, talk_of(joined), joined.topics))
    return examples


def fit_projection(examples: list[Example], size: int = 192) -> np.ndarray:
    """The embedding's main directions, partly whitened so that conversational style counts less."""
    moments: dict[str, np.ndarray] = {}
    for example in examples:
        vectors = example.talk.vectors[example.talk.lengths > 5]
        moments[example.corpus] = moments.get(example.corpus, 0) + vectors.T @ vectors
    spread, directions = np.linalg.eigh(sum(each / np.trace(each) for each in moments.values()))
    return (directions[:, -size:] * (spread[-size:] / spread[-1]) ** -0.35).astype(np.float32)


def fit_cues(examples: list[Example]) -> tuple[Arrays, list[np.ndarray]]:
    """Cues for opening and closing a topic, and each example's cues from the other folds."""
    corpora = [[each.talk for each in examples if each.corpus == name] for name in WEIGHT]
    talks = [example.talk for example in examples]
    table = CueTable(talks, common_words(corpora, 20), fewest=8)
    sizes = [len(talk) for talk in talks]
    folds = np.repeat([example.fold for example in examples], sizes)
    short = np.repeat([example.corpus in SHORT for example in examples], sizes)
    rng = np.random.default_rng(0)
    fits, unseen = [], []
    for in_short, words in CUES:
        labels = np.concatenate([example.near_openings(*words) for example in examples])
        weights = (short == in_short) * thinned(labels, 0.5 if in_short else 0.2, rng)
        fitted, logits = table.fit_by_folds(folds, labels, weights, penalty=6, meaning=1.4)
        fits.append(fitted)
        unseen.append(logits)
    return table.arrays(fits), np.split(np.stack(unseen, axis=1), np.cumsum(sizes)[:-1])


def stripped(talk: Talk, *, speakers: bool) -> Talk:
    """The same sentences without times, and without speakers unless they are kept."""
    bare = copy.copy(talk)
    bare.utterances = [line._replace(start=None) for line in talk.utterances]
    if not speakers:
        bare.speakers = np.zeros(len(talk), np.int64)
    return bare


def boundary_table(examples: list[Example], cues: list[np.ndarray], projection: np.ndarray):
    """Features, targets, weights and folds, with each dialogue as it is and stripped."""
    rng = np.random.default_rng(0)
    parts = []
    for example, own_cues in zip(examples, cues, strict=True):
        talk, targets = example.talk, example.targets()
        forms = talk, stripped(talk, speakers=True), stripped(talk, speakers=False)
        for form, weight in zip(forms, (0.55, 0.2, 0.25), strict=True):
            # Long dialogues are nearly all easy negatives, so a sample of those will do.
            telling = 20 * targets + 6 * sigmoid(own_cues[:, 0])
            kept = np.clip(telling, min(35 / usual_length(talk.total), 0.6), 1)
            rows = rng.random(len(talk)) < kept
            features = boundary_features(form, own_cues, projection)[rows]
            weights = weight * WEIGHT[example.corpus] / kept[rows]
            parts.append((features, targets[rows], weights, np.full(rows.sum(), example.fold)))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def report(examples: list[Example], chances: list[np.ndarray], limits: tuple[float, float]) -> str:
    scores: dict[str, list] = {}
    for example, own in zip(examples, chances, strict=True):
        found = topics_at(example.talk, choose_openings(example.talk, own, *limits))
        row = pk(example.topics, found), window_diff(example.topics, found)
        scores.setdefault(example.corpus, []).append((*row, len(found), len(example.topics)))
    means = {corpus: np.mean(rows, axis=0) for corpus, rows in scores.items()}
    return "  ".join(
        f"{corpus} {m[0]:.3f}/{m[1]:.3f} x{m[2] / m[3]:.2f}" for corpus, m in means.items()
    )


def fit_boundaries(features: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> Arrays:
    network = fit_network("boundary", features, targets, weights)
    return {**network, **fit_forest(features, targets, weights)}


def main() -> None:
    data, output = parse_arguments(__doc__)
    examples = load_examples(data)
    projection = fit_projection(examples)
    cue_arrays, cues = fit_cues(examples)
    features, targets, weights, folds = boundary_table(examples, cues, projection)
    models = fit_boundaries(features, targets, weights)
    save("topics", {**cue_arrays, **models, "projection": projection}, output)

    others = [fit_boundaries(features, targets, weights * (folds != n)) for n in range(FOLDS)]
    chances = [
        opening_chances(others[each.fold], boundary_features(each.talk, own, projection))
        for each, own in zip(examples, cues, strict=True)
    ]
    print("Cross-validated Pk/WindowDiff, and the topic count against the reference's")
    for needed in (0.35, 0.41, LIMITS["normal"][0], 0.53):
        print(f"{needed:.2f}", report(examples, chances, (needed, LIMITS["normal"][1])))


if __name__ == "__main__":
    main()
