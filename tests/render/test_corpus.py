import csv

import pytest

from moodline.render import words
from moodline.render.corpus import overview, save_index
from moodline.report import Stretch


def ending_with(report, name, last_words):
    """The call with a neutral last line after Sam's anger."""
    report = report.model_copy(deep=True)
    report.source.name = name
    report.utterances[7].text, report.utterances[7].emotion = last_words, "neutral"
    report.participants[1].arc[-1] = Stretch(emotion="neutral", first=7, last=7)
    return overview(report, f"{name}.html")


@pytest.fixture
def overviews(report):
    return [
        overview(report, "call.html"),
        ending_with(report, "calmed", "All right, I will wait for the engineer tomorrow."),
        ending_with(report, "hung up", "Fine. Goodbye."),
    ]


def test_the_table_says_who_ended_badly_and_about_what(overviews, tmp_path):
    save_index(overviews, [("=bad.txt", "It is empty.")], tmp_path)
    with (tmp_path / "index.csv").open(encoding="utf-8-sig", newline="") as file:
        *rows, failure = csv.DictReader(file)
    columns = "opening", "closing", "ended_badly", "about"
    assert [[row[column] for column in columns] for row in rows if row["speaker"] == "Sam"] == [
        ["frustration", "happiness", "no", ""],
        ["frustration", "neutral", "no", ""],
        ["frustration", "neutral", "yes", "Outage"],
    ]
    assert (failure["conversation"], failure["error"]) == ("'=bad.txt", "It is empty.")


def test_the_index_filters_sorts_and_searches_all_its_rows(page, overviews, tmp_path):
    call, calmed, hung_up = overviews
    save_index([call] * 150 + [hung_up, calmed], [("bad.txt", "It is empty.")], tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    titles = page.locator("td:first-child a")
    assert "bad.txt It is empty." in page.inner_text("#failures")
    page.click("#more")
    assert titles.count() == 152
    page.click("#ended-badly")
    assert titles.all_inner_texts() == ["hung up"]
    assert "anger · Outage" in " ".join(page.inner_text(".turn").split())
    assert page.get_attribute(".turn", "href") == "./hung%20up.html#line-3"
    page.click("#ended-badly")
    page.click("[data-sort=closing]")
    assert titles.all_inner_texts()[:3] == ["hung up", "calmed", "call.vtt"]
    page.fill("#search", "calmed outage")
    assert titles.all_inner_texts() == ["calmed"]


def test_users_text_stays_text_in_the_index(page, markup_report, markup, tmp_path):
    save_index([overview(markup_report, "javascript:1")], [(markup, markup)], tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    assert page.text_content("#failures b") == words.one_line(markup)
    assert page.text_content("td a") == markup
    assert page.get_attribute("td a", "href") == "./javascript%3A1"
    assert page.locator("img").count() == 0


def test_emotions_switched_off_are_not_in_the_index(page, plain_report, tmp_path):
    save_index([overview(plain_report, "call.html")], [], tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    assert page.locator("th").all_inner_texts() == ["Conversation", "Topics", "Speakers"]
    assert "closing" not in (tmp_path / "index.csv").read_text(encoding="utf-8")
