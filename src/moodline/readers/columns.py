"""Which column of a table holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from moodline.errors import InputError
from moodline.readers.notes import listing, quote

# Best first, in lower case and without spaces or punctuation.
_NAMES = {
    "text": """text utterance utterancetext transcript transcription message messagetext content
        speech whatwassaid said sentence body spokentext spokenwords dialogue dialog line words
        quote statement comment msg caption subtitle value texte texto testo tekst äußerung aussage
        inhalt nachricht beitrag mensaje""",
    "speaker": """speaker speakername speakerlabel speakerid participant participantname who name
        person author sender from character user username talker spk role participantid authorid
        userid party actor sprecher sprecherin redner teilnehmer locuteur intervenant orateur
        hablante orador interlocutor falante parlante spreker""",
    "start": """start starttime begin begintime starttimestamp startsat onset timestamp time
        timecode offset in datetime createdat sentat ts tmin beginn anfang startzeit zeit
        zeitstempel début debut temps inicio início inizio tiempo tijd""",
    "end": "end endtime endtimestamp endsat stop stoptime finish out tmax ende endzeit fin fim",
    "emotion": "emotion emotionlabel emotions emo mood feeling affect gefühl émotion emoción",
    "topic": "topic topictitle topicname topiclabel theme agendaitem section topicid thema tema",
    "conversation": """conversationid dialogueid dialogid convid convoid callid meetingid sessionid
        interviewid chatid threadid transcriptid ticketid conversation dialogue dialog meeting
        interview session call""",
    "confidence": "confidence",
    "inferred": "inferred",
}
_RANKS = {role: {name: i for i, name in enumerate(names.split())} for role, names in _NAMES.items()}
_UNIT = re.compile(
    r"\s*[(\[].{0,20}[)\]]$|(?:[\s_.-]|(?<=[a-z])(?=[A-Z]))"
    r"(?i:s|secs?|seconds|ms|msec|millis|milliseconds|mins?|minutes)$"
)
HEADER_ROWS = 50
"""How far down a header is looked for."""


@dataclass(frozen=True)
class Header:
    row: int
    """Its index, or -1 where columns were chosen by number in a table that has none."""
    names: list[str]
    roles: dict[str, int]

    def unit(self, role: str) -> float:
        """Seconds in one unit of a time column."""
        found = _UNIT.search(self.names[self.roles[role]][:100])
        unit = _key(found[0]).removeprefix("in") if found else ""
        if unit in ("ms", "msec", "millis", "milliseconds"):
            return 0.001
        return 60 if unit in ("min", "mins", "minutes") else 1


def find_header(rows: Sequence[Sequence[object]], chosen: Mapping[str, str]) -> Header | None:
    """The first of the top rows that names the most roles, text among them."""
    if unknown := [role for role in chosen if role not in _NAMES]:
        raise InputError(f"--columns: {quote(unknown[0])} is not one of {', '.join(_NAMES)}.")
    chosen = {role: "" if name == "none" else name for role, name in chosen.items()}
    best = None
    for index, row in enumerate(rows[:HEADER_ROWS]):
        names = [str(cell).strip() for cell in row]
        roles = _roles(names, chosen)
        if not roles or "text" not in roles or (best and len(roles) <= len(best.roles)):
            continue
        # Under other rows of the same width, a lone `text` or `said` is more likely speech.
        if (
            len(roles) > 1
            or chosen
            or not any(_width(above) >= _width(row) > 1 for above in rows[:index])
        ):
            best = Header(index, names, roles)
    numbers = {role: name for role, name in chosen.items() if name}
    if not best and "text" in numbers and all(map(_is_position, numbers.values())):
        return Header(-1, [], {role: int(number) - 1 for role, number in numbers.items()})
    return best


def no_header(rows: Sequence[Sequence[object]], chosen: Mapping[str, str]) -> InputError:
    filled = ([str(cell) for cell in row if str(cell).strip()] for row in rows[:HEADER_ROWS])
    names = max(filled, key=len, default=[])
    if not names:
        return InputError("The table is empty.")
    keys = {_key(name) for name in names}
    if missing := [name for name in chosen.values() if _key(name) not in {*keys, "", "none"}]:
        return InputError(f"No column is named {listing(missing)}. There are {listing(names, 20)}.")
    return InputError(
        f"Can't tell which column holds the text, among {listing(names, 20)}. Name it, as in "
        "--columns text=NAME,speaker=NAME, or give numbers from 1 if there is no header."
    )


def _roles(names: list[str], chosen: Mapping[str, str]) -> dict[str, int] | None:
    roles: dict[str, int] = {}
    keys = [_key(name) for name in names]
    for role, name in chosen.items():
        if name in names and name:
            roles[role] = names.index(name)
        elif _key(name) in keys and _key(name):
            roles[role] = keys.index(_key(name))
        elif name:
            return None
    keys = [_key(_UNIT.sub("", name)) if len(name) < 100 else "" for name in names]
    for role, ranks in _RANKS.items():
        free = [i for i, key in enumerate(keys) if key in ranks and i not in roles.values()]
        if free and role not in chosen:
            roles[role] = min((ranks[keys[index]], index) for index in free)[1]
    return roles


def _width(row: Sequence[object]) -> int:
    return sum(bool(str(cell).strip()) for cell in row)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def _is_position(name: str) -> bool:
    return re.fullmatch(r"[1-9]\d{0,3}", name) is not None
