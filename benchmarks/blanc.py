"""BLANC-help against the plain algorithm: their values, and the CPU time of each.

python benchmarks/blanc.py AMI_PATH [--utterances N]
"""

import argparse
import time
from collections.abc import Callable, Sequence
from unittest.mock import patch

import torch
from transformers import BertForMaskedLM

from moodline import hub
from moodline.evaluation import bert, blanc_help
from moodline.evaluation.blanc import split_sentences
from moodline.evaluation.corpora import load_ami


def plain_counter() -> Callable[[Sequence[bert.Cloze]], list[int]]:
    """Every input in turn, in float32, with logits for every position."""
    folder = hub.fetch(bert.MODEL, "model.safetensors", "config.json")
    model = BertForMaskedLM.from_pretrained(folder).eval()

    @torch.inference_mode()
    def count(cloze: bert.Cloze) -> int:
        guesses = model(torch.tensor([cloze.tokens])).logits[0].argmax(-1)
        return int((guesses[list(cloze.positions)] == torch.tensor(cloze.answers)).sum())

    return lambda clozes: list(map(count, clozes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ami")
    parser.add_argument("--utterances", type=int, default=20)
    arguments = parser.parse_args()
    meeting = next(one for one in load_ami(arguments.ami) if one.id == "ES2011b")
    lines = meeting.dialogue.utterances[: arguments.utterances]
    sentences = [sentence for line in lines for sentence in split_sentences(line.text)]
    summary = " ".join(split_sentences(meeting.abstract)[:5])

    def measure(name: str) -> None:
        blanc_help("Loading takes time.", "None of it is counted.")
        start = time.process_time()
        value = blanc_help(sentences, summary)
        print(f"{name}: {value:.6f} in {time.process_time() - start:.1f} s of CPU")

    print(f"{len(sentences)} sentences, a summary of {len(summary.split())} words")
    measure("moodline")
    with patch.object(bert, "_has_fast_bfloat16", lambda: False):
        measure("moodline, as on a CPU without bfloat16")
    with patch.object(bert, "count_right", plain_counter()):
        measure("plain")


if __name__ == "__main__":
    main()
