"""Moodline's summaries beside its peers', on dev data and the same model.

    python -m benchmarks.compare DATA FOLDER [--systems ...] [--corpora ...] [--write-only]

Summaries are kept in FOLDER, so a run goes on where it stopped. `benchmarks.audit` reads them too.
"""

import argparse
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean

import moodline
from benchmarks import extractive, single_prompt
from moodline.evaluation import estimate_blanc_help, rouge_scores
from moodline.evaluation.blanc import split_sentences
from moodline.evaluation.cases import prose
from moodline.evaluation.corpora import Conversation, load_ami, load_meld
from moodline.evaluation.experiments import select
from moodline.llm.model import LanguageModel
from moodline.llm.open import open_model
from moodline.summaries.selection import content_length
from training.topics import sources

SYSTEMS = ("moodline", "one-prompt", "paper", "extractive")
CORPORA = ("ami", "dialogsum", "primock", "meld")
# The LLM peers take many minutes a meeting, so they get only the three shortest.
SHARED_MEETINGS = ("ES2003a", "ES2011a", "IS1008a")
MOST_WORDS = 300
BLANC_SENTENCES = 40


@cache
def conversations(data: Path, corpus: str) -> list[Conversation]:
    """The corpus's conversations, with nothing given but who said what, and when."""
    if corpus == "ami":
        found = list(load_ami(data / "ami.zip", "dev"))
    elif corpus == "meld":
        found = select(load_meld(data / "meld", "dev"), min_utterances=12, limit=8)
    elif corpus == "primock":
        visits = sources.consultations(data / "primock57.zip", "dev")[:3]
        found = [Conversation(id=visit.source.name, dialogue=visit) for visit in visits]
    else:
        found = list(_dialogsum(data))[:30]
    for each in found:
        each.dialogue.topics = []
        for line in each.dialogue.utterances:
            line.emotion = None
    return found


def _dialogsum(data: Path) -> Iterator[Conversation]:
    for row in map(json.loads, (data / "dialogsum/dialogsum.dev.jsonl").read_bytes().splitlines()):
        turns = (line.partition(": ") for line in row["dialogue"].splitlines())
        lines = [moodline.Utterance(speaker=speaker, text=text) for speaker, _, text in turns]
        dialogue = moodline.Dialogue(utterances=lines)
        yield Conversation(id=row["fname"], dialogue=dialogue, abstract=row["summary"])


def entered(data: Path, corpus: str, system: str) -> list[Conversation]:
    found = conversations(data, corpus)
    if system in {"moodline", "extractive"}:
        return found
    if corpus == "meld":
        return found[:3] if system == "paper" else found
    if corpus == "dialogsum":
        return found if system == "one-prompt" else []
    return [each for each in found if each.id in SHARED_MEETINGS] or found[:1]


@cache
def _llm() -> LanguageModel:
    return open_model(moodline.Settings(context=single_prompt.CONTEXT))


def write(system: str, dialogue: moodline.Dialogue, emotions: bool) -> moodline.Report:
    words = MOST_WORDS if content_length(dialogue) > MOST_WORDS else None
    if system == "extractive":
        summary = extractive.summarize(dialogue, words)
    elif system == "one-prompt":
        text = single_prompt.summarize(_llm(), dialogue, words, emotions)
        summary = [moodline.Sentence(text=one, evidence=[]) for one in split_sentences(text)]
    else:
        settings = moodline.Settings(
            method=system, words=words, emotion_labels=emotions, trajectory=emotions
        )
        return moodline.Pipeline(settings, llm=_llm()).summarize(dialogue)
    return moodline.Report(utterances=dialogue.utterances, summary=summary)


def report(folder: Path, system: str, each: Conversation, corpus: str) -> moodline.Report:
    path = folder / system / f"{each.id}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        moodline.save(write(system, each.dialogue, emotions=corpus != "dialogsum"), path)
    return moodline.load(path)


def blanc(path: Path, meeting: Conversation, summary: str) -> float:
    if not path.exists():
        said = [one for line in meeting.dialogue.utterances for one in split_sentences(line.text)]
        path.write_text(str(estimate_blanc_help(said, summary, BLANC_SENTENCES).value))
    return float(path.read_text())


def same_phase(meeting: Conversation, meetings: list[Conversation]) -> list[Conversation]:
    return [other for other in meetings if other.id[-1] == meeting.id[-1] and other is not meeting]


def scores(folder: Path, system: str, each: Conversation, corpus: str, data: Path) -> dict:
    text = prose(report(folder, system, each, corpus).summary)
    own = rouge_scores(each.abstract, text)
    found = {"words": len(text.split()), **own._asdict()}
    if corpus == "ami":
        rivals = same_phase(each, conversations(data, corpus))
        found["nearest"] = all(
            own.rouge1 + own.rouge2 > sum(rouge_scores(other.abstract, text)[:2])
            for other in rivals
        )
        found["blanc"] = blanc(folder / system / f"{each.id}.blanc", each, text)
    return found


def print_row(name: str, rows: list[dict]) -> None:
    cells = "  ".join(f"{key} {fmean(row[key] for row in rows):.3f}" for key in rows[0])
    print(f"{name:36}n {len(rows):<4}{cells}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/topics.md")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--write-only", action="store_true", help="write summaries, score none")
    options = parser.parse_args()
    data, folder = options.data, options.folder
    for corpus in options.corpora:
        for system in options.systems:
            chosen = entered(data, corpus, system)
            for each in chosen:
                report(folder, system, each, corpus)
            if options.write_only or not chosen or not chosen[0].abstract:
                continue
            rows = {each.id: scores(folder, system, each, corpus, data) for each in chosen}
            print_row(f"{corpus}, {system}", list(rows.values()))
            if corpus == "ami" and len(rows) > len(SHARED_MEETINGS):
                print_row("  on the shared meetings", [rows[name] for name in SHARED_MEETINGS])
    if "ami" in options.corpora:
        meetings = conversations(data, "ami")
        pairs = [(each, other) for each in meetings for other in same_phase(each, meetings)]
        rows = [rouge_scores(each.abstract, other.abstract)._asdict() for each, other in pairs]
        print_row("ami, another meeting's abstract", rows)


if __name__ == "__main__":
    main()
