"""Topic segmentation on dev data: accuracy beside a trivial baseline, steadiness, and speed.

python -m benchmarks.topics DATA [--only accuracy|formats|speed]
"""

import argparse
import itertools
import re
import resource
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from moodline.dialogue import Dialogue, Span, Utterance
from moodline.evaluation.corpora import load_ami, load_qmsum
from moodline.evaluation.segmentation import pk, window_diff
from moodline.understanding.topics import LearnedSegmenter
from moodline.understanding.topics.titles import keyword_titles
from training.topics import sources

Lines = list[Utterance]


def print_accuracy(name: str, dialogues: list[Dialogue], segmenter: LearnedSegmenter) -> None:
    rows = []
    for dialogue in dialogues:
        truth, found = dialogue.topics, segmenter.segment(dialogue)
        whole = [Span(first=0, last=len(dialogue.utterances) - 1)]
        rows.append(
            [pk(truth, found), window_diff(truth, found), pk(truth, whole), len(found), len(truth)]
        )
    means, error = np.mean(rows, axis=0), np.std(rows, axis=0)[0] / np.sqrt(len(rows) - 1)
    print(
        f"{name:22} n={len(rows):<3} Pk {means[0]:.3f} ±{error:.3f}  WindowDiff {means[1]:.3f}  "
        f"no boundaries {means[2]:.3f}  topics {means[3]:.1f} for {means[4]:.1f}"
    )


def accuracy(data: Path, meetings: list[Dialogue]) -> None:
    qmsum = list(load_qmsum(data / "qmsum.zip", "dev"))
    corpora = {
        "AMI": meetings,
        "ICSI": [each.dialogue for each in qmsum if each.id.startswith("Academic")],
        "committees": [each.dialogue for each in qmsum if each.id.startswith("Committee")],
        "DialSeg": sources.segmented_chats(data / "dialseg/dialseg_300.json"),
        "TIAGE": sources.segmented_chats(data / "dialseg/tiage.json", "dev"),
    }
    for name, dialogues in corpora.items():
        print_accuracy(name, dialogues, LearnedSegmenter())
    for granularity in ("coarse", "fine"):
        print_accuracy(f"AMI, {granularity}", meetings, LearnedSegmenter(granularity))


def without(*fields: str) -> Callable[[Lines], Lines]:
    return lambda lines: [line.model_copy(update=dict.fromkeys(fields)) for line in lines]


def turns(lines: Lines) -> Iterator[Utterance]:
    for speaker, group in itertools.groupby(lines, lambda line: line.speaker):
        turn = list(group)
        text = " ".join(line.text for line in turn)
        yield Utterance(speaker=speaker, text=text, start=turn[0].start, end=turn[-1].end)


def subtitles(lines: Lines) -> Iterator[Utterance]:
    for line in lines:
        words = line.text.split()
        pace = (line.end - line.start) / len(words)
        for first in range(0, len(words), 7):
            cue = words[first : first + 7]
            start = line.start + first * pace
            end = start + len(cue) * pace
            yield Utterance(speaker=line.speaker, text=" ".join(cue), start=start, end=end)


def unpunctuated(lines: Lines) -> Iterator[Utterance]:
    for line in lines:
        yield line.model_copy(update={"text": re.sub(r"[.,?!]", "", line.text.lower())})


def formats(_: Path, meetings: list[Dialogue]) -> None:
    """Each meeting in other forms, with the boundaries moved back onto its own utterances."""
    segmenter = LearnedSegmenter()
    as_given = [segmenter.segment(meeting) for meeting in meetings]
    forms = {
        "7-word subtitles": subtitles,
        "whole turns": turns,
        "no times": without("start", "end"),
        "no speakers or times": without("speaker", "start", "end"),
        "no case or punctuation": unpunctuated,
    }
    for name, form in forms.items():
        rows = []
        for meeting, usual in zip(meetings, as_given, strict=True):
            changed = Dialogue(utterances=list(form(meeting.utterances)))
            places = word_offsets(changed)[[topic.first for topic in segmenter.segment(changed)]]
            starts = np.searchsorted(word_offsets(meeting), places, side="right") - 1
            found = sources.with_starts(meeting, starts.tolist()).topics
            rows.append([pk(meeting.topics, found), pk(usual, found), len(found)])
        means = np.mean(rows, axis=0)
        print(
            f"{name:22} Pk {means[0]:.3f}  against the usual {means[1]:.3f}  topics {means[2]:.1f}"
        )


def word_offsets(dialogue: Dialogue) -> np.ndarray:
    return np.cumsum([0, *(len(line.text.split()) for line in dialogue.utterances[:-1])])


def speed(data: Path, meetings: list[Dialogue]) -> None:
    """Topics and titles. No text is met twice, so remembered embeddings don't help."""
    training = itertools.islice(load_ami(data / "ami.zip", "train"), 45)
    everything = Dialogue(
        utterances=[line for each in training for line in each.dialogue.utterances]
    )
    jobs = {
        "one meeting, with loading": [min(meetings, key=lambda m: abs(word_offsets(m)[-1] - 5000))],
        "400 chats": sources.segmented_chats(data / "dialseg/tiage.json"),
        "45 meetings as one": [everything],
    }
    for name, dialogues in jobs.items():
        began = time.perf_counter(), time.process_time()
        for dialogue in dialogues:
            keyword_titles(dialogue, LearnedSegmenter().segment(dialogue))
        wall, cpu = time.perf_counter() - began[0], time.process_time() - began[1]
        words = sum(len(line.text.split()) for each in dialogues for line in each.utterances)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{name:26} {words:7,} words  {wall:5.1f} s  {cpu:5.1f} s of CPU  peak {peak:.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (speed, accuracy, formats)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/topics.md")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    meetings = [meeting.dialogue for meeting in load_ami(arguments.data / "ami.zip", "dev")]
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.data, meetings)


if __name__ == "__main__":
    main()
