"""Asking an LLM about input of any length, and insisting on a reply of the right shape."""

import json
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from moodline.errors import ModelError
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Prompt

_LEAST_ROOM = 64
_REMINDER = " Be brief, repeat nothing, and reply with the JSON object alone."


@dataclass(frozen=True)
class Line:
    """A line of a prompt, and the utterances that it stands for."""

    label: str
    text: str
    evidence: Sequence[int] = ()

    def __str__(self) -> str:
        # A line break in a name or text would pass for another speaker's line.
        return " ".join(f"{self.label} {self.text}".split())


def filled(template: Prompt, lines: Sequence[Line]) -> Prompt:
    """The template, with these lines before whatever text it has."""
    return replace(template, text="\n".join([*map(str, lines), template.text]).rstrip())


def windows(llm: LanguageModel, template: Prompt, lines: Sequence[Line]) -> list[list[Line]]:
    """All the lines, in the fewest runs that each fit the context beside the template."""
    room = llm.room(template) - llm.engine.count_tokens(_REMINDER)
    if room < _LEAST_ROOM:
        raise _too_small(llm)
    runs: list[list[Line]] = []
    left = 0
    for line in lines:
        for piece, cost in _pieces(llm, line, room):
            if cost > left:
                runs.append([])
                left = room
            runs[-1].append(piece)
            left -= cost
    return runs


def _pieces(llm: LanguageModel, line: Line, room: int) -> Iterator[tuple[Line, int]]:
    # Two more leave space for the line break, and for tokens that differ once lines are joined.
    cost = llm.engine.count_tokens(str(line)) + 2
    if cost <= room:
        yield line, cost
    elif len(line.text) < 2:
        raise _too_small(llm)
    else:
        for text in textwrap.wrap(line.text, len(line.text) * room // cost * 9 // 10 or 1):
            yield from _pieces(llm, replace(line, text=text), room)


def _too_small(llm: LanguageModel) -> ModelError:
    return ModelError(
        f"The {llm.engine.context}-token context of {llm.engine.name} leaves no room for the "
        "conversation beside the prompt. Raise it with --context."
    )


def ask_all[Answer](
    llm: LanguageModel, prompts: Sequence[Prompt], parse: Callable[[Any], Answer], doing: str
) -> list[Answer]:
    """Each prompt's JSON reply through `parse`, which raises on a wrong shape."""
    answers: dict[int, Answer] = {}
    # Decoding is greedy, so only a changed prompt can give a better reply.
    for reminder in ("", _REMINDER):
        pending = [index for index in range(len(prompts)) if index not in answers]
        asked = [
            replace(prompts[i], instruction=prompts[i].instruction + reminder) for i in pending
        ]
        cause = ""
        for index, reply in zip(pending, llm.ask(asked, doing), strict=True):
            if reply is None:
                cause = "its reply was empty, not JSON, or cut off at the token limit"
                continue
            try:
                answers[index] = parse(json.loads(reply))
            except ValueError, LookupError, TypeError, AttributeError:
                cause = "its reply didn't have the shape that was asked for"
        if not cause:
            return [answers[index] for index in range(len(prompts))]
    raise ModelError(
        f"{llm.engine.name} failed twice at {doing.lower()}: {cause}. Try another --model."
    )


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
