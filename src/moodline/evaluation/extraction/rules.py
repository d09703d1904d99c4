"""A fast reader of English prose: it follows who each clause is about, and notes their feelings.

It has no parser and no knowledge of names' genders, so it guesses at pronouns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from moodline.dialogue import Emotion
from moodline.evaluation.extraction import lexicon
from moodline.evaluation.extraction.tokens import Token, Tokenizer
from moodline.evaluation.trajectories import Trajectories, compress

People = tuple[str, ...]

_NOTHING = Token("")
_MENTIONS = (
    lexicon.SUBJECT_PRONOUNS.keys()
    | lexicon.OBJECT_PRONOUNS.keys()
    | lexicon.POSSESSIVE_PRONOUNS.keys()
    | lexicon.EVERYONE
    | lexicon.OTHERS
    | lexicon.PAIR
)
_FUNCTION_WORDS = lexicon.CLAUSE_OPENERS | lexicon.PREPOSITIONS | lexicon.DETERMINERS | {""}
_NOUN_PHRASE = 4


class RuleExtractor:
    name = "rules-1"

    def extract(self, summary: str, speakers: Sequence[str]) -> Trajectories:
        story = _Story({speaker: [] for speaker in speakers})
        for tokens in Tokenizer(speakers).sentences(summary):
            _Sentence(story, tokens).read()
        return {speaker: compress(felt) for speaker, felt in story.felt.items()}


@dataclass
class _Story:
    """What carries over from one sentence to the next."""

    felt: Trajectories
    subject: People = ()
    recent: list[str] = field(default_factory=list)
    """Everyone mentioned, latest first."""
    genders: dict[str, str] = field(default_factory=dict)

    def mention(self, people: People) -> None:
        self.recent = list(dict.fromkeys([*reversed(people), *self.recent]))

    def resolve(self, word: str, excluded: People = ()) -> People:
        """Whom a pronoun or a word for a group stands for."""
        if word in lexicon.EVERYONE:
            return tuple(self.felt)
        if word in lexicon.OTHERS:
            untold = tuple(n for n, felt in self.felt.items() if not felt and n not in self.subject)
            return untold or tuple(name for name in self.felt if name not in self.subject)
        gender = (lexicon.OBJECT_PRONOUNS | lexicon.POSSESSIVE_PRONOUNS).get(word, word)
        if gender not in ("he", "she"):
            if word in lexicon.PAIR and len(self.subject) < 2:
                return tuple(self.felt if len(self.felt) == 2 else self.recent[:2])
            if len(self.subject) > 1 or not excluded:
                return self.subject
        for name in [*(self.subject if len(self.subject) == 1 else ()), *self.recent]:
            if name in excluded:
                continue
            if gender == "they" or self.genders.setdefault(name, gender) == gender:
                return (name,)
        return ()


class _Sentence:
    def __init__(self, story: _Story, tokens: list[Token]) -> None:
        self._story = story
        self._tokens = tokens
        self._subject: People | None = None
        """None until the sentence names one. Empty for a thing, or someone who doesn't speak."""
        self._aside: People | None = None
        """Whom the words up to the next break are about, where that isn't the subject."""
        self._fronted: list[Emotion] = []
        self._denied = self._imagined = self._earlier = False
        self._starts = {name: len(felt) for name, felt in story.felt.items()}

    def read(self) -> None:
        at = 0
        while at < len(self._tokens):
            token = self._tokens[at]
            if self._is_mention(at):
                at = self._read_mention(at)
                continue
            if self._is_cause(at):
                self._read_cause(at)
            elif token.emotion:
                self._read_feeling(at, token.emotion)
            else:
                self._read_word(at)
            at += 1
        if self._subject is None:
            self._set_subject(self._story.subject)

    def _at(self, at: int) -> Token:
        return self._tokens[at] if 0 <= at < len(self._tokens) else _NOTHING

    def _is_mention(self, at: int) -> bool:
        token = self._at(at)
        if token.word == "both" and (self._at(at + 1).speaker or self._at(at + 1).emotion):
            return False
        return bool(token.speaker) or token.word in _MENTIONS

    def _is_possessive(self, at: int) -> bool:
        word, after = self._at(at).word, self._at(at + 1)
        if word == "her":
            return after.word not in _FUNCTION_WORDS and not self._follows_making_verb(at)
        if word in lexicon.SUBJECT_PRONOUNS:
            return False
        return word in lexicon.POSSESSIVE_PRONOUNS or after.word == "'s"

    def _follows_making_verb(self, at: int) -> bool:
        return self._at(at - 1).word in lexicon.MAKING_VERBS

    def _is_object(self, at: int) -> bool:
        at += self._at(at).word == "both"
        word = self._at(at).word
        if word in lexicon.SUBJECT_PRONOUNS or self._at(at + 1).word in lexicon.LINKING_VERBS:
            return False
        return self._is_mention(at) and not self._is_possessive(at)

    def _is_cause(self, at: int) -> bool:
        return self._at(at).word in lexicon.CAUSES and self._is_object(at + 1)

    def _opens_clause(self, at: int) -> bool:
        at -= self._at(at - 1).word in ("both", "neither", "only")
        return at == 0 or self._at(at - 1).word in lexicon.CLAUSE_OPENERS

    def _people(self, at: int, as_object: bool) -> tuple[People, int]:
        """Who is meant here, with names that are listed together, and where the mention ends."""
        at += self._at(at).word == "both" and bool(self._at(at + 1).speaker)
        if not (first := self._at(at).speaker):
            excluded = (self._subject or ()) if as_object else ()
            return self._story.resolve(self._at(at).word, excluded), at + 1
        names, end = [first], at + 1
        result: tuple[People, int] = (first,), end
        while self._at(end).word in (",", "and", "nor"):
            # After an object, ", and Bo" starts a clause.
            serial = self._at(end).word == "," and self._at(end + 1).word == "and"
            if serial and len(names) < 2:
                break
            end += 1 + serial
            name = self._at(end).speaker
            if not name or (as_object and self._at(end + 1).word in lexicon.LINKING_VERBS):
                break
            names.append(name)
            end += 1
            if self._at(end - 2).word != ",":
                result = tuple(names), end
        return result

    def _read_mention(self, at: int) -> int:
        word = self._at(at).word
        if self._is_possessive(at):
            people, end = self._people(at, as_object=False)
            self._read_possessive(at, people, end + (self._at(end).word == "'s"))
            return end
        is_subject = word in lexicon.SUBJECT_PRONOUNS or (
            word not in lexicon.OBJECT_PRONOUNS and self._opens_clause(at)
        )
        people, end = self._people(at, as_object=not is_subject)
        after = self._at(end).word
        # In "Bo is sad when Al leaves, then calm", the sentence comes back to Bo.
        passing = bool(self._subject) and self._at(at - 1).word in lexicon.SUBORDINATORS
        relative = self._at(end + (after == ",")).word == "who"
        if passing or relative or self._follows_making_verb(at):
            if is_subject and not passing:
                self._set_subject(people)
            self._aside = people
            end += after == "," and self._at(end + 1).word == "who"
        elif is_subject or self._acts_as_subject(at, end):
            self._set_subject(people)
        self._story.mention(people)
        return end

    def _acts_as_subject(self, at: int, end: int) -> bool:
        """As in "at the end Bo is sad", "with Bo also calm" or "the mood of Bo"."""
        before, after = self._at(at - 1).word, self._at(end)
        if before == "with" and self._opens_clause(at - 1):
            return True
        if self._subject is None and before not in lexicon.PREPOSITIONS - {"of", "for"}:
            return True
        return after.word in lexicon.LINKING_VERBS and before not in lexicon.PREPOSITIONS - {"of"}

    def _read_possessive(self, at: int, people: People, noun: int) -> None:
        phrase = []
        for place in range(noun, noun + _NOUN_PHRASE):
            token = self._at(place)
            is_verb = token.word in lexicon.LINKING_VERBS or self._is_cause(place)
            if is_verb or token.word in _FUNCTION_WORDS:
                break
            phrase.append(token)
        of_mood = any(token.emotion or token.word in lexicon.MOOD_NOUNS for token in phrase[:2])
        if self._subject and self._at(at - 1).word in lexicon.SUBORDINATORS:
            self._aside = people if of_mood else ()
        elif self._opens_clause(at) and (of_mood or self._subject is None):
            self._set_subject(people if of_mood else ())
        elif of_mood:
            self._aside = people
        elif self._at(noun + len(phrase)).word in lexicon.LINKING_VERBS:
            self._aside = ()
        self._story.mention(people)

    def _set_subject(self, people: People) -> None:
        self._subject, self._aside = people, None
        if people:
            self._story.subject = people
        for emotion in self._fronted:
            for name in people:
                self._story.felt[name].append(emotion)
        self._fronted = []

    def _read_cause(self, at: int) -> None:
        people, _ = self._people(at + 1, as_object=True)
        self._feel(people, lexicon.CAUSES[self._at(at).word])
        if self._subject is None:
            self._subject = ()
        if not self._subject and people:
            self._story.subject = people

    def _read_feeling(self, at: int, emotion: Emotion) -> None:
        named = self._at(at + 1).speaker
        if named and self._at(at - 1).word in lexicon.DETERMINERS:
            self._feel((named,), emotion)
        elif self._at(at).word.startswith("calm") and (
            self._is_object(at + 1) or self._at(at + 1).word in lexicon.DETERMINERS
        ):
            return
        elif (people := self._subject if self._aside is None else self._aside) is not None:
            self._feel(people, emotion)
        elif not (self._denied or self._imagined):
            self._fronted.append(emotion)

    def _feel(self, people: People, emotion: Emotion) -> None:
        if self._denied or self._imagined:
            return
        for name in people:
            felt = self._story.felt[name]
            felt.insert(self._starts[name] if self._earlier else len(felt), emotion)
            self._starts[name] += self._earlier

    def _read_word(self, at: int) -> None:
        word, after = self._at(at).word, self._at(at + 1).word
        if word in lexicon.CONTRASTS or word in (",", ";", ":", "(", ")"):
            self._denied = self._imagined = self._earlier = False
            # "Leaving Bo sad and angry" goes on about Bo. A clause about a thing ends here.
            if not self._aside or word != "and":
                self._aside = None
        if word in lexicon.NEGATIONS:
            needed = {"far": "from", "rather": "than"}.get(word, after)
            self._denied = self._denied or (after == needed and after != "only")
        elif word in lexicon.HYPOTHETICALS:
            self._imagined = True
        elif word == "having" or f"{word} {after}" in ("after being", "after feeling", "had been"):
            self._earlier = True
        elif word in lexicon.DETERMINERS | {"it"} and self._names_a_thing(at):
            if self._subject is None:
                self._subject = ()
            else:
                self._aside = ()

    def _names_a_thing(self, at: int) -> bool:
        """Whether a clause starts here whose subject is none of the speakers."""
        phrase = self._tokens[at + 1 : at + _NOUN_PHRASE]
        if not self._opens_clause(at) or any(token.speaker for token in phrase[:2]):
            return False
        return not any(token.word in lexicon.MOOD_NOUNS for token in phrase[:2])
