import pytest

from moodline.readers import read_dialogue
from moodline.settings import Settings


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the file."""

    def read(content, name="talk.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dialogue(path, Settings(**options))

    return read


@pytest.fixture
def turns(read):
    """A file's utterances, each as `speaker>text`."""

    def turns(content, name="talk.txt", **options):
        utterances = read(content, name, **options).utterances
        return [f"{u.speaker or ''}>{u.text}" for u in utterances]

    return turns
