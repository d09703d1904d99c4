"""One meeting as 35 tools export it, and as people save those files again."""

import io
import json
import sys
from itertools import groupby
from pathlib import Path

import pytest

from moodline.readers import SUFFIXES, read_dialogue
from moodline.settings import Settings

SAMPLES = Path(__file__).parent / "samples"
MANIFEST = json.loads((SAMPLES / "manifest.json").read_bytes())
TEXT_FILES = [name for name in MANIFEST if not name.endswith((".docx", ".xlsx"))]
LINE_FILES = [name for name in TEXT_FILES if not name.endswith((".json", ".html"))]
ENCODINGS = {"table_excel_de.csv": "cp1252", "table_utf16.tsv": "utf-16"}


def said(source):
    return read_dialogue(source, Settings()).utterances


def text_of(name):
    return (SAMPLES / name).read_text(ENCODINGS.get(name, "utf-8-sig"))


@pytest.mark.parametrize("name", MANIFEST)
def test_sample_gives_the_expected_turns(name):
    promise = MANIFEST[name]
    expected = json.loads((SAMPLES / promise["expected"]).read_bytes())
    utterances = said(SAMPLES / name)
    assert Path(name).suffix in SUFFIXES
    assert " ".join(u.text for u in utterances) == " ".join(turn["text"] for turn in expected)

    # The texts agree, so a turn starts at the utterance with the same offset.
    by_offset, offset = {}, 0
    for utterance in utterances:
        by_offset[offset] = utterance
        offset += len(utterance.text) + 1
    firsts, offset = [], 0
    for turn in expected:
        firsts.append(by_offset.get(offset))
        offset += len(turn["text"]) + 1

    speakers = [speaker for speaker, _ in groupby(u.speaker for u in utterances)]
    if promise["speakers"] in ("none", "changes"):
        assert speakers == [None]
    else:
        names = {} if promise["speakers"] == "names" else promise["speakers"]
        assert [names.get(s, s) for s in speakers] == [turn["speaker"] for turn in expected]
    if promise["speakers"] != "none":
        assert None not in firsts
    shift = expected[0]["start"] if promise["start"] == "relative" else 0
    for first, turn in zip(firsts, expected, strict=True):
        if promise["start"] == "none":
            assert first.start is None
        elif first:
            assert abs(first.start + shift - turn["start"]) <= promise["start_tolerance_s"]


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-32", "\n"), ("cp1252", "\r")],
)
def test_other_encodings_and_line_ends(tmp_path, name, encoding, line_end):
    path = tmp_path / name
    path.write_bytes(text_of(name).replace("\n", line_end).encode(encoding, "ignore"))
    assert said(path) == said(SAMPLES / name)


@pytest.mark.parametrize("name", LINE_FILES)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\n\n" + text + "\n\n\n",
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("\n\n", "\n\n\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", "\n\n"),
    ],
    ids=["padded", "no last newline", "trailing spaces", "more gaps", "no gaps", "double spaced"],
)
def test_other_spacing_keeps_who_said_what(tmp_path, name, change):
    def turns(path):
        runs = groupby(said(path), key=lambda u: u.speaker)
        return [(speaker, " ".join(u.text for u in run)) for speaker, run in runs]

    path = tmp_path / name
    path.write_text(change(text_of(name)), "utf-8")
    assert turns(path) == turns(SAMPLES / name)


@pytest.mark.parametrize("name", MANIFEST)
def test_standard_input_needs_no_extension(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((SAMPLES / name).read_bytes())))
    assert said("-") == said(SAMPLES / name)


@pytest.mark.parametrize(
    ("name", "mention"),
    [
        ("meet_gemini_notes.docx", "Notes"),
        ("otter.txt", "otter.ai"),
        ("plain_wrapped.txt", "Title: Seed fair check-in"),
        ("speaker_prefix.srt", "Bottom line"),
        ("table_by_hand.xlsx", "Seed fair check-in"),
        ("whisperx.json", "1 segment had no speaker"),
        ("zoom_closed_caption.txt", "times of day"),
    ],
)
def test_notes_tell_what_was_passed_over_or_assumed(name, mention):
    dialogue = read_dialogue(SAMPLES / name, Settings())
    assert mention in " ".join(dialogue.notes)
    assert dialogue.source.name == name
