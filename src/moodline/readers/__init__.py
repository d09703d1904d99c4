"""Files, standard input and Python objects as dialogues, with no need to name the format."""

from moodline.readers.sources import (
    SUFFIXES,
    DialogueSource,
    load_report,
    read_dialogue,
    read_dialogues,
)

__all__ = ["SUFFIXES", "DialogueSource", "load_report", "read_dialogue", "read_dialogues"]
