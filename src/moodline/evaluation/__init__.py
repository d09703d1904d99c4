"""Scores for summaries, topics and emotions, and the corpora and experiments that use them."""

from moodline.evaluation.blanc import blanc_help, estimate_blanc_help
from moodline.evaluation.cases import Case
from moodline.evaluation.emotions import emotion_scores
from moodline.evaluation.extraction import LlmExtractor, RuleExtractor
from moodline.evaluation.rouge import rouge_scores
from moodline.evaluation.scoring import Score, Scorer
from moodline.evaluation.segmentation import boundary_f1, pk, window_diff
from moodline.evaluation.trajectories import compress, trajectory_scores

__all__ = [
    "Case",
    "LlmExtractor",
    "RuleExtractor",
    "Score",
    "Scorer",
    "blanc_help",
    "boundary_f1",
    "compress",
    "emotion_scores",
    "estimate_blanc_help",
    "pk",
    "rouge_scores",
    "trajectory_scores",
    "window_diff",
]
