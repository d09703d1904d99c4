"""The small models that score sentences, stored as plain arrays."""

from collections.abc import Container, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moodline.understanding.embeddings import Floats
from moodline.understanding.sentences import Spoken, Talk

Arrays = Mapping[str, NDArray[Any]]

WEIGHTS = Path(__file__).parents[1] / "weights"

_ROWS_AT_ONCE = 2048
# What is learned of one word carries over to the rest of its class.
_CLASSES = {
    "WHEN": "monday tuesday wednesday thursday friday saturday sunday tomorrow tonight today "
    "morning afternoon evening week weekend month",
    "DECIDED": "decided agreed settled chose chosen approved resolved opted",
    "TASK": "send email mail forward circulate draft prepare arrange schedule book refer ring call "
    "contact follow chase update submit write order post finish review fix share",
    "PICK": "stick sticking drop dropping scrap cancel postpone keep keeping use using skip",
    "HEDGE": "maybe perhaps probably might could would should if think guess suppose",
    "WILL": "i'll we'll you'll she'll he'll they'll will gonna",
    "NOT": "not don't won't can't didn't haven't hasn't never",
    "OKAY": "okay ok right alright so well yeah yes fine good great then",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}


@cache
def shipped(name: str) -> Arrays:
    """The arrays of one of the package's weight files."""
    with np.load(WEIGHTS / f"{name}.npz") as arrays:
        return dict(arrays)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def phrases(sentence: Spoken, common: Container[str]) -> set[str]:
    """Runs of one to three words, as said and by class. "_" hides the words of the subject."""
    words = [word if word in common else "_" for word in sentence.words]
    classes = [_CLASS_OF.get(said, word) for said, word in zip(sentence.words, words, strict=True)]
    found: set[str] = set()
    for tokens in (words, classes):
        run = ["^", *(token for token, _ in groupby(tokens)), "?" if sentence.question else "$"]
        found.update(" ".join(run[i : i + n]) for n in (1, 2, 3) for i in range(len(run)))
        found.update(f"^^ {token}" for token in run[1:5])
    return found


class Cues:
    """Linear scores for what a sentence's own wording and meaning suggest."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows = {text: row for row, text in enumerate(unpack_lines(arrays["phrases"]))}
        self._by_phrase = arrays["phrase_weights"].astype(np.float32)
        self._by_meaning = arrays["vector_weights"]
        self._bias = arrays["cue_bias"]

    def logits(self, talk: Talk) -> Floats:
        """One row per sentence, one column per cue."""
        logits: Floats = talk.vectors @ self._by_meaning + self._bias
        for index, sentence in enumerate(talk.sentences):
            known = phrases(sentence, self._rows) & self._rows.keys()
            rows = sorted(self._rows[phrase] for phrase in known)
            logits[index] += self._by_phrase[rows].sum(axis=0) / max(len(rows), 1) ** 0.25
        return logits


def network_logits(arrays: Arrays, features: Floats, name: str) -> Floats:
    """One score per row of features, from the network of one hidden layer that has this name."""
    hidden = np.maximum(features @ arrays[f"{name}_hidden"] + arrays[f"{name}_hidden_bias"], 0)
    logits: Floats = hidden @ arrays[f"{name}_output"] + arrays[f"{name}_output_bias"]
    return logits


def forest_sums(arrays: Arrays, features: Floats) -> Floats:
    """One score per row of features, from boosted trees. A leaf is its own child."""
    columns, cuts, children = arrays["tree_columns"], arrays["tree_cuts"], arrays["tree_children"]
    sums = np.empty(len(features), np.float32)
    for first in range(0, len(features), _ROWS_AT_ONCE):
        rows = features[first : first + _ROWS_AT_ONCE]
        nodes = np.tile(arrays["tree_roots"], (len(rows), 1))
        for _ in range(arrays["tree_depth"]):
            above = np.take_along_axis(rows, columns[nodes], axis=1) > cuts[nodes]
            nodes = children[nodes, above.view(np.int8)]
        sums[first : first + len(rows)] = arrays["tree_values"][nodes].sum(axis=1)
    return sums


@cache
def shipped_cues(name: str) -> Cues:
    return Cues(shipped(name))
