"""The layer that weighs a line's scores against the turns before it, and calibrates them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from moodline.dialogue import EMOTIONS
from moodline.understanding.emotions.text import HEAD, Head, LineEncoder, context_features
from training.emotions.examples import Conversation

# Older lines have faded from the context, so they need no scores.
CONTEXT_LINES = 30
PENALTY = 2.0
PENALTY_WITH_PRIOR = 20.0


def add_head(
    folder: Path, unseen: Sequence[Conversation], languages: list[str], prior: Head | None = None
) -> None:
    """Complete a model's folder. The head is fitted to the int8 graph, as it will run."""
    head = fit_head(*labelled_features(LineEncoder(folder), unseen), languages, prior)
    (folder / HEAD).write_text(head.model_dump_json() + "\n", "utf-8")


def labelled_features(
    encoder: LineEncoder, conversations: Sequence[Conversation]
) -> tuple[np.ndarray, np.ndarray]:
    """The features of each labelled line, and its labels as equal shares."""
    features, targets = [], []
    for conversation in conversations:
        labelled = [index for index, line in enumerate(conversation) if line.labels]
        near = {i for index in labelled for i in range(max(index - CONTEXT_LINES, 0), index + 1)}
        lines = [conversation[index] for index in sorted(near)]
        scores = encoder.scores([line.text for line in lines])
        rows = context_features(scores, [line.speaker for line in lines])
        for line, row in zip(lines, rows, strict=True):
            if line.labels:
                features.append(row)
                targets.append([line.labels.count(e) / len(line.labels) for e in EMOTIONS])
    return np.array(features), np.array(targets)


def fit_head(
    features: np.ndarray, targets: np.ndarray, languages: list[str], prior: Head | None = None
) -> Head:
    """Fit on lines that the encoder did not train on. With few, it stays near the prior."""
    inputs, shares = torch.tensor(features), torch.tensor(targets)
    start = torch.eye(inputs.shape[1], len(EMOTIONS), dtype=inputs.dtype)
    offset = torch.zeros(len(EMOTIONS), dtype=inputs.dtype)
    if prior is not None:
        start, offset = start.new_tensor(prior.weights), offset.new_tensor(prior.bias)
    sharpness = torch.ones(1, dtype=inputs.dtype, requires_grad=True)
    change = torch.zeros_like(start, requires_grad=True)
    bias = torch.zeros_like(offset, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [sharpness, change, bias], max_iter=300, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = inputs @ (sharpness * start + change) + offset + bias
        total = torch.nn.functional.cross_entropy(logits, shares, reduction="sum")
        drift = change.square().sum() + bias.square().sum() + (sharpness - 1).square().sum()
        total = (total + (PENALTY_WITH_PRIOR if prior else PENALTY) * drift) / len(inputs)
        total.backward()
        return total

    optimizer.step(loss)
    weights = (sharpness * start + change).detach().numpy().round(4)
    return Head(
        languages=languages,
        weights=weights.tolist(),
        bias=(offset + bias).detach().numpy().round(4).tolist(),
    )
