"""A face model's accuracy on the fifth of FER2013's validation set that the stand-in never saw.

python benchmarks/face.py fer2013-validation.zip [--face-model NAME]
"""

import argparse
import runpy
from collections import Counter
from pathlib import Path

from sklearn.metrics import accuracy_score, balanced_accuracy_score

from moodline.understanding.emotions.face import DEFAULT_MODEL, FaceModel

RECIPE = runpy.run_path(str(Path(__file__).parents[1] / "training" / "face" / "stand_in.py"))
BATCH = 16

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faces", type=Path)
    parser.add_argument("--face-model", default=DEFAULT_MODEL)
    options = parser.parse_args()

    images, labels = RECIPE["read_faces"](options.faces, held_out=True)
    model = FaceModel(options.face_model)
    found = [
        model.labels[column]
        for first in range(0, len(images), BATCH)
        for column in model.scores(images[first : first + BATCH]).argmax(axis=1)
    ]
    commonest = max(Counter(labels).values()) / len(labels)
    print(f"{len(labels)} faces, {len(set(labels))} classes")
    print(f"accuracy {accuracy_score(labels, found):.3f}; always the commonest {commonest:.3f}")
    unweighted = balanced_accuracy_score(labels, found)
    print(f"unweighted {unweighted:.3f}; chance {1 / len(set(labels)):.3f}")
