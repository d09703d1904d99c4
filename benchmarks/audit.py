"""How true the summaries of `benchmarks.compare` are, by the model-made labels in audit.tsv.

    python -m benchmarks.audit DATA FOLDER [--sheet]

`--sheet` writes FOLDER/sheet: the rules, the transcripts, and the items that have no label yet,
shuffled and without their systems' names. An item's key is a hash, so no corpus is quoted here.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import moodline
from benchmarks.compare import SYSTEMS, entered, report
from moodline.evaluation.cases import prose
from moodline.evaluation.corpora import Conversation
from training.salience.examples import fingerprint

LABELS = Path(__file__).with_name("audit.tsv")
SAMPLE = {"ami": 90, "primock": 25, "meld": 35}
RULES = """\
Give each item one line: its key, a tab, and its label.

SENTENCE. Judge it against its cited lines, or the whole transcript where it cites none. The label
is two words. The first is about everything but feelings:
  supported    Every statement is shown, and is put in the right mouth. Dull or clumsy is fine.
  unsupported  Any part is false, not shown, misattributed, or too garbled to have a true reading.
               A question or a possibility told as a fact counts, and so does a guessed gender.
The second is about the moods that it gives people, outside quotation marks:
  none      It gives none.
  calm      It says only that people were calm or neutral, and the lines fit that.
  shown     It names a feeling, and the lines show every mood that it gives.
  unshown   It gives a mood, calm included, that the lines don't show.

LISTED. The sentence was listed as a decision, or as an action for after the conversation.
  real, unclear or wrong

DECISION. The corpus's own summary records this decision. Do the texts mention its substance, as
decided or as proposed? Naming only its subject is not enough. Of several parts, one main part is.
  summary   Text A does.
  views     Only text B does.
  missed    Neither does.
"""


class Item(NamedTuple):
    group: str
    text: str
    setting: str = ""
    """What to judge it against, where several items share that."""

    @property
    def key(self) -> str:
        return fingerprint(self.setting + self.text)


def lines(dialogue: moodline.Dialogue, indices: range | list[int]) -> str:
    said = dialogue.utterances
    return "\n".join(f"  [{index}] {said[index].speaker}: {said[index].text}" for index in indices)


def cited(kind: str, each: Conversation, sentence: moodline.Sentence, cites: bool) -> str:
    evidence = lines(each.dialogue, sentence.evidence) if cites else f"  (all of {each.id}.txt)"
    return f"{kind} from {each.id}: {sentence.text}\n{evidence}"


def items(data: Path, folder: Path, system: str) -> Iterator[Item]:
    # The paper's sentences cite all that their agent read.
    cites = system in {"moodline", "extractive"}
    for corpus, count in SAMPLE.items():
        written = [(c, report(folder, system, c, corpus)) for c in entered(data, corpus, system)]
        sentences = [cited("SENTENCE", c, s, cites) for c, r in written for s in r.summary]
        count = min(len(sentences), count if system == "moodline" else count // 3)
        for text in random.Random(0).sample(sentences, count):
            yield Item(f"sentences, {corpus}", text)
        for each, found in written:
            for kind, listed in (("decision", found.decisions), ("action", found.actions)):
                for sentence in listed:
                    yield Item(f"listed {kind}s", cited(f"LISTED {kind}", each, sentence, cites))
            views = [s for view in (*found.topics, *found.participants) for s in view.summary]
            setting = f"Text A: {prose(found.summary + found.decisions)}\nText B: {prose(views)}"
            for decision in each.decisions:
                yield Item("AMI's decisions", f"DECISION: {decision}", setting)


def write_sheet(data: Path, folder: Path, unlabelled: list[Item]) -> None:
    sheet = folder / "sheet"
    sheet.mkdir(exist_ok=True)
    (sheet / "rules.txt").write_text(RULES)
    for corpus in SAMPLE:
        for each in entered(data, corpus, "moodline"):
            everything = range(len(each.dialogue.utterances))
            (sheet / f"{each.id}.txt").write_text(lines(each.dialogue, everything), "utf-8")
    by_setting = defaultdict(list)
    for item in sorted(set(unlabelled), key=lambda item: item.key):
        by_setting[item.setting].append(f"{item.key} {item.text}")
    blocks = ["\n\n".join([setting, *texts]) for setting, texts in by_setting.items()]
    (sheet / "items.txt").write_text("\n\n----\n".join(blocks), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/topics.md")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--sheet", action="store_true")
    options = parser.parse_args()
    labels = dict(row.split("\t") for row in LABELS.read_text().splitlines())
    unlabelled = []
    for system in options.systems:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for item in items(options.data, options.folder, system):
            counts[item.group].update(labels.get(item.key, "unlabelled").split())
            unlabelled += [item] * (item.key not in labels)
        for group, counted in sorted(counts.items()):
            print(f"{system:12}{group:20}{dict(sorted(counted.items()))}")
    if options.sheet:
        write_sheet(options.data, options.folder, unlabelled)


if __name__ == "__main__":
    main()
