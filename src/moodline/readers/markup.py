"""Markdown and HTML as plain lines, and noScribe's HTML as cues."""

import re
from html.parser import HTMLParser

from moodline.errors import InputError
from moodline.readers.cues import Cue, Transcript
from moodline.readers.front_matter import HEADING
from moodline.readers.notes import passed_over
from moodline.readers.text import read_text

_BOLD_LABEL = re.compile(r"^(?:[-*>] )?\*\*[^*\n]{1,100}(?::\*\*|\*\*:)", re.M)
_LINE_MARK = re.compile(r"^ {0,3}[-*+>] +|\{#[^{}\n]{1,99}\} *$|(?<!\\)\\$", re.M)
_EMPHASIS = re.compile(r"(?<![\\\w*])(\*{1,3}|__)(?=\S)((?:\\.|[^*\\\n]){1,400}?)(?<=\S)\1")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")

_BLOCKS = {"p", "div", "li", "tr", "dt", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_SEGMENT = re.compile(r"ts_(\d{1,12})_(\d{1,12})(?:_(.*))?")
_NOSCRIBE_MARK = re.compile(r"\[\d+:\d\d:\d\d\]|\(\.+\)|\(\d+ \w+ pause\)|(?<!:)//", re.I)


def looks_like_markdown(text: str) -> bool:
    return _BOLD_LABEL.search(text, 0, 20_000) is not None


def markdown_text(text: str) -> str:
    text = _LINE_MARK.sub("", "\n".join(text.splitlines()))
    text = re.sub(r"(?m)^ {0,3}#{1,6} +", HEADING, text)
    return _ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", text))


def looks_like_html(text: str) -> bool:
    return re.match(r"\s*<(?:!doctype html|html|head|body|p|div)[\s>]", text, re.I) is not None


def read_html(text: str) -> Transcript:
    page = _Page()
    # The parser would scan to the end of the file again for each `<` that never closes.
    tags, closing, rest = text.rpartition(">")
    try:
        page.feed(tags + closing + rest.replace("<", "&lt;"))
        page.close()
    except (AssertionError, ValueError) as error:
        raise InputError(f"The HTML is damaged at line {page.getpos()[0]}.") from error
    outside = "".join(page.outside)
    if not page.segments:
        transcript = read_text(outside)
        transcript.format = "HTML"
        return transcript

    # People correct speakers in the visible label, which then outranks the anchor's.
    cues, names = [], {}
    for cue, parts, leads in page.segments:
        words = _NOSCRIBE_MARK.sub(" ", "".join(parts)).strip()
        label, colon, speech = words.partition(":")
        if colon and cue.speaker and (label == cue.speaker or (leads and len(label.split()) < 5)):
            names[cue.speaker], words = label.strip(), speech
        cues.append(Cue(words, names.get(cue.speaker or "") or cue.speaker, cue.start, cue.end))
    skipped = [line.strip() for line in outside.replace(HEADING, "").splitlines() if line.strip()]
    return Transcript("noScribe HTML", cues, passed_over(skipped))


class _Page(HTMLParser):
    """Collects noScribe's timed segments, and the text outside them."""

    def __init__(self) -> None:
        super().__init__()
        self.outside: list[str] = []
        self.segments: list[tuple[Cue, list[str], bool]] = []
        """Each with its text, and whether it starts a turn."""
        self._target = self.outside
        self._hidden = False
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("script", "style", "title")
        self._preformatted |= tag == "pre"
        if tag == "a" and (segment := _SEGMENT.fullmatch(dict(attrs).get("name") or "")):
            cue = Cue("", segment[3] or None, int(segment[1]) / 1000, int(segment[2]) / 1000)
            new_speaker = not self.segments or self.segments[-1][0].speaker != cue.speaker
            self.segments.append((cue, [], new_speaker and self._target is self.outside))
            self._target = self.segments[-1][1]
        elif tag in _BLOCKS:
            self._target = self.outside
            self._target.append("\n\n" + HEADING * tag.startswith("h"))
        else:
            self._target.append({"br": "\n", "td": "\t", "th": "\t", "dd": "\n"}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self._preformatted &= tag != "pre"
        if tag in _BLOCKS:
            self._target = self.outside
            self._target.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._target.append(data if self._preformatted else re.sub(r"\s+", " ", data))
