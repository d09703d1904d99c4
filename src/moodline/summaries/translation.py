"""Other languages. The checks work in English, so speech is translated in and sentences out."""

import re
from collections.abc import Sequence

from moodline.errors import InputError
from moodline.llm.model import LanguageModel
from moodline.report import Report
from moodline.settings import Settings
from moodline.summaries import prompts
from moodline.understanding.language import foreign_language

_ENGLISH = re.compile(r"en([-_]\w+)?|(\w+ )?english", re.I)
_MARK = re.compile(r"\[(\d+)\]")


def is_compact(llm: LanguageModel) -> bool:
    """Whether the model is a SmolLM2, which needs short passages and knows English only."""
    return "smollm2" in llm.engine.name.lower()


class Translator:
    def __init__(self, llm: LanguageModel, report: Report, settings: Settings) -> None:
        self._llm = llm
        self.source = foreign_language(report)
        """The conversation's language, or None for English."""
        wanted = settings.language or self.source
        self._target = None if not wanted or _ENGLISH.fullmatch(wanted) else wanted
        if is_compact(llm) and (language := self.source or self._target):
            problem = "summarize a conversation" if self.source else "write"
            raise InputError(
                f"{llm.engine.name} knows English only, so it can't {problem} in {language}. "
                f"Choose a model that knows {language} with --model or --server."
            )
        names = sorted(report.speakers, key=len, reverse=True)
        protected = ["“[^”]*”", _MARK.pattern, *(rf"(?<!\w){re.escape(n)}(?!\w)" for n in names)]
        self._protected = re.compile("|".join(protected))
        self.failures = 0

    def into_english(self, texts: Sequence[str]) -> list[str | None]:
        """None where a translation is unusable or changes a figure."""
        return self._translate(texts, "English") if self.source else list(texts)

    def out_of_english(self, texts: Sequence[str]) -> list[str]:
        """Names and quotations stay as they are, and so does a text whose translation fails."""
        if not self._target:
            return list(texts)
        masked = [self._mask(text) for text in texts]
        replies = self._translate([text for text, _ in masked], self._target)
        results = []
        for text, (sent, held), reply in zip(texts, masked, replies, strict=True):
            if reply and sorted(_MARK.findall(reply)) == sorted(_MARK.findall(sent)):
                results.append(_unmask(reply, held))
            else:
                results.append(text)
                self.failures += 1
        return results

    def _mask(self, text: str) -> tuple[str, list[str]]:
        held: list[str] = []

        def hold(match: re.Match[str]) -> str:
            held.append(match[0])
            return f"[{len(held)}]"

        return self._protected.sub(hold, text), held

    def _translate(self, texts: Sequence[str], language: str) -> list[str | None]:
        spoken = list(dict.fromkeys(filter(None, texts)))
        replies = self._llm.ask([prompts.translate(t, language) for t in spoken], "Translating")
        kept = {
            text: reply
            for text, reply in zip(spoken, replies, strict=True)
            if reply and _figures(reply) == _figures(text)
        }
        return [kept.get(text) if text else "" for text in texts]


def _unmask(text: str, held: list[str]) -> str:
    return _MARK.sub(lambda mark: held[int(mark[1]) - 1], text)


def _figures(text: str) -> set[str]:
    # Languages differ in which of the point and the comma groups digits.
    return set(re.findall(r"\d+", re.sub(r"(?<=\d)[., ](?=\d{3}\b)", "", text)))
