"""Renaming and merging speakers, everywhere but in the words that people spoke."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby

from moodline.dialogue import Dialogue, Emotion
from moodline.errors import InputError
from moodline.report import Participant, Report, Stretch

_QUOTATION = "“(?:[^“”]|“[^“”]*”)*”"
_MONTHS = {"April", "May", "June", "August"}
_OPENING_WORDS = {"Will", "May", "Mark", "Bill", "Hope", "Grant", "Pat", "Sue", "Chase", "Rob"}
_DETERMINER = r"(?:the|a|an|all|this|these|those|it|we|you|they|he|she|I|there)\b"
_OBJECT = re.compile(f" {_DETERMINER}")
_AUXILIARY = r"(?:is|was|has|had|did|does|will|would|can|could|should|may|might|must)\b"
# What follows a person: punctuation, a verb, or any word that takes an object.
_VERB = re.compile(
    rf"['’]s\b|[,:;]|\.?$| (?:{_AUXILIARY}|[a-z]+n['’]t|[a-z]+ {_DETERMINER}|(?:and|or|then|also"
    r"|later|now|still|said|felt|thought|told|took|gave|got|grew|made|kept|found|became|began|spoke"
    r"|went|brought|chose|saw|left|led|met|sent|put|wrote|knew|to|[a-z]+(?:ed|ly|[^su\W]s|sses))\b)"
)
# Look-alikes of those: "A series of", "A misprinted badge was", "2 boxes came".
_NOUN = re.compile(
    rf" (?:[a-z]+s of\b|[a-z]+(?:ed|ly) (?!{_DETERMINER}|that|what|who|and|but)[a-z]+ {_AUXILIARY})"
)
_COUNTED = re.compile(
    rf" (?!{_AUXILIARY}|says|feels|seems)[a-z]+s\b"
    rf"(?! (?:{_DETERMINER}|to|for|about|that|with|if)\b)"
)
_CLASSIFIER = re.compile(
    r"\b(?:plan|option|type|grade|class|group|part|section|room|hall|version|vitamin|model|step"
    r"|phase|item|page|day|week|number|appendix|figure|table|level) $|[&$€£#]$",
    re.I,
)
_DATE_BEFORE = re.compile(r"\b(?:in|until|since|during|early|late|last|next|end of|\d+\w{0,2}) $")


def rename[AnyDialogue: Dialogue](dialogue: AnyDialogue, names: Mapping[str, str]) -> AnyDialogue:
    """A copy with each old name replaced by its new one. Speakers given one name are merged."""
    check_names(names, dialogue.speakers)
    names = {old: new.strip() for old, new in names.items()}
    result = dialogue.model_copy(deep=True)
    if not names:
        return result
    reword = _rewording(dialogue, names)
    for topic in result.topics:
        topic.title = reword(topic.title)
    if isinstance(result, Report):
        sentences = result.sentences
        result.participants = _merge_participants(result, names)
    else:
        sentences = [sentence for topic in result.topics for sentence in topic.summary]
    # One sentence object may stand in two places, and a swap must reach it once.
    for sentence in {id(sentence): sentence for sentence in sentences}.values():
        sentence.text = reword(sentence.text)
    result.utterances = [
        said.model_copy(update={"speaker": _renamed(said.speaker, names)})
        for said in result.utterances
    ]
    for media in result.source.media:
        media.speaker = _renamed(media.speaker, names)
    return result


def check_names(names: Mapping[str, str], speakers: Iterable[str]) -> None:
    """Raise an InputError unless every old name is a speaker, and every new one is a name."""
    known = dict.fromkeys(speakers)
    for old, new in names.items():
        if old not in known:
            listed = ", ".join(f"“{name}”" for name in known)
            others = f"The speakers are {listed}." if known else "No speakers are named."
            raise InputError(f"Can't rename “{old}”: there is no such speaker. {others}")
        if not new.strip():
            raise InputError(f"Can't rename “{old}”: the new name is empty.")


def _renamed(name: str | None, names: Mapping[str, str]) -> str | None:
    return None if name is None else names.get(name, name)


def _rewording(dialogue: Dialogue, names: Mapping[str, str]) -> Callable[[str], str]:
    # Every speaker is matched, longest first, so that renaming Ann leaves Ann Lee alone.
    # A handle gets a capital at the start of a sentence.
    spellings = {name[0].upper() + name[1:]: name for name in dialogue.speakers if name[1:]}
    spellings |= {name: name for name in dialogue.speakers}
    speakers = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    # Scripts from U+2E80 up put no space around a name.
    letter = r"[^\W\u2e80-\uffff]"
    pattern = re.compile(
        rf"{_QUOTATION}|(?<!{letter})(?<!{letter}['’-])(?:{speakers})(?!-?{letter})"
    )
    speech = " ".join(said.text for said in dialogue.utterances).lower()

    def replace(found: re.Match[str]) -> str:
        name = found[0]
        before, after = found.string[: found.start()], found.string[found.end() :]
        old = spellings.get(name, "")
        return names[old] if old in names and _is_name(name, before, after, speech) else name

    return lambda text: pattern.sub(replace, text)


def _is_name(name: str, before: str, after: str, speech: str) -> bool:
    """Whether this use of a name that is also a word, letter or number means the person."""
    opens = re.search(r"(?:^|[.!?:] )$", before) is not None
    if name in _MONTHS and (_DATE_BEFORE.search(before) or re.match(r" \d", after)):
        return False
    if name in _OPENING_WORDS:
        return not (opens and _OBJECT.match(after))
    if len(name) > 1 and not name.isdecimal():
        return True
    if _CLASSIFIER.search(before) or re.match(r"[&%]|[.,:]\d", after) or before[-2:-1].isdigit():
        return False
    if before.lower().endswith("speaker "):
        return True
    if name.isdecimal() or name in ("a", "I") or (name == "A" and opens):
        # "A detailed plan" and "2 boxes" look like a name and a verb, but were said that way.
        pair = re.match(r" \w+", after)
        was_said = pair and re.search(rf"\b{re.escape((name + pair[0]).lower())}\b", speech)
        noun = _NOUN.match(after) or (name.isdecimal() and _COUNTED.match(after))
        return bool(_VERB.match(after)) and not (was_said or noun)
    return True


def _merge_participants(report: Report, names: Mapping[str, str]) -> list[Participant]:
    groups: dict[str | None, list[Participant]] = {}
    for person in report.participants:
        groups.setdefault(_renamed(person.name, names), []).append(person)
    return [
        Participant(
            name=name,
            arc=people[0].arc if len(people) == 1 else _merge_arcs(report, people),
            summary=[sentence for person in people for sentence in person.summary],
        )
        for name, people in groups.items()
    ]


def _merge_arcs(report: Report, people: list[Participant]) -> list[Stretch]:
    """One arc over all their lines, in which each feeling keeps the lines that show it."""
    stretches = [stretch for person in people for stretch in person.arc]
    if not stretches:
        return []
    turns = report.turns_by_speaker
    moods: dict[int, Emotion] = dict.fromkeys(
        sorted(index for person in people for index in turns.get(person.name, [])), "neutral"
    )
    feelings = [stretch for stretch in stretches if stretch.emotion != "neutral"]
    # Where feelings overlap, the shorter one wins, and a line of evidence outranks both.
    for stretch in sorted(feelings, key=lambda stretch: stretch.first - stretch.last):
        moods.update((index, stretch.emotion) for index in stretch.indices if index in moods)
    for stretch in feelings:
        moods.update((index, stretch.emotion) for index in stretch.evidence if index in moods)
    cited = {(index, stretch.emotion) for stretch in stretches for index in stretch.evidence}

    def runs() -> list[Stretch]:
        found = []
        for emotion, group in groupby(moods, key=moods.__getitem__):
            lines = list(group)
            evidence = [index for index in lines if (index, emotion) in cited] or [
                index
                for index in lines
                if report.utterances[index].emotion == emotion and emotion != "neutral"
            ]
            found.append(
                Stretch(emotion=emotion, first=lines[0], last=lines[-1], evidence=evidence)
            )
        return found

    # A piece that was cut off from all its evidence is no longer a finding.
    for stretch in runs():
        if not stretch.evidence:
            moods.update((index, "neutral") for index in stretch.indices if index in moods)
    return runs()
