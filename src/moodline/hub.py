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
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download

    names = [
        name for name in list_files(repository) if any(fnmatch(name, each) for each in patterns)
    ]
    try:
        size = sum(get_hf_file_metadata(hf_hub_url(repository, name)).size or 0 for name in names)
        progress.announce(f"Downloading {repository} ({size / 1e6:,.0f} MB). This happens once.")
        with progress.paused():
            return Path(snapshot_download(repository, allow_patterns=names))
    except Exception as error:
        raise _unavailable(repository, error) from error


def list_files(repository: str) -> list[str]:
    from huggingface_hub import model_info

    try:
        return [file.rfilename for file in model_info(repository).siblings or []]
    except Exception as error:
        raise _unavailable(repository, error) from error


def downloaded_files(repository: str) -> list[str]:
    """The names of a repository's files that are on this computer."""
    from huggingface_hub import scan_cache_dir
    from huggingface_hub.errors import CacheNotFound

    try:
        cached = scan_cache_dir().repos
    except CacheNotFound:
        return []
    return [
        file.file_path.relative_to(revision.snapshot_path).as_posix()
        for entry in cached
        if entry.repo_id == repository and (revision := entry.refs.get("main"))
        for file in revision.files
    ]


def _unavailable(repository: str, error: Exception) -> ModelError:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return ModelError(f"Can't download {repository} from Hugging Face: {cause}")
