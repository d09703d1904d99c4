import json
import shutil

import pytest

from moodline.errors import InputError
from moodline.evaluation.corpora import CORPORA, load_ami, load_iemocap, load_meld, load_qmsum


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return root


def xml(body):
    return f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{body}</nite:root>'


def child(first, last=None):
    return f'<nite:child href="file.xml#id({first})' + (f'..id({last})"/>' if last else '"/>')


def segment(start, link):
    return f'<segment transcriber_start="{start}" transcriber_end="{start + 1}">{link}</segment>'


AMI = {
    "corpusResources/meetings.xml": xml(
        '<meeting observation="ES2003a"><speaker nxt_agent="A" role="PM" channel="0"/>'
        '<speaker nxt_agent="B" channel="1"/></meeting>'
    ),
    "words/ES2003a.A.words.xml": xml(
        '<w nite:id="a0">Hello</w><w nite:id="a1" punc="true">.</w><vocalsound nite:id="a2"/>'
        '<w nite:id="a3">Blue</w><w nite:id="a4">then</w>'
    ),
    "words/ES2003a.B.words.xml": xml('<w nite:id="b0">Colours</w>'),
    "segments/ES2003a.A.segments.xml": xml(
        segment(0, child("a0", "a1")) + segment(2, child("a2")) + segment(9, child("a3", "a4"))
    ),
    "segments/ES2003a.B.segments.xml": xml(segment(5, child("b0"))),
    "topics/ES2003a.topic.xml": xml(
        f'<topic other_description="greeting">{child("a0", "a1")}</topic>'
        f'<topic other_description="colour">{child("a3")}<topic>{child("b0")}</topic></topic>'
    ),
    "dialogueActs/ES2003a.A.dialog-act.xml": xml(f'<dact nite:id="d0">{child("a3", "a4")}</dact>'),
    "abstractive/ES2003a.abssumm.xml": xml(
        '<abstract><sentence nite:id="s0">They chose.</sentence></abstract>'
        '<decisions><sentence nite:id="s1">It is blue.</sentence></decisions>'
        '<actions><sentence nite:id="s2">*NA*</sentence></actions>'
    ),
    "extractive/ES2003a.extsumm.xml": xml(f"<extsumm>{child('d0')}</extsumm>"),
    "extractive/ES2003a.summlink.xml": xml(
        '<summlink><nite:pointer role="extractive" href="x#id(d0)"/>'
        '<nite:pointer role="abstractive" href="x#id(s1)"/></summlink>'
    ),
}


@pytest.mark.parametrize("zipped", [False, True])
def test_ami(tmp_path, zipped):
    path = write(tmp_path / "ami", AMI)
    write(tmp_path, {"amicorpus/ES2003a/audio/ES2003a.Headset-1.wav": ""})
    if zipped:
        path = shutil.make_archive(tmp_path / "release", "zip", tmp_path, "ami")
    [meeting] = load_ami(path)
    assert [(line.speaker, line.text) for line in meeting.dialogue.utterances] == [
        ("Project Manager", "Hello."),
        ("Speaker B", "Colours"),
        ("Project Manager", "Blue then"),
    ]
    assert [(t.title, t.first, t.last) for t in meeting.dialogue.topics] == [
        ("greeting", 0, 0),
        ("colour", 1, 2),
    ]
    assert (meeting.abstract, meeting.decisions, meeting.actions) == (
        "They chose.",
        ["It is blue."],
        [],
    )
    assert (meeting.extract, meeting.decision_lines, meeting.action_lines) == ([2], [2], [])
    assert [one.speaker for one in meeting.media] == ["Speaker B"]
    assert not list(load_ami(path, "train"))


def test_a_damaged_meeting_is_named(tmp_path):
    with pytest.raises(InputError, match="ES2003a"):
        list(load_ami(write(tmp_path, AMI | {"words/ES2003a.B.words.xml": "<w"})))


def test_iemocap(tmp_path):
    name, dialog = "Ses05F_impro01", "IEMOCAP_full_release/Session5/dialog"
    files = {
        f"{dialog}/transcriptions/{name}.txt": (
            f"{name}_M000 [007.5000-009.0000]: Next, please.\nM: [breathing]\n"
            f"{name}_F000 [002.0000-004.2500]: I have waited an hour.\n"
        ),
        f"{dialog}/transcriptions/._{name}.txt": "\0",
        f"{dialog}/EmoEvaluation/{name}.txt": (
            f"% header\n\n[2.0000 - 4.2500]\t{name}_F000\tfru\t[2.0, 3.0, 3.0]\nC-E1:\tAnger;\t()\n"
            f"\n[7.5000 - 9.0000]\t{name}_M000\txxx\t[2.5, 2.5, 2.5]\n"
        ),
        f"{dialog}/avi/DivX/{name}.avi": "",
        f"{dialog}/../sentences/wav/{name}/{name}_M000.wav": "",
    }
    [one] = load_iemocap(write(tmp_path, files))
    assert [(u.speaker, u.start, u.emotion) for u in one.dialogue.utterances] == [
        ("Speaker F", 2.0, "frustration"),
        ("Speaker M", 7.5, None),
    ]
    assert one.labels == ["fru", "xxx"]
    assert one.dialogue.notes == ["Lines left out for having no times: 1."]
    assert [(m.speaker, m.region, m.utterance) for m in one.media] == [
        ("Speaker F", (0, 0, 0.5, 1), None),
        ("Speaker M", (0.5, 0, 1, 1), None),
        (None, None, 1),
    ]


def test_meld(meld):
    write(meld, {"dev_splits_complete/dia0_utt1.mp4": ""})
    first, second = load_meld(meld)
    assert [u.emotion for u in first.dialogue.utterances] == ["neutral", "happiness", None, "anger"]
    assert (first.labels[2], first.dialogue.utterances[1].start, second.id) == (
        "fear",
        61.5,
        "dia1",
    )
    assert [clip.utterance for clip in first.media] == [1]


def test_qmsum_spans_become_contiguous_topics(tmp_path):
    meeting = {
        "topic_list": [
            {"topic": "Budget", "relevant_text_span": [["1", "3"], ["5", "5"]]},
            {"topic": "Staff", "relevant_text_span": [["3", "3"]]},
        ],
        "general_query_list": [{"query": "Summarize.", "answer": "Money."}],
        "meeting_transcripts": [{"speaker": "Chair", "content": "Order."}] * 6,
    }
    [one] = load_qmsum(write(tmp_path, {"data/Academic/val/x.json": json.dumps(meeting)}))
    assert (one.id, one.abstract) == ("Academic-x", "Money.")
    assert [(t.first, t.last) for t in one.dialogue.topics] == [(0, 2), (3, 4), (5, 5)]


@pytest.mark.parametrize("name", CORPORA)
@pytest.mark.parametrize("place", ["absent", ".", "notes.txt"])
def test_a_wrong_path_says_what_was_expected_and_where_to_get_it(tmp_path, name, place):
    write(tmp_path, {"notes.txt": "hello"})
    with pytest.raises(InputError, match=r"Expected .* https://"):
        list(CORPORA[name].load(tmp_path / place, "dev"))
