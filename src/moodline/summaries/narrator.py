"""What the three summary agents share about one report, so that no passage is read twice."""

from collections import Counter
from collections.abc import Iterable, Sequence

from moodline.dialogue import Sentence
from moodline.llm.model import LanguageModel
from moodline.report import Checks, Report
from moodline.settings import Settings
from moodline.summaries import lexicon, selection
from moodline.summaries.moods import Moods
from moodline.summaries.passages import Passage, find_passages, size
from moodline.summaries.restating import Claim, Restater
from moodline.summaries.story import Storyteller
from moodline.summaries.translation import Translator, is_compact

WORDS_PER_PASSAGE = 14

_QUOTATION_WORTH = 0.55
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

    def choose(self, groups: Sequence[list[Passage]], share: float) -> list[list[Passage]]:
        """The best passages of each group, restated: `share` of what the summary would hold."""
        per_word = share * self.content_words / WORDS_PER_PASSAGE / (size(self.passages) or 1)
        counts = [max(1, round(per_word * size(group))) for group in groups]
        # Speech that can't be restated is often garbled, so a second round tries the runners-up.
        for _ in range(2):
            chosen = [
                selection.best(group, count, worth=self.worth)
                for group, count in zip(groups, counts, strict=True)
            ]
            self.restate(passage for passages in chosen for passage in passages)
        return [
            selection.best((p for p in group if p in self.claims), count, worth=self.worth)
            for group, count in zip(groups, counts, strict=True)
        ]

    def worth(self, passage: Passage) -> float:
        claim = self.claims.get(passage)
        quoted = claim is not None and claim.outcome == "quoted"
        return selection.merit(passage) * (_QUOTATION_WORTH if quoted else 1)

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
