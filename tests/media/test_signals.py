"""Voice and face from files, with the shipped voice model and tiny transformers classifiers."""

import base64
import io
import wave

import pytest
import torch
import transformers
from PIL import Image

import moodline
from moodline.dialogue import Dialogue
from moodline.errors import ModelError
from moodline.media.faces import find_faces
from moodline.understanding.emotions.face import FaceModel

from ..servers.mock import MockServer, Say
from .making import SCRIPT, conversation, picture, write

TINY = {
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "intermediate_size": 16,
}


def saved(folder, model, preprocessor):
    """A classifier that always favours its last label."""
    torch.nn.init.zeros_(model.classifier.weight)
    model.classifier.bias.data = torch.tensor([0.0, 0.0, 12.0])
    model.save_pretrained(folder)
    preprocessor.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def face_model(tmp_path_factory):
    labels = dict(enumerate(["neutral", "disgust", "happy"]))
    config = transformers.ViTConfig(image_size=32, id2label=labels, **TINY)
    preprocessor = transformers.ViTImageProcessorPil(size={"height": 32, "width": 32})
    model = transformers.ViTForImageClassification(config)
    return saved(tmp_path_factory.mktemp("face"), model, preprocessor)


def filmed(tmp_path, *halves):
    tracks, lines = conversation(SCRIPT[:2])
    path = write(tmp_path / "talk.mp4", tracks.sum(axis=0), [picture(*halves)] * 20)
    return Dialogue(utterances=lines), path


def test_a_split_screen_goes_through_all_three_signals(tmp_path, face_model):
    dialogue, path = filmed(tmp_path, True, False)
    report = moodline.analyze(
        dialogue,
        media=[f"Ann={path}@left", f"Bob={path}@right"],
        signals=["text", "voice", "face"],
        face_model=face_model,
    )
    ann, bob = report.utterances
    assert list(ann.signals) == ["text", "voice", "face"]
    assert set(ann.signals["face"]) == {"neutral", "happiness"}
    assert list(bob.signals) == ["text", "voice"]
    assert bob.emotion == "neutral"
    assert ann.signals["voice"]["neutral"] > 0.5
    assert any("no face looks toward the camera: 1" in note.lower() for note in report.notes)
    assert report.run.models["voice"] == "moodline-voice-1"
    assert "/" not in report.run.models["face"]


def test_the_face_abstains_between_two_people(tmp_path, face_model):
    dialogue, path = filmed(tmp_path, True, True)
    report = moodline.analyze(
        dialogue, media=[f"Ann={path}"], signals=["face"], face_model=face_model
    )
    assert [line.emotion for line in report.utterances] == [None, None]
    assert any("several faces" in note.lower() for note in report.notes)


def test_faces_are_found_where_they_are():
    assert [len(find_faces(picture(*halves))) for halves in [(), (0, 1), (1, 1)]] == [0, 1, 2]


def test_any_audio_classifier_can_be_the_voice_model(tmp_path):
    config = transformers.Wav2Vec2Config(
        conv_dim=[8] * 7, id2label=dict(enumerate(["neu", "fea", "ang"])), **TINY
    )
    model = transformers.Wav2Vec2ForSequenceClassification(config)
    folder = saved(tmp_path / "model", model, transformers.Wav2Vec2FeatureExtractor())
    dialogue, path = filmed(tmp_path)
    dialogue.utterances[1].start, dialogue.utterances[1].end = 0, 0.55
    report = moodline.analyze(dialogue, media=[path], signals=["text", "voice"], voice_model=folder)
    spoken, silent = report.utterances
    assert spoken.emotion in ("anger", "frustration")
    assert list(silent.signals) == ["text"]


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    config = transformers.ViTConfig(id2label={0: "neutral", 1: "sad"}, **TINY)
    transformers.ViTModel(config).save_pretrained(tmp_path)
    transformers.ViTImageProcessorPil().save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="no weights for classifier"):
        FaceModel(str(tmp_path))


def test_media_alone_turn_on_no_signal(tmp_path):
    dialogue, path = filmed(tmp_path, True)
    report = moodline.analyze(dialogue, media=[path])
    assert not any({"voice", "face"} & set(line.signals) for line in report.utterances)


def test_a_multimodal_llm_gets_each_lines_words_sound_and_face(tmp_path):
    dialogue, path = filmed(tmp_path, True, False)
    with MockServer() as server:
        server.answer = lambda body: Say(
            '{"emotion": "anger"}' if "delivery" in str(body) else '{"emotion": "bored"}'
        )
        report = moodline.analyze(
            dialogue,
            media=[f"Ann={path}@left", f"Bob={path}@right"],
            signals=["text", "voice", "face"],
            emotion_model="llm",
            server=server.url,
            model="tiny",
        )
    assert [line.emotion for line in report.utterances] == ["anger", None]
    assert "Lines for which the model named no emotion: 1." in report.notes
    for line, pictures in zip(dialogue.utterances, (True, False), strict=True):
        chat = next(chat for chat in server.chats if line.text in str(chat))
        parts = {part["type"]: part[part["type"]] for part in chat["messages"][-1]["content"]}
        with wave.open(io.BytesIO(base64.b64decode(parts["input_audio"]["data"]))) as sound:
            seconds = sound.getnframes() / sound.getframerate()
        assert seconds == pytest.approx(line.end - line.start, abs=0.01)
        assert ("image_url" in parts) == pictures
        if pictures:
            data = base64.b64decode(parts["image_url"]["url"].partition(",")[2])
            assert Image.open(io.BytesIO(data)).format == "JPEG"
