"""Sentence embeddings from MiniLM, shared by topics, titles and the choice of evidence."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from moodline import hub
from moodline.runtime import onnx_session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384

Floats = NDArray[np.floating[Any]]

_GRAPH = "onnx/model_quantized.onnx"
_WINDOW_TOKENS = 128
_REMEMBERED_TEXTS = 8192  # About 15 MB, and five hours of talk.


def embed(texts: Sequence[str]) -> Floats:
    """One unit-length row per text. A row depends on its own text alone."""
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        vectors[row] = _embed_one(text)
    return vectors


def unit_length(vectors: Floats) -> Floats:
    """The vectors scaled to length 1. Zero vectors stay zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


# No batches: the quantized graph scales activations over its whole input, so a text's vector
# would depend on its neighbours.
@lru_cache(maxsize=_REMEMBERED_TEXTS)
def _embed_one(text: str) -> Floats:
    tokenizer, session = _load()
    opening, *body, closing = tokenizer.encode(text).ids
    total = np.zeros(DIMENSIONS, np.float32)
    for window in np.array_split(body, len(body) // _WINDOW_TOKENS + 1):
        ids = np.array([[opening, *window, closing]], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        total += np.asarray(session.run(None, inputs)[0])[0].sum(axis=0)
    return unit_length(total)


@cache
def _load() -> tuple[Tokenizer, InferenceSession]:
    from tokenizers import Tokenizer

    folder = hub.fetch(MODEL, _GRAPH, "tokenizer.json")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, onnx_session(folder / _GRAPH)
