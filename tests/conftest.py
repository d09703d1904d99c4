import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def small_model():
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def prepared_models():
    from moodline.files import cache_folder

    return cache_folder("models")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch, prepared_models):
    """Each test gets an empty cache, apart from the models, which are slow to prepare."""
    folder = tmp_path_factory.mktemp("cache")
    (folder / "models").symlink_to(prepared_models)
    for name in list(os.environ):
        if name.startswith("MOODLINE_") and name != "MOODLINE_THREADS":
            monkeypatch.delenv(name)
    monkeypatch.setenv("MOODLINE_CACHE", str(folder))
    return folder
