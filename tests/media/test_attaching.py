from collections import Counter

import pytest

from moodline.dialogue import Dialogue, Media, Source, Utterance
from moodline.errors import InputError
from moodline.media.excerpts import heard, seen
from moodline.readers.recordings import attach_media, read_tracks
from moodline.settings import Settings

from .making import picture, tone, write


def talk(*times, media=()):
    lines = [
        Utterance(speaker=["Ann", "Bob"][index % 2], text="So it is.", start=start, end=end)
        for index, (start, end) in enumerate(times)
    ]
    return Dialogue(utterances=lines, source=Source(media=list(media)))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("all.wav", "ann.wav", "take=2@left.wav"):
        write(tmp_path / name, tone(6))
    write(tmp_path / "both.mp4", tone(6), [picture()] * 12)


def test_values_become_absolute_paths_names_and_regions(tmp_path):
    values = ["take=2@left.wav", "Ann = ann.wav", "Ann=both.mp4@left", "B=both.mp4@.5,0,1,.8"]
    settings = Settings(media=values, rename={"B": "Bob"})
    video = str(tmp_path / "both.mp4")
    assert attach_media(talk((0, 2), (3, 6)), settings).source.media == [
        Media(path=str(tmp_path / "take=2@left.wav")),
        Media(path=str(tmp_path / "ann.wav"), speaker="Ann"),
        Media(path=video, speaker="Ann", region=(0, 0, 0.5, 1)),
        Media(path=video, speaker="Bob", region=(0.5, 0, 1, 0.8)),
    ]


@pytest.mark.parametrize(
    ("value", "times", "message"),
    [
        ("all.wav", (50, 60), "reach 60 s, and it lasts 6 s"),
        ("all.wav", (None, None), "has no times"),
        ("Cy=all.wav", (0, 1), "'Cy', who is not a speaker here. The speakers are: Ann"),
        ("gone.wav", (0, 1), "no recording at"),
        ("Ann=", (0, 1), "NAME=FILE"),
        ("Ann=both.mp4@0,0,640,480", (0, 1), "numbers from 0 to 1"),
        ("Ann=ann.wav@left", (0, 1), "has no picture"),
    ],
)
def test_media_that_do_not_fit_are_refused(value, times, message):
    with pytest.raises(InputError, match=message):
        attach_media(talk(times), Settings(media=[value]))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["all.wav"], "NAME=FILE"),
        (["Ann=all.wav", "Bob=all.wav"], "given twice"),
        (["Ann=all.wav", "Ann=ann.wav"], "two files"),
        (["Ann=ann.wav", "Bob=both.mp4@left"], "Bob has no file"),
    ],
)
def test_tracks_need_one_sound_per_speaker(values, message):
    with pytest.raises(InputError, match=message):
        read_tracks(Settings(media=values))


def test_crosstalk_is_heard_only_on_the_speakers_own_track():
    media = [Media(path="all.wav"), Media(path="ann.wav", speaker="Ann")]
    skipped = Counter()
    found = heard(talk((0, 2), (1, 3), (3, 4), (4, None), (None, None), media=media), skipped)
    assert [(e.index, e.media.path) for e in found] == [
        (0, "ann.wav"),
        (2, "ann.wav"),
        (3, "all.wav"),
    ]
    assert skipped == {"others talk at the same time": 1, "no times": 1}


def test_a_clip_stands_for_its_utterance_whatever_the_times():
    dialogue = talk((900, 903), (904, 905), media=[Media(path="both.mp4", utterance=1)])
    for select in (heard, seen):
        [excerpt] = select(dialogue, Counter())
        assert (excerpt.index, excerpt.start, round(excerpt.end)) == (1, 0, 6)


def test_a_shared_video_is_nobodys_face():
    assert seen(talk((0, 2), (3, 5), media=[Media(path="both.mp4")]), Counter()) == []
    assert len(seen(talk((0, 2), media=[Media(path="both.mp4")]), Counter())) == 1


def test_a_signal_without_its_medium_is_refused():
    with pytest.raises(InputError, match=r"no picture in all\.wav"):
        seen(talk((0, 2), media=[Media(path="all.wav")]), Counter())
    with pytest.raises(InputError, match="--media"):
        heard(talk((0, 2)), Counter())
