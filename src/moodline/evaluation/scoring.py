"""Every score that a set of cases allows, each with its interval, baseline and signature."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Literal

import numpy as np

from moodline.dialogue import Dialogue, Emotion, Span
from moodline.errors import InputError
from moodline.evaluation import emotions, segmentation
from moodline.evaluation.blanc import BlancEstimate, estimate_blanc_help, split_sentences
from moodline.evaluation.bootstrap import RESAMPLES, Interval, bootstrap
from moodline.evaluation.cases import Case
from moodline.evaluation.extra import require_extra
from moodline.evaluation.extraction import Extractor, RuleExtractor
from moodline.evaluation.rouge import rouge_scores
from moodline.evaluation.trajectories import (
    Definitions,
    TrajectoryScores,
    labelled_trajectories,
    merged,
    trajectory_scores,
)
from moodline.render import write

TRAJECTORY_METRICS = tuple(name.upper() for name in TrajectoryScores._fields)
Pair = tuple[list[Emotion], list[Emotion]]
"""One speaker's reference and extracted trajectories."""

_AVERAGES: tuple[Literal["weighted", "macro"], ...] = ("weighted", "macro")
_ANOTHER = "another dialogue's summary"


@dataclass(frozen=True, kw_only=True)
class Score:
    metric: str
    value: float
    low: float | None
    high: float | None
    """`low` and `high` bound a 95% bootstrap interval over dialogues."""
    baseline: float | None
    baseline_name: str
    dialogues: int
    words: float | None
    """The summaries' mean length."""
    signature: str


@dataclass(frozen=True, kw_only=True)
class Scorer:
    extractor: Extractor = field(default_factory=RuleExtractor)
    definitions: Definitions = "paper"
    merges: Mapping[Emotion, Emotion] = field(default_factory=dict)
    """Emotions that count as another, on both sides."""
    tolerance: int = 0
    """How many utterances a topic boundary may be off, for boundary F1."""
    blanc: bool = False
    blanc_sample: int | None = None
    blanc_folder: Path | None = None
    """Where to keep BLANC values, which are slow to compute, for a later run."""

    def score(self, cases: Sequence[Case]) -> list[Score]:
        """Each metric, over the cases that have what it needs."""
        return [
            *self.trajectories(cases),
            *self.rouge(cases),
            *self.blanc_help(cases),
            *self.topics(cases),
            *self.emotions(cases),
        ]

    def pairs(self, case: Case) -> list[Pair]:
        """The trajectories of each speaker who has reference labels."""
        reference = labelled_trajectories(case.reference)
        if case.summary is None or not reference:
            return []
        found = self.extractor.extract(case.summary, case.reference.speakers)
        return [
            (merged(labels, self.merges), merged(found[name], self.merges))
            for name, labels in reference.items()
        ]

    def trajectories(self, cases: Sequence[Case], transitions: range | None = None) -> list[Score]:
        """Means over speakers, then dialogues. `transitions` keeps speakers with so many."""
        used, values, baselines = [], [], []
        score = partial(trajectory_scores, definitions=self.definitions)
        for case in cases:
            pairs = self.pairs(case)
            if transitions is not None:
                pairs = [pair for pair in pairs if len(pair[0]) - 1 in transitions]
            if pairs:
                used.append(case)
                values.append(np.mean([score(*pair) for pair in pairs], axis=0).tolist())
                neutral = [score(true, ["neutral"]) for true, _ in pairs]
                baselines.append(np.mean(neutral, axis=0).tolist())
        inferred = any(u.origin == "inferred" for one in used for u in one.reference.utterances)
        settings = (
            f"extractor:{self.extractor.name}|definitions:{self.definitions}|{self._merged}"
            f"|labels:{'inferred' if inferred else 'given'}"
        )
        if transitions is not None:
            settings += f"|transitions:{transitions[0]}-{transitions[-1]}"
        return list(_means(TRAJECTORY_METRICS, used, values, baselines, "always neutral", settings))

    def rouge(self, cases: Sequence[Case]) -> list[Score]:
        used = [case for case in cases if case.abstract and case.summary is not None]
        values = [rouge_scores(case.abstract, case.summary or "") for case in used]
        baselines = [rouge_scores(one.abstract, other.abstract) for one, other in _others(used)]
        names = "ROUGE-1", "ROUGE-2", "ROUGE-L"
        baseline = "another dialogue's reference summary"
        return list(_means(names, used, values, baselines, baseline, "f1|stemmed"))

    def blanc_help(self, cases: Sequence[Case]) -> list[Score]:
        used = [case for case in cases if self.blanc and case.summary is not None]
        if not used:
            return []
        own = [self.estimate_blanc(case.reference, case.summary or "") for case in used]
        others = [self.estimate_blanc(a.reference, b.summary or "").value for a, b in _others(used)]
        if len(own) == 1:
            interval = Interval(own[0].value, own[0].low, own[0].high)
        else:
            interval = bootstrap([estimate.value for estimate in own])
        settings = (
            f"bert-base-uncased|gap:2|sample:{self.blanc_sample or 'all'}"
            f"|sentences-cut:{sum(estimate.cut for estimate in own)}"
        )
        baseline = fmean(others) if others else None
        return [_score("BLANC", used, interval, baseline, _ANOTHER, settings)]

    def estimate_blanc(self, dialogue: Dialogue, summary: str) -> BlancEstimate:
        require_extra("BLANC", "nltk")
        sentences = [one for line in dialogue.utterances for one in split_sentences(line.text)]
        question = sentences, summary, self.blanc_sample
        if not self.blanc_folder:
            return estimate_blanc_help(*question)
        kept = self.blanc_folder / f"{sha256(json.dumps(question).encode()).hexdigest()}.json"
        if not kept.exists():
            self.blanc_folder.mkdir(exist_ok=True)
            write(kept, json.dumps(asdict(estimate_blanc_help(*question))).encode())
        return BlancEstimate(**json.loads(kept.read_bytes()))

    def topics(self, cases: Sequence[Case]) -> list[Score]:
        used, values, baselines = [], [], []
        for case in cases:
            if case.analysis and case.analysis.topics and case.reference.topics:
                whole = Span(first=0, last=_common_length(case, case.analysis) - 1)
                true = segmentation.covering(case.reference.topics, whole)
                used.append(case)
                values.append(
                    self._topic_row(true, segmentation.covering(case.analysis.topics, whole))
                )
                baselines.append(self._topic_row(true, [whole]))
        names = "Pk", "WindowDiff", "Boundary F1"
        settings = f"k:half-mean-topic|tolerance:{self.tolerance}"
        return list(_means(names, used, values, baselines, "no boundaries", settings))

    def _topic_row(self, true: Sequence[Span], found: Sequence[Span]) -> list[float]:
        return [
            segmentation.pk(true, found),
            segmentation.window_diff(true, found),
            segmentation.boundary_f1(true, found, self.tolerance),
        ]

    def confusion(self, case: Case) -> emotions.Confusion | None:
        """The case's counts, if both sides have emotion labels."""
        if not case.analysis:
            return None
        true, found = (
            [line.emotion and self.merges.get(line.emotion, line.emotion) for line in side]
            for side in (case.reference.utterances, case.analysis.utterances)
        )
        if not any(true) or not any(found):
            return None
        _common_length(case, case.analysis)
        return emotions.confusion(true, found)

    def emotions(self, cases: Sequence[Case]) -> list[Score]:
        """F1 over all utterances together."""
        counted = [(case, counts) for case in cases if (counts := self.confusion(case)) is not None]
        if not counted:
            return []
        used, matrices = zip(*counted, strict=True)
        neutral = np.zeros_like(matrices[0])
        neutral[:, emotions.COLUMNS.index("neutral")] = np.sum(matrices, axis=(0, 2))
        return [
            _score(
                f"Emotion F1, {average}",
                used,
                bootstrap(matrices, partial(emotions.f1, average=average)),
                emotions.f1(neutral, average),
                "always neutral",
                self._merged,
            )
            for average in _AVERAGES
        ]

    @property
    def _merged(self) -> str:
        return "merged:" + (",".join(f"{a}>{b}" for a, b in sorted(self.merges.items())) or "none")


