"""Reruns every benchmark that needs only the folder of corpora. It takes hours.

python -m benchmarks DATA FOLDER
"""

import argparse
import subprocess
import sys
from pathlib import Path

import moodline
from benchmarks.compare import conversations

TIMED_MEETING = "ES2011b"


def write_inputs(data: Path, folder: Path) -> None:
    """A meeting, a 12-line dialogue, and other meetings joined to ten times the first's words."""
    meetings = {each.id: each.dialogue.utterances for each in conversations(data, "ami")}
    meeting = meetings.pop(TIMED_MEETING)
    chats = (each.dialogue.utterances for each in conversations(data, "dialogsum"))
    room = 10 * sum(len(line.text.split()) for line in meeting)
    joined = []
    for number, lines in enumerate(meetings.values()):
        for line in lines:
            if (room := room - len(line.text.split())) >= 0:
                joined.append(
                    moodline.Utterance(speaker=f"{line.speaker} {number}", text=line.text)
                )
    inputs = {"meeting": meeting, "short": next(c for c in chats if len(c) == 12), "long": joined}
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in inputs.items():
        moodline.save(moodline.Report(utterances=lines), folder / f"{name}.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/topics.md")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    data, folder = options.data, options.folder
    write_inputs(data, folder)
    runs = [
        ["commands", folder / "short.json"],
        ["commands", folder / "meeting.json"],
        ["commands", folder / "long.json", "--only", "moodline", "analyze", "read"],
        ["compare", data, folder],
        ["audit", data, folder],
        *([name, data] for name in ("topics", "salience", "emotions")),
        ["corpus", data / "dailydialog/dialogues_validation.txt", "--sizes", "1000", "10000"],
        *([name] for name in ("readers", "render", "concurrency", "extractors")),
    ]
    for name, *arguments in runs:
        print("\n#", name, *arguments, flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
