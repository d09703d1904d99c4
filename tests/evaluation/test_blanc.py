import pytest
import torch
from transformers import BertForMaskedLM

from moodline import hub
from moodline.evaluation import bert, blanc, blanc_help, estimate_blanc_help

SENTENCES = [
    "The ferry leaves Oban every morning.",
    "Storms cancelled the crossing on Thursday.",
    "Passengers waited inside the harbour office.",
    "The captain apologised for the delay.",
]
SUMMARY = "Storms cancelled the Oban ferry, and the captain apologised."


def test_a_summary_helps_and_filler_or_nothing_does_not():
    assert blanc_help(" ".join(SENTENCES), SUMMARY) == blanc_help(SENTENCES, SUMMARY) > 0
    assert blanc_help(SENTENCES[:1], ". . .") == blanc_help(SENTENCES[:1], "") == 0
    assert blanc_help("Oh. No.", SUMMARY) == blanc_help("", SUMMARY) == 0


def test_logits_are_those_of_the_transformers_model():
    folder = hub.fetch(bert.MODEL, "model.safetensors", "config.json")
    model = BertForMaskedLM.from_pretrained(folder).eval()
    clozes = [
        helped
        for sentence in SENTENCES[:2]
        for helped, _ in blanc._cloze_pairs(blanc._tokens(SUMMARY), blanc._tokens(sentence))
    ]
    with torch.inference_mode():
        plain = [model(torch.tensor([c.tokens])).logits[0, list(c.positions)] for c in clozes]
        assert torch.allclose(
            bert._Bert(torch.float32).masked_logits(clozes), torch.cat(plain), atol=1e-3
        )
    right = [
        (p.argmax(1) == torch.tensor(c.answers)).sum() for p, c in zip(plain, clozes, strict=True)
    ]
    assert bert.count_right(clozes) == right


def test_a_sample_is_seeded_and_has_an_interval():
    estimate = estimate_blanc_help(SENTENCES, SUMMARY, sample=3)
    assert estimate == estimate_blanc_help(SENTENCES, SUMMARY, sample=3)
    assert estimate.sentences == 3
    assert estimate.low <= estimate.value <= estimate.high


@pytest.mark.parametrize(
    ("summary", "sentence", "kept"),
    [
        ([200, 200], 50, (400, 50)),
        ([200, 200], 300, (400, 110)),
        ([300, 300], 150, (300, 100)),
        ([900], 10, (500, 10)),
        ([], 900, (0, 510)),
    ],
)
def test_long_input_is_fitted_to_bert(summary, sentence, kept):
    fitted = blanc._fit([["a"] * length for length in summary], ["b"] * sentence)
    assert tuple(map(len, fitted)) == kept
