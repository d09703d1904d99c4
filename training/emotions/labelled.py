"""The model-written dialogues, and the model-made labels of public text."""

import random
import re
from pathlib import Path

from moodline.dialogue import EMOTIONS, Emotion
from training.emotions.examples import Conversation, Example
from training.emotions.public import NAMES
from training.emotions.talk import load_talk

HERE = Path(__file__).parent
LETTERS: dict[str, Emotion] = dict(zip("nhsuxfa", EMOTIONS, strict=True))


def written(folder: Path = HERE / "dialogues") -> list[Conversation]:
    """Dialogues between blank lines, with lines such as `f B: I've said so twice.`"""
    conversations = []
    for path in sorted(folder.glob("*.txt")):
        for block in re.split(r"\n\s*\n", path.read_text("utf-8").strip()):
            conversations.append([_written_line(line, path) for line in block.splitlines()])
    return conversations


def real_talk(data: Path) -> list[Conversation]:
    talk = load_talk(data)
    return [
        [
            Example(utterance.text, labels.get(index, ()), utterance.speaker)
            for index, utterance in enumerate(talk[name].utterances)
        ]
        for name, labels in read_labels(HERE / "labels" / "talk.txt").items()
    ]


def subtitles(data: Path, rng: random.Random) -> list[Example]:
    """XED lines, labelled again by the guide that the dialogues follow."""
    examples = []
    for name, labels in read_labels(HERE / "labels" / "xed.txt").items():
        rows = (data / "xed" / name).read_text("utf-8").split("\n")
        for index, emotions in labels.items():
            text = rows[index].split("\t")[name.startswith("neu")]
            text = text.replace("[PERSON]", rng.choice(NAMES)).replace("[LOCATION]", "Boston")
            examples.append(Example(text, emotions))
    return examples


def read_labels(path: Path) -> dict[str, dict[int, tuple[Emotion, ...]]]:
    """Lines such as `ES2002a 12n 40nf`: a source, then indices with one label or two."""
    return {
        line.split()[0]: {
            int(index): tuple(LETTERS[letter] for letter in letters)
            for index, letters in re.findall(r" (\d+)([a-z]+)", line)
        }
        for line in path.read_text("utf-8").splitlines()
    }


def _written_line(line: str, path: Path) -> Example:
    match = re.fullmatch(r"([nhsuxfa]) (\w+): (.+)", line)
    if match is None:
        raise ValueError(f"{path.name} has a line that is not `label speaker: text`: {line}")
    return Example(match[3], (LETTERS[match[1]],), match[2])
