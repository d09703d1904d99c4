import csv
import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.image import imread

import moodline
from moodline import render
from moodline.dialogue import Dialogue, Utterance
from moodline.errors import InputError
from moodline.render import words
from moodline.render.axis import Axis
from moodline.render.markdown import to_markdown
from moodline.report import Report

FORMATS = ["json", "md", "html", "csv", "svg", "png"]


@pytest.fixture
def saved(tmp_path):
    def saved(report, kind):
        render.save(report, tmp_path / f"report.{kind}")
        return tmp_path / f"report.{kind}"

    return saved


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def svg_texts(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.pdf", "must end in"), ("missing/a.md", "no folder"), ("folder.md", "is a folder")],
)
def test_a_destination_is_refused_with_its_cause(tmp_path, name, cause):
    (tmp_path / "folder.md").mkdir()
    with pytest.raises(InputError, match=cause):
        render.check_destination(tmp_path / name)


def test_a_failed_write_keeps_the_old_file(tmp_path, report, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.md").write_text("old")
    monkeypatch.setattr("pathlib.Path.write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        render.save(report, tmp_path / "a.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("texts", [[], ["Hello."]])
def test_the_least_dialogue_renders(saved, kind, texts):
    dialogue = Dialogue(utterances=[Utterance(text=text) for text in texts])
    assert saved(dialogue, kind.upper()).stat().st_size > 30


def test_json_loads_back_and_has_one_utterance_a_line(markup_report):
    text = render.to_json(markup_report)
    assert Report.model_validate_json(text) == markup_report
    assert len(re.findall(r'^ +\{"speaker".*"confidence".*\},?$', text, re.MULTILINE)) == 8
    assert not re.search("[\x1b\x9b]", text)


def test_json_of_a_bare_dialogue_has_every_key():
    data = json.loads(render.to_json(Dialogue(utterances=[Utterance(text="Hi")])))
    assert {"topics", "participants", "summary", "decisions", "actions", "run"} <= data.keys()
    assert list(data["utterances"][0]) == [
        *("speaker", "text", "start", "end", "emotion", "confidence")
    ]


def test_markdown_holds_the_lines_that_it_cites(report):
    text = to_markdown(report)
    assert "Sam reported an outage. [1, 3]" in text
    assert re.findall(r"^- \[(\d+)\]", text, re.MULTILINE) == ["1", "3", "6", "7"]
    assert "- [3] 0:12 **Sam**: Nobody came! I waited in the café all day. *(anger)*" in text


@settings(max_examples=150)
@given(st.text("a1.)-+=#>*_`~[]()<&;!|\\:/ \n", min_size=1).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    report = Report(utterances=[Utterance(speaker="A", text="Hi")], summary=[{"text": text}])
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(to_markdown(report))
    assert tokens[9].type == "paragraph_open"
    assert [(part.type, part.content) for part in tokens[10].children] == [
        ("text", words.one_line(text))
    ]


def test_markdown_gains_no_markup_from_any_field(markup_report):
    tags = set(re.findall(r"<([\w!]+)", MarkdownIt().render(to_markdown(markup_report))))
    assert tags == {"h1", "h2", "h3", "p", "ul", "li", "blockquote", "strong", "em"}


def test_a_label_edited_under_an_arc_marks_the_report_out_of_date(report):
    assert "out of date" not in to_markdown(report)
    report.utterances[3].emotion = "neutral"
    assert "out of date" in to_markdown(report)


def test_csv_has_a_row_per_utterance(saved, report):
    path = saved(report, "csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfindex,speaker,start,end,text,emotion,")
    assert list(rows(path)[5].values()) == [
        *("5", "Sam", "20.0", "23.5", "Closed? By who?", "surprise", "0.52", "surprise", "Credit")
    ]


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1", "-ish", "@sam", "'=quoted"])
def test_csv_guards_formulas_and_reads_back(saved, report, text):
    report.utterances[0].text = report.utterances[0].speaker = report.topics[0].title = text
    path = saved(report, "csv")
    assert {rows(path)[0][column] for column in ("speaker", "text", "topic")} == {f"'{text}"}
    again = moodline.read(path)
    assert again.utterances == report.utterances
    assert [(topic.title, topic.last) for topic in again.topics] == [(text, 3), ("Credit", 7)]


def test_csv_keeps_neighbouring_topics_apart(saved, report):
    report.topics[1].title = report.topics[0].title
    assert len(moodline.read(saved(report, "csv")).topics) == 2


@pytest.mark.parametrize("kind", ["md", "csv", "svg"])
def test_emotions_switched_off_are_not_mentioned(saved, plain_report, kind):
    text = saved(plain_report, kind).read_text(encoding="utf-8")
    assert not re.search("emotion|anger|neutral|turning|arc:", text, re.IGNORECASE)


def test_the_figure_names_speakers_topics_and_emotions(saved, report):
    assert {"Sam", "1. Outage", "anger", "0:10"} <= set(svg_texts(saved(report, "svg")))
    pixels = (imread(saved(report, "png"))[..., :3] * 255).round()
    assert (pixels == (0xBD, 0x3A, 0x0C)).all(axis=-1).sum() > 1000


def test_the_figure_takes_no_text_for_maths(saved, markup_report):
    markup_report.topics[1].title = r"$\frac$ <b>"
    assert r"2. $\frac$ <b>" in svg_texts(saved(markup_report, "svg"))


@pytest.mark.parametrize(
    ("starts", "timed"),
    [
        ([0, 5, 9], True),
        ([0, 9, 8], True),
        ([None, None, None], False),
        ([0, None, 9], False),
        ([7, 7, 7], False),
        ([0, 900, 3], False),
    ],
)
def test_the_axis_is_time_only_where_times_can_carry_it(starts, timed):
    axis = Axis.of(Dialogue(utterances=[Utterance(text="a b", start=start) for start in starts]))
    assert axis.timed == timed
    assert all(0 <= left < right <= 1 for left, right in axis.extents)


@given(st.lists(st.tuples(st.floats(-1e300, 1e300), st.floats(-1e300, 1e300)), min_size=1))
def test_any_times_give_a_few_ticks(times):
    lines = [Utterance(text="a", start=start, end=end) for start, end in times]
    assert len(Axis.of(Dialogue(utterances=lines)).ticks(10)) <= 11
