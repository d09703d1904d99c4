"""The paper's experiments on a corpus, for either method and any model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from moodline import progress
from moodline.errors import InputError
from moodline.evaluation.corpora import Conversation
from moodline.evaluation.experiments.figures import confusion_figure, shares_figure
from moodline.evaluation.experiments.findings import Findings
from moodline.evaluation.experiments.runs import ASSISTED, FULL, GRID, Condition, Runs, claim
from moodline.evaluation.extra import require_extra
from moodline.evaluation.scoring import Scorer
from moodline.llm.model import LanguageModel
from moodline.render import write
from moodline.report import Report
from moodline.settings import Method, Settings

_RECORDED = ("signals", "emotion_model", "voice_model", "face_model", "words", "context")


def select(
    conversations: Iterable[Conversation],
    ids: Sequence[str] = (),
    min_utterances: int = 1,
    limit: int | None = None,
) -> list[Conversation]:
    """The first `limit` conversations that are long enough, among those named if any are."""
    if ids:
        named = {one.id: one for one in conversations if one.id in ids}
        if missing := [name for name in ids if name not in named]:
            raise InputError(f"This split has no conversation named {missing[0]!r}.")
        conversations = named.values()
    long = (one for one in conversations if len(one.dialogue.utterances) >= min_utterances)
    if chosen := list(islice(long, limit)):
        return chosen
    raise InputError(f"This split has no conversation of {min_utterances} or more utterances.")


def reproduce(
    conversations: Sequence[Conversation],
    folder: Path,
    llm: LanguageModel,
    *,
    source: str,
    settings: Settings,
    scorer: Scorer,
    methods: Sequence[Method],
    full_limit: int | None = None,
    grid_limit: int | None = None,
) -> str:
    """Run what the folder lacks, write its tables and figures, and return them as Markdown.

    `source` names the corpus and split. The full pipeline runs on the first `full_limit`
    conversations, and the grid on the first `grid_limit`.
    """
    require_extra("Reproducing the paper", "sklearn", "rouge_score", *["torch"] * scorer.blanc)
    setup: dict[str, object] = {"source": source, "model": llm.engine.name}
    claim(folder, setup | {name: getattr(settings, name) for name in _RECORDED})
    plan = {ASSISTED: conversations, FULL: conversations[:full_limit]}
    plan |= {one: conversations[:grid_limit] for one in GRID if one not in plan}
    reports: dict[str, dict[Condition, list[Report]]] = {}
    for method in dict.fromkeys(methods):
        runs = Runs(folder / "reports" / method, replace(settings, method=method), llm)
        reports[method] = {condition: [] for condition in plan}
        with progress.task(f"Running {method}", sum(map(len, plan.values()))) as advance:
            for condition, chosen in plan.items():
                for conversation in chosen:
                    reports[method][condition].append(runs.report(conversation, condition))
                    advance(1)
    findings = Findings(conversations, reports, scorer, llm.engine.count_tokens)
    heading = f"# {source}\n\nConversations: {len(conversations)}. Model: {llm.engine.name}.\n"
    return _write_up(findings, folder, heading)


def _write_up(findings: Findings, folder: Path, heading: str) -> str:
    page = [heading, 'A cell gives a value, its 95% interval, and after "vs" its baseline.\n']
    with progress.task("Scoring"):
        for name, title, table in findings.tables():
            write(folder / f"{name}.csv", table.csv())
            page.append(f"## {title}\n\n{table.markdown()}")
    if findings.shares:
        write(folder / "shares.png", shares_figure(findings.shares))
        page.append("![Emotion shares](shares.png)\n")
    if findings.confusions:
        write(folder / "confusion.png", confusion_figure(findings.confusions))
        page.append("![Confusion matrix](confusion.png)\n")
    text = "\n".join(page)
    write(folder / "results.md", text.encode())
    return text
