"""Random dialogues read back from every format, and damaged files fail only in our own way."""

import csv
import html
import io
import json
import random
import re
import zipfile
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import docx
import openpyxl
import pytest

from moodline.errors import InputError

SAMPLES = Path(__file__).parent / "samples"
NAMES = [
    *("Ann Lee", "Bob", "gballet", "kim | Acme", "Okoro, Tomáš (Trust)", "DR. ROY", "Speaker 2"),
    *("田中", "Иван", "O'Leary", "lee's iPad", "A", "Will"),
]
WORDS = """we the badge 240 9:30 R&D <first name> café "so" it's well, x.org/a?b=1&c=2 50% a;b
    naïve — 😀 (maybe) note: 2*3 snake_case"""


def random_turns(rng):
    """Turns as (speaker, text, start), with a new speaker each time."""
    names, turns = rng.sample(NAMES, rng.randint(2, 5)), []
    for index in range(rng.randint(2, 12)):
        speaker = rng.choice([name for name in names if not turns or name != turns[-1][0]])
        words = rng.choices(WORDS.split(), k=rng.choice([1, 3, 8, 25, 160]))
        turns.append((speaker, f"So {' '.join(words)} then{rng.choice('.?!')}", 3 + 70 * index))
    return turns


def clock(seconds, fraction=""):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


def each(template, head=""):
    return lambda turns: (
        head
        + "".join(
            template.format(
                n=n,
                name=name,
                text=text,
                safe_name=html.escape(name),
                safe=html.escape(text),
                markdown=re.sub(r"([*_<&!=])", r"\\\1", text),
                time=clock(start),
                short=f"{start // 60}:{start % 60:02}",
                span=f"{clock(start, '.000')} --> {clock(start + 9, '.000')}",
                ms=start * 1000,
            )
            for n, (name, text, start) in enumerate(turns, 1)
        )
    )


def word(template):
    def render(turns):
        document = docx.Document()
        for turn in turns:
            document.add_paragraph(each(template)([turn]))
        document.save(file := io.BytesIO())
        return file.getvalue()

    return render


def table(separator):
    def render(turns):
        csv.writer(file := io.StringIO(), delimiter=separator).writerows([HEADER, *turns])
        return file.getvalue()

    return render


def excel(turns):
    book = openpyxl.Workbook()
    for row in [HEADER, *turns]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def records(turns, scale=1):
    return [{"speaker": name, "text": text, "start": start * scale} for name, text, start in turns]


def words_of(turns):
    return [(name, word, start) for name, text, start in turns for word in text.split()]


def deepgram(turns):
    words = [{"speaker": n, "punctuated_word": w, "start": s} for n, w, s in words_of(turns)]
    return json.dumps({"results": {"channels": [{"alternatives": [{"words": words}]}]}})


def amazon(turns):
    items = [
        {"speaker_label": name, "alternatives": [{"content": word}], "start_time": str(start)}
        for name, word, start in words_of(turns)
    ]
    return json.dumps({"results": {"items": items}})


def rev(turns):
    monologues = [
        {"speaker": name, "elements": [{"value": word, "ts": start} for word in text.split()]}
        for name, text, start in turns
    ]
    return json.dumps({"monologues": monologues})


HEADER = ("Speaker", "Text", "Start")
WRITERS = {
    "zoom.vtt": each("{n}\n{span}\n{name}: {text}\n\n", "WEBVTT\n\n"),
    "teams.vtt": each("id/{n}-0\n{span}\n<v {safe_name}>{safe}</v>\n\n", "WEBVTT\n\n"),
    "webex.vtt": each('{n} "{name}" (7)\n{span}\n{text}\n\n', "WEBVTT\n\n"),
    "whisperx.srt": each("{n}\n{span}\n[{name}]: {text}\n\n"),
    "untimed.txt": each("{name}: {text}\n"),
    "stamped.txt": each("[{time}] {name}: {text}\n"),
    "otter.txt": each("{name}  {short}\n{text}\n\n"),
    "rev.txt": each("{name} ({short}):\n{text}\n\n"),
    "untimed zoom.txt": each("[{name}] {time}\n{text}\n\n"),
    "meet.txt": each("{time}\n{name}: {text}\n", "Attendees\nAnn\nTranscript\n"),
    "meet.md": each("### {time}\n\n**{name}:** {markdown}\n\n"),
    "noscribe.html": each('<p><a name="ts_{ms}_{ms}_S{n}">{safe_name}: {safe}</a></p>'),
    "teams.docx": word("\n{name}   {short}\n{text}"),
    "old teams.docx": word("{span}\n{name}\n{text}"),
    "table.csv": table(";"),
    "table.tsv": table("\t"),
    "table.xlsx": excel,
    "ours.json": lambda turns: json.dumps({"utterances": records(turns)}),
    "lines.jsonl": lambda turns: "\n".join(map(json.dumps, records(turns))),
    "whisper.json": lambda turns: json.dumps({"segments": records(turns)}),
    "assemblyai.json": lambda turns: json.dumps(
        {"audio_url": "", "text": "", "utterances": records(turns, 1000)}
    ),
    "deepgram.json": deepgram,
    "amazon.json": amazon,
    "rev.json": rev,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_random_dialogue_reads_back(read, name):
    for seed in range(10 if name.endswith("x") else 40):
        turns = random_turns(random.Random(seed))
        utterances = read(WRITERS[name](turns), name).utterances
        runs = [list(run) for _, run in groupby(utterances, key=lambda u: u.speaker)]
        found = [(run[0].speaker, " ".join(u.text for u in run), run[0].start) for run in runs]
        width = 2 if name.startswith("untimed") else 3
        assert [turn[:width] for turn in found] == [turn[:width] for turn in turns], seed


def damage(data, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        junk = rng.choice([b"", b'"', b"\n", b":", b"\t", b"<", b"9" * 30, b"-", rng.randbytes(2)])
        data = data[:at] + junk + data[at + rng.choice([0, 1, 5, 60, len(data)]) :]
    return data


def damage_value(node, rng):
    if not isinstance(node, dict | list) or not node or rng.random() < 0.15:
        return rng.choice([None, [], {}, "", "x", -1, 1e999, 10**400, True, [[]], [{}]])
    key = rng.choice(list(node)) if isinstance(node, dict) else rng.randrange(len(node))
    node[key] = damage_value(node[key], rng)
    return node


def damage_part(data, rng):
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        for name in source.namelist():
            if name.endswith(("/document.xml", "/sheet1.xml")):
                package.writestr(name, damage(source.read(name), rng))
            elif not name.startswith("word/"):
                package.writestr(name, source.read(name))
    return file.getvalue()


@pytest.mark.parametrize("name", json.loads((SAMPLES / "manifest.json").read_bytes()))
def test_a_damaged_file_gives_a_dialogue_or_our_error(read, name):
    data, rng = (SAMPLES / name).read_bytes(), random.Random(name)
    for attempt in range(40):
        if attempt % 2 and name.endswith(".json"):
            damaged = json.dumps(damage_value(json.loads(data), rng))
        elif attempt % 2 and name.endswith("x"):
            damaged = damage_part(data, rng)
        else:
            damaged = damage(data, rng)
        with suppress(InputError):
            assert read(damaged, name).utterances
