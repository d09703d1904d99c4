"""The topic, participant and aggregation agents. Their sentences cite all that they read."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import isqrt
from typing import Any

from moodline.agents import Account
from moodline.dialogue import Sentence, Topic
from moodline.errors import ModelError
from moodline.llm.model import LanguageModel
from moodline.llm.protocol import Prompt
from moodline.paper import prompts
from moodline.paper.asking import Line, ask_all, filled, object_schema, windows
from moodline.paper.topics import TITLE_SCHEMA, UNKNOWN_SPEAKER, speaker_of
from moodline.report import Participant, Report
from moodline.settings import Settings

_WORDS_PER_SENTENCE = 18
_MOST_NAMED = 8


class LlmSummarizer:
    def __init__(self, llm: LanguageModel) -> None:
        self._llm = llm

    def summarize_topics(self, report: Report, settings: Settings) -> list[Topic]:
        inputs = [_spoken(report, topic.indices, settings) for topic in report.topics]
        jobs = []
        for lines in inputs:
            most = _size(lines, 2)
            jobs.append((self._template(prompts.TOPIC, settings, most, least=most - 1), lines))
        summaries = self._write(jobs, "Summarizing topics")
        return [
            topic.model_copy(
                update={"summary": summary, "title": topic.title or self._title(summary)}
            )
            for topic, summary in zip(report.topics, summaries, strict=True)
        ]

    def summarize_participants(self, report: Report, settings: Settings) -> list[Participant]:
        turns = report.turns_by_speaker
        jobs = []
        for person in report.participants:
            own = turns.get(person.name, [])
            lines = _spoken(report, own, settings)
            name = person.name or UNKNOWN_SPEAKER
            template = self._template(prompts.PARTICIPANT, settings, _size(lines, 1), name)
            emotions = (report.utterances[index].emotion for index in own)
            if len(windows(self._llm, template, lines)) == 1:
                template = filled(template, prompts.emotions_in_order(emotions, settings))
            jobs.append((template, lines))
        summaries = self._write(jobs, "Summarizing participants")
        return [
            person.model_copy(update={"summary": summary})
            for person, summary in zip(report.participants, summaries, strict=True)
        ]

    def summarize_dialogue(self, report: Report, settings: Settings) -> Account:
        notes = _notes(report, settings)
        count = min(14, max(6, 2 + len(report.topics) + len(report.participants)))
        if settings.words:
            count = max(1, round(settings.words / _WORDS_PER_SENTENCE))
        # Left to itself, a small model stops after the first person.
        cast = report.speakers if len(report.speakers) <= _MOST_NAMED else []
        names = " and ".join(cast) or "the conversation"
        template = self._template(prompts.DIALOGUE, settings, count, names, least=len(notes))
        runs = windows(self._llm, template, notes)
        while len(runs) > 1:
            parts = self._write([(template, run) for run in runs], "Merging summaries")
            notes = [_note(f"Part {n}:", part) for n, part in enumerate(parts, 1)]
            before, runs = len(runs), windows(self._llm, template, notes)
            if len(runs) >= before:
                raise ModelError(
                    f"The summaries don't shrink to fit the {self._llm.engine.context}-token "
                    f"context of {self._llm.engine.name}. Raise it with --context."
                )
        [summary] = self._write([(template, notes)], "Summarizing the dialogue")
        return Account(_within(summary, settings.words))

    def _template(
        self,
        brief: prompts.Brief,
        settings: Settings,
        sentences: int,
        name: str = "",
        least: int = 1,
    ) -> Prompt:
        # With replies kept to a fifth of the context, two of them fit in the next round.
        most = max(1, min(sentences, self._llm.engine.context // 5 // prompts.TOKENS_PER_SENTENCE))
        return prompts.template(brief, settings, min(least, most), most, name)

    def _write(self, jobs: Sequence[tuple[Prompt, list[Line]]], doing: str) -> list[list[Sentence]]:
        """One summary per job: those of its windows, in order."""
        runs = [
            (number, filled(template, run), _cited(run))
            for number, (template, lines) in enumerate(jobs)
            for run in windows(self._llm, template, lines)
        ]
        replies = ask_all(self._llm, [prompt for _, prompt, _ in runs], _sentences, doing)
        summaries: list[list[Sentence]] = [[] for _ in jobs]
        for (number, _, evidence), texts in zip(runs, replies, strict=True):
            summaries[number] += [Sentence(text=text, evidence=evidence) for text in texts]
        return summaries

    def _title(self, summary: list[Sentence]) -> str:
        template = Prompt(
            instruction="Give this text a title of a few words, in its own language, as JSON.",
            text="",
            max_tokens=60,
            examples=((prompts.TOPIC.plain_reply[0], json.dumps({"title": "A late delivery"})),),
            schema=object_schema({"title": TITLE_SCHEMA}),
        )
        opening = windows(self._llm, template, [_note("", summary)])[0]
        [title] = ask_all(
            self._llm, [filled(template, opening)], lambda r: r["title"].strip(), "Naming a topic"
        )
        return str(title)


def _spoken(report: Report, indices: Iterable[int], settings: Settings) -> list[Line]:
    utterances = ((index, report.utterances[index]) for index in indices)
    return [
        Line(prompts.spoken_label(speaker_of(one), one.emotion, settings), one.text, [index])
        for index, one in utterances
    ]


def _size(lines: list[Line], least: int) -> int:
    """The sentences that a perspective may take. A small model fills spare ones with inventions."""
    return min(5, least + isqrt(len(lines) // 3))


def _notes(report: Report, settings: Settings) -> list[Line]:
    notes = []
    if settings.views != "participants":
        for number, topic in enumerate(report.topics, 1):
            notes.append(_note(prompts.topic_label(number), topic.summary))
    if settings.views != "topics":
        for person in report.participants:
            notes.append(
                _note(prompts.person_label(person.name or UNKNOWN_SPEAKER), person.summary)
            )
    return [note for note in notes if note.text]


def _note(label: str, summary: list[Sentence]) -> Line:
    return Line(label, " ".join(sentence.text for sentence in summary), _cited(summary))


def _cited(items: Iterable[Line | Sentence]) -> list[int]:
    return sorted({index for item in items for index in item.evidence})


def _sentences(reply: Any) -> list[str]:
    if not isinstance(reply["summary"], list):
        raise TypeError("the summary is not a list")
    texts = dict.fromkeys(_closed(text) for text in reply["summary"] if re.search(r"\w", text))
    if not texts:
        raise ValueError("the summary has no words")
    return list(texts)


def _closed(text: str) -> str:
    """The sentence, marked where the schema's bound on its length stopped it."""
    stopped = len(text) == prompts.SENTENCE_CHARACTERS
    text = " ".join(text.split())
    if stopped and not text.endswith("."):
        return text.rsplit(" ", 1)[0] + "…"
    return text + "." if text[-1].isalnum() else text


def _within(summary: list[Sentence], words: int | None) -> list[Sentence]:
    """The sentences that fit in so many words, and at least the first."""
    if words is None:
        return summary
    totals = accumulate(len(sentence.text.split()) for sentence in summary)
    return summary[: max(1, sum(total <= words for total in totals))]
