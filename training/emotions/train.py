"""Rebuild the shipped emotion model: python -m training.emotions.train DATA"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import torch

from moodline.understanding.emotions.text import SHIPPED
from training.emotions import export, labelled, public
from training.emotions.encoder import Encoder, fine_tune
from training.emotions.examples import Conversation, Example, held_out
from training.emotions.head import add_head

EPOCHS = 3
# Lines of each epoch that keep the public labels' vocabulary of feelings alive.
REPLAYED_LINES = 1000
# Nearly all real talk is calm, and the lines that looked otherwise are labelled.
PRESUMED_NEUTRAL_LINES = 4000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora; see training/README.md")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    parser.add_argument("--checkpoint", type=Path, help="keep the first stage here, or reuse it")
    options = parser.parse_args()

    torch.manual_seed(0)
    encoder = Encoder()
    comments = public.goemotions(options.data / "goemotions", random.Random(0))
    if options.checkpoint and options.checkpoint.exists():
        encoder.load_state_dict(torch.load(options.checkpoint))
    else:
        fine_tune(encoder, [comments + public.xed(options.data / "xed")], 1.5e-4, random.Random(0))
        if options.checkpoint:
            torch.save(encoder.state_dict(), options.checkpoint)

    rng = random.Random(0)
    written, unseen_written = held_out(labelled.written(), 1 / 6, rng)
    talk, unseen_talk = held_out(labelled.real_talk(options.data), 1 / 5, rng)
    conversations = [*written, *talk, labelled.subtitles(options.data, rng)]
    fine_tune(encoder, [_epoch(conversations, comments, rng) for _ in range(EPOCHS)], 8e-5, rng)
    export.save(encoder, options.output)
    add_head(options.output, unseen_written + unseen_talk, ["English"])


def _epoch(
    conversations: list[Conversation], comments: list[Example], rng: random.Random
) -> list[Example]:
    lines = [line for conversation in conversations for line in conversation]
    # Two labels mark a borderline case. Drawing one teaches the model to doubt it.
    drawn = [replace(line, labels=(rng.choice(line.labels),)) for line in lines if line.labels]
    rest = list(dict.fromkeys(line.text for line in lines if not line.labels))
    calm = [Example(text, ("neutral",)) for text in rng.sample(rest, PRESUMED_NEUTRAL_LINES)]
    feelings = [comment for comment in comments if "neutral" not in comment.labels]
    return drawn + calm + rng.sample(feelings, REPLAYED_LINES)


if __name__ == "__main__":
    main()
