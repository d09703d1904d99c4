"""From what `--model` names to a GGUF file on this computer."""

import re
import shutil
from pathlib import Path

from filelock import FileLock

from moodline import hub, progress
from moodline.errors import InputError
from moodline.files import cache_folder, replacing

_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/[\w.-]+)(?::(?P<variant>[\w./-]+))?")
_CONVERTIBLE = re.compile(r"HuggingFaceTB/SmolLM2-\w+(\.\w+)?-Instruct")
_PREFERRED_VARIANTS = ("q4_k_m", "q4_0", "q8_0")
_LATER_PART = re.compile(r"-(?!00001)\d{5}-of-\d{5}\.gguf$")


def find_weights(model: str) -> Path:
    """Download and prepare the model if that has not been done."""
    path = Path(model).expanduser()
    if path.is_dir():
        names = [file.name for file in path.iterdir()]
        return path / _choose(names, None, model)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{model} is not a GGUF model file.")
        return path
    name = _HUB_NAME.fullmatch(model)
    if name is None or name["repository"].endswith(".gguf"):
        raise InputError(
            f"No model at {model!r}. Give a GGUF file, or a Hugging Face name such as OWNER/NAME."
        )
    if _CONVERTIBLE.fullmatch(model):
        return _converted(model)
    return _downloaded(name["repository"], name["variant"])


def _converted(repository: str) -> Path:
    folder = cache_folder("models") / repository.replace("/", "--")
    path = folder / "model.gguf"
    with FileLock(f"{folder}.lock"):
        if not path.exists():
            from moodline.llm.conversion import CHECKPOINT_FILES, convert

            checkpoint = hub.fetch(repository, *CHECKPOINT_FILES)
            progress.announce(f"Preparing {repository} in {folder}. This happens once.")
            # A killed attempt may have left a large draft here.
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            with replacing(path) as draft:
                convert(checkpoint, draft)
    return path


def _downloaded(repository: str, variant: str | None) -> Path:
    names = hub.downloaded_files(repository)
    if not _matching(names, variant):
        names = hub.list_files(repository)
    first = _choose(names, variant, repository)
    parts = [first]
    if split := re.fullmatch(r"(.*)-00001-of-(\d{5})\.gguf", first):
        stem, count = split.groups()
        parts = [f"{stem}-{n + 1:05}-of-{count}.gguf" for n in range(int(count))]
    return hub.fetch(repository, *parts) / first


def _matching(names: list[str], variant: str | None) -> list[str]:
    return sorted(
        name
        for name in names
        if name.endswith(".gguf")
        and "mmproj" not in name
        and not _LATER_PART.search(name)
        and (variant or "").lower() in name.lower()
    )


def _choose(names: list[str], variant: str | None, place: str) -> str:
    available = _matching(names, None)
    if not available:
        raise InputError(
            f"{place} has no GGUF file. Give a GGUF build of the model, which is often "
            f"published under a name that ends in -GGUF."
        )
    for wanted in [variant] if variant else _PREFERRED_VARIANTS:
        if found := _matching(names, wanted):
            return min(found, key=len)
    if len(available) == 1 and not variant:
        return available[0]
    raise InputError(f"Choose one of the files in {place}: {', '.join(available)}.")
