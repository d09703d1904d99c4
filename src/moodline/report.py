"""A dialogue with what Moodline found in it. One shape serves every stage."""

from typing import Self

from pydantic import Field, JsonValue, NonNegativeInt, model_validator

from moodline.dialogue import Dialogue, Emotion, Record, Sentence, Span


class Stretch(Span):
    """Part of one person's talk in one mood, with the lines that show it."""

    emotion: Emotion
    evidence: list[NonNegativeInt] = Field(default_factory=list)


class Participant(Record):
    name: str | None
    """None stands for all speech whose speaker is unknown."""
    arc: list[Stretch] = Field(default_factory=list)
    summary: list[Sentence] = Field(default_factory=list)

    @property
    def turning_points(self) -> list[Stretch]:
        """The stretches in which a feeling shows."""
        return [stretch for stretch in self.arc if stretch.emotion != "neutral"]


class Stage(Record):
    """What one stage cost."""

    seconds: float = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    calls: int = 0
    cached_calls: int = 0


class Checks(Record):
    """How the model's sentences fared against their evidence."""

    passed: int = 0
    rewritten: int = 0
    quoted: int = 0


class Run(Record):
    """How a report was made."""

    version: str | None = None
    models: dict[str, str] = Field(default_factory=dict)
    signals: list[str] = Field(default_factory=list)
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    stages: dict[str, Stage] = Field(default_factory=dict)
    checks: Checks = Field(default_factory=Checks)


class Report(Dialogue):
    participants: list[Participant] = Field(default_factory=list)
    summary: list[Sentence] = Field(default_factory=list)
    decisions: list[Sentence] = Field(default_factory=list)
    actions: list[Sentence] = Field(default_factory=list)
    run: Run = Field(default_factory=Run)

    @model_validator(mode="after")
    def _check_citations(self) -> Self:
        cited = [index for sentence in self.sentences for index in sentence.evidence]
        for participant in self.participants:
            for stretch in participant.arc:
                cited += [stretch.last, *stretch.evidence]
        if cited and max(cited) >= len(self.utterances):
            raise ValueError(
                f"utterance {max(cited)} is cited, but the last one is {len(self.utterances) - 1}"
            )
        return self

    @property
    def sentences(self) -> list[Sentence]:
        """Every sentence, from every part of the report."""
        return [
            *self.summary,
            *self.decisions,
            *self.actions,
            *(sentence for topic in self.topics for sentence in topic.summary),
            *(sentence for person in self.participants for sentence in person.summary),
        ]

    def _repr_html_(self) -> str:
        # Jupyter's hook is the one place where the data reaches up to a renderer.
        from moodline.render.notebook import notebook_html

        return notebook_html(self)
