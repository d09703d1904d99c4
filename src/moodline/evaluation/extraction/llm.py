"""An LLM lists each speaker's emotions, held to the seven labels by a schema."""

import json
from collections.abc import Sequence
from typing import Any

from moodline.dialogue import EMOTIONS, Emotion
from moodline.evaluation.trajectories import Trajectories, compress
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Prompt
from moodline.paper.asking import Line, ask_all, filled, object_schema, windows

_MOST_EMOTIONS = 12
_STORY = (
    "Ines calmly asks about a delivery, and Tomas is sorry to say that it is late. Ines gets "
    "annoyed, then furious, though not with Bo, who takes notes. Tomas offers to fetch it, "
    "to her delight."
)
_SECOND_STORY = "Ama is stunned by the award and then thrilled. Lev stays matter-of-fact."
_EXAMPLES: tuple[tuple[str, str, list[Emotion]], ...] = (
    (_STORY, "Ines", ["neutral", "frustration", "anger", "happiness"]),
    (_STORY, "Bo", []),
    (_SECOND_STORY, "Lev", ["neutral"]),
    (_SECOND_STORY, "Ama", ["surprise", "excited"]),
)


class LlmExtractor:
    """One call per speaker. The summary comes first, so an engine reads it once for all."""

    def __init__(self, llm: LanguageModel) -> None:
        self._llm = llm

    @property
    def name(self) -> str:
        return f"llm({self._llm.engine.name})"

    def extract(self, summary: str, speakers: Sequence[str]) -> Trajectories:
        lines = [Line("", line) for line in summary.splitlines() if line.strip()]
        asked = [
            (speaker, filled(_template(speaker), window))
            for speaker in speakers
            for window in windows(self._llm, _template(speaker), lines)
        ]
        replies = ask_all(self._llm, [prompt for _, prompt in asked], _labels, "Reading summaries")
        found: Trajectories = {speaker: [] for speaker in speakers}
        for (speaker, _), labels in zip(asked, replies, strict=True):
            found[speaker] = compress(found[speaker] + labels)
        return found


def _question(speaker: str) -> str:
    return f"\nWhich emotions does {' '.join(speaker.split())} feel, in order?"


def _template(speaker: str) -> Prompt:
    label = {"type": "string", "enum": list(EMOTIONS)}
    return Prompt(
        instruction=(
            "Read a summary and list the emotions that it gives one person, in the order felt, "
            f"as JSON. Choose from: {', '.join(EMOTIONS)}. Calm is neutral. Leave out other "
            "people's emotions and those that are denied. If it gives none, the list is empty."
        ),
        text=_question(speaker),
        max_tokens=30 + 10 * _MOST_EMOTIONS,
        examples=tuple(
            (f"{story}\n{_question(name)}", json.dumps({"emotions": labels}))
            for story, name, labels in _EXAMPLES
        ),
        schema=object_schema(
            {"emotions": {"type": "array", "items": label, "maxItems": _MOST_EMOTIONS}}
        ),
    )


def _labels(reply: Any) -> list[Emotion]:
    return [EMOTIONS[EMOTIONS.index(label)] for label in reply["emotions"]]
