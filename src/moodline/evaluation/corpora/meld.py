"""MELD: scenes from a television series, with an emotion for each utterance."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from moodline.dialogue import Dialogue, Emotion, Media, Source, Utterance
from moodline.evaluation.corpora.conversation import (
    Conversation,
    Location,
    check_split,
    reading,
    wrong_path,
)

MELD_MERGES: dict[Emotion, Emotion] = {"excited": "happiness", "frustration": "anger"}
"""MELD doesn't tell these apart, so predictions are merged before they are scored."""

_EMOTIONS: dict[str, Emotion] = {
    "neutral": "neutral",
    "joy": "happiness",
    "sadness": "sadness",
    "surprise": "surprise",
    "anger": "anger",
}
_CLIP_FOLDERS = ("train_splits", "dev_splits_complete", "output_repeated_splits_test")
_SPLITS = ("train", "dev", "test")


def load_meld(path: Location, split: str = "dev") -> Iterator[Conversation]:
    """The dialogues of a split. Utterances labelled fear or disgust have no emotion."""
    check_split(split, _SPLITS, "MELD")
    path = Path(path).expanduser()
    table = path if path.is_file() else path / f"{split}_sent_emo.csv"
    if table.suffix != ".csv" or not table.is_file():
        raise wrong_path(
            path,
            f"MELD's {split}_sent_emo.csv, or the folder that holds it. "
            "Get it from https://github.com/declare-lab/MELD",
        )
    clips = table.parent / _CLIP_FOLDERS[_SPLITS.index(split)]
    dialogues: dict[int, list[dict[str, str]]] = defaultdict(list)
    with reading(f"{table} as MELD"), table.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file, restval=""):
            dialogues[int(row["Dialogue_ID"])].append(row)
        conversations = [_conversation(rows, clips) for _, rows in sorted(dialogues.items())]
    yield from conversations


def _conversation(rows: list[dict[str, str]], clips: Path) -> Conversation:
    rows.sort(key=lambda row: int(row["Utterance_ID"]))
    name = f"dia{rows[0]['Dialogue_ID']}"
    utterances = [
        Utterance(
            speaker=row["Speaker"],
            text=row["Utterance"].strip(),
            start=_seconds(row["StartTime"]),
            end=_seconds(row["EndTime"]),
            emotion=_EMOTIONS.get(row["Emotion"]),
        )
        for row in rows
    ]
    files = (clips / f"{name}_utt{row['Utterance_ID']}.mp4" for row in rows)
    media = [
        Media(path=str(file.resolve()), utterance=index)
        for index, file in enumerate(files)
        if file.is_file()
    ]
    source = Source(conversation=name, format="meld", media=media)
    return Conversation(
        id=name,
        dialogue=Dialogue(source=source, utterances=utterances),
        labels=[row["Emotion"] for row in rows],
    )


def _seconds(clock: str) -> float:
    hours, minutes, seconds = clock.replace(",", ".").split(":")
    return round(int(hours) * 3600 + int(minutes) * 60 + float(seconds), 3)
