"""Input that can't be read, or is past a limit, gets a message that names the cause."""

import io
import zipfile

import openpyxl
import pytest

from moodline.errors import InputError
from moodline.readers import limits, read_dialogue
from moodline.settings import Settings


def archive(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
    return file.getvalue()


CASES = {
    "empty": b"",
    "is empty": b"\xef\xbb\xbf \r\n",
    "No speech": b"WEBVTT\n\n",
    "binary": bytes(range(256)) * 4,
    "binary file": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06\0\0\0",
    "PDF": b"%PDF-1.7",
    "RTF": b"{\\rtf1 Ann: hi}",
    "XML": b"<?xml version='1.0'?><tt/>",
    "password": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "zip archive": archive("talk.txt", "Ann: hi"),
    "damaged": archive("word/document.xml", "<p>hi</p>")[:40],
    "JSON is not valid.*line 2": b'{"utterances":\n[{"text" "a"}]}',
    "JSON is nested": b"[" * 100_000,
    "document is nested": archive("word/document.xml", "<p>" * 1000),
    "1,001 speakers": "".join(f"p{n}: hi\n" for n in range(1001)).encode(),
}


@pytest.mark.parametrize("message", CASES)
def test_the_cause_is_named(read, message):
    with pytest.raises(InputError, match=f"talk.txt.*{message}"):
        read(CASES[message])


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_dialogue(tmp_path / "gone.txt", Settings())
    with pytest.raises(InputError, match="directory"):
        read_dialogue(tmp_path, Settings())


@pytest.mark.parametrize("source", [7, None, {"text": "a"}, [], ["Ann: hi"], [{"text": "\ud800"}]])
def test_objects_that_are_no_dialogue(source):
    with pytest.raises(InputError):
        read_dialogue(source, Settings())


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read(b"Ann: hi\n" * 200_000)
    with pytest.raises(InputError, match=r"Unpacked.*over the limit of 1 MB"):
        read(archive("word/document.xml", " " * 2_000_000))


def test_one_far_cell_does_not_fill_memory(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read(file.getvalue(), "talk.xlsx")
