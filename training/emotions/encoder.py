"""The encoder that scores one utterance, and its fine-tuning."""

import random
from collections.abc import Sequence

import torch
from tokenizers import Regex, Tokenizer, normalizers
from transformers import AutoConfig, AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from moodline.dialogue import EMOTIONS
from moodline.errors import InputError, ModelError
from moodline.understanding.emotions.text import WINDOW_TOKENS
from training.emotions.examples import Example, vary

BASE = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = WINDOW_TOKENS
BATCH_SIZE = 32
TRANSCRIBERS_MARK = r"\{[a-z]+\}"  # Such as {vocalsound}.


class Encoder(torch.nn.Module):
    def __init__(self, base: str = BASE) -> None:
        super().__init__()
        try:
            config = AutoConfig.from_pretrained(base)
        except (OSError, ValueError) as error:
            raise ModelError(f"Can't load {base}: {str(error).splitlines()[0]}") from error
        if config.model_type != "bert" or config.hidden_act != "gelu":
            raise InputError(f"{base} is not a BERT-type encoder, the only kind that is exported.")
        self.tokenizer: Tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
        self.tokenizer.normalizer = normalizers.Sequence(
            [
                normalizers.Replace(Regex("[‘’]"), "'"),
                normalizers.Replace("…", "..."),
                normalizers.Replace(Regex(TRANSCRIBERS_MARK), " "),
                self.tokenizer.normalizer or normalizers.Strip(),
            ]
        )
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        # On a CPU, dropout takes about as long as the rest of a step.
        self.body = AutoModel.from_pretrained(
            base, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        # Words that training never sees stay comparable with those that it does.
        self.body.get_input_embeddings().requires_grad_(False)
        self.head = torch.nn.Linear(self.body.config.hidden_size, len(EMOTIONS))

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        states = self.body(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        weights = attention_mask.unsqueeze(-1).to(states.dtype)
        return self.head((states * weights).sum(1) / weights.sum(1))


def fine_tune(
    encoder: Encoder, epochs: Sequence[Sequence[Example]], rate: float, rng: random.Random
) -> None:
    """Train on each list of examples in turn."""
    batches = [batch for examples in epochs for batch in _batches(encoder, examples, rng)]
    groups = [
        {"params": [p for p in encoder.body.parameters() if p.requires_grad], "lr": rate},
        {"params": encoder.head.parameters(), "lr": 10 * rate},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 15, len(batches))
    # Where the CPU lacks bfloat16 instructions, it is slower than float32.
    half = torch.cpu._is_avx512_bf16_supported()
    losses = []
    for step, (ids, allowed) in enumerate(batches, 1):
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            logits = encoder(*padded(ids))
        loss = label_loss(logits.float(), allowed, smoothing=0.03)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 100 == 0 or step == len(batches):
            print(
                f"step {step} of {len(batches)}: loss {sum(losses) / len(losses):.3f}", flush=True
            )
            losses.clear()


def label_loss(logits: torch.Tensor, allowed: torch.Tensor, smoothing: float = 0) -> torch.Tensor:
    """Cross-entropy where any allowed label is right."""
    scores = logits.log_softmax(-1)
    right = scores.masked_fill(~allowed, -torch.inf).logsumexp(-1)
    return -((1 - smoothing) * right.mean() + smoothing * scores.mean())


def allowed_labels(examples: Sequence[Example]) -> torch.Tensor:
    return torch.tensor([[emotion in e.labels for emotion in EMOTIONS] for e in examples])


def padded(ids: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    lengths = torch.tensor([len(row) for row in ids])
    rows = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in ids], batch_first=True)
    return rows, (torch.arange(rows.shape[1]) < lengths[:, None]).long()


def _batches(
    encoder: Encoder, examples: Sequence[Example], rng: random.Random
) -> list[tuple[list[list[int]], torch.Tensor]]:
    """Shuffled batches of lines of like length, which need little padding."""
    ids = [e.ids for e in encoder.tokenizer.encode_batch([vary(e.text, rng) for e in examples])]
    order = sorted(range(len(ids)), key=lambda i: len(ids[i]) * rng.uniform(0.9, 1.1))
    groups = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
    rng.shuffle(groups)
    return [([ids[i] for i in g], allowed_labels([examples[i] for i in g])) for g in groups]
