from types import SimpleNamespace

import pytest
import torch

from moodline.errors import ModelError
from moodline.readers.recordings import voiceprints


def test_weights_other_than_the_released_ones_are_not_unpickled(tmp_path, monkeypatch):
    path = tmp_path / "pretrained.pt"
    torch.save({"model_state": {}}, path)
    package = SimpleNamespace(locate_file=lambda name: path)
    monkeypatch.setattr(voiceprints, "distribution", lambda name: package)
    with pytest.raises(ModelError, match="not the released file"):
        voiceprints.VoiceEncoder()
