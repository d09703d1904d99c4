"""Scores as tables, in Markdown and CSV."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, fields

from moodline.evaluation.scoring import Score
from moodline.render.table import Cell, to_csv

FORMATS = (".json", ".md", ".csv")
SCORE_COLUMNS = tuple(field.name for field in fields(Score))


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def markdown(self) -> str:
        cells = [[_shown(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        return "".join(
            f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |\n" for row in cells
        )

    def csv(self) -> bytes:
        return to_csv(self.header, self.rows)


@dataclass(frozen=True)
class ScoreTable:
    """Several systems' scores, by the labels that tell the systems apart."""

    keys: Sequence[str]
    scores: Mapping[tuple[str, ...], Sequence[Score]]

    @property
    def rows(self) -> list[list[Cell]]:
        return [[*key, *astuple(one)] for key, scores in self.scores.items() for one in scores]

    def markdown(self) -> str:
        """A row per system. Each cell is a value, its interval, and the baseline after "vs"."""
        every = [score for scores in self.scores.values() for score in scores]
        metrics = list(dict.fromkeys(score.metric for score in every))
        rows: list[list[Cell]] = []
        for key, scores in self.scores.items():
            if scores:
                cells = {s.metric: f"{_with_interval(s)} vs {_shown(s.baseline)}" for s in scores}
                rows.append(
                    [*key, scores[0].dialogues, _words(scores[0]), *map(cells.get, metrics)]
                )
        return Table([*self.keys, "dialogues", "words", *metrics], rows).markdown() + _legend(every)

    def csv(self) -> bytes:
        return to_csv([*self.keys, *SCORE_COLUMNS], self.rows)


def encode(scores: Sequence[Score], suffix: str) -> bytes:
    """One system's scores, a row each, in the format that the suffix names."""
    if suffix == ".json":
        return (
            json.dumps({"scores": [asdict(score) for score in scores]}, indent=2).encode() + b"\n"
        )
    if suffix == ".csv":
        return to_csv(SCORE_COLUMNS, map(astuple, scores))
    rows = [[s.metric, _with_interval(s), s.baseline, s.dialogues, _words(s)] for s in scores]
    header = "metric", "value [95% interval]", "baseline", "dialogues", "words"
    return (Table(header, rows).markdown() + _legend(scores)).encode()


def _legend(scores: Sequence[Score]) -> str:
    groups: dict[tuple[str, str], dict[str, None]] = {}
    for score in scores:
        groups.setdefault((score.baseline_name, score.signature), {})[score.metric] = None
    return "\n" + "".join(
        f"- {' / '.join(metrics)}: the baseline is {baseline}. `{signature}`\n"
        for (baseline, signature), metrics in groups.items()
    )


def _with_interval(score: Score) -> str:
    interval = "" if score.low is None else f" [{_shown(score.low)}, {_shown(score.high)}]"
    return _shown(score.value) + interval


def _words(score: Score) -> int | None:
    return None if score.words is None else round(score.words)


def _shown(cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:.3f}" if isinstance(cell, float) else str(cell)
