import os
import shutil

import pytest

from moodline import render
from moodline.report import Report

LINES = [
    ("Dana", "Northwind Broadband, how can I help?", "neutral", 0.93),
    ("Sam", "My internet is down, and this is the third time I've called.", "frustration", 0.78),
    ("Dana", "An engineer was booked for yesterday.", "neutral", 0.95),
    ("Sam", "Nobody came! I waited in the café all day.", "anger", 0.81),
    ("Dana", "The visit was closed by mistake.", "neutral", 0.9),
    ("Sam", "Closed? By who?", "surprise", 0.52),
    ("Dana", "I've credited the whole month.", "neutral", 0.9),
    ("Sam", "That's a weight off, thank you.", "happiness", 0.9),
]
MARKUP = (
    '=1+1 </script><img src=x onerror="document.title=1"> <!-- [bold red]x[/] \x1b[2J\x9b0m '
    "**y** [z](javascript:1) `c` $\\frac$ https://example.org &amp; {{ 7*7 }}\n# heading"
)


def claim(text, *evidence):
    return {"text": text, "evidence": evidence}


def stretch(emotion, first, last):
    return {"emotion": emotion, "first": first, "last": last, "evidence": [first]}


@pytest.fixture
def report():
    utterances = [
        {"speaker": speaker, "text": text, "start": 4 * index, "end": 4 * index + 3.5}
        | {"emotion": emotion, "inferred": emotion, "confidence": confidence}
        for index, (speaker, text, emotion, confidence) in enumerate(LINES)
    ]
    arc = [stretch("frustration", 1, 1), stretch("anger", 3, 5), stretch("happiness", 7, 7)]
    return Report(
        source={"name": "call.vtt", "format": "WebVTT"},
        utterances=utterances,
        topics=[
            {"title": "Outage", "first": 0, "last": 3, "summary": [claim("The line is down.", 1)]},
            {"title": "Credit", "first": 4, "last": 7},
        ],
        participants=[
            {"name": "Dana", "arc": [stretch("neutral", 0, 6)]},
            {"name": "Sam", "arc": arc, "summary": [claim("Sam waited all day.", 3)]},
        ],
        summary=[claim("Sam reported an outage.", 1, 3), claim("Dana gave a credit.", 6)],
        decisions=[claim("The month is credited.", 6)],
        run={"models": {"llm": "tiny-model"}, "signals": ["text"]},
    )


@pytest.fixture
def plain_report(report):
    """Made with emotions switched off, from a file that had labels."""
    report.run.settings = {"emotion_labels": False, "trajectory": False}
    return report


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def markup_report(report):
    """Markup of every kind, in every place where a user's text can be."""
    for line in report.utterances:
        line.text = MARKUP
        line.speaker = MARKUP if line.speaker == "Sam" else line.speaker
    for sentence in report.sentences:
        sentence.text = MARKUP
    report.participants[1].name = report.topics[0].title = report.source.name = MARKUP
    report.notes = [MARKUP]
    report.run.models = {MARKUP: MARKUP}
    return report


# Playwright holds an event loop while it runs, which must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a blocked load or a network request."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda log: "Content Security" in log.text and faults.append(log.text))
    page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
    yield page
    page.context.close()
    assert not faults


@pytest.fixture
def show(page, tmp_path):
    def show(report, fragment=""):
        render.save(report, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri() + fragment)
        return page

    return show
