import re

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import moodline
from moodline.errors import InputError, ModelError
from moodline.media.audio import FRAME, Audio, Track
from moodline.readers.recordings import read_tracks, transcribe
from moodline.readers.recordings.activity import frames_of, speech_frames
from moodline.readers.recordings.bleed import own_speech, separate_parties
from moodline.readers.recordings.passages import WINDOW, pack
from moodline.settings import Settings

from .making import RATE, SCRIPT, conversation, say, tone, write

MODEL = "openai/whisper-tiny"


def hiss(shape, level=3e-4):
    return np.random.default_rng(0).normal(0, level, shape)


def assert_transcribed(dialogue, lines, names):
    assert [line.speaker for line in dialogue.utterances] == names
    for found, line in zip(dialogue.utterances, lines, strict=True):
        heard, said = (re.findall(r"\w+", text.lower()) for text in (found.text, line["text"]))
        assert Levenshtein.distance(heard, said) <= 2
        assert (found.start, found.end) == pytest.approx((line["start"], line["end"]), abs=0.6)


def test_a_faint_mixed_recording_gets_words_times_and_speakers_once(tmp_path, monkeypatch):
    tracks, lines = conversation()
    path = write(tmp_path / "talk.mp3", tracks.sum(axis=0) / 100)
    dialogue = moodline.read(path, speech_model=MODEL)
    assert_transcribed(dialogue, lines, ["Speaker 1", "Speaker 2"] * 2)

    monkeypatch.setattr(transcribe, "Whisper", lambda name: pytest.fail("transcribed again"))
    (tmp_path / "moved").mkdir()
    path = path.rename(tmp_path / "moved" / path.name)
    again = moodline.read(path, speech_model=MODEL)
    assert again.utterances == dialogue.utterances
    assert [media.path for media in again.source.media] == [str(path)]
    with pytest.raises(pytest.fail.Exception, match="transcribed again"):
        moodline.read(path, speech_model=MODEL, cache=False)


def test_a_stereo_call_has_one_party_per_channel(tmp_path):
    tracks, lines = conversation()
    dialogue = moodline.read(write(tmp_path / "call.wav", tracks), speech_model=MODEL)
    assert_transcribed(dialogue, lines, ["Speaker 1", "Speaker 2"] * 2)
    assert [(m.speaker, m.channel) for m in dialogue.source.media[1:]] == [
        ("Speaker 1", 0),
        ("Speaker 2", 1),
    ]


def test_bleed_is_not_transcribed_twice_or_given_to_a_listener(tmp_path):
    tracks, lines = conversation()
    microphones = np.array([[1, 0.2], [0.05, 0.25], [0.1, 0.1]]) @ tracks
    media = [
        f"{name}={write(tmp_path / f'{name}.wav', row)}"
        for name, row in zip(
            ["Ann", "Bob", "Cy"], microphones + hiss(microphones.shape), strict=True
        )
    ]
    dialogue = read_tracks(Settings(media=media, speech_model=MODEL))
    assert_transcribed(dialogue, lines, ["Ann", "Bob"] * 2)
    assert dialogue.notes == ["Cy has no speech of their own in Cy.wav."]


@pytest.mark.parametrize("leak", [0, 0.1])
def test_talking_at_once_is_kept_on_both_tracks(tmp_path, leak):
    tracks, _ = conversation()
    together = np.array([say(*line)[: 3 * RATE] for line in SCRIPT[:2]])
    rows = np.array([[1, leak], [leak, 1]]) @ np.hstack([tracks, together])
    with Audio(write(tmp_path / "both.wav", rows)) as audio:
        channels = [Track(audio, 0), Track(audio, 1)]
        own = own_speech(channels, [speech_frames(track) for track in channels])
        for mask in own:
            assert mask[frames_of(audio.duration - 3, audio.duration)].mean() > 0.8


@pytest.mark.parametrize("mixing", [[[1, 1], [1, 1]], [[1, 1], [0, 0]], [[1, 0.6], [0.6, 1]]])
def test_ordinary_stereo_is_not_a_call(tmp_path, mixing):
    with Audio(write(tmp_path / "room.wav", mixing @ conversation()[0] / 2)) as audio:
        assert not separate_parties(audio, speech_frames(Track(audio)))


def melody():
    notes = [220, 277, 330, 440, 330, 277, 247, 220] * 3
    fade = np.linspace(1, 0.2, round(0.4 * RATE))
    return np.hstack([sum(tone(0.4, pitch=n * k) / k for k in range(1, 6)) * fade for n in notes])


@pytest.mark.parametrize("sound", [np.zeros(5 * RATE), hiss(5 * RATE, 0.1), melody(), np.zeros(9)])
def test_silence_noise_and_music_give_no_words(tmp_path, sound):
    with pytest.raises(InputError, match=r"No speech was found in a\.wav"):
        moodline.read(write(tmp_path / "a.wav", sound), speech_model=MODEL)


@pytest.mark.parametrize("seed", range(5))
def test_passages_cover_all_speech_once_and_fit_their_windows(tmp_path, seed):
    with Audio(write(tmp_path / "a.wav", hiss(150 * RATE))) as audio:
        track = Track(audio)
        lengths = np.random.default_rng(seed).exponential(300, 200).astype(int)
        speech = np.repeat(np.arange(200) % 2 == 0, lengths)[: len(track.levels)]
        passages = pack(track, speech, WINDOW)
    assert max(passage.length for passage in passages) <= WINDOW
    times = (np.arange(len(speech)) + 0.25) * FRAME
    held = sum((a <= times) & (times < b) for passage in passages for a, b in passage.parts)
    assert (held[speech] == 1).all()


def test_a_folder_that_is_no_speech_model_is_named(tmp_path):
    path = write(tmp_path / "a.wav", say(*SCRIPT[0]))
    with pytest.raises(ModelError, match="as a Whisper model"):
        moodline.read(path, speech_model=str(tmp_path))
