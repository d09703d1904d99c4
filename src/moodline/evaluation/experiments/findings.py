"""The paper's tables, from the reports of each method and condition."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from moodline.dialogue import EMOTIONS, Dialogue, Utterance
from moodline.evaluation.cases import Case, prose
from moodline.evaluation.corpora import Conversation
from moodline.evaluation.emotions import COLUMNS, Confusion
from moodline.evaluation.experiments.runs import ASSISTED, FULL, GRID, Condition
from moodline.evaluation.scoring import Score, Scorer
from moodline.evaluation.tables import ScoreTable, Table
from moodline.render.table import Cell
from moodline.report import Report

_CHANGEABLE = range(7, 10)


@dataclass(frozen=True)
class Findings:
    conversations: Sequence[Conversation]
    reports: Mapping[str, Mapping[Condition, Sequence[Report]]]
    """By method and condition, in the order of the conversations. Only assisted has all."""
    scorer: Scorer
    count_tokens: Callable[[str], int]

    def tables(self) -> Iterator[tuple[str, str, Table | ScoreTable]]:
        """The file name, title and content of each table that this corpus allows."""
        tables: list[tuple[str, str, Table | ScoreTable]] = [
            ("summaries", "Assisted against full pipeline", self._summaries()),
            ("grid", "Views and emotion information", self._grid()),
            ("perspectives", "The perspective summaries themselves", self._perspectives()),
            ("diversity", "Emotion shares and transitions per speaker", self._diversity()),
            ("changeable", "Speakers with 7 to 9 transitions", self._changeable()),
            ("understanding", "Topics and emotions, inferred", self._understanding()),
            ("confusion", "Reference emotions against inferred ones", self._confusion()),
            ("sizes", "Mean sizes of utterances and topics", self._sizes()),
        ]
        return (entry for entry in tables if entry[2].rows)

    def _cases(self, method: str, condition: Condition) -> list[Case]:
        reports = self.reports[method]
        return [
            Case(
                name=one.id,
                reference=_reference(one.dialogue, assisted),
                abstract=one.abstract,
                summary=prose(report.summary),
            )
            for one, assisted, report in zip(
                self.conversations, reports[ASSISTED], reports.get(condition, ()), strict=False
            )
        ]

    def _summaries(self) -> ScoreTable:
        scores: dict[tuple[str, ...], list[Score]] = {
            (method, condition.setting): self.scorer.score(self._cases(method, condition))
            for method in self.reports
            for condition in (ASSISTED, FULL)
        }
        return ScoreTable(("method", "setting"), scores)

    def _grid(self) -> ScoreTable:
        scores: dict[tuple[str, ...], list[Score]] = {}
        for method, reports in self.reports.items():
            size = min(len(reports.get(condition, ())) for condition in GRID)
            for condition in GRID:
                cases = self._cases(method, condition)[:size]
                scores[method, condition.switches, condition.views] = self.scorer.score(cases)
        return ScoreTable(("method", "switches", "views"), scores)

    def _perspectives(self) -> ScoreTable:
        scores: dict[tuple[str, ...], list[Score]] = {}
        for method, reports in self.reports.items():
            for view in ("topics", "participants"):
                texts = (
                    " ".join(prose(part.summary) for part in getattr(report, view))
                    for report in reports[ASSISTED]
                )
                cases = zip(self._cases(method, ASSISTED), texts, strict=True)
                scores[method, view] = self.scorer.score([replace(c, summary=t) for c, t in cases])
        return ScoreTable(("method", "view"), scores)

    @cached_property
    def trajectories(self) -> dict[str, list[Sequence[str]]]:
        """Every speaker's trajectory, by where it comes from."""
        found: dict[str, list[Sequence[str]]] = {}
        shared = all(any(one.labels) for one in self.conversations)
        for method in self.reports:
            for condition in (ASSISTED, FULL):
                pairs = [p for c in self._cases(method, condition) for p in self.scorer.pairs(c)]
                labels = "reference" if shared else f"{method}, labels"
                found.setdefault(labels, [one for one, _ in pairs])
                found[f"{method}, {condition.setting}"] = [one for _, one in pairs]
        return {source: lists for source, lists in found.items() if lists}

    @cached_property
    def shares(self) -> dict[str, list[float]]:
        """Each emotion's share of the entries in the trajectories."""
        shares = {}
        for source, lists in self.trajectories.items():
            counts = Counter(label for labels in lists for label in labels)
            shares[source] = [counts[emotion] / max(1, counts.total()) for emotion in EMOTIONS]
        return shares

    def _diversity(self) -> Table:
        rows: list[list[Cell]] = [
            [source, *self.shares[source], fmean(max(0, len(labels) - 1) for labels in lists)]
            for source, lists in self.trajectories.items()
        ]
        return Table(("trajectories", *EMOTIONS, "transitions"), rows)

    def _changeable(self) -> ScoreTable:
        scores: dict[tuple[str, ...], list[Score]] = {
            (method, one.setting): self.scorer.trajectories(self._cases(method, one), _CHANGEABLE)
            for method in self.reports
            for one in (ASSISTED, FULL)
        }
        return ScoreTable(("method", "setting"), scores)

    def _analyses(self, method: str) -> list[Case]:
        pairs = zip(self.conversations, self.reports[method][FULL], strict=False)
        return [Case(name=one.id, reference=one.dialogue, analysis=report) for one, report in pairs]

    def _understanding(self) -> ScoreTable:
        scores: dict[tuple[str, ...], list[Score]] = {
            (method,): self.scorer.score(self._analyses(method)) for method in self.reports
        }
        return ScoreTable(("method",), scores)

    @cached_property
    def confusions(self) -> dict[str, Confusion]:
        totals = {}
        for method in self.reports:
            matrices = map(self.scorer.confusion, self._analyses(method))
            if counted := [counts for counts in matrices if counts is not None]:
                totals[method] = np.sum(counted, axis=0)
        return totals

    def _confusion(self) -> Table:
        rows: list[list[Cell]] = [
            [method, emotion, *map(int, row)]
            for method, counts in self.confusions.items()
            for emotion, row in zip(COLUMNS, counts, strict=True)
            if row.any()
        ]
        return Table(("method", "reference", *COLUMNS), rows)

    def _sizes(self) -> Table:
        dialogues = [one.dialogue for one in self.conversations]
        units = {
            "utterance": [[line] for dialogue in dialogues for line in dialogue.utterances],
            "topic, corpus": _topic_lines(dialogues),
        } | {f"topic, {name}": _topic_lines(runs[FULL]) for name, runs in self.reports.items()}
        rows = [[unit, *self._mean_sizes(groups)] for unit, groups in units.items() if groups]
        return Table(("unit", "count", "seconds", "words", "tokens"), rows)

    def _mean_sizes(self, groups: list[list[Utterance]]) -> list[Cell]:
        times = ([t for u in lines for t in (u.start, u.end) if t is not None] for lines in groups)
        seconds = [max(own) - min(own) for own in times if own]
        texts = [" ".join(line.text for line in lines) for lines in groups]
        return [
            len(groups),
            fmean(seconds) if seconds else None,
            fmean(len(text.split()) for text in texts),
            fmean(map(self.count_tokens, texts)),
        ]


def _reference(dialogue: Dialogue, assisted: Report) -> Dialogue:
    """As in the paper, a corpus without emotions is held to the method's own labels."""
    return dialogue if any(line.emotion for line in dialogue.utterances) else assisted


def _topic_lines(dialogues: Sequence[Dialogue]) -> list[list[Utterance]]:
    return [one.utterances[t.first : t.last + 1] for one in dialogues for t in one.topics]
