"""What the three summary agents share about one report, so that no passage is read twice."""

from collections import Counter
from collections.abc import Iterable, Sequence

from moodline.dialogue import Sentence
from moodline.llm.model import LanguageModel
from moodline.report import Checks, Report
from moodline.settings import Settings
from moodline.summaries import lexicon, selection
from moodline.summaries.moods import Moods
from moodline.summaries.passages import Passage, find_passages
from moodline.summaries.restating import Claim, Restater
from moodline.summaries.story import Storyteller
from moodline.summaries.translation import Translator, is_compact

_COMPACT_PASSAGE_WORDS = 40
_PASSAGE_WORDS = 80
_UNTRANSLATED = "Some sentences are in English, because their translation failed its checks."


class Narrator:
    def __init__(self, llm: LanguageModel, report: Report, settings: Settings) -> None:
        self.llm = llm
        self.translator = Translator(llm, report, settings)
        passages = find_passages(
            report, _COMPACT_PASSAGE_WORDS if is_compact(llm) else _PASSAGE_WORDS
        )
        self.moods = Moods(report, passages)
        if not settings.emotions:
            passages = [each for each in passages if not lexicon.names_a_feeling(each.text)]
        self.passages = passages
        self.turning_points = self.moods.turning_points() if settings.trajectory else []
        self.content_words = settings.words or selection.content_length(report)
        self.claims: dict[Passage, Claim] = {}
        self.story = Storyteller(report, self.claims, self.moods.shown)
        self._restater = Restater(llm, self.translator, list(report.turns_by_speaker))

    def restate(self, passages: Iterable[Passage]) -> None:
        self.claims |= self._restater.restate(p for p in passages if p not in self.claims)

    def with_causes(self, turning_points: Iterable[Passage]) -> list[Passage]:
        pairs = ((self.moods.cause(passage), passage) for passage in turning_points)
        return list(dict.fromkeys(passage for pair in pairs for passage in pair if passage))

    def finished(self, report: Report, groups: Sequence[list[Sentence]]) -> list[list[Sentence]]:
        """The sentences in the summary's language. Notes in the report how the checks went."""
        texts = iter(self.translator.out_of_english([s.text for group in groups for s in group]))
        outcomes = Counter(claim.outcome for claim in self.claims.values())
        report.run.checks = Checks(
            passed=outcomes["passed"], rewritten=outcomes["rewritten"], quoted=outcomes["quoted"]
        )
        if self.translator.failures and _UNTRANSLATED not in report.notes:
            report.notes.append(_UNTRANSLATED)
        return [
            [Sentence(text=next(texts), evidence=sentence.evidence) for sentence in group]
            for group in groups
        ]


class Narrators:
    """Hands the agents the same narrator for as long as they work on the same analysis."""

    def __init__(self, llm: LanguageModel) -> None:
        self._llm = llm
        self._latest: tuple[object, Narrator] | None = None

    def of(self, report: Report, settings: Settings) -> Narrator:
        analysis = (
            settings,
            [
                (line.speaker, line.text, line.emotion, line.confidence)
                for line in report.utterances
            ],
            [topic.first for topic in report.topics],
            [person.arc for person in report.participants],
        )
        if self._latest is None or self._latest[0] != analysis:
            self._latest = analysis, Narrator(self._llm, report, settings)
        return self._latest[1]
