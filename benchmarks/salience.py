"""Line scores on dev data, beside unsupervised choices.

python -m benchmarks.salience DATA
"""

import argparse
import json
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from moodline.dialogue import Dialogue, Utterance
from moodline.evaluation.corpora import Conversation, load_ami, load_meld, load_qmsum
from moodline.understanding import salience
from moodline.understanding.sentences import WORD, talk_of
from moodline.understanding.topics.phrases import is_grammar
from training.salience.examples import fingerprint
from training.topics import sources

AUDIT = Path(__file__).with_name("salience-audit.tsv")
THRESHOLDS = {"decision": salience.DECISION_THRESHOLD, "action": salience.ACTION_THRESHOLD}


def lengths(dialogue: Dialogue) -> np.ndarray:
    return np.array([len(line.text.split()) for line in dialogue.utterances])


def centrality(dialogue: Dialogue) -> np.ndarray:
    talk = talk_of(dialogue)
    return salience.best_per_line(talk, talk.vectors @ ((talk.lengths - 1) @ talk.vectors))


CHOICES: dict[str, Callable[[Dialogue], np.ndarray]] = {
    "random": lambda dialogue: np.random.default_rng(0).random(len(dialogue.utterances)),
    "longest": lengths,
    "most central": centrality,
    "learned": lambda dialogue: salience.score_lines(dialogue).importance,
}


def top_lines(dialogue: Dialogue, scores: np.ndarray, share: float) -> np.ndarray:
    """The best lines, until they hold this share of the words."""
    order, words = np.argsort(-scores, kind="stable"), lengths(dialogue)
    return order[: np.searchsorted(np.cumsum(words[order]), share * words.sum()) + 1]


def word_overlap(dialogue: Dialogue, scores: np.ndarray, summary: str) -> float:
    """F1 of content words between a quarter of the dialogue and its reference summary."""
    chosen = " ".join(dialogue.utterances[i].text for i in top_lines(dialogue, scores, 0.25))
    found, wanted = (
        {word for word in WORD.findall(text.lower()) if not is_grammar(word)}
        for text in (chosen, summary)
    )
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def summarized(data: Path) -> dict[str, list[tuple[Dialogue, str]]]:
    with zipfile.ZipFile(data / "primock57.zip") as archive:
        consultations = [
            (each, json.loads(archive.read(f"notes/{each.source.name}.json"))["note"])
            for split in ("train", "dev")
            for each in sources.consultations(data / "primock57.zip", split)
        ]
    chats = []
    for row in map(json.loads, (data / "dialogsum/dialogsum.dev.jsonl").read_bytes().splitlines()):
        turns = (line.partition(": ") for line in row["dialogue"].splitlines())
        lines = [Utterance(speaker=speaker, text=text) for speaker, _, text in turns]
        chats.append((Dialogue(utterances=lines), row["summary"]))
    return {"PriMock57": consultations, "DialogSum": chats}


def importance(data: Path, meetings: list[Conversation]) -> None:
    rows: dict[str, list] = {name: [] for name in CHOICES}
    stated, true = [], []
    for meeting in meetings:
        dialogue = meeting.dialogue
        truth = np.isin(np.arange(len(dialogue.utterances)), meeting.extract)
        for name, choice in CHOICES.items():
            scores = choice(dialogue)
            top = top_lines(dialogue, scores, 0.25)
            overlap = word_overlap(dialogue, scores, meeting.abstract)
            rows[name].append([average_precision_score(truth, scores), truth[top].mean(), overlap])
        stated.extend(scores)
        true.extend(truth)
    print(
        "AMI: average precision, share of the top lines in the extract, overlap with the abstract"
    )
    for name in CHOICES:
        print(f"  {name:13}", np.mean(rows[name], axis=0).round(3))
    bins = np.digitize(stated, [0.2, 0.4, 0.6, 0.8])
    means = (np.bincount(bins, each) / np.bincount(bins) for each in (stated, true))
    print("  calibration, stated and true:", *(each.round(2) for each in means))
    for corpus, pairs in summarized(data).items():
        overlaps = [
            [word_overlap(d, c(d), summary) for c in CHOICES.values()] for d, summary in pairs
        ]
        print(
            f"{corpus}: overlap",
            dict(zip(CHOICES, np.mean(overlaps, axis=0).round(3).tolist(), strict=True)),
        )


def listed(dialogue: Dialogue) -> dict[str, np.ndarray]:
    scores = salience.score_lines(dialogue)
    return {
        kind: np.flatnonzero(getattr(scores, kind) >= least) for kind, least in THRESHOLDS.items()
    }


def outcomes(data: Path, meetings: list[Conversation]) -> None:
    """Listed decisions and actions, judged by model-made labels and by AMI's links."""
    audit = dict(row.split("\t") for row in AUDIT.read_text().splitlines())
    corpora = {
        "AMI": [meeting.dialogue for meeting in meetings],
        "QMSum": [meeting.dialogue for meeting in load_qmsum(data / "qmsum.zip", "dev")],
        "PriMock57": sources.consultations(data / "primock57.zip", "dev"),
        "DialogSum": [dialogue for dialogue, _ in summarized(data)["DialogSum"]],
        "TIAGE": sources.segmented_chats(data / "dialseg/tiage.json", "dev"),
        "MELD": [each.dialogue for each in load_meld(data / "meld", "dev")],
    }
    for name, dialogues in corpora.items():
        verdicts: dict[str, Counter[str]] = {kind: Counter() for kind in THRESHOLDS}
        for dialogue in dialogues:
            for kind, lines in listed(dialogue).items():
                verdicts[kind].update(
                    audit.get(fingerprint(dialogue.utterances[i].text), "unlabelled") for i in lines
                )
        print(f"{name}, {len(dialogues)} dialogues:", {k: dict(v) for k, v in verdicts.items()})
    found = [listed(meeting.dialogue) for meeting in meetings]
    for kind in THRESHOLDS:
        links = [getattr(meeting, f"{kind}_lines") for meeting in meetings]
        hits = sum(
            np.isin(own[kind], linked).sum() for own, linked in zip(found, links, strict=True)
        )
        print(f"AMI links {sum(map(len, links))} lines to its {kind}s; {hits} of them are listed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/topics.md")
    data = parser.parse_args().data
    meetings = [meeting for meeting in load_ami(data / "ami.zip", "dev") if meeting.extract]
    importance(data, meetings)
    outcomes(data, meetings)


if __name__ == "__main__":
    main()
