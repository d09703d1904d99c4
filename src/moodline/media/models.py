"""Finding the files of a transformers model, on the hub or in a folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from moodline import hub, runtime
from moodline.errors import ModelError, MoodlineError

_WEIGHTS = "model.safetensors"


def model_folder(name: str, *companions: str) -> Path:
    """The folder with a model's weights, its configuration and these files."""
    if (local := Path(name).expanduser()).is_dir():
        return local
    needed = ("config.json", "preprocessor_config.json", *companions)
    folder = hub.fetch(name, *needed)
    if not any(folder.glob("*model*.safetensors")) and not any(folder.glob("pytorch_model*.bin")):
        safe = any(file.endswith(".safetensors") for file in hub.list_files(name))
        weights = [_WEIGHTS, "model-*.safetensors"] if safe else ["pytorch_model*.bin"]
        folder = hub.download(name, *needed, *weights, "*.index.json")
    return folder


def identity(name: str) -> str:
    """A short key for a model, which changes when a local folder's files do."""
    entries = sorted(Path(name).expanduser().glob("*"))
    stamps = [(str(file.resolve()), file.stat().st_mtime_ns) for file in entries]
    return hashlib.sha256(repr((name, stamps)).encode()).hexdigest()[:12]


def public_name(name: str) -> str:
    """A model's name for a report, which is made to be shared and so holds no local path."""
    local = Path(name).expanduser()
    return local.resolve().name if local.exists() else name


def load_classifier(auto_class: Any, folder: Path) -> Any:
    model, found = auto_class.from_pretrained(
        folder, dtype="float32", trust_remote_code=False, output_loading_info=True
    )
    # transformers would fill these with random numbers, and the labels would be noise.
    if missing := [key for key in found["missing_keys"] if "masked_spec_embed" not in key]:
        raise ValueError(f"it has no weights for {min(missing)}")
    return model


def labels_of(model: Any) -> list[str]:
    return [label for _, label in sorted(model.config.id2label.items())]


def start_torch() -> None:
    import torch

    if threads := runtime.thread_limit():
        torch.set_num_threads(threads)


@contextmanager
def loading(name: str, kind: str) -> Iterator[None]:
    """Around the loading of a model: keeps transformers quiet, and names what went wrong."""
    from transformers.utils import logging

    start_torch()
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except MoodlineError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(f"Can't load {name} as {kind}: {cause}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
