"""Trains the scores for important lines, decisions and actions, and cross-validates them.

python -m training.salience.train DATA
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from moodline.understanding.salience import as_received, importance_features
from moodline.understanding.sentences import word_set
from training.salience.examples import Example, load_examples
from training.topics.fitting import (
    CueTable,
    common_words,
    fit_network,
    parse_arguments,
    save,
    thinned,
)

# Too rare in the corpora to count as common, but no part of any subject.
CUE_WORDS = word_set(
    """
    decide decided decision agree agreed agreement settle settled consensus final approved chose
    chosen unanimous vote voted stick sticking drop dropping scrap cancel postpone rule ruled deal
    conclusion send email mail forward circulate draft prepare arrange schedule book refer ring
    contact follow chase update submit action task deadline monday tuesday wednesday thursday
    friday tomorrow tonight perhaps suggest suggestion propose option prefer
    """
)


class Target(NamedTuple):
    labels: np.ndarray
    weights: np.ndarray


def from_links(examples: list[Example], field: str) -> Target:
    links = np.concatenate([example.linked(field) for example in examples])
    return Target(np.nan_to_num(links), np.isfinite(links).astype(float))


def from_labels(examples: list[Example], labels: np.ndarray, kind: str) -> Target:
    """The likeliest sentences have labels. The rest are negatives, unless AMI links them."""
    linked = from_links(examples, f"{kind}_lines").labels > 0
    sample = thinned(labels != "", 0.25, np.random.default_rng(0))
    unknown = (labels == "unclear") | (linked & (labels == ""))
    return Target((labels == kind).astype(float), np.where(unknown, 0, sample))


def print_precision(kind: str, chances: np.ndarray, labels: np.ndarray, real: np.ndarray) -> None:
    """The table from which the thresholds are chosen."""
    for threshold in (0.5, 0.6, 0.65, 0.7, 0.75, 0.8):
        counts = Counter(labels[real & (chances >= threshold)].tolist())
        written = np.mean(chances[~real & (labels == kind)] >= threshold)
        print(
            f"{kind} at {threshold}: {counts.total()} corpus sentences, {counts[kind]} right, "
            f"{counts['unclear']} unclear, {counts['']} unlabelled; written found {written:.0%}"
        )


def main() -> None:
    data, output = parse_arguments(__doc__)
    examples = load_examples(data)
    talks = [example.talk for example in examples]
    sizes = [len(talk) for talk in talks]
    folds = np.repeat([example.fold for example in examples], sizes)
    corpus = np.repeat([example.corpus for example in examples], sizes)
    labels = np.concatenate([example.labels() for example in examples])
    corpora = [[each.talk for each in examples if each.corpus == name] for name in set(corpus)]
    table = CueTable(talks, common_words(corpora, 40) | CUE_WORDS, fewest=4)

    # Importance is learned from AMI alone, so it gets no embedding: AMI's subject must stay out.
    extract = from_links(examples, "extract")
    fitted, wording = table.fit_by_folds(folds, *extract, penalty=30, meaning=0)
    fits = [fitted]
    edges = np.cumsum(sizes)[:-1]
    features = np.concatenate(
        list(map(importance_features, talks, np.split(wording, edges), strict=True))
    )
    network = fit_network("importance", features, *extract, members=3, steps=600)

    for kind in ("decision", "action"):
        targets, weights = from_labels(examples, labels, kind)
        weights *= np.where(labels == "", 1, 7)
        # Most talk is plainer than these corpora's, and the written lines stand for it.
        weights[(corpus == "written") & (labels == kind)] *= 2.5
        fitted, logits = table.fit_by_folds(folds, targets, weights, penalty=4, meaning=1.5)
        fits.append(fitted)
        chances = np.concatenate(
            list(map(as_received, talks, np.split(logits, edges), strict=True))
        )
        print_precision(kind, chances, labels, corpus != "written")
    save("salience", {**table.arrays(fits), **network}, output)


if __name__ == "__main__":
    main()
