"""Accuracy, speed and memory of reading recordings.

python benchmarks/recordings.py gap FOLDER     group2.mp3 and group2.csv of the GAP corpus
python benchmarks/recordings.py ami FOLDER     *.flac, words.tsv and speakers.rttm
python benchmarks/recordings.py speed FILE     against a plain transformers pipeline
"""

import argparse
import csv
import re
import resource
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from moodline.dialogue import Dialogue
from moodline.readers.recordings import DEFAULT_SPEECH_MODEL, read_recording
from moodline.settings import Settings

STEP = 0.01


class Turn(NamedTuple):
    speaker: str | None
    start: float
    end: float
    text: str = ""


def spoken_words(turns: list[Turn]) -> list[tuple[str, str | None]]:
    """Each word and its speaker, by Whisper's normalizer, which drops "um", "uh" and "hmm"."""
    from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

    normalize = EnglishTextNormalizer({})
    # Clause by clause, or "eleven, twelve" would become one number. GAP writes a laugh as $.
    return [
        ("okay" if word in ("ok", "kay") else word, turn.speaker)
        for turn in sorted(turns, key=lambda turn: turn.start)
        for clause in re.split(r"[,.?] ", re.sub(r"[$_]", "", turn.text))
        for word in normalize(clause).split()
    ]


def matched(counts: np.ndarray) -> float:
    """The most that a one-to-one mapping of speakers can agree on."""
    return counts[linear_sum_assignment(-counts)].sum()


def word_counts(reference: list[Turn], found: list[Turn]) -> np.ndarray:
    """Errors, reference words; then of the aligned words: right speaker, none, commonest, all."""
    truth, heard = spoken_words(reference), spoken_words(found)
    edits = Levenshtein.opcodes([word for word, _ in truth], [word for word, _ in heard])
    pairs = [
        (truth[edit.src_start + n][1], heard[edit.dest_start + n][1])
        for edit in edits
        if edit.tag in ("equal", "replace")
        for n in range(edit.src_end - edit.src_start)
    ]
    people, names = {a for a, _ in pairs}, {b for _, b in pairs} - {None}
    counts = np.array([[pairs.count((a, b)) for b in names] for a in people])
    commonest = max(sum(a == person for a, _ in pairs) for person in people)
    unnamed = len(pairs) - counts.sum()
    errors = len(edits.as_editops())
    return np.array([errors, len(truth), matched(counts), unnamed, commonest, len(pairs)])


def diarization_error(reference: list[Turn], found: list[Turn]) -> np.ndarray:
    """Wrong and total speaker time: no collar, overlap counted, and no speaker counts as wrong."""
    steps = round(max(turn.end for turn in reference + found) / STEP)

    def activity(turns: list[Turn]) -> np.ndarray:
        names = list({turn.speaker for turn in turns} - {None})
        rows = np.zeros((len(names), steps))
        for name, start, end, _ in turns:
            if name is not None:
                rows[names.index(name), round(start / STEP) : round(end / STEP)] = 1
        return rows

    truth, heard = activity(reference), activity(found)
    worst = np.maximum(truth.sum(axis=0), heard.sum(axis=0)).sum()
    return np.array([worst - matched(truth @ heard.T), truth.sum()])


def turns_of(dialogue: Dialogue) -> list[Turn]:
    return [Turn(u.speaker, u.start, u.end, u.text) for u in dialogue.utterances]


def print_words(counts: np.ndarray) -> None:
    errors, words, right, unnamed, commonest, aligned = counts
    print(f"word error {errors / words:.1%} of {words:.0f} words")
    print(
        f"right speaker {right / aligned:.1%}, none {unnamed / aligned:.1%}, "
        f"wrong {1 - (right + unnamed) / aligned:.1%}; "
        f"one-speaker baseline {commonest / aligned:.1%}"
    )


def gap(folder: Path, settings: Settings) -> None:
    def seconds(clock: str) -> float:
        minutes, rest = clock.split(":")
        return 60 * int(minutes) + float(rest)

    with (folder / "group2.csv").open() as file:
        reference = [
            Turn(
                r["Participant"].split(".")[1],
                seconds(r["Start"]),
                seconds(r["End"]),
                r["Sentence"],
            )
            for r in csv.DictReader(file)
        ]
    dialogue = read_recording(folder / "group2.mp3", settings)
    print(f"{len(dialogue.speakers)} speakers found")
    print_words(word_counts(reference, turns_of(dialogue)))


def ami(folder: Path, settings: Settings) -> None:
    with (folder / "words.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    rttm = [line.split() for line in (folder / "speakers.rttm").read_text().splitlines()]
    for split in ("trn", "dev"):
        words, error, baseline = np.zeros(6), np.zeros(2), np.zeros(2)
        for clip in sorted(folder.glob(f"{split}*.flac")):
            found = turns_of(read_recording(clip, settings))
            said = [
                Turn(row["speaker"], float(row["start"]), float(row["end"]), row["word"])
                for row in rows
                if row["clip"] == clip.stem
            ]
            turns = [
                Turn(row[7], float(row[3]), float(row[3]) + float(row[4]))
                for row in rttm
                if row[1] == clip.stem
            ]
            words += word_counts(said, found)
            error += diarization_error(turns, found)
            baseline += diarization_error(turns, [turn._replace(speaker="A") for turn in found])
        print(f"{split}:")
        print_words(words)
        print(
            f"diarization error {error[0] / error[1]:.1%}; "
            f"one-speaker baseline {baseline[0] / baseline[1]:.1%}"
        )


def speed(path: Path, settings: Settings) -> None:
    """Both sides are timed from loading their model to the last word, imports aside.

    The pipeline decodes greedily, which is its fastest; by default it searches five beams.
    """
    from transformers import pipeline

    from moodline.media.audio import Audio, Track, at_speaking_level
    from moodline.media.models import start_torch
    from moodline.readers.recordings import speakers, transcribe  # noqa: F401

    with Audio(path) as audio:
        samples = at_speaking_level(Track(audio).read(0, audio.duration))

    def timed(name: str, work) -> float:
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{name}: {wall:.1f} s, {audio.duration / wall:.1f}x real time, {cpu:.1f} s of CPU")
        return wall

    def plain() -> None:
        start_torch()
        model = settings.speech_model or DEFAULT_SPEECH_MODEL
        pipeline("automatic-speech-recognition", model)(
            samples, return_timestamps=True, generate_kwargs={"num_beams": 1}
        )

    ours = timed("Moodline, with speakers", lambda: read_recording(path, settings))
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
    print(f"{timed('transformers, words only', plain) / ours:.1f} times as fast")


if __name__ == "__main__":
    measures = {"gap": gap, "ami": ami, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("path", type=Path)
    parser.add_argument("--speech-model")
    parser.add_argument("--speakers", type=int)
    parser.add_argument("--cache", action="store_true", help="reuse transcriptions")
    options = vars(parser.parse_args())
    measures[options.pop("measure")](options.pop("path"), Settings(**options))
