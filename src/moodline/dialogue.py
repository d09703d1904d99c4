"""A conversation as Moodline holds it: utterances, and any topics that came with them."""

from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

Emotion = Literal["neutral", "happiness", "sadness", "surprise", "excited", "frustration", "anger"]
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
Origin = Literal["given", "inferred", "corrected"]


class Record(BaseModel):
    """Base of everything in a report's JSON."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Utterance(Record):
    """One stretch of speech by one person."""

    speaker: str | None = None
    text: str
    start: float | None = None
    end: float | None = None
    emotion: Emotion | None = None
    confidence: float | None = Field(default=None, ge=0, le=1)
    inferred: Emotion | None = None
    """The label that a model gave. Where `emotion` differs from it, a user corrected it."""
    signals: dict[str, dict[Emotion, float]] = Field(default_factory=dict)
    """What each signal (text, voice, face) said, where several were fused."""

    @model_validator(mode="after")
    def _drop_confidence_of_replaced_label(self) -> Self:
        if self.origin == "corrected":
            self.confidence = None
        return self

    @property
    def origin(self) -> Origin | None:
        """Where the emotion came from."""
        if self.emotion is None:
            return None
        if self.inferred is None:
            return "given"
        return "inferred" if self.emotion == self.inferred else "corrected"

    @property
    def certainty(self) -> float:
        """The confidence, with a label that has none taken as sure."""
        return 1.0 if self.confidence is None else self.confidence


class Sentence(Record):
    """A claim, and the indices of the utterances behind it."""

    text: str
    evidence: list[NonNegativeInt] = Field(default_factory=list)


class Span(Record):
    """Utterances `first` to `last`, inclusive."""

    first: NonNegativeInt
    last: NonNegativeInt

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.last < self.first:
            raise ValueError(f"last ({self.last}) comes before first ({self.first})")
        return self

    @property
    def indices(self) -> range:
        return range(self.first, self.last + 1)


class Topic(Span):
    title: str = ""
    summary: list[Sentence] = Field(default_factory=list)


class Media(Record):
    """A recording of the conversation, or of one speaker in it."""

    path: str
    speaker: str | None = None
    channel: NonNegativeInt | None = None
    """The audio channel that holds the speaker alone."""
    region: tuple[float, float, float, float] | None = None
    """Where the speaker is in the picture: left, top, right and bottom, from 0 to 1."""
    utterance: NonNegativeInt | None = None
    """Set where the whole file is a clip of this one utterance, whose times then don't apply."""

    @model_validator(mode="after")
    def _check_region(self) -> Self:
        left, top, right, bottom = self.region or (0, 0, 1, 1)
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise ValueError("a region is left, top, right and bottom, each from 0 to 1")
        return self


class Source(Record):
    """Where a dialogue came from."""

    name: str | None = None
    """The file's name, without its folder."""
    conversation: str | None = None
    """The conversation's id, where one file holds several."""
    format: str | None = None
    media: list[Media] = Field(default_factory=list)


class Dialogue(Record):
    format: Literal[1] = 1
    source: Source = Field(default_factory=Source)
    utterances: list[Utterance]
    topics: list[Topic] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    """What a reader of the result should know, such as lines that were not taken as speech."""

    @model_validator(mode="after")
    def _check_topics(self) -> Self:
        free = 0
        for topic in sorted(self.topics, key=lambda topic: topic.first):
            if topic.first < free:
                raise ValueError(f"two topics both hold utterance {topic.first}")
            free = topic.last + 1
        if free > len(self.utterances):
            raise ValueError(
                f"a topic ends at utterance {free - 1}, "
                f"but the last one is {len(self.utterances) - 1}"
            )
        return self

    @property
    def turns_by_speaker(self) -> dict[str | None, list[int]]:
        """Each speaker's utterance indices, in order of first appearance. None is unknown."""
        turns: dict[str | None, list[int]] = {}
        for index, utterance in enumerate(self.utterances):
            turns.setdefault(utterance.speaker, []).append(index)
        return turns

    @property
    def speakers(self) -> list[str]:
        return [name for name in self.turns_by_speaker if name is not None]
