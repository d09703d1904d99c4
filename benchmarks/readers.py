"""Time reading a long transcript in each family of formats, at two sizes to show the growth.

python benchmarks/readers.py [--words 250000]
"""

import argparse
import csv
import io
import json
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import docx
import openpyxl

from moodline.readers import read_dialogue
from moodline.settings import Settings

Turns = list[tuple[str, str, int]]
VOCABULARY = "we should order the new badges before Saturday and check every name on the café list"


def make_turns(words: int) -> Turns:
    """Turns of 12 words on average, among ten speakers."""
    rng = random.Random(0)
    return [
        (
            f"Speaker {rng.randrange(10)}",
            " ".join(rng.choices(VOCABULARY.split(), k=rng.randint(1, 23))).capitalize() + ".",
            4 * index,
        )
        for index in range(words // 12)
    ]


def lines(template: str, head: str = "") -> Callable[[Turns], bytes]:
    def write(turns: Turns) -> bytes:
        body = (
            template.format(
                name=name, text=text, at=f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}"
            )
            for name, text, s in turns
        )
        return (head + "".join(body)).encode()

    return write


def word(turns: Turns) -> bytes:
    document = docx.Document()
    last = document.add_paragraph()
    for paragraph in lines("{name}   {at}\n{text}\0")(turns).decode().split("\0"):
        last.insert_paragraph_before(paragraph)
    document.save(file := io.BytesIO())
    return file.getvalue()


def excel(turns: Turns) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("speaker", "text", "start"), *turns]:
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def table(turns: Turns) -> bytes:
    csv.writer(file := io.StringIO()).writerows([("speaker", "text", "start"), *turns])
    return file.getvalue().encode()


def ours(turns: Turns) -> bytes:
    utterances = [{"speaker": name, "text": text, "start": start} for name, text, start in turns]
    return json.dumps({"utterances": utterances}).encode()


def deepgram(turns: Turns) -> bytes:
    words = [
        {"word": word, "punctuated_word": word, "speaker": name, "start": start, "end": start + 1}
        for name, text, start in turns
        for word in text.split()
    ]
    return json.dumps({"results": {"channels": [{"alternatives": [{"words": words}]}]}}).encode()


WRITERS = {
    "plain.txt": lines("{name}: {text}\n"),
    "otter.txt": lines("{name}  {at}\n{text}\n\n"),
    "meet.md": lines("### {at}\n\n**{name}:** {text}\n\n"),
    "zoom.vtt": lines("1\n{at}.000 --> {at}.900\n{name}: {text}\n\n", "WEBVTT\n\n"),
    "teams.vtt": lines("{at}.000 --> {at}.900\n<v {name}>{text}</v>\n\n", "WEBVTT\n\n"),
    "noscribe.html": lines('<p><a name="ts_0_0_{name}">{name}: [{at}] {text}</a></p>'),
    "teams.docx": word,
    "table.csv": table,
    "table.xlsx": excel,
    "moodline.json": ours,
    "deepgram.json": deepgram,
}


def cpu_seconds(path: Path) -> float:
    began = time.process_time()
    read_dialogue(path, Settings())
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=250_000)
    words = parser.parse_args().words
    sizes = words // 4, words
    print(f"{'CPU seconds':16}" + "".join(f"{size:>10,} words" for size in sizes))
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            path = Path(folder) / name
            print(f"{name:16}", end="")
            for size in sizes:
                path.write_bytes(write(make_turns(size)))
                print(f"{cpu_seconds(path):16.2f}", end="", flush=True)
            print()


if __name__ == "__main__":
    main()
