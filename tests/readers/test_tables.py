"""CSV, Excel, lists of dicts and data frames."""

import datetime
import io

import docx
import openpyxl
import pytest

from moodline.dialogue import Topic, Utterance
from moodline.errors import InputError
from moodline.readers import read_dialogue, read_dialogues
from moodline.render.table import encode
from moodline.report import Report
from moodline.settings import Settings

TWO = ["Ann>Is it ready?", "Bob>Not yet."]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("above", ["", "Call 7\n\n", "Transcript\nExported,today\n,\n", "sep=;\n"])
@pytest.mark.parametrize("name", ["talk.csv", "talk.txt"])
def test_separators_titles_and_empty_rows(turns, separator, above, name):
    body = " SPEAKER ,Text,\nAnn,Is it ready?,\n,,\n\nBob,Not yet.\n".replace(",", separator)
    assert turns(above + body, name) == TWO


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("start", ["0", "65.5"]),
        ("start", ["0,0", "65,5"]),
        ("Start (ms)", ["0", "65500"]),
        ("startMs", ["0", "65500"]),
        ("Start Time", ["0:00", "1:05.5"]),
        ("time", ["0s", "1m 5.5s"]),
        ("timestamp", ["[00:00:00]", "[00:01:05.5]"]),
        ("timestamp", ["2026-03-04T10:00:00Z", "2026-03-04T11:01:05.5+01:00"]),
        ("timestamp", ["01/02/2026 23:59", "02/02/2026 00:00:05.5"]),
        ("timestamp", ["1772618400000", "1772618465500"]),
    ],
)
def test_times(read, column, cells):
    dialogue = read(f"{column};text\n{cells[0]};One\n{cells[1]};Two\n", "talk.csv")
    assert [u.start for u in dialogue.utterances] == [0, 65.5]


def test_whispers_tsv_counts_milliseconds(read):
    assert read("start\tend\ttext\n0\t2500\tHello.\n", "a.tsv").utterances[0].end == 2.5
    assert read("start\tend\ttext\n0\t25\tHello.\n", "a.tsv").utterances[0].end == 25


def test_labels_outside_the_seven_are_named_and_left_empty(read):
    dialogue = read("text,Emotion\na,Joy\nb,fear\nc,ANGRY\nd,\ne,disgust\nf,NA\n", "talk.csv")
    assert [u.emotion for u in dialogue.utterances] == ["happiness", None, "anger", *[None] * 3]
    assert "“fear”, “disgust”, on 2 rows" in dialogue.notes[0]


@pytest.mark.parametrize("cells", [["Price", "Price", "Date"], ["Price", "", "Date"]])
def test_topics(read, cells):
    text = "text,topic\n" + "".join(f"words,{cell}\n" for cell in cells)
    assert read(text, "talk.csv").topics == [
        Topic(title="Price", first=0, last=1),
        Topic(title="Date", first=2, last=2),
    ]


def test_a_blank_speaker_is_unknown_where_names_repeat(turns):
    assert turns("who,text\nAnn,a\nAnn,b\n,c\n", "talk.csv")[2] == ">c"
    assert turns("who,text\nAnn,a\n,b\nBob,c\n", "talk.csv")[1] == "Ann>b"


def test_words_that_look_like_missing_values_are_speech(turns):
    assert turns("who,text\nNA,None\nBob,nan\n", "talk.csv") == ["NA>None", "Bob>nan"]


def test_a_conversation_id_makes_several_dialogues(tmp_path):
    path = tmp_path / "calls.csv"
    path.write_text("Call ID,speaker,text\n7,Ann,a\n8,Bob,b\n7,Cy,c\n")
    dialogues = read_dialogues(path, Settings(rename={"Bob": "Bo"}))
    assert [(d.source.conversation, d.speakers) for d in dialogues] == [
        ("7", ["Ann", "Cy"]),
        ("8", ["Bo"]),
    ]
    with pytest.raises(InputError, match=r"2 conversations.*-o FOLDER.*read_all"):
        read_dialogue(path, Settings())


