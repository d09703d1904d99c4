import subprocess
import sys

import numpy as np
import pytest

import moodline
from moodline.errors import InputError
from moodline.media.audio import Audio, Track
from moodline.media.container import probe

from .making import picture, tone, write


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.wav", None), ("a.mp3", None), ("a.flac", None), ("a.m4a", None), ("a.webm", "libopus")],
)
def test_formats_keep_their_times_and_channels(tmp_path, name, codec):
    left = np.concatenate([np.zeros(48_000), tone(1, 48_000)])
    path = write(tmp_path / name, [left, left[::-1]], codec=codec, rate=48_000)
    with Audio(path) as audio:
        assert audio.duration == pytest.approx(2, abs=0.1)
        assert audio.read(0.2, 0.8).std(axis=1) == pytest.approx([0, 0.21], abs=0.03)
        assert audio.read(1.2, 1.8).std(axis=1) == pytest.approx([0.21, 0], abs=0.03)
        assert audio.read(5, 6).shape == (2, 0)
        assert audio.notes == []
    assert probe(path).duration == pytest.approx(2, abs=0.1)


def test_sound_that_starts_after_the_picture_stays_in_step(tmp_path):
    path = write(tmp_path / "late.mkv", tone(1), [picture()] * 6, "flac", delay=2)
    with Audio(path) as audio:
        assert Track(audio).read(0, 1.9).std() == 0
        assert Track(audio).read(2.1, 2.9).std() > 0.2


def test_a_stream_may_change_its_rate_and_channels(tmp_path):
    first = write(tmp_path / "a.aac", tone(1, 44_100), rate=44_100)
    second = write(tmp_path / "b.aac", [tone(1), tone(1)])
    joined = tmp_path / "joined.aac"
    joined.write_bytes(first.read_bytes() + second.read_bytes())
    with Audio(joined) as audio:
        assert audio.duration == pytest.approx(2, abs=0.3)


def test_a_file_cut_short_says_where_it_ends(tmp_path):
    path = write(tmp_path / "cut.flac", tone(20))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with Audio(path) as audio:
        assert "of 20" in audio.notes[-1]


def test_no_decoded_sound_is_left_on_disk(tmp_path, private_cache):
    with Audio(write(tmp_path / "a.wav", tone(1))):
        pass
    assert not list((private_cache / "audio").iterdir())


@pytest.mark.parametrize("name", ["a.mp3", "a.wav", "a.mp4"])
@pytest.mark.parametrize("content", [b"", b"not a recording\n" * 500])
def test_a_corrupt_file_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        moodline.read(tmp_path / name)


def test_a_playlist_is_not_followed(tmp_path):
    write(tmp_path / "other.wav", tone(1))
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError, match="not audio or video"):
        probe(tmp_path / "list.wav")


def test_a_video_without_sound_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"mute\.mp4 has no sound track"):
        moodline.read(write(tmp_path / "mute.mp4", frames=[picture()] * 2))


def test_without_the_extra_a_recording_gets_the_install_command(tmp_path, monkeypatch):
    path = write(tmp_path / "a.wav", tone(1))
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with pytest.raises(InputError, match=r'pip install "\.\[media\]"'):
        moodline.read(path)


def test_importing_the_readers_loads_nothing_of_the_extra():
    code = (
        "import sys, moodline.readers.recordings, moodline.understanding.emotions.multimodal;"
        "assert not {'av', 'torch', 'faster_whisper'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
