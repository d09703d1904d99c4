"""Failures that have a cause a user can act on. The command prints them as one line."""


class MoodlineError(Exception):
    """Base of every error that Moodline raises on purpose."""

    exit_status = 1


class InputError(MoodlineError):
    """A file, value or option can't be used as given."""

    exit_status = 2


class ModelError(MoodlineError):
    """A model can't be fetched, loaded or reached, or gave nothing usable."""
