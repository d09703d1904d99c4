"""Where a conversation changes subject, and what to call each part."""

from moodline.understanding.topics.segmenter import LearnedSegmenter

__all__ = ["LearnedSegmenter"]
