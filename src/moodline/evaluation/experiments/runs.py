"""The paper's conditions, and a report for each that is made once and kept."""

import json
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import get_args

from moodline.agents import Agents, Estimate
from moodline.dialogue import Dialogue, Utterance
from moodline.errors import InputError, ModelError
from moodline.evaluation.corpora import Conversation
from moodline.llm.model import LanguageModel
from moodline.pipeline import Pipeline
from moodline.readers import load_report
from moodline.render import save, write
from moodline.report import Report
from moodline.settings import Settings, Views


@dataclass(frozen=True)
class Condition:
    views: Views = "both"
    emotion_labels: bool = True
    trajectory: bool = True
    assisted: bool = True
    """Whether the corpus's own topics and emotions are given to the agents."""

    @property
    def switches(self) -> str:
        return f"E{'+' if self.emotion_labels else '-'}T{'+' if self.trajectory else '-'}"

    @property
    def setting(self) -> str:
        return "assisted" if self.assisted else "full"


ASSISTED, FULL = Condition(), Condition(assisted=False)
GRID = [
    Condition(views, labels, trajectory)
    for labels, trajectory, views in product((True, False), (True, False), get_args(Views))
]


class _Abstainer:
    """Keeps an utterance that the corpus gives none of the seven emotions unlabelled."""

    @property
    def models(self) -> dict[str, str]:
        return {}

    def recognize(self, dialogue: Dialogue) -> list[Estimate | None]:
        return [None] * len(dialogue.utterances)


class Runs:
    """One method's reports, in a folder. Conditions share calls through the reply cache."""

    def __init__(self, folder: Path, settings: Settings, llm: LanguageModel) -> None:
        self._folder = folder
        self._settings = settings
        self._llm = llm
        self._pipelines: dict[tuple[Condition, bool], Pipeline] = {}

    def report(self, conversation: Conversation, condition: Condition) -> Report:
        name = f"{condition.setting}-{condition.views}-{condition.switches}"
        path = self._folder / name / f"{conversation.id}.json"
        if path.exists():
            return load_report(path)
        dialogue = conversation.dialogue if condition.assisted else _bare(conversation.dialogue)
        labelled = any(line.emotion for line in dialogue.utterances)
        try:
            report = self._pipeline(condition, labelled).summarize(dialogue)
        except ModelError as error:
            raise ModelError(f"{conversation.id} ({name}): {error}") from error
        path.parent.mkdir(parents=True, exist_ok=True)
        save(report, path)
        return report

    def _pipeline(self, condition: Condition, labelled: bool) -> Pipeline:
        if (condition, labelled) not in self._pipelines:
            settings = replace(
                self._settings,
                views=condition.views,
                emotion_labels=condition.emotion_labels,
                trajectory=condition.trajectory,
            )
            agents = Agents(recognizer=_Abstainer() if labelled else None)
            self._pipelines[condition, labelled] = Pipeline(settings, agents, self._llm)
        return self._pipelines[condition, labelled]


def claim(folder: Path, setup: dict[str, object]) -> None:
    """Record what the folder's reports come from, and refuse to mix in others."""
    record = folder / "setup.json"
    content = json.dumps(setup, indent=2).encode()
    if record.exists() and record.read_bytes() != content:
        raise InputError(
            f"{folder} holds a run with other settings; see {record}. Choose another folder."
        )
    if not record.exists() and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use for something else. Choose a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    write(record, content)


def _bare(dialogue: Dialogue) -> Dialogue:
    utterances = [
        Utterance(speaker=line.speaker, text=line.text, start=line.start, end=line.end)
        for line in dialogue.utterances
    ]
    return dialogue.model_copy(update={"utterances": utterances, "topics": []})
