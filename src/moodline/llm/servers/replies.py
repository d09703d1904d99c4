"""From what a chat model wrote to the reply that was asked for, or the reason there is none."""

import json
import re
from dataclasses import dataclass

from jsonschema import Draft202012Validator

from moodline.llm.model import fault
from moodline.llm.protocol import Prompt, Reply
from moodline.llm.servers.dialects import Completion

_THOUGHT_OPENS = re.compile(
    r"\s*(<(think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|?>(analysis|thought))"
)
_THOUGHT_CLOSES = re.compile(
    r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<channel\|>|<\|channel\|>final<\|message\|>"
)
_UNTAGGED_THOUGHT = re.compile(
    r"\W*(thinking process:|((okay|ok|alright|hmm|so|first)\W+)*"
    r"(the user (wants|is asking|asks|asked|(has )?provided) |let me think\b"
    r"|let['’]s (think|see|tackle)\b|(i|we) need to (summari[sz]e|restate|translate|output)\b))",
    re.I,
)
_FENCED = re.compile(r"```\w*\n(.*?)\n?```", re.S)
_WRAPPED = re.compile(r'\*\*([^*]+)\*\*|"([^"]+)"|“([^“”]+)”')


@dataclass(frozen=True)
class Verdict:
    text: str
    problem: str | None
    """Ends the sentence "the reply was ..."."""
    thought: bool
    """Whether the model spent tokens on reasoning."""


def judge(prompt: Prompt, completion: Completion) -> Verdict:
    text = _without_reasoning(prompt, completion.content)
    thought = completion.hidden_reasoning or bool(
        completion.reasoning.strip() or text != completion.content
    )
    if completion.ending in ("refusal", "content_filter"):
        return Verdict("", "a refusal, or stopped by a content filter", thought)
    if completion.ending == "length":
        how = " while the model was still reasoning" if thought and not text.strip() else ""
        return Verdict("", f"cut off at the token limit{how}", thought)
    if thought and not text.strip():
        # LM Studio can file a thinking model's JSON under reasoning.
        if prompt.schema is not None and not _problem(prompt, completion.reasoning):
            return Verdict(completion.reasoning, None, thought)
        return Verdict("", "reasoning with no answer", thought)
    text = _unwrapped(prompt, text.strip())
    return Verdict(text, _problem(prompt, text), thought)


def _without_reasoning(prompt: Prompt, text: str) -> str:
    opened = _THOUGHT_OPENS.match(text)
    *thoughts, answer = _THOUGHT_CLOSES.split(text, maxsplit=1)
    # A lone closing tag ends a thought that the chat template opened, unless someone said it.
    if thoughts and (opened or not _THOUGHT_CLOSES.search(prompt.text)):
        return answer
    untagged = _UNTAGGED_THOUGHT.match(text)
    said = untagged and untagged[0].lower() in prompt.text.lower()
    return "" if opened or (untagged and not said) else text


def _unwrapped(prompt: Prompt, text: str) -> str:
    """Without the fences, preamble and emphasis that chat models put around an answer."""
    if fenced := _FENCED.search(text):
        text = fenced[1].strip()
    if prompt.schema is not None or not prompt.one_line:
        return text
    lines = (line.strip() for line in text.split("\n"))
    line = next((line for line in lines if line and not line.rstrip("*").endswith(":")), "")
    wrapped = _WRAPPED.fullmatch(line)
    return "".join(wrapped.groups("")) if wrapped else line


def _problem(prompt: Prompt, text: str) -> str | None:
    if prompt.schema is None:
        if re.match(r'\{|\[\s*([{"]|$)', text):
            return "JSON where a sentence was asked for"
        return fault(prompt, Reply(text, finished=True))
    if problem := fault(prompt, Reply(text, finished=True)):
        return problem
    if not Draft202012Validator(prompt.schema).is_valid(json.loads(text)):
        return "JSON of the wrong shape"
    if re.search(r':\s*\[?\s*"\s*(\.{3,}|…)\s*"', text):
        return 'JSON with "..." in place of text'
    return None
