"""Topic segmentation by an LLM that reads the numbered utterances."""

import json
from itertools import pairwise
from math import isqrt
from typing import Any

from moodline.dialogue import Dialogue, Topic, Utterance
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Prompt
from moodline.paper.asking import Line, ask_all, filled, object_schema, windows

TITLE_SCHEMA = {"type": "string", "minLength": 1, "maxLength": 60}
UNKNOWN_SPEAKER = "Unknown speaker"

_MOST_TOPICS = 12
_EXAMPLE = (
    "1 Ines: Did the van come?\n2 Tomas: Not yet. They said noon.\n3 Ines: Noon? We open at ten.\n"
    "4 Tomas: I'll ring them.\n5 Ines: Please do.\n6 Tomas: By the way, my sister got engaged.\n"
    "7 Ines: No! To whom?\n8 Tomas: Her neighbour.\n9 Ines: Give her my love.",
    json.dumps(
        {
            "topics": [
                {"first": 1, "title": "The late van"},
                {"first": 6, "title": "An engagement"},
            ]
        }
    ),
)


def speaker_of(utterance: Utterance) -> str:
    return utterance.speaker or UNKNOWN_SPEAKER


class LlmTopicSegmenter:
    def __init__(self, llm: LanguageModel) -> None:
        self._llm = llm

    @property
    def models(self) -> dict[str, str]:
        return {"topics": self._llm.engine.name}

    def segment(self, dialogue: Dialogue) -> list[Topic]:
        lines = [
            Line(f"{index + 1} {speaker_of(utterance)}:", utterance.text, [index])
            for index, utterance in enumerate(dialogue.utterances)
        ]
        if not lines:
            return []
        runs = windows(self._llm, _template(1, len(lines)), lines)
        ranges = [range(run[0].evidence[0], run[-1].evidence[0] + 1) for run in runs]
        prompts = [
            filled(_template(span.start + 1, span.stop), run)
            for run, span in zip(runs, ranges, strict=True)
        ]
        replies = ask_all(self._llm, prompts, _starts, "Finding topics")
        titles: dict[int, str] = {}
        for starts, span in zip(replies, ranges, strict=True):
            valid = sorted(first for first in starts if first in span)
            # A window's first topic goes on from the window before, or opens the dialogue.
            titles.setdefault(0, starts[valid[0]] if valid else "")
            titles |= {first: starts[first] for first in valid[1:]}
        edges = [*sorted(titles), len(lines)]
        return [
            Topic(first=first, last=end - 1, title=titles[first]) for first, end in pairwise(edges)
        ]


def _template(first: int, last: int) -> Prompt:
    most = min(_MOST_TOPICS, max(1, isqrt((last - first + 1) // 2)))
    # A small model likes to make a topic of the last line.
    start = {"type": "integer", "minimum": first, "maximum": max(first, last - 2)}
    topic = object_schema({"first": start, "title": TITLE_SCHEMA})
    return Prompt(
        instruction=(
            "Split a conversation into its main topics. A topic is a run of many lines about one "
            "subject. Start a new one only where the subject clearly changes. Reply in JSON with "
            "each topic's first line number and a short title in the conversation's language, "
            "in order."
        ),
        text=f"\nSplit these lines into at most {most} topics.",
        max_tokens=40 + 45 * most,
        examples=(_EXAMPLE,),
        schema=object_schema(
            {"topics": {"type": "array", "items": topic, "minItems": 1, "maxItems": most}}
        ),
    )


def _starts(reply: Any) -> dict[int, str]:
    """Titles by the index of their first utterance. Of two on one line, the first stays."""
    return {int(one["first"]) - 1: one["title"].strip() for one in reversed(reply["topics"])}
