"""Model files from Hugging Face: fetched once, then used without the network."""

from fnmatch import fnmatch
from pathlib import Path

from moodline import progress
from moodline.errors import ModelError


def fetch(repository: str, *filenames: str) -> Path:
    """The local folder that holds these files of a repository, downloading those it lacks."""
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(repository, name) for name in filenames]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parents[filenames[0].count("/")]
    return download(repository, *filenames)


def download(repository: str, *patterns: str) -> Path:
    """Download the files that match, saying their size first."""
    from huggingface_hub import snapshot_download

    size = sum(
        size
        for name, size in list_files(repository).items()
        if any(fnmatch(name, pattern) for pattern in patterns)
    )
    progress.announce(f"Downloading {repository} ({size / 1e6:,.0f} MB). This happens once.")
    try:
        with progress.task(f"Downloading {repository}"):
            return Path(snapshot_download(repository, allow_patterns=list(patterns)))
    except Exception as error:
        raise _unavailable(repository, error) from error


def list_files(repository: str) -> dict[str, int]:
    """A repository's file names, with their sizes in bytes."""
    from huggingface_hub import model_info

    try:
        files = model_info(repository, files_metadata=True).siblings or []
    except Exception as error:
        raise _unavailable(repository, error) from error
    return {file.rfilename: file.size or 0 for file in files}


def _unavailable(repository: str, error: Exception) -> ModelError:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return ModelError(f"Can't download {repository} from Hugging Face: {cause}")
