"""ROUGE, as Google's `rouge-score` computes it."""

from importlib import import_module
from typing import NamedTuple

from moodline.evaluation.extra import require_extra


class RougeScores(NamedTuple):
    rouge1: float
    rouge2: float
    rougeL: float


def rouge_scores(reference: str, prediction: str) -> RougeScores:
    """F1 with stemming. It counts only the letters a to z and digits, so it suits English."""
    require_extra("ROUGE", "rouge_score")
    library = import_module("rouge_score.rouge_scorer")
    scores = library.RougeScorer(RougeScores._fields, use_stemmer=True).score(reference, prediction)
    return RougeScores(*(float(scores[name].fmeasure) for name in RougeScores._fields))
