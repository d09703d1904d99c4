"""The AMI Meeting Corpus, from its manual annotations in the NITE XML layout."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from moodline.dialogue import Dialogue, Media, Source, Topic, Utterance
from moodline.evaluation.corpora.conversation import (
    Conversation,
    Location,
    check_split,
    find_root,
    reading,
    topics_from_starts,
)

_EXPECTED = (
    "the zip or folder of AMI's manual annotations, with corpusResources/meetings.xml and "
    "words/ in it. Get it from https://groups.inf.ed.ac.uk/ami/download/"
)
_SERIES = {
    "dev": ("ES2003", "ES2011", "IS1008", "TS3004", "TS3006"),
    "test": ("ES2004", "ES2014", "IS1009", "TS3003", "TS3007"),
}
_ROLES = {
    "PM": "Project Manager",
    "ID": "Industrial Designer",
    "UI": "User Interface Designer",
    "ME": "Marketing Expert",
}
_NITE = "{http://nite.sourceforge.net/}"
_ID, _CHILD, _POINTER = f"{_NITE}id", f"{_NITE}child", f"{_NITE}pointer"


def load_ami(path: Location, split: str = "dev") -> Iterator[Conversation]:
    """The meetings of a split. Those without topic or summary files have none."""
    check_split(split, ("train", "dev", "test", "all"), "AMI")
    root = find_root(path, "corpusResources/meetings.xml", _EXPECTED)
    with reading(f"AMI's list of meetings in {path}"):
        index = fromstring((root / "corpusResources/meetings.xml").read_bytes())
        meetings = {meeting.attrib["observation"]: meeting for meeting in index.iter("meeting")}
    for name in sorted(meetings):
        own = next((key for key, series in _SERIES.items() if name.startswith(series)), "train")
        if split in (own, "all") and (root / f"words/{name}.A.words.xml").is_file():
            with reading(f"AMI meeting {name} in {path}"):
                conversation = _Meeting(root, meetings[name]).conversation(Path(path))
            yield conversation


class _Meeting:
    """One meeting's files, which point at ranges of each other's elements."""

    def __init__(self, root: Traversable, entry: Element) -> None:
        self._root = root
        self._name = entry.attrib["observation"]
        self._people = [
            (_ROLES.get(one.get("role", ""), f"Speaker {one.attrib['nxt_agent']}"), one.attrib)
            for one in entry.iter("speaker")
        ]
        self._elements: list[Element] = []
        self._positions: dict[str, int] = {}
        self._line_of_word: dict[Element, int] = {}
        for _, person in self._people:
            for layer in ("words/{}.words.xml", "dialogueActs/{}.dialog-act.xml"):
                for element in self._parse(layer.format(f"{self._name}.{person['nxt_agent']}")):
                    self._positions[element.attrib[_ID]] = len(self._elements)
                    self._elements.append(element)

    def conversation(self, path: Path) -> Conversation:
        utterances = self._utterances()
        summary = self._parse(f"abstractive/{self._name}.abssumm.xml")
        extract = self._parse(f"extractive/{self._name}.extsumm.xml")
        source = Source(conversation=self._name, format="ami", media=self._media(path))
        return Conversation(
            id=self._name,
            dialogue=Dialogue(
                source=source, utterances=utterances, topics=self._topics(len(utterances))
            ),
            abstract=" ".join(_sentences(summary, "abstract")),
            decisions=_sentences(summary, "decisions"),
            actions=_sentences(summary, "actions"),
            extract=self._lines(extract.iter(_CHILD)),
            decision_lines=self._lines_linked_to(summary.findall("decisions/sentence")),
            action_lines=self._lines_linked_to(summary.findall("actions/sentence")),
        )

    def _parse(self, name: str) -> Element:
        file = self._root / name
        return fromstring(file.read_bytes()) if file.is_file() else Element("absent")

    def _words(self, links: Iterable[Element]) -> Iterator[Element]:
        """The words that these links point at, directly or through dialogue acts."""
        for link in links:
            ids = _targets(link)
            for element in self._elements[self._positions[ids[0]] : self._positions[ids[-1]] + 1]:
                if element.tag == "w":
                    yield element
                else:
                    yield from self._words(element.iter(_CHILD))

    def _lines(self, links: Iterable[Element]) -> list[int]:
        lines = self._line_of_word
        return sorted({lines[word] for word in self._words(links) if word in lines})

    def _utterances(self) -> list[Utterance]:
        spoken = []
        for speaker, person in self._people:
            for segment in self._parse(f"segments/{self._name}.{person['nxt_agent']}.segments.xml"):
                # Segments that hold only a laugh or a cough have no words.
                if words := list(self._words(segment.iter(_CHILD))):
                    text = "".join(("" if w.get("punc") else " ") + (w.text or "") for w in words)
                    utterance = Utterance(
                        speaker=speaker,
                        text=text.strip(),
                        start=float(segment.attrib["transcriber_start"]),
                        end=float(segment.attrib["transcriber_end"]),
                    )
                    spoken.append((utterance, words))
        spoken.sort(key=lambda pair: pair[0].start or 0)
        self._line_of_word = {w: line for line, (_, words) in enumerate(spoken) for w in words}
        return [utterance for utterance, _ in spoken]

    def _topics(self, length: int) -> list[Topic]:
        kinds = self._parse("ontologies/default-topics.xml").iter("topicname")
        names = {kind.attrib[_ID]: kind.attrib["name"] for kind in kinds}
        titles = {}
        for topic in self._parse(f"topics/{self._name}.topic.xml").findall("topic"):
            if lines := self._lines(topic.iter(_CHILD)):
                kind = topic.find(_POINTER)
                name = "" if kind is None else names.get(_targets(kind)[0], "")
                titles[lines[0]] = topic.get("other_description") or name
        return topics_from_starts(titles, length)

    def _lines_linked_to(self, sentences: list[Element]) -> list[int]:
        wanted = {sentence.attrib[_ID] for sentence in sentences}
        acts = []
        for link in self._parse(f"extractive/{self._name}.summlink.xml"):
            ends = {pointer.attrib["role"]: pointer for pointer in link}
            if {"abstractive", "extractive"} <= ends.keys() and wanted.intersection(
                _targets(ends["abstractive"])
            ):
                acts.append(ends["extractive"])
        return self._lines(acts)

    def _media(self, path: Path) -> list[Media]:
        """Signals in the layout of AMI's download script, in or beside the annotations."""
        files: list[tuple[str, str | None]] = [(f"audio/{self._name}.Mix-Headset.wav", None)]
        for speaker, person in self._people:
            files.append((f"audio/{self._name}.Headset-{person.get('channel')}.wav", speaker))
            files.append((f"video/{self._name}.{person.get('camera')}.avi", speaker))
        return [
            Media(path=str(file.resolve()), speaker=speaker)
            for folder in (path, path / "amicorpus", path.parent / "amicorpus")
            for name, speaker in files
            if (file := folder / self._name / name).is_file()
        ]


def _targets(link: Element) -> list[str]:
    return re.findall(r"id\((.*?)\)", link.attrib["href"])


def _sentences(summary: Element, section: str) -> list[str]:
    texts = (" ".join((one.text or "").split()) for one in summary.findall(f"{section}/sentence"))
    # An empty section holds a placeholder such as "*NA*" or "NA.".
    return [text for text in texts if re.sub(r"\W", "", text).lower() not in ("", "na", "none")]
