"""How well emotion is heard.

python benchmarks/voice.py acted RAVDESS_FOLDER      the recipe, and the shipped model
python benchmarks/voice.py calm RECORDING...         lines that the voice turns from neutral
"""

import argparse
import runpy
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score

import moodline
from moodline.dialogue import Dialogue, Utterance
from moodline.understanding.emotions.fusion import fuse
from moodline.understanding.emotions.fusion_rules import beliefs, from_baseline
from moodline.understanding.emotions.text import TextEmotionRecognizer
from moodline.understanding.emotions.voice_models import SHIPPED

RECIPE = runpy.run_path(str(Path(__file__).parents[1] / "training" / "voice" / "train.py"))
RAVDESS = ["neutral", "calm", "happiness", "sadness", "anger", "fear", "disgust", "surprise"]
STATEMENTS = ["Kids are talking by the door.", "Dogs are sitting by the door."]
# Training and test share a corpus here, so the head needs less restraint than the shipped one.
PENALTY = 0.5


def print_accuracy(title: str, scores, names, labels, actors) -> None:
    relative = from_baseline(scores, actors.tolist(), list(names).index("neutral"))
    alone, based = (balanced_accuracy_score(labels, names[s.argmax(1)]) for s in (scores, relative))
    print(
        f"{title}: each clip alone {alone:.3f}, against its speaker's baseline {based:.3f}, "
        f"chance {1 / len(names):.3f}"
    )


def acted(options: argparse.Namespace) -> None:
    paths = sorted(options.paths[0].rglob("03-01-*"))
    fields = np.array([[int(part) for part in path.stem.split("-")] for path in paths])
    labels, actors = np.array(RAVDESS)[fields[:, 2] - 1], fields[:, 6]
    features = RECIPE["extract"](map(RECIPE["load"], paths), options.features, options.bf16)

    scores = RECIPE["held_out_scores"](features, labels, actors, PENALTY)
    print_accuracy("recipe, 8 classes, unseen actors", scores, np.unique(labels), labels, actors)

    head = np.load(SHIPPED)
    names, scores = head["labels"], features @ head["weights"] + head["bias"]
    shared = np.isin(labels, names)
    for title, rows in (("all actors", shared), ("actors 9 and up", shared & (actors > 8))):
        print_accuracy(f"shipped, {title}", scores[rows], names, labels[rows], actors[rows])

    text = TextEmotionRecognizer()
    words = [text.probabilities(Dialogue(utterances=[Utterance(text=s)]))[0] for s in STATEMENTS]
    clips = dict(enumerate(scores[shared]))
    alone = [beliefs({0: row}, names.tolist(), [None])[0] for row in clips.values()]
    together = beliefs(clips, names.tolist(), actors[shared].tolist()).values()
    for title, heard in (("each clip alone", alone), ("against baselines", together)):
        print(f"final labels of the same neutral words, {title}:")
        final = [
            fuse(words[statement - 1], {"voice": belief}).emotion
            for statement, belief in zip(fields[shared, 4], heard, strict=True)
        ]
        for name in names:
            given = Counter(np.array(final)[labels[shared] == name].tolist())
            print(f"  acted {name}: {dict(given.most_common())}")


def calm(options: argparse.Namespace) -> None:
    counts = Counter()
    for path in options.paths:
        for line in moodline.analyze(path, signals=("text", "voice")).utterances:
            likeliest = {role: max(said, key=said.get) for role, said in line.signals.items()}
            counts["lines"] += 1
            counts["judged by voice"] += "voice" in likeliest
            counts["not neutral by voice alone"] += likeliest.get("voice", "neutral") != "neutral"
            if likeliest.get("text") == "neutral":
                counts["neutral by text"] += 1
                counts["turned by voice"] += line.emotion != "neutral"
    print(dict(counts))
    print(f"turned: {counts['turned by voice'] / counts['neutral by text']:.1%}")


if __name__ == "__main__":
    measures = {"acted": acted, "calm": calm}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--features", type=Path, help="an .npy file to keep the features in")
    parser.add_argument("--bf16", action="store_true", help="faster on CPUs that have it")
    arguments = parser.parse_args()
    measures[arguments.measure](arguments)
