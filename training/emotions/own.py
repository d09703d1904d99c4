"""Train an emotion model on your own labels: python -m training.emotions.own TABLE -o FOLDER"""

import argparse
import random
from pathlib import Path

import torch
from babel import Locale

import moodline
from moodline.errors import InputError, MoodlineError
from moodline.files import replacing
from moodline.understanding.emotions.text import HEAD, SHIPPED, Head
from training.emotions import export, labelled
from training.emotions.encoder import Encoder, fine_tune
from training.emotions.examples import Conversation, Example, held_out
from training.emotions.head import add_head

LEAST_LINES = 50
# A small table gets more epochs, up to about this many lines in all.
LEAST_TRAINING_LINES = 1000
# Lines of the shipped model's data in each epoch, so that a narrow table doesn't erase the rest.
REPLAYED_LINES = 300
CALIBRATION_SHARE = 0.12
# Longer conversations are cut, so that even a single one leaves a part to calibrate on.
PIECE_LINES = 25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+", help="files with text and emotion columns")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--epochs", type=int, choices=range(1, 21), metavar="1-20")
    parser.add_argument("--base", help="a BERT-type encoder to start from, not the shipped model")
    parser.add_argument("--language", nargs="+", default=["English"], help="such as German")
    options = parser.parse_args()
    try:
        train(options.tables, options.output, options.epochs, options.base, options.language)
    except MoodlineError as error:
        parser.exit(error.exit_status, f"{error}\n")
    print(f"Use it with --emotion-model {options.output}")


def train(
    tables: list[Path], output: Path, epochs: int | None, base: str | None, languages: list[str]
) -> None:
    if output.exists():
        raise InputError(f"{output} exists already. Name a new folder.")
    if unknown := set(languages) - set(Locale("en").languages.values()):
        raise InputError(f"{unknown.pop()!r} is not a language's English name, such as German.")
    if base is None and languages != ["English"]:
        raise InputError("The shipped model knows only English. Name an encoder with --base.")
    rng = random.Random(0)
    torch.manual_seed(0)
    seen, unseen = held_out(_pieces(tables), CALIBRATION_SHARE, rng)
    lines = [line for piece in seen for line in piece if line.labels]
    schedule = [lines] * (epochs or max(2, min(10, LEAST_TRAINING_LINES // len(lines))))
    if base is None:
        known = [line for conversation in labelled.written() for line in conversation]
        schedule = [lines + rng.sample(known, min(len(lines), REPLAYED_LINES)) for _ in schedule]
        encoder, prior = Encoder(), Head.model_validate_json((SHIPPED / HEAD).read_bytes())
        export.restore(encoder, SHIPPED)
    else:
        encoder, prior = Encoder(base), None
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as draft:
        fine_tune(encoder, schedule, 6e-5, rng)
        export.save(encoder, draft, restored=base is None)
        add_head(draft, unseen, languages, prior)


def _pieces(tables: list[Path]) -> list[Conversation]:
    """Runs of lines. Labels that a model inferred and nobody corrected are not learned from."""
    pieces: list[Conversation] = []
    for table in tables:
        for dialogue in moodline.read_all(table):
            lines = [
                Example(
                    u.text, (u.emotion,) if u.emotion and u.origin != "inferred" else (), u.speaker
                )
                for u in dialogue.utterances
            ]
            pieces += [lines[at : at + PIECE_LINES] for at in range(0, len(lines), PIECE_LINES)]
    count = sum(bool(line.labels) for piece in pieces for line in piece)
    if count < LEAST_LINES:
        raise InputError(
            f"Found {count} lines with a given or corrected emotion; training needs {LEAST_LINES}."
        )
    rest = sum(map(len, pieces)) - count
    print(f"{count} lines have one of the seven emotions; {rest} others serve only as context.")
    return [piece for piece in pieces if any(line.labels for line in piece)]


if __name__ == "__main__":
    main()
