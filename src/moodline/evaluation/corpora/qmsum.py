"""QMSum: research meetings and parliamentary committees, with topics and summaries."""

import json
from collections.abc import Iterator
from typing import Any

from moodline.dialogue import Dialogue, Source, Utterance
from moodline.evaluation.corpora.conversation import (
    Conversation,
    Location,
    check_split,
    find_root,
    reading,
    topics_from_starts,
)

_EXPECTED = (
    "QMSum's zip or data folder, with Academic/ and Committee/ in it. "
    "Get it from https://github.com/Yale-LILY/QMSum"
)
_FOLDERS = {"train": "train", "dev": "val", "test": "test"}


def load_qmsum(path: Location, split: str = "dev") -> Iterator[Conversation]:
    """The meetings of a split, with ids such as `Academic-Bed002`.

    QMSum's spans overlap and leave gaps. Here each starts a topic that runs to the next start.
    """
    check_split(split, tuple(_FOLDERS), "QMSum")
    root = find_root(path, "Academic", _EXPECTED)
    for domain in ("Academic", "Committee", "Product"):
        folder = root / domain / _FOLDERS[split]
        for file in sorted(folder.iterdir(), key=str) if folder.is_dir() else ():
            if file.name.endswith(".json") and not file.name.startswith("."):
                name = f"{domain}-{file.name.removesuffix('.json')}"
                with reading(f"QMSum meeting {name} in {path}"):
                    conversation = _conversation(name, json.loads(file.read_bytes()))
                yield conversation


def _conversation(name: str, meeting: dict[str, Any]) -> Conversation:
    utterances = [
        Utterance(speaker=turn["speaker"], text=turn["content"])
        for turn in meeting["meeting_transcripts"]
    ]
    titles = {
        int(first): topic["topic"]
        for topic in meeting["topic_list"]
        for first, _ in topic["relevant_text_span"]
    }
    return Conversation(
        id=name,
        dialogue=Dialogue(
            source=Source(conversation=name, format="qmsum"),
            utterances=utterances,
            topics=topics_from_starts(titles, len(utterances)),
        ),
        abstract=next((query["answer"] for query in meeting["general_query_list"]), ""),
    )
