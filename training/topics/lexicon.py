"""Builds the word list behind titles: how rare each word is, and how often a noun or a verb.

No tagger is used. A word's class is counted from the grammar words on either side of it.

    python -m training.topics.lexicon DATA
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from moodline.evaluation.corpora import load_ami, load_qmsum
from moodline.understanding.sentences import word_set
from moodline.understanding.topics.phrases import DETERMINERS, GRAMMAR, clauses, is_grammar
from training.topics import sources
from training.topics.fitting import pack_lines, parse_arguments, save

BEFORE_VERB = word_set(
    """
    i we they he she to will would can could should might must don't didn't doesn't can't won't
    i'll we'll you'll i've we've you've they've i'd let's gonna who
    """
)
BEFORE_ADJECTIVE = word_set(
    "very so too quite really pretty how be it's that's i'm you're is are was"
)
BEFORE_NOUN = word_set("of with about for in on from")
AFTER_VERB = DETERMINERS | word_set("me him them us it")


def word_class(before: str, word: str, after: str) -> str | None:
    closes = (not after or after in GRAMMAR) and after not in ("one", *AFTER_VERB)
    if before in BEFORE_VERB:
        # "to school" is no verb, but "to buy a" is.
        return "verb" if before != "to" or after in AFTER_VERB else None
    if before in BEFORE_ADJECTIVE:
        return "verb" if word.endswith(("ing", "ed")) else "adjective" if closes else None
    if closes and (before in DETERMINERS or before in BEFORE_NOUN):
        return "noun"
    if after in AFTER_VERB:
        return "verb"
    return "adjective" if after in ("one", "ones") else None


def build(corpora: Iterable[Iterable[str]]) -> dict[str, np.ndarray]:
    classes: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    frequencies = []
    for texts in corpora:
        counts: Counter[str] = Counter()
        for clause in (clause for text in texts for clause in clauses(text.lower())):
            counts.update(clause)
            for before, word, after in zip(["", *clause], clause, [*clause[1:], ""], strict=False):
                classes[word][word_class(before, word, after)] += 1
        frequencies.append((counts, counts.total()))
    words = sorted(word for word in classes if classes[word].total() >= 4 and not is_grammar(word))
    entries = []
    for word in words:
        # A mean of logs keeps one corpus's favourite subject from looking common.
        rarity = -np.mean([np.log(counts[word] / total + 2e-6) for counts, total in frequencies])
        noun, verb, adjective = (classes[word][name] for name in ("noun", "verb", "adjective"))
        # A word that is often said, but never after "the" or "of", is no noun.
        seen = noun + verb + adjective + classes[word][None] / 20 + 1
        prior = 0.1 if word.endswith(("ly", "ed")) or len(word) < 4 else 0.6
        entries.append((rarity, (noun + prior) / seen, verb / seen))
    return {"words": pack_lines(words), "entries": np.array(entries, np.float16)}


def first_column(files: Iterable[Path]) -> list[str]:
    lines = (line for file in sorted(files) for line in file.read_text("utf-8").splitlines())
    return [max(line.split("\t"), key=len) for line in lines]


def main() -> None:
    data, output = parse_arguments(__doc__)
    meetings = list(load_qmsum(data / "qmsum.zip", "train"))
    spoken = [
        [meeting.dialogue for meeting in load_ami(data / "ami.zip", "train")],
        [meeting.dialogue for meeting in meetings if meeting.id.startswith("Academic")],
        [meeting.dialogue for meeting in meetings if meeting.id.startswith("Committee")],
        sources.consultations(data / "primock57.zip", "train"),
        sources.segmented_chats(data / "dialseg/tiage.json", "train") + sources.written_dialogues(),
    ]
    corpora = [[line.text for each in corpus for line in each.utterances] for corpus in spoken]
    corpora.append(first_column((data / "goemotions").glob("train*")))
    corpora.append(first_column((data / "xed").iterdir()))
    save("topics-words", build(corpora), output)


if __name__ == "__main__":
    main()
