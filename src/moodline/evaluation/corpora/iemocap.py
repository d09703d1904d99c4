"""IEMOCAP: acted two-person dialogues, from the folder that its licence holders receive."""

import re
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

_EXPECTED = (
    "the unpacked folder IEMOCAP_full_release, with Session1/dialog/transcriptions/ in it. "
    "Ask for it at https://sail.usc.edu/iemocap/"
)
_SESSIONS = {"train": "1-4", "dev": "5", "all": "1-5"}
_EMOTIONS: dict[str | None, Emotion] = {
    "neu": "neutral",
    "hap": "happiness",
    "sad": "sadness",
    "sur": "surprise",
    "exc": "excited",
    "fru": "frustration",
    "ang": "anger",
}
_TIMED_LINE = re.compile(r"(\S+_([FM])[X\d]+) \[([\d.]+)-([\d.]+)\]:\s*(.*)")
_LABEL_LINE = re.compile(r"^\[[\d. -]+\]\t(\S+)\t(\w+)", re.MULTILINE)
_SPEAKERS = {"F": "Speaker F", "M": "Speaker M"}


def load_iemocap(path: Location, split: str = "dev") -> Iterator[Conversation]:
    """The dialogues of a split: `dev` is session 5, `train` the other four."""
    check_split(split, tuple(_SESSIONS), "IEMOCAP")
    path = Path(path).expanduser()
    pattern = f"Session[{_SESSIONS[split]}]/dialog/transcriptions/Ses*.txt"
    files = sorted([*path.glob(pattern), *path.glob(f"*/{pattern}")])
    if not files:
        raise wrong_path(path, _EXPECTED)
    for file in files:
        with reading(f"IEMOCAP dialogue {file.stem} in {path}"):
            conversation = _conversation(file)
        yield conversation


def _conversation(transcript: Path) -> Conversation:
    name, folder = transcript.stem, transcript.parents[1]
    ratings = (folder / "EmoEvaluation" / transcript.name).read_text("utf-8", "replace")
    labels: dict[str, str] = dict(_LABEL_LINE.findall(ratings))
    lines = [line.strip() for line in transcript.read_text("utf-8", "replace").splitlines()]
    timed = sorted(filter(None, map(_TIMED_LINE.fullmatch, lines)), key=lambda m: float(m[3]))
    untimed = sum(map(bool, lines)) - len(timed)
    dialogue = Dialogue(
        source=Source(
            conversation=name,
            format="iemocap",
            media=_media(folder, name, [line[1] for line in timed]),
        ),
        utterances=[
            Utterance(
                speaker=_SPEAKERS[line[2]],
                text=line[5],
                start=float(line[3]),
                end=float(line[4]),
                emotion=_EMOTIONS.get(labels.get(line[1])),
            )
            for line in timed
        ],
        notes=[f"Lines left out for having no times: {untimed}."] if untimed else [],
    )
    return Conversation(
        id=name,
        dialogue=dialogue,
        labels=[labels.get(line[1]) for line in timed],
    )


def _media(folder: Path, name: str, utterances: list[str]) -> list[Media]:
    folder = folder.resolve()
    video = str(folder / "avi" / "DivX" / f"{name}.avi")
    clips = folder.parent / "sentences" / "wav" / name
    media = [Media(path=str(folder / "wav" / f"{name}.wav"))]
    for letter, speaker in _SPEAKERS.items():
        # The actor whose letter is in "Ses01F" sits on the left.
        left = 0.0 if name[5:6] == letter else 0.5
        media.append(Media(path=video, speaker=speaker, region=(left, 0, left + 0.5, 1)))
    media += [Media(path=str(clips / f"{id}.wav"), utterance=n) for n, id in enumerate(utterances)]
    return [one for one in media if Path(one.path).is_file()]
