import csv
import subprocess
import sys
from pathlib import Path

import moodline

ROOT = Path(__file__).parents[2]


def recipe(rows, folder, *options):
    table = folder / "labels.csv"
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("speaker", "text", "emotion"), *rows])
    command = [
        sys.executable,
        "-m",
        "training.emotions.own",
        table,
        "-o",
        folder / "mine",
        *options,
    ]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_model_learns_a_users_labels_and_keeps_what_it_knew(tmp_path):
    pair = [
        ("A", "I will escalate ticket {}.", "frustration"),
        ("B", "It is in bay {}.", "neutral"),
    ]
    rows = [(name, text.format(n), label) for n in range(50) for name, text, label in pair]
    assert recipe(rows, tmp_path, "--epochs", "5").returncode == 0
    texts = ["I will escalate ticket 400.", "It is in bay 400.", "I miss her so much, I'm so sad."]
    talk = moodline.Dialogue(utterances=[moodline.Utterance(text=text) for text in texts])

    def labels(**options):
        return [line.emotion for line in moodline.analyze(talk, **options).utterances]

    assert labels() == ["neutral", "neutral", "sadness"]
    assert labels(emotion_model=str(tmp_path / "mine")) == ["frustration", "neutral", "sadness"]


def test_too_few_labels_are_refused(tmp_path):
    result = recipe([("A", "Hello.", "neutral"), ("B", "Go away!", "anger")], tmp_path)
    assert result.returncode == 2
    assert "Found 2 lines" in result.stderr
    assert not (tmp_path / "mine").exists()
