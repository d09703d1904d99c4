"""What the three summarizing agents are told, under each setting of the E and T switches.

Each prompt shows one worked example, without which a small model copies its input.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from moodline.llm.protocol import Prompt
from moodline.paper.asking import Line, object_schema
from moodline.settings import Settings

SENTENCE_CHARACTERS = 280
TOKENS_PER_SENTENCE = 90

_MOST_LISTED = 10


@dataclass(frozen=True)
class Brief:
    """One agent's task."""

    task: str
    trajectory: str
    """What T+ adds to the task."""
    request: str
    """The closing line of the input."""
    plain_reply: tuple[str, ...]
    trajectory_reply: tuple[str, ...]

    def reply(self, settings: Settings) -> tuple[str, ...]:
        return self.trajectory_reply if settings.trajectory else self.plain_reply


TOPIC = Brief(
    task="Summarize one part of a conversation: what was said, by whom, and how it ended.",
    trajectory=(
        "Keep the emotional trajectory: say how each speaker feels, by name, and each change in "
        "their emotion, in order."
    ),
    request="Summarize this part",
    plain_reply=(
        "Ines asks about a delivery, and Tomas says that it will be late.",
        "Tomas offers to fetch it himself, and Ines accepts.",
    ),
    trajectory_reply=(
        "Ines is neutral as she asks about a delivery, then angry when Tomas, who is sad, says "
        "that it will be late.",
        "Tomas turns neutral and offers to fetch it, which makes Ines happy.",
    ),
)
PARTICIPANT = Brief(
    task="Summarize what one person said in a conversation, and their point of view.",
    trajectory="Keep the emotional trajectory: name each emotion that they go through, in order.",
    request="Summarize {name}'s part",
    plain_reply=(
        "Ines asks about a delivery, objects to its delay, and accepts an offer of help.",
    ),
    trajectory_reply=(
        "Ines is neutral as she asks about a delivery, becomes angry at its delay, and ends "
        "happy with an offer of help.",
    ),
)
DIALOGUE = Brief(
    task=(
        "Merge notes on one conversation into a single account of it, from start to end. "
        "Cover every topic and every person, and tell each event once."
    ),
    trajectory=(
        "Keep every person's emotional trajectory: name each of their emotions, in the order "
        "that the notes give."
    ),
    request="Write the account of {name}",
    plain_reply=(
        "Ines asks about a delivery, and Tomas says that it will be late.",
        "Ines objects to the delay.",
        "Tomas offers to fetch it himself, and Ines accepts.",
    ),
    trajectory_reply=(
        "Ines is neutral as she asks about a delivery, and Tomas is sad to say that it will be "
        "late.",
        "Ines becomes angry at the delay.",
        "Tomas turns neutral and offers to fetch it, and Ines ends happy.",
    ),
)

_EXAMPLE_LINES = (
    ("Ines", "neutral", "Did the van come?"),
    ("Tomas", "sadness", "No. I'm so sorry, it won't be here until noon."),
    ("Ines", "anger", "Noon? They do this every single week!"),
    ("Tomas", "neutral", "I can drive over and get the boxes."),
    ("Ines", "happiness", "Would you? You're a star."),
)
_EXAMPLE_TOMAS = {
    False: "Tomas reports that a delivery is late, and offers to fetch it.",
    True: "Tomas is sad to report that a delivery is late, then neutral as he offers to fetch it.",
}


def spoken_label(speaker: str, emotion: str | None, settings: Settings) -> str:
    return f"{speaker} [{emotion}]:" if emotion and settings.emotion_labels else f"{speaker}:"


def emotions_in_order(emotions: Iterable[str | None], settings: Settings) -> list[Line]:
    """One person's labels again, as a list. A small model drops most of them without it."""
    order = [emotion for emotion, _ in groupby(filter(None, emotions))]
    if settings.emotion_labels and settings.trajectory and 0 < len(order) <= _MOST_LISTED:
        return [Line("Emotions in order:", ", then ".join(order))]
    return []


def topic_label(number: int) -> str:
    return f"Topic {number}:"


def person_label(name: str) -> str:
    return f"About {name}:"


def template(brief: Brief, settings: Settings, least: int, most: int, name: str) -> Prompt:
    """A prompt that lacks only its lines, for a reply of `least` to `most` sentences."""
    rules = [brief.task]
    if settings.emotion_labels and brief is not DIALOGUE:
        rules.append("The speaker's emotion is in brackets on each line.")
    if settings.trajectory:
        rules.append(brief.trajectory)
    rules.append("Use the third person and your own words. Add nothing that the text doesn't say.")
    rules.append(f"Write in {settings.language or 'the language of the text'}.")
    rules.append("Reply in JSON, with a list of short sentences.")
    reply = brief.reply(settings)
    about = "Ines and Tomas" if brief is DIALOGUE else "Ines"
    shown = [*map(str, _example_lines(brief, settings)), _request(brief, settings, 3, about)]
    sentence = {"type": "string", "minLength": 1, "maxLength": SENTENCE_CHARACTERS}
    return Prompt(
        instruction=" ".join(rules),
        text=_request(brief, settings, most, name),
        max_tokens=20 + TOKENS_PER_SENTENCE * most,
        examples=(("\n".join(shown), json.dumps({"summary": reply})),),
        schema=object_schema(
            {"summary": {"type": "array", "items": sentence, "minItems": least, "maxItems": most}}
        ),
    )


def _request(brief: Brief, settings: Settings, sentences: int, name: str) -> str:
    request = brief.request.format(name=" ".join(name.split()))
    feelings = ", with the emotions in order" if settings.trajectory else ""
    return f"\n{request} in at most {sentences} sentences{feelings}."


def _example_lines(brief: Brief, settings: Settings) -> list[Line]:
    if brief is not DIALOGUE:
        said = [line for line in _EXAMPLE_LINES if brief is TOPIC or line[0] == "Ines"]
        spoken = [Line(spoken_label(who, emotion, settings), text) for who, emotion, text in said]
        listed = emotions_in_order((emotion for _, emotion, _ in said), settings)
        return spoken if brief is TOPIC else spoken + listed
    lines = []
    if settings.views != "participants":
        lines.append(Line(topic_label(1), " ".join(TOPIC.reply(settings))))
    if settings.views != "topics":
        lines.append(Line(person_label("Ines"), " ".join(PARTICIPANT.reply(settings))))
        lines.append(Line(person_label("Tomas"), _EXAMPLE_TOMAS[settings.trajectory]))
    return lines
