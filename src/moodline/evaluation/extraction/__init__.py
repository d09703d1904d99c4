"""Readers that list each speaker's emotions from the prose of a summary, and nothing else."""

from collections.abc import Sequence
from typing import Protocol

from moodline.evaluation.extraction.llm import LlmExtractor
from moodline.evaluation.extraction.rules import RuleExtractor
from moodline.evaluation.trajectories import Trajectories

__all__ = ["Extractor", "LlmExtractor", "RuleExtractor"]


class Extractor(Protocol):
    @property
    def name(self) -> str:
        """How a score's signature names this extractor."""

    def extract(self, summary: str, speakers: Sequence[str]) -> Trajectories:
        """Every speaker's compressed emotions. One whose mood isn't told has an empty list."""
