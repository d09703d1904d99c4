"""BERT as a guesser of masked tokens, doing only the work that its guesses need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from moodline import hub, progress
from moodline.runtime import thread_limit

MODEL = "bert-base-uncased"
_LAYERS, _HEADS = 12, 12
_BATCH_TOKENS = 1024
_CLOSE_CALL = 0.2
"""A lead in logits that bfloat16's rounding might have decided."""


@dataclass(frozen=True)
class Cloze:
    tokens: tuple[int, ...]
    positions: tuple[int, ...]
    answers: tuple[int, ...]


def count_right(clozes: Sequence[Cloze]) -> list[int]:
    """How many of each input's masked tokens BERT guesses."""
    if threads := thread_limit():
        torch.set_num_threads(threads)
    distinct = list(dict.fromkeys(clozes))
    leads: dict[Cloze, Tensor] = {}
    if _has_fast_bfloat16():
        leads = _leads(distinct, torch.bfloat16)
        distinct = [cloze for cloze in distinct if leads[cloze].abs().min() < _CLOSE_CALL]
    leads |= _leads(distinct, torch.float32)
    return [int((leads[cloze] > 0).sum()) for cloze in clozes]


def _has_fast_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


def _leads(clozes: list[Cloze], precision: torch.dtype) -> dict[Cloze, Tensor]:
    """By how much each right answer's logit beats the best other."""
    leads: dict[Cloze, Tensor] = {}
    with torch.inference_mode(), progress.task("Scoring BLANC", len(clozes)) as advance:
        for batch in _batches(clozes):
            logits = _Bert(precision).masked_logits(batch)
            answers = torch.tensor([[answer] for cloze in batch for answer in cloze.answers])
            lead = logits.gather(1, answers)[:, 0] - logits.scatter(1, answers, -torch.inf).amax(1)
            leads.update(zip(batch, lead.split([len(one.answers) for one in batch]), strict=True))
            advance(len(batch))
    return leads


def _batches(clozes: list[Cloze]) -> Iterator[list[Cloze]]:
    size = max(1, _BATCH_TOKENS * len(clozes) // max(1, sum(len(one.tokens) for one in clozes)))
    for start in range(0, len(clozes), size):
        yield clozes[start : start + size]


@cache
def _weights(precision: torch.dtype) -> dict[str, Tensor]:
    weights = load_file(hub.fetch(MODEL, "model.safetensors") / "model.safetensors")
    weights["decoder.weight"] = weights["bert.embeddings.word_embeddings.weight"]
    weights["decoder.bias"] = weights["cls.predictions.bias"]
    # Only the encoder's products are rounded. Sums, norms and the logits stay in float32.
    return {
        name: tensor.to(precision) if "encoder" in name and "LayerNorm" not in name else tensor
        for name, tensor in weights.items()
    }


class _Bert:
    """Inputs lie end to end, so no time goes on padding."""

    def __init__(self, precision: torch.dtype) -> None:
        self._weights = _weights(precision)

    def masked_logits(self, batch: list[Cloze]) -> Tensor:
        lengths = [len(cloze.tokens) for cloze in batch]
        states = self._embed(batch)
        for layer in range(_LAYERS - 1):
            states = self._layer(layer, states, lengths, states, lengths)
        starts = accumulate(lengths, initial=0)
        masked = [s + at for s, one in zip(starts, batch, strict=False) for at in one.positions]
        counts = [len(cloze.positions) for cloze in batch]
        # From the last layer on, nothing reads the other positions.
        states = self._layer(_LAYERS - 1, states[masked], counts, states, lengths)
        states = functional.gelu(self._linear("cls.predictions.transform.dense", states))
        return self._linear("decoder", self._norm("cls.predictions.transform", states))

    def _embed(self, batch: list[Cloze]) -> Tensor:
        words, places, kinds = (
            self._weights[f"bert.embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        rows = [words[list(cloze.tokens)] + places[: len(cloze.tokens)] for cloze in batch]
        return self._norm("bert.embeddings", torch.cat(rows) + kinds[0])

    def _layer(
        self, number: int, states: Tensor, counts: list[int], context: Tensor, lengths: list[int]
    ) -> Tensor:
        name = f"bert.encoder.layer.{number}"

        def heads(part: str, source: Tensor, sizes: list[int]) -> Sequence[Tensor]:
            projected = self._linear(f"{name}.attention.self.{part}", source)
            split = projected.view(1, len(source), _HEADS, -1).transpose(1, 2)
            return torch.split(split, sizes, dim=2)

        attended = map(
            functional.scaled_dot_product_attention,
            heads("query", states, counts),
            heads("key", context, lengths),
            heads("value", context, lengths),
            strict=True,
        )
        mixed = torch.cat([one[0].transpose(0, 1).flatten(1) for one in attended])
        states = states + self._linear(f"{name}.attention.output.dense", mixed)
        states = self._norm(f"{name}.attention.output", states)
        inner = functional.gelu(self._linear(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", states + self._linear(f"{name}.output.dense", inner))

    def _linear(self, name: str, states: Tensor) -> Tensor:
        weight = self._weights[f"{name}.weight"]
        return functional.linear(states.to(weight.dtype), weight, self._weights[f"{name}.bias"])

    def _norm(self, name: str, states: Tensor) -> Tensor:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("gamma", "beta"))
        return functional.layer_norm(states, scale.shape, scale, shift, eps=1e-12)
