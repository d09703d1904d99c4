import pytest


@pytest.fixture
def meld(tmp_path):
    """Two dialogues in MELD's layout."""
    lines = [
        (0, "Ann", "The post came.", "neutral"),
        (0, "Raj", "I got the job!", "joy"),
        (0, "Ann", "What if you have to move?", "fear"),
        (0, "Ann", "You never told me!", "anger"),
        (1, "Ann", "The cat is gone.", "sadness"),
        (1, "Raj", "I will look outside.", "neutral"),
    ]
    folder = tmp_path / "meld"
    folder.mkdir()
    rows = [
        f'{text},{speaker},{emotion},{dialogue},{n},"00:0{n}:01,500","00:0{n}:03,000"'
        for n, (dialogue, speaker, text, emotion) in enumerate(lines)
    ]
    header = "Utterance,Speaker,Emotion,Dialogue_ID,Utterance_ID,StartTime,EndTime"
    (folder / "dev_sent_emo.csv").write_text("\n".join([header, *rows]))
    return folder
