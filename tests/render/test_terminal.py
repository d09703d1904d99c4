import re

from typer.testing import CliRunner

from moodline import render
from moodline.cli import app
from moodline.dialogue import Utterance
from moodline.render.terminal import show_dialogue, show_report
from moodline.report import Report


def printed(capsys):
    return " ".join(capsys.readouterr().out.split())


def test_a_dialogue_shows_its_format_speakers_lines_and_notes(report, capsys):
    report.notes = ["Line 2 was not taken as speech."]
    show_dialogue(report)
    text = printed(capsys)
    assert "WebVTT · 2 speakers · 8 lines" in text
    assert "Dana 4 lines" in text
    assert "5 0:20 Sam Closed? By who?" in text
    assert report.notes[0] in text


def test_a_report_shows_cited_sentences_and_a_lane_per_speaker(report, capsys):
    show_report(report)
    text = printed(capsys)
    assert "Sam reported an outage. [1, 3]" in text
    # The doubtful surprise is no turning point, so it shows as plain speech.
    assert re.search("Dana ─+ ─+ ─+ ─+ Sam ■+ ✕+ ─+ ●+ ", text)
    assert "estimates of what was expressed" in text


def test_emotions_switched_off_are_not_mentioned(plain_report, capsys):
    show_report(plain_report)
    assert not re.search("emotion|mood|anger|neutral|turning", printed(capsys), re.IGNORECASE)


def test_a_transcript_without_speakers_says_why_it_has_one_lane(capsys):
    show_report(Report(utterances=[Utterance(text="Hello there.")]))
    text = printed(capsys)
    assert "names no speakers" in text
    assert "Conversation ─" in text


def test_markup_and_control_characters_stay_text(markup_report, capsys):
    for show in (show_dialogue, show_report):
        show(markup_report)
        text = printed(capsys)
        assert "[bold red]x[/]" in text
        assert not re.search("[\x1b\x9b]", text)


def test_the_command_renders_a_saved_report_with_a_new_name(report, tmp_path):
    source, output = tmp_path / "report.json", tmp_path / "report.md"
    render.save(report, source)
    arguments = ["render", str(source), "-o", str(output), "--rename", "Sam=Caller"]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert "Caller reported an outage. [1, 3]" in output.read_text(encoding="utf-8")
