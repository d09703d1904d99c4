"""Fit a small face model, to run the face signal where the default model can't be downloaded.

    python training/face/stand_in.py FACES.zip FOLDER

FACES.zip has one folder of images per emotion. FOLDER can be given to --face-model. It takes on
the licence of the images, which is why no such model comes with Moodline.
"""

import argparse
import zipfile
import zlib
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegressionCV
from transformers import AutoModelForImageClassification
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from moodline.media.models import model_folder

BACKBONE = "facebook/dinov2-small"
SIDE = 112
BATCH = 32


def read_faces(archive: Path, *, held_out: bool) -> tuple[list[Image.Image], list[str]]:
    """The images and their labels. A fifth is held out for benchmarks/face.py."""
    with zipfile.ZipFile(archive) as folder:
        names = [
            name
            for name in folder.namelist()
            if name.endswith((".jpg", ".png")) and (zlib.crc32(name.encode()) % 5 == 0) == held_out
        ]
        images = [Image.open(folder.open(name)).convert("L").convert("RGB") for name in names]
    return images, [Path(name).parent.name for name in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faces", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--bf16", action="store_true", help="faster on CPUs that have it")
    options = parser.parse_args()

    images, labels = read_faces(options.faces, held_out=False)
    folder = model_folder(BACKBONE)
    size = {"height": SIDE, "width": SIDE}
    prepare = AutoImageProcessor.from_pretrained(folder, size=size, do_center_crop=False)
    names = dict(enumerate(sorted(set(labels))))
    model = AutoModelForImageClassification.from_pretrained(folder, id2label=names)

    head, model.classifier = model.classifier, torch.nn.Identity()
    with torch.no_grad(), torch.autocast("cpu", enabled=options.bf16):
        batches = (images[first : first + BATCH] for first in range(0, len(images), BATCH))
        rows = [model(**prepare(batch, return_tensors="pt")).logits.float() for batch in batches]
    fitted = LogisticRegressionCV(
        Cs=np.logspace(-3, -2, 3),
        cv=3,
        scoring="neg_log_loss",
        class_weight="balanced",
        max_iter=300,
    ).fit(torch.cat(rows).numpy(), labels)
    head.load_state_dict(
        {"weight": torch.tensor(fitted.coef_), "bias": torch.tensor(fitted.intercept_)}
    )
    model.classifier = head
    model.save_pretrained(options.output)
    prepare.save_pretrained(options.output)


if __name__ == "__main__":
    main()
