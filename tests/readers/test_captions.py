"""Captions, and the step from cues to utterances."""

import pytest

from moodline.errors import InputError
from moodline.readers.cues import Cue, to_utterances


def vtt(*texts, ids=None):
    ids = ids or range(1, len(texts) + 1)
    return "WEBVTT\n\n" + "".join(
        f"{id}\n00:00:{2 * n:02}.000 --> 00:00:{2 * n + 2:02}.000\n{text}\n\n"
        for n, (id, text) in enumerate(zip(ids, texts, strict=True))
    )


def test_zoom_names_can_look_like_anything(read):
    names = ["Ann", "Ann", "Good news", "tim b | Acme (he/him)"]
    dialogue = read(vtt(*(f"{name}: Hello." for name in names)))
    assert [u.speaker for u in dialogue.utterances] == names


def test_zoom_leaves_speech_unescaped(turns):
    words = "Go a --> b, R&D, <first name>, x >> 2, x.org?a=1&copy=2."
    assert turns(vtt(f"Ann: {words}", "Bob: Yes.")) == [f"Ann>{words}", "Bob>Yes."]


def test_comments_styles_and_markup_are_not_speech(turns):
    text = vtt("<v.loud Ann><i>Hi</i> there.</v> <v Bob>Hello.")
    text = text.replace("\n\n", "\n\nNOTE made\nby hand\n\nSTYLE\n::cue {}\n\n", 1)
    assert turns(text) == ["Ann>Hi there.", "Bob>Hello."]


def test_a_blank_line_after_the_times(turns):
    text = vtt("<v Ann>One.</v>", "<v Bob>240</v>").replace("000\n<v", "000\n\n<v")
    assert turns(text) == ["Ann>One.", "Bob>240"]


def test_unnamed_turns_go_to_nobody(turns):
    assert turns(vtt("<v Ann>One.</v>", "Two.", ids=["x/1-0", "x/2-0"])) == ["Ann>One.", ">Two."]
    webex = vtt("One.", "Two.", ids=['1 "Ann (HR)" (7)', '2 "" (0)'])
    assert turns(webex) == ["Ann (HR)>One.", ">Two."]
    assert turns(vtt(">> ANN: One.", ">> Two.", ">> ANN: Three."))[1] == ">Two."


def test_dashes_mark_two_speakers_in_one_caption(turns):
    assert turns(vtt("- ready\n- not yet")) == [">ready", ">not yet"]


def test_a_caption_said_twice_is_kept(turns):
    assert turns(vtt("No.", "No.", "No.")) == [">No."] * 3


def test_stray_labels_in_nameless_captions(read):
    texts = ["We went far."] * 10 + ["Paris: a dear city.", "Step two: pack."] + ["It rained."] * 9
    assert read(vtt(*texts)).speakers == []


def test_sbv(turns):
    assert turns("0:00:01.000,0:00:02.000\nAnn: Hi.\n\n0:00:02.000,0:00:03.000\nBob: Yes.") == [
        "Ann>Hi.",
        "Bob>Yes.",
    ]


def test_broken_times_name_their_line(read):
    with pytest.raises(InputError, match="Line 8"):
        read(vtt("Ann: One.", "Bob: Two.").replace("00:00:04.000", "00:0o"))


def test_cues_join_in_mid_sentence_but_not_over_a_pause():
    cues = [Cue("Ask Dr.", "A", 0, 1), Cue("Lee and", "A", 1, 2), Cue("so on.", "A", 9, 10)]
    assert [(u.text, u.start, u.end) for u in to_utterances(cues)] == [
        ("Ask Dr. Lee and", 0, 2),
        ("so on.", 9, 10),
    ]


def test_pieces_of_a_long_cue_share_its_time():
    pieces = to_utterances([Cue("One more thing. " * 100, "A", 10, 110)])
    assert (pieces[0].start, pieces[-1].end, len(pieces)) == (10, 110, 3)
    assert [piece.end for piece in pieces[:-1]] == [piece.start for piece in pieces[1:]]


def test_unpunctuated_words_are_cut_between_cues():
    utterances = to_utterances(Cue("word", None, n, n + 1) for n in range(1000))
    assert all(u.end - u.start == len(u.text.split()) <= 120 for u in utterances)
    assert utterances[-1].end == 1000
