import re
import wave

import pytest

from moodline import render
from moodline.dialogue import Media, Utterance
from moodline.render import words
from moodline.report import Report

IN_VIEW = """line => {
    const box = line.getBoundingClientRect();
    return line.contains(document.elementFromPoint(box.left + 60, box.top + box.height / 2));
}"""


def numbers(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(e => Number(e.dataset.line))")


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def download(page):
    with page.expect_download() as started:
        page.click(".download:visible")
    return Report.model_validate_json(started.value.path().read_bytes())


def relabel(page, index, emotion):
    page.click(f"#line-{index} button")
    page.click(f"#relabel [value={emotion}]")


def rename(page, old, new):
    page.locator("#people .about", has_text=old).get_by_text("Rename").click()
    page.fill("#new-name", new)
    page.keyboard.press("Enter")


def silence(path):
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * 32)
    return str(path)


@pytest.fixture
def crowd():
    utterances = [
        Utterance(speaker=f"Person {index % 30}", text="So, about that. " * (1 + index % 9))
        for index in range(5000)
    ]
    return Report(utterances=utterances, summary=[{"text": "Far.", "evidence": [2500, 4990]}])


def test_claims_lead_to_their_lines(show, report):
    page = show(report)
    assert page.locator("#summary").bounding_box()["y"] < 600
    for source, lines in [
        ("#summary .said", [1, 3]),
        ("#decisions .cite", [6]),
        (".pin.anger", [3]),
        (".point:has(.happiness)", [7]),
        (".bands a:has-text('Credit')", [4, 5, 6, 7]),
        (".arc .frustration", [1]),
    ]:
        page.click(source)
        assert numbers(page, ".cited") == lines
        assert page.eval_on_selector(f"#line-{lines[0]}", IN_VIEW)


def test_the_timeline_tells_of_a_line_and_leads_to_it(show, report):
    report.utterances[2].inferred = None
    report.utterances[4].inferred = "sadness"
    page = show(report)
    for index, expected in [
        (2, "given in the input"),
        (4, "corrected from sadness"),
        (5, r"Closed\? By who\?.*surprise.*52% confidence · doubtful"),
    ]:
        page.mouse.move(*centre(page, f"rect[data-line='{index}']"))
        assert re.search(expected, page.inner_text("#tip"), re.DOTALL)
    page.mouse.click(*centre(page, "rect[data-line='5']"))
    assert numbers(page, ".cited") == numbers(page, "rect.doubtful") == [5]


def test_search_and_filters_combine_and_give_way_to_a_citation(show, report):
    page = show(report)
    page.fill("#search", "CAFE")
    assert numbers(page, ".line:visible") == [3]
    page.fill("#search", "closed")
    assert numbers(page, ".line:visible") == [4, 5]
    page.select_option("#by-speaker", label="Dana")
    assert numbers(page, ".line:visible") == [4]
    page.select_option("#by-emotion", "anger")
    assert page.inner_text("#matches") == "0 of 8 lines"
    page.click("#summary .said")
    assert len(numbers(page, ".line:visible")) == 8
    for choice, lines in [("felt", [1, 3, 5, 7]), ("doubtful", [5]), ("anger", [3])]:
        page.select_option("#by-emotion", choice)
        assert numbers(page, ".line:visible") == lines


def test_corrections_mark_summaries_stale_and_download(show, report):
    page = show(report)
    relabel(page, 3, "sadness")
    rename(page, "Sam", "<i>Caller</i>")
    assert "2 corrections" in page.inner_text("#stale")
    assert page.is_visible("#summary .stale-tag")
    assert page.inner_text("#line-1 .who") == "<i>Caller</i>"
    corrected = download(page)
    line = corrected.utterances[3]
    assert (line.emotion, line.inferred, line.confidence) == ("sadness", "anger", None)
    assert corrected.speakers == ["Dana", "<i>Caller</i>"]
    assert corrected.utterances[::2] == report.utterances[::2]
    assert [topic.title for topic in corrected.topics] == ["Outage", "Credit"]
    assert not corrected.sentences


