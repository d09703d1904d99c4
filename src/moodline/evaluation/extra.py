"""The libraries that only evaluation needs."""

from importlib.util import find_spec

from moodline.errors import InputError


def require_extra(purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise InputError(f'{purpose} needs the eval extra: pip install ".[eval]" in a clone')
