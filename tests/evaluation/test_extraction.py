import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.dialogue import EMOTIONS
from moodline.evaluation import LlmExtractor, RuleExtractor, compress
from moodline.llm.open import open_model
from moodline.settings import Settings

LABELS = dict(zip("nhsuxfa", EMOTIONS, strict=True))


@pytest.mark.parametrize(
    ("summary", "ann", "raj"),
    [
        ("Ann is calm, then furious, then calm again. Raj takes notes.", "nan", ""),
        ("Ann and Raj are thrilled. They calm down, and are calm.", "xn", "xn"),
        ("Ann is not angry but sad. Raj wasn't surprised.", "s", ""),
        ("Ann is angry with Raj. She ends up pleased.", "ah", ""),
        ("Ann's question annoys Raj, and he is later relieved.", "", "fh"),
        ("Ann makes Raj happy, while she stays neutral.", "n", "h"),
        ("Ann phones Raj, who is upset, and grows impatient.", "f", "s"),
        ("Shocked by the bill, Raj asks whether Ann is angry.", "", "u"),
        ("Ann says that her boss was furious. The meeting was calm.", "", ""),
        ("Ann is happy after being sad. The others stay calm.", "sh", "n"),
        ('Ann says "I am furious" and laughs.', "h", ""),
        ("Everyone is calm.\nRaj: anger -> sadness", "n", "nas"),
        ("Ann is sad when Raj gets angry, then calm.", "sn", "a"),
        ("", "", ""),
    ],
)
def test_the_rules_read_prose(summary, ann, raj):
    expected = {"Ann": [LABELS[c] for c in ann], "Raj": [LABELS[c] for c in raj]}
    assert RuleExtractor().extract(summary, ["Ann", "Raj"]) == expected


def test_names_are_told_from_words():
    summary = "A is sad. A parcel arrives. The project manager is calm. Dr. Okafor is glad."
    found = RuleExtractor().extract(summary, ["A", "Project Manager", "Dr. Will Okafor"])
    assert list(found.values()) == [["sadness"], ["neutral"], ["happiness"]]


WORDS = "Ann Raj and , . 's she they her both the who not annoyed calm makes having others \" is"


@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=25),
    st.sets(st.sampled_from(["Ann", "Raj", "?", "the"])),
)
def test_any_text_gives_each_speaker_a_compressed_list(words, speakers):
    found = RuleExtractor().extract(" ".join(words), sorted(speakers))
    assert found.keys() == speakers
    assert all(labels == compress(labels) for labels in found.values())


def test_a_real_model_is_held_to_the_seven_labels(small_model):
    llm = open_model(Settings(model=small_model))
    try:
        found = LlmExtractor(llm).extract("Ann is angry. Raj is happy.", ["Ann", "Raj"])
    finally:
        llm.engine.close()
    assert list(found) == ["Ann", "Raj"]
    assert set() < {label for labels in found.values() for label in labels} <= set(EMOTIONS)
