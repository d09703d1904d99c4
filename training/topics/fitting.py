"""Fits the models of `moodline.understanding.scorers`. The evidence recipe uses it too."""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from scipy import optimize, sparse, special
from sklearn.ensemble import HistGradientBoostingRegressor

from moodline.understanding.scorers import WEIGHTS, Arrays, forest_sums, phrases
from moodline.understanding.sentences import Talk


def parse_arguments(description: str) -> tuple[Path, Path]:
    """A recipe's data folder and output folder."""
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/topics.md")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    return arguments.data, arguments.output


def pack_lines(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def save(name: str, arrays: Arrays, folder: Path) -> None:
    np.savez_compressed(folder / f"{name}.npz", **arrays)


class CueTable:
    """The phrases and embeddings of every sentence in some dialogues."""

    def __init__(self, talks: Sequence[Talk], common: set[str], fewest: int) -> None:
        found = [phrases(sentence, common) for talk in talks for sentence in talk.sentences]
        counts = Counter(phrase for sentence in found for phrase in sentence)
        self.phrases = sorted(common | {phrase for phrase, n in counts.items() if n >= fewest})
        column = {phrase: index for index, phrase in enumerate(self.phrases)}
        rows = [[column[phrase] for phrase in each if phrase in column] for each in found]
        sizes = np.array([len(row) for row in rows])
        self.matrix = sparse.csr_array(
            (np.repeat(sizes**-0.25, sizes), np.concatenate(rows), np.r_[0, np.cumsum(sizes)]),
            shape=(len(rows), len(column)),
            dtype=np.float32,
        )
        self.matrix.sort_indices()
        self.vectors = np.concatenate([talk.vectors for talk in talks])

    def fit(self, labels: np.ndarray, weights: np.ndarray, penalty: float, meaning: float):
        """Logistic regression on the sentences of non-zero weight.

        `meaning` scales the embedding against the phrases; at 0, the subject can't be learned.
        """
        rows = np.flatnonzero(weights)
        matrix, labels, weights = self.matrix[rows], labels[rows], weights[rows]
        vectors = self.vectors[rows] * np.float32(meaning) if meaning else None
        split = matrix.shape[1]

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            flat = flat.astype(np.float32)
            logits = matrix @ flat[:split] + flat[-1]
            if meaning:
                logits += vectors @ flat[split:-1]
            errors = (weights * (special.expit(logits) - labels)).astype(np.float32)
            slope = penalty * flat.astype(float)
            slope[:split] += errors @ matrix
            slope[split:-1] += errors @ vectors if meaning else 0
            slope[-1] = errors.sum()
            misfit = weights @ (np.logaddexp(0, logits) - labels * logits).astype(float)
            return misfit + penalty / 2 * float(flat[:-1] @ flat[:-1]), slope

        start = np.zeros(split + self.vectors.shape[1] + 1)
        start[-1] = special.logit(np.average(labels, weights=weights))
        options = {"maxiter": 60, "maxcor": 5, "ftol": 1e-5}
        best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
        best[split:-1] *= meaning
        return best.astype(np.float32)

    def logits(self, fitted: np.ndarray) -> np.ndarray:
        split = len(self.phrases)
        return self.matrix @ fitted[:split] + self.vectors @ fitted[split:-1] + fitted[-1]

    def fit_by_folds(self, folds: np.ndarray, labels, weights, penalty: float, meaning: float):
        """The fit to all sentences, and each sentence's score from a fit that left its fold out."""
        unseen = np.zeros(len(labels), np.float32)
        for fold in np.unique(folds):
            fitted = self.fit(labels, weights * (folds != fold), penalty, meaning)
            unseen[folds == fold] = self.logits(fitted)[folds == fold]
        return self.fit(labels, weights, penalty, meaning), unseen

    def arrays(self, fits: Sequence[np.ndarray]) -> Arrays:
        """What `Cues` loads."""
        table, split = np.stack(fits, axis=1), len(self.phrases)
        return {
            "phrases": pack_lines(self.phrases),
            "phrase_weights": table[:split].astype(np.float16),
            "vector_weights": table[split:-1],
            "cue_bias": table[-1],
        }


def thinned(labels: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Weights that keep every positive and a share of the negatives, without changing the odds."""
    return np.where(labels > 0, 1, (rng.random(len(labels)) < share) / share)


def fit_network(
    name: str,
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    *,
    members: int = 6,
    width: int = 24,
    steps: int = 1200,
    decay: float = 6e-3,
) -> Arrays:
    """Several small networks, trained side by side and averaged into one."""
    torch.manual_seed(0)
    rows = np.flatnonzero(weights)
    mean, spread = features[rows].mean(axis=0), features[rows].std(axis=0) + 1e-3
    inputs = torch.tensor((features[rows] - mean) / spread)
    targets, importance = (torch.tensor(each[rows]).float() for each in (labels, weights))
    # Per positive example, so that the decay means the same however rare they are.
    importance /= (importance * targets).mean()
    hidden = torch.nn.Linear(features.shape[1], members * width)
    output = torch.nn.Parameter(torch.randn(members, width) / width)
    prior = float(special.logit(np.average(labels, weights=weights)))
    bias = torch.nn.Parameter(torch.full((members,), prior))
    optimizer = torch.optim.Adam([*hidden.parameters(), output, bias])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=steps)
    for _ in range(steps):
        batch = torch.randint(len(rows), (512,))
        units = hidden(inputs[batch]).relu().view(-1, members, width)
        logits = (units * output).sum(-1) + bias
        misfit = torch.nn.functional.softplus(logits) - targets[batch, None] * logits
        size = hidden.weight.square().sum() + output.square().sum()
        optimizer.zero_grad()
        ((importance[batch] @ misfit).sum() / len(batch) + decay * size).backward()
        optimizer.step()
        schedule.step()
    first = hidden.weight.detach().numpy().T / spread[:, None]
    return {
        f"{name}_hidden": first,
        f"{name}_hidden_bias": hidden.bias.detach().numpy() - mean @ first,
        f"{name}_output": output.detach().numpy().ravel() / members,
        f"{name}_output_bias": bias.detach().numpy().mean(),
    }


def fit_forest(features: np.ndarray, rates: np.ndarray, weights: np.ndarray) -> Arrays:
    """Boosted trees whose sum is the log of a rate."""
    rows, depth = np.flatnonzero(weights), 5
    model = HistGradientBoostingRegressor(
        loss="poisson",
        max_iter=200,
        learning_rate=0.05,
        max_depth=depth,
        max_leaf_nodes=14,
        min_samples_leaf=120,
        l2_regularization=5,
        max_features=0.2,
        max_bins=32,
        early_stopping=False,
        random_state=0,
    ).fit(features[rows], rates[rows], weights[rows])
    # scikit-learn has no public view of these trees, so the copy is checked below.
    trees = [predictor.nodes for [predictor] in model._predictors]
    nodes = np.concatenate(trees)
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum(sizes) - sizes
    children = np.c_[nodes["left"], nodes["right"]] + np.repeat(roots, sizes)[:, None]
    arrays = {
        "tree_depth": np.array(depth),
        "tree_roots": roots,
        "tree_columns": nodes["feature_idx"],
        "tree_cuts": nodes["num_threshold"],
        "tree_children": np.where(nodes["is_leaf"][:, None], np.c_[: len(nodes)], children),
        "tree_values": nodes["value"] + model._baseline_prediction.item() / len(trees),
    }
    sample = features[:500]
    np.testing.assert_allclose(np.exp(forest_sums(arrays, sample)), model.predict(sample), 1e-4)
    return arrays


def common_words(corpora: Sequence[Sequence[Talk]], per_million: float) -> set[str]:
    """Words that are this frequent in most of the corpora, and so belong to no one subject."""
    votes: Counter[str] = Counter()
    for talks in corpora:
        counts = Counter(word for talk in talks for each in talk.sentences for word in each.words)
        fewest = counts.total() * per_million / 1e6
        votes.update(word for word, count in counts.items() if count >= fewest)
    return {word for word, count in votes.items() if count > len(corpora) / 2}