def test_undoing_a_merge_and_a_label_restores_the_report(show, markup_report):
    page = show(markup_report)
    relabel(page, 5, "anger")
    rename(page, "heading", "Dana")
    assert download(page).speakers == ["Dana"]
    page.click("#undo")
    assert page.is_hidden("#stale")
    assert numbers(page, "rect.doubtful") == [5]
    assert download(page) == markup_report


def test_the_keyboard_reaches_a_line_and_corrects_it(show, report):
    page = show(report)
    page.focus("#summary .cite")
    for key in ["Enter", "ArrowDown", "Tab", "Enter", "Tab", "Enter"]:
        page.keyboard.press(key)
    assert numbers(page, "rect.corrected.sadness") == [2]
    page.keyboard.press("Escape")
    assert page.locator("#summary .cite:focus").count() == 1
    page.locator(".track").last.press("End")
    page.keyboard.press("ArrowLeft")
    assert numbers(page, ".cited") == [5]


def test_users_text_stays_text(show, markup_report, markup):
    page = show(markup_report)
    page.click("#summary .said")
    page.hover(".pin.anger")
    for place in ["h1", ".note", "#line-1 p", "#line-1 .who", "#tip p", "#evidence-claim"]:
        assert page.text_content(place) == words.one_line(markup)
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 2


def test_emotions_switched_off_are_not_mentioned(show, plain_report):
    page = show(plain_report)
    rename(page, "Sam", "Caller")
    page.mouse.move(*centre(page, "rect[data-line='3']"))
    text = page.inner_text("body")
    assert not re.search(r"emotion|\bmood\b|anger|neutral|turning", text, re.IGNORECASE)


def test_the_player_seeks_in_the_recording_or_plays_a_clip(show, report, tmp_path):
    report.source.media = [
        Media(path=silence(tmp_path / "sound" / "call #1?.wav")),
        Media(path=silence(tmp_path / "clip.wav"), utterance=6),
    ]
    page = show(report)
    assert str(tmp_path) not in page.content()
    state = "a => a.readyState && [a.src.split('/').pop(), a.currentTime]"
    for index, expected in [(3, ["call%20%231%3F.wav", 12]), (6, ["clip.wav", 0])]:
        page.click(f"#line-{index} p")
        player = page.query_selector("audio")
        assert page.wait_for_function(state, arg=player).json_value() == expected
    assert download(page).source == report.source


def test_the_page_works_without_its_recording(show, report, tmp_path):
    report.source.media = [Media(path=str(tmp_path / "gone.mp4"))]
    page = show(report)
    page.get_by_text("Can't play gone.mp4").wait_for()
    page.click("#decisions .said")
    assert numbers(page, ".cited") == [6]


def test_a_long_crowded_call_folds_minor_speakers_and_finds_far_lines(show, crowd):
    page = show(crowd, "#line-4000")
    assert page.eval_on_selector("#line-4000", IN_VIEW)
    page.click("#summary .said")
    assert page.eval_on_selector("#line-2500", IN_VIEW)
    page.click("#next")
    assert page.eval_on_selector("#line-4990", IN_VIEW)
    assert page.locator(".lane .label:visible").count() == 8
    page.click("#unfold")
    assert page.locator(".lane .label:visible").count() == 30


def test_on_a_phone_the_cited_lines_come_up_over_the_page(show, page, markup_report):
    page.set_viewport_size({"width": 360, "height": 740})
    show(markup_report).click("#summary .cite")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.eval_on_selector("#line-1", IN_VIEW)
    page.click("#close")
    assert not page.eval_on_selector("#line-1", IN_VIEW)


def test_dark_follows_the_system_and_print_is_light(show, report):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0]) < 128

    page = show(report)
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    page.click("#theme")
    page.emulate_media(media="print")
    assert not is_dark()


def test_the_page_reads_without_scripts(browser, report, tmp_path):
    render.save(report, tmp_path / "report.html")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        page.click("#decisions .cite")
        assert "credited the whole month" in page.inner_text(".line:target")


def test_a_report_works_inside_a_notebook(page, markup_report):
    page.set_content(markup_report._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#decisions .cite").click()
    assert frame.locator(".cited").get_attribute("id") == "line-6"
    assert page.locator("body *").count() == 1
