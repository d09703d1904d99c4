"""Sound and pictures from files. The modules here need the `media` extra; this one doesn't."""

from importlib.util import find_spec

from moodline.errors import InputError

_LIBRARIES = ("av", "faster_whisper", "resemblyzer", "skimage", "torch", "transformers")


def require_extra(purpose: str) -> None:
    if not all(find_spec(name) for name in _LIBRARIES):
        raise InputError(f'{purpose} needs the media extra: pip install ".[media]" in a clone')
