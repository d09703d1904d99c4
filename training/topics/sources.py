"""Conversations to learn from, other than the meetings that `moodline.evaluation` loads."""

import json
import random
import re
import zipfile
from itertools import accumulate, pairwise
from pathlib import Path

from moodline.dialogue import Dialogue, Source, Topic, Utterance
from moodline.understanding.sentences import word_set

_DATA = Path(__file__).parent / "data"
_WRITTEN = Path(__file__).parents[1] / "emotions/dialogues"
# Named, so that dialogues added for emotions don't change what these recipes build.
_SETTINGS = word_set(
    """
    bad-news banter consultations couples disputes family flatmates friends good-news interviews
    lone-feelings meetings not-feelings quarrels support
    """
)
_INTERVAL = re.compile(r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(.*)"')


def with_starts(dialogue: Dialogue, starts: list[int]) -> Dialogue:
    """The dialogue with a topic beginning at each of these utterances."""
    edges = [*sorted({0, *starts}), len(dialogue.utterances)]
    topics = [Topic(first=first, last=end - 1) for first, end in pairwise(edges)]
    return dialogue.model_copy(update={"topics": topics})


def segmented_chats(path: Path, split: str | None = None) -> list[Dialogue]:
    """TIAGE or DialSeg: two people in turn, and the lengths of the topics."""
    chats = []
    for chat in json.loads(path.read_bytes()):
        if split is None or chat["set"] == split:
            dialogue = Dialogue(utterances=_in_turn(chat["utterances"]))
            chats.append(with_starts(dialogue, list(accumulate(chat["segments"][:-1]))))
    return chats


def consultations(path: Path, split: str) -> list[Dialogue]:
    """PriMock57. The third day's consultations are the dev split."""
    found: dict[str, list[Utterance]] = {}
    with zipfile.ZipFile(path) as archive:
        for member in sorted(archive.namelist()):
            if member.endswith(".TextGrid"):
                name, _, speaker = Path(member).stem.rpartition("_")
                found.setdefault(name, []).extend(
                    Utterance(speaker=speaker, text=said, start=float(start), end=float(end))
                    for start, end, text in _INTERVAL.findall(archive.read(member).decode())
                    if (said := " ".join(re.sub("<.*?>", " ", text).split()))
                )
    return [
        Dialogue(source=Source(name=name), utterances=sorted(lines, key=lambda line: line.start))
        for name, lines in found.items()
        if name.startswith("day3") == (split == "dev")
    ]


def written_dialogues() -> list[Dialogue]:
    """The model-written dialogues of the emotion recipe. Each keeps to one subject."""
    return [
        Dialogue(
            source=Source(name=file.stem),
            utterances=[Utterance(speaker=speaker, text=text) for speaker, text in lines],
        )
        for file in (_WRITTEN / f"{name}.txt" for name in sorted(_SETTINGS))
        for block in file.read_text(encoding="utf-8").split("\n\n")
        if (lines := re.findall(r"^\w (\w+): (.+)", block, re.MULTILINE))
    ]


def written_requests() -> list[Dialogue]:
    """Model-written exchanges with a service, each about one request and with no greeting."""
    return [
        Dialogue(source=Source(name="requests"), utterances=_in_turn(block.splitlines()))
        for block in (_DATA / "requests.txt").read_text("utf-8").split("\n\n")
    ]


def _in_turn(texts: list[str]) -> list[Utterance]:
    return [Utterance(speaker="AB"[index % 2], text=text) for index, text in enumerate(texts)]


def labelled_consultations(path: Path, split: str) -> list[Dialogue]:
    """The consultations that have model-labelled topics."""
    starts = json.loads((_DATA / "consultations.json").read_bytes())
    return [
        with_starts(dialogue, starts[dialogue.source.name])
        for dialogue in consultations(path, split)
        if dialogue.source.name in starts
    ]


def joined(dialogues: list[Dialogue], rng: random.Random) -> Dialogue:
    """One to six dialogues in a row, mostly of one setting, each a topic."""
    setting = rng.choice(dialogues).source.name
    alike = [dialogue for dialogue in dialogues if dialogue.source.name == setting]
    pool = alike if rng.random() < 0.7 else dialogues
    parts = rng.sample(pool, min(rng.choice((1, 1, 2, 3, 4, 5, 6)), len(pool)))
    utterances: list[Utterance] = []
    starts = []
    for part in parts:
        starts.append(len(utterances))
        # A change of subject is no more likely than any other gap to keep its speaker.
        swap = bool(utterances) and utterances[-1].speaker == part.utterances[0].speaker
        names = {"A": "B", "B": "A"} if swap else {}
        utterances += [
            Utterance(speaker=names.get(line.speaker, line.speaker), text=line.text)
            for line in part.utterances[: rng.choice((4, 6, 8, None, None))]
        ]
    return with_starts(Dialogue(utterances=utterances), starts)
