"""What a run over many conversations came to."""

from dataclasses import dataclass, field
from pathlib import Path

from moodline.errors import InputError, MoodlineError


@dataclass(frozen=True)
class Failure:
    name: str
    """The file, and the conversation's id where the file holds several."""
    cause: str
    bad_input: bool
    """False where the fault lay with a model or with Moodline."""

    @classmethod
    def of(cls, name: str, error: Exception) -> Failure:
        cause = str(error) if isinstance(error, MoodlineError) else repr(error)
        return cls(name, cause, isinstance(error, InputError))


@dataclass
class Outcome:
    index: Path
    """The page that lists every report."""
    written: int = 0
    kept: int = 0
    """Conversations that an earlier run had finished."""
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        if not self.failures:
            return 0
        return 2 if all(failure.bad_input for failure in self.failures) else 1
