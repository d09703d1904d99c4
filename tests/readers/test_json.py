"""Moodline's own JSON, JSON Lines, and speech-to-text layouts that the samples lack."""

import json

import pytest

from moodline.errors import InputError
from moodline.readers import load_report, read_dialogue, read_dialogues
from moodline.report import Report
from moodline.settings import Settings

ROWS = [{"speaker": "Ann", "text": "so I"}, {"speaker": "Ann", "text": "left"}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"utterances": ROWS}),
        json.dumps(ROWS),
        "\n\n".join(map(json.dumps, ROWS)),
        json.dumps({"people": [{"name": "Ann"}], "turns": ROWS}),
        json.dumps({"utterances": ROWS}).replace("speaker", "Speaker"),
        json.dumps({"title": "Call", "participants": ["Ann"], "utterances": ROWS}),
    ],
)
def test_rows_stay_one_utterance_each(turns, text):
    assert turns(text) == ["Ann>so I", "Ann>left"]


def test_a_report_comes_back_whole(tmp_path):
    said = {"text": "It broke.", "evidence": [0]}
    report = Report.model_validate(
        {
            "source": {"name": "call.vtt", "format": "WebVTT", "media": [{"path": "call.wav"}]},
            "utterances": [
                {"speaker": "Ann", "text": " a\nb", "emotion": "anger", "inferred": "anger"},
                {"text": "", "confidence": 0.5, "signals": {"text": {"anger": 0.5}}},
            ],
            "topics": [{"title": "Fault", "first": 0, "last": 1, "summary": [said]}],
            "participants": [{"name": "Ann", "arc": [{"emotion": "anger", "first": 0, "last": 0}]}],
            "summary": [said],
            "notes": ["A note."],
            "run": {"models": {"llm": "small"}},
        }
    )
    path = tmp_path / "report.json"
    path.write_text(report.model_dump_json())
    assert load_report(path) == read_dialogue(path, Settings()) == report


def test_a_transcript_is_not_a_report(tmp_path):
    path = tmp_path / "talk.json"
    path.write_text(json.dumps({"utterances": ROWS}))
    with pytest.raises(InputError, match="not a saved report"):
        load_report(path)


def test_hand_edits(read):
    said = {"speaker": 0, "text": "a", "emotion": "Joy", "start": "1:05"}
    first = read(json.dumps({"utterances": [said]})).utterances[0]
    assert (first.speaker, first.emotion, first.start) == ("0", "happiness", 65)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"format": 2, "utterances": ROWS}, "format 2.*Upgrade"),
        ({"format": 2, "turns": ROWS}, "format 2.*Upgrade"),
        ({"utterances": [*ROWS, {"speaker": "B"}]}, r"utterances\[2\].text: it is missing"),
        ({"utterances": [{"text": "a", "emotion": "fear"}]}, r"\[0\].emotion: “fear” is not one"),
        ({"utterances": ROWS, "topics": [{"first": 0, "last": 5}]}, "ends at utterance 5"),
        ({"utterances": []}, "No speech"),
        ({"dependencies": {}}, "no transcript.*“dependencies”"),
        ({"segments": [{"start": 1}]}, "Whisper JSON, but 'text' is missing"),
        ([ROWS[0], 7], "Item 2"),
    ],
)
def test_faults_are_one_line_with_the_place(read, document, message):
    with pytest.raises(InputError, match=message) as caught:
        read(json.dumps(document), "talk.json")
    assert "\n" not in str(caught.value)


def test_a_broken_line_is_named(read):
    with pytest.raises(InputError, match="line 3"):
        read('{"text": "a"}\n{"text": "b"}\n{"text": \n', "talk.jsonl")


def test_one_conversation_a_line(tmp_path):
    path = tmp_path / "calls.jsonl"
    path.write_text("\n".join(json.dumps({"id": id, "utterances": ROWS}) for id in "xy"))
    assert [d.source.conversation for d in read_dialogues(path, Settings())] == ["x", "y"]


def test_assemblyai_without_speakers(read):
    words = [{"text": "Hi", "start": 500, "end": 900}, {"text": "all.", "start": 900, "end": 1500}]
    document = {"audio_url": "a.mp3", "text": "Hi all.", "utterances": None, "words": words}
    (only,) = read(json.dumps(document)).utterances
    assert (only.speaker, only.text, only.start, only.end) == (None, "Hi all.", 0.5, 1.5)


def test_channels_are_speakers_and_cross_talk_keeps_sentences_whole(turns):
    channels = [[("Is", 0), ("it", 1), ("ready?", 2), ("Oh.", 5)], [("No.", 1.5)]]
    deepgram = [
        {"alternatives": [{"words": [{"word": w, "start": t, "end": t} for w, t in words]}]}
        for words in channels
    ]
    amazon = [
        {
            "channel_label": f"channel {n}",
            "items": [{"alternatives": [{"content": w}], "start_time": str(t)} for w, t in words],
        }
        for n, words in enumerate(channels)
    ]
    expected = ["channel 0>Is it ready?", "channel 1>No.", "channel 0>Oh."]
    for results in {"channels": deepgram}, {"items": [], "channel_labels": {"channels": amazon}}:
        assert turns(json.dumps({"results": results})) == expected


def test_whisper_cpp(read):
    segments = [{"offsets": {"from": 500, "to": 900}, "text": " Hi."}]
    assert read(json.dumps({"result": {}, "transcription": segments})).utterances[0].start == 0.5