def _common_length(case: Case, analysis: Dialogue) -> int:
    true, found = len(case.reference.utterances), len(analysis.utterances)
    if true != found:
        raise InputError(
            f"{case.name or 'The output'} has {found} utterances and its reference has {true}, "
            "so their labels and topics can't be compared."
        )
    return true


def _others(cases: list[Case]) -> list[tuple[Case, Case]]:
    """Each case with the one halfway round the list, since neighbours are often related."""
    half = len(cases) // 2
    return list(zip(cases, cases[half:] + cases[:half], strict=True)) if half else []


def _means(
    metrics: Sequence[str],
    cases: Sequence[Case],
    values: Sequence[Sequence[float]],
    baselines: Sequence[Sequence[float]],
    baseline_name: str,
    settings: str,
) -> Iterator[Score]:
    for column, metric in enumerate(metrics if cases else ()):
        interval = bootstrap([row[column] for row in values])
        baseline = fmean(row[column] for row in baselines) if baselines else None
        yield _score(metric, cases, interval, baseline, baseline_name, settings)


def _score(
    metric: str,
    cases: Sequence[Case],
    interval: Interval,
    baseline: float | None,
    baseline_name: str,
    settings: str,
) -> Score:
    lengths = [len(case.summary.split()) for case in cases if case.summary is not None]
    return Score(
        metric=metric,
        **interval._asdict(),
        baseline=baseline,
        baseline_name=baseline_name,
        dialogues=len(cases),
        words=fmean(lengths) if lengths else None,
        signature=f"{settings}|bootstrap:{RESAMPLES}|moodline:{version('moodline')}",
    )
