"""The figures of docs/emotions.md: python -m benchmarks.emotions DATA [--emotion-model FOLDER]"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from moodline.dialogue import EMOTIONS, Dialogue, Emotion, Utterance
from moodline.evaluation.corpora import MELD_MERGES, load_meld
from moodline.evaluation.emotions import emotion_scores
from moodline.evaluation.trajectories import labelled_trajectories, merged, trajectory_scores
from moodline.understanding.arcs import find_arcs
from moodline.understanding.emotions.text import TextEmotionRecognizer
from training.emotions.examples import unpunctuated
from training.emotions.labelled import LETTERS, read_labels
from training.emotions.talk import load_talk

HERE = Path(__file__).parent
DAILY_LABELS: dict[str, Emotion] = {
    "0": "neutral",
    "1": "anger",
    "4": "happiness",
    "5": "sadness",
    "6": "surprise",
}
CALM = ["So that's the schedule.", "Mm-hmm.", "It goes to the printer on Friday.", "Okay."] * 3
HEATED = ["You've wrecked it, you idiot!", "I am sick of the lot of you!"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora; see training/README.md")
    parser.add_argument("--emotion-model")
    parser.add_argument("--only", choices=["meld", "dailydialog", "probes", "talk"])
    options = parser.parse_args()
    model = TextEmotionRecognizer(options.emotion_model)
    parts = {
        "meld": lambda: corpus(model, [c.dialogue for c in load_meld(options.data / "meld")]),
        "dailydialog": lambda: corpus(model, list(daily_dialog(options.data / "dailydialog"))),
        "probes": lambda: probes(model),
        "talk": lambda: real_talk(model, load_talk(options.data, "dev")),
    }
    for name in [options.only] if options.only else parts:
        print(name)
        parts[name]()


def inferred(model: TextEmotionRecognizer, dialogue: Dialogue) -> Dialogue:
    result = dialogue.model_copy(deep=True)
    for line, estimate in zip(result.utterances, model.recognize(dialogue), strict=True):
        line.emotion = line.inferred = estimate and estimate.emotion
        line.confidence = estimate and estimate.confidence
    return result


def corpus(model: TextEmotionRecognizer, references: list[Dialogue]) -> None:
    start = time.perf_counter()
    results = [inferred(model, dialogue) for dialogue in references]
    seconds = time.perf_counter() - start
    rows, trajectories = [], []
    for reference, result in zip(references, results, strict=True):
        for given, line in zip(reference.utterances, result.utterances, strict=True):
            if given.emotion:
                label = MELD_MERGES.get(line.emotion, line.emotion)
                rows.append((given.emotion, label, line.certainty))
        arcs = {person.name: [s.emotion for s in person.arc] for person in find_arcs(result)}
        for name, expected in labelled_trajectories(reference).items():
            guesses = merged(arcs[name], MELD_MERGES), ["neutral"]
            trajectories.append([trajectory_scores(expected, guess).lev for guess in guesses])
    truth, found, confidence = map(np.array, zip(*rows, strict=True))
    for title, labels in ("model", list(found)), ("all neutral", ["neutral"] * len(truth)):
        scores = emotion_scores(list(truth), labels)
        print(f"  {title}: weighted F1 {scores.weighted_f1:.3f}, macro F1 {scores.macro_f1:.3f}")
    print("  LEV of arcs {:.3f}, always neutral {:.3f}".format(*np.mean(trajectories, axis=0)))
    right, bins = truth == found, np.minimum(confidence * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, right - confidence)).sum() / len(right)
    print(f"  accuracy {right.mean():.3f}, confidence {confidence.mean():.3f}, ECE {error:.3f}")
    for label in sorted(set(truth)):
        precision, recall = right[found == label].mean(), right[truth == label].mean()
        print(f"  {label}: precision {precision:.2f}, recall {recall:.2f}")
    print(f"  {len(references)} conversations in {seconds:.1f} s")


def daily_dialog(folder: Path) -> Iterator[Dialogue]:
    texts = (folder / "dialogues_validation.txt").read_text("utf-8").splitlines()
    labels = (folder / "dialogues_emotion_validation.txt").read_text("utf-8").splitlines()
    for text, numbers in zip(texts, labels, strict=True):
        turns = zip(text.split("__eou__")[:-1], numbers.split(), strict=True)
        yield Dialogue(
            utterances=[
                Utterance(speaker="AB"[n % 2], text=turn.strip(), emotion=DAILY_LABELS.get(number))
                for n, (turn, number) in enumerate(turns)
            ]
        )


def probes(model: TextEmotionRecognizer) -> None:
    """Plain feelings and their look-alikes, each as one speaker's only line after other talk."""
    rows = (HERE / "emotions-probes.txt").read_text("utf-8").splitlines()
    for title, before, written in [
        ("after calm talk", CALM, str),
        ("after calm talk, unpunctuated", CALM, unpunctuated),
        ("after a quarrel", HEATED, str),
    ]:
        counts = np.zeros((2, 4), int)
        for row in rows:
            lines = [Utterance(speaker="AB"[n % 2], text=written(t)) for n, t in enumerate(before)]
            lines.append(Utterance(speaker="C", text=written(row[2:])))
            result = inferred(model, Dialogue(utterances=lines))
            expected, label = LETTERS[row[0]], result.utterances[-1].emotion
            turning = [stretch.emotion for stretch in find_arcs(result)[-1].turning_points]
            family = MELD_MERGES.get(expected, expected) == MELD_MERGES.get(label, label)
            counts[int(expected != "neutral")] += [1, label == expected, family, bool(turning)]
        for kind, (total, exact, family, turning) in zip(("calm", "plain"), counts, strict=True):
            print(
                f"  {title}, {total} {kind} lines: {exact} right, "
                f"{family} right in five classes, {turning} turning points"
            )


def real_talk(model: TextEmotionRecognizer, talk: dict[str, Dialogue]) -> None:
    """Turning points, each judged by the audit's label for its strongest line."""
    audit = read_labels(HERE / "emotions-audit.txt")
    points = [
        (stretch.emotion, audit.get(name, {}).get(stretch.evidence[0]))
        for name, dialogue in talk.items()
        for person in find_arcs(inferred(model, dialogue))
        for stretch in person.turning_points
    ]
    lines = sum(len(dialogue.utterances) for dialogue in talk.values())
    print(f"  {len(points)} turning points in {lines} lines of {len(talk)} conversations")
    judged = [(emotion, labels) for emotion, labels in points if labels]
    for emotion in EMOTIONS[1:]:
        verdicts = [labels for found, labels in judged if found == emotion]
        right = [labels for labels in verdicts if emotion in labels]
        borderline = sum("neutral" in labels for labels in right)
        print(
            f"  {emotion}: {len(right)} of {len(verdicts)} right, {borderline} of them borderline"
        )


if __name__ == "__main__":
    main()