def test_columns_by_name_or_number(turns):
    body = "Ann,Is it ready?,soon\nBob,Not yet.,later\n"
    columns = {"speaker": "p", "text": "W", "start": "none"}
    assert turns("P,W,time\n" + body, "a.csv", columns=columns) == TWO
    assert turns(body, "a.csv", columns={"speaker": "1", "text": "2"}) == TWO


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("P,W\nAnn,hi\n", {}, "which column holds the text, among “P”, “W”"),
        ("Ann,hi\nBob,message\nAnn,ok\n", {}, "which column holds the text"),
        ("P,W\nAnn,hi\n", {"text": "X"}, "No column is named “X”"),
        ("P,W\nAnn,hi\n", {"txt": "W"}, "“txt” is not one of text, speaker"),
        ("speaker,text\n", {}, "no row with text"),
        ("speaker,text,text\nAnn,a,b\n", {}, "Two columns are named “text”"),
        ("text,speaker\nYes, sure,Ann\n", {}, "Row 2 has more cells"),
        ('speaker,text\nAnn,a\nBob,"b\nAnn,c\n', {}, "Line 3: a cell opens with a quote"),
        ("start,text\n1,a\nsoon,b\n", {}, "Row 3: “soon” is not a time"),
    ],
)
def test_unclear_tables_say_why(read, text, columns, message):
    with pytest.raises(InputError, match=message):
        read(text, "talk.csv", columns=columns)


def test_unquoted_speech(turns):
    assert turns('who\ttext\nAnn\t"No," he said\n', "a.tsv") == ['Ann>"No," he said']
    assert turns("who,text\nAnn,Yes, sure\n", "a.csv") == ["Ann>Yes, sure"]


def test_sheets_are_conversations(tmp_path):
    talk = [["Time", "Speaker", "Text"], [datetime.timedelta(hours=25), "Ann", 240]]
    path = tmp_path / "study.xlsx"
    path.write_bytes(workbook(About=[["Two interviews"]], One=talk, Two=talk))
    one, two = read_dialogues(path, Settings())
    assert (one.source.conversation, two.source.conversation) == ("One", "Two")
    assert one.utterances == [Utterance(speaker="Ann", text="240", start=90_000)]
    assert "About" in one.notes[0]


@pytest.mark.parametrize("header", [[], [("Speaker", "Text")]])
def test_a_table_in_word(turns, header):
    document = docx.Document()
    table = document.add_table(0, 2)
    for row in [*header, *(turn.split(">") for turn in TWO)]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(file := io.BytesIO())
    assert turns(file.getvalue(), "talk.docx") == TWO


def test_records_and_data_frames():
    class Frame(dict):
        columns = property(list)

    records = [{"role": "Ann", "content": "a", "start": 1}, {"role": None, "content": "b"}]
    frame = Frame(role=["Ann", float("nan")], content=["a", "b"], start=[1.0, float("nan")])
    expected = [Utterance(speaker="Ann", text="a", start=1), Utterance(text="b")]
    assert read_dialogue(records, Settings()).utterances == expected
    assert read_dialogue(frame, Settings()).utterances == expected


def test_our_own_table_reads_back(read, tmp_path):
    report = Report(
        utterances=[
            Utterance(speaker="@ann", text="=1+1", start=0, end=1.5, emotion="anger"),
            Utterance(text='\'-5,\n  "so" ', emotion="sadness", inferred="sadness", confidence=0.7),
            Utterance(speaker="Bob", text=" 'tis", emotion="neutral", inferred="anger"),
            Utterance(speaker="Bob", text="\ta\r\nb"),
        ],
        topics=[Topic(title="-Costs", first=0, last=1), Topic(first=2, last=3)],
    )
    again = read(encode(report, tmp_path / "report.csv"), "report.csv")
    assert (again.utterances, again.topics) == (report.utterances, report.topics)
