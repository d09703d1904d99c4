"""Time and peak memory of `moodline analyze` on many DailyDialog conversations.

    python benchmarks/corpus.py dialogues_validation.txt --sizes 1000 10000

Past the file's own conversations, they come round again with a number added to each line, so
that no cache can answer for them.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from time import perf_counter

Conversation = list[tuple[str, str]]


def conversations(path: Path, size: int) -> Iterator[Conversation]:
    originals = path.read_text(encoding="utf-8").splitlines()
    for number in range(size):
        lap, place = divmod(number, len(originals))
        texts = [text.strip() for text in originals[place].split("__eou__") if text.strip()]
        marked = [f"{text} {lap}" if lap else text for text in texts]
        yield list(zip(cycle("AB"), marked))


def write_files(corpus: Iterator[Conversation], folder: Path) -> None:
    for number, lines in enumerate(corpus):
        text = "".join(f"{speaker}: {said}\n" for speaker, said in lines)
        (folder / f"{number:05}.txt").write_text(text, encoding="utf-8")


def write_table(corpus: Iterator[Conversation], folder: Path) -> None:
    with (folder / "calls.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["conversation_id", "speaker", "text"])
        for number, lines in enumerate(corpus):
            table.writerows((number, *line) for line in lines)


def measure(source: Path, reports: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of one run, start-up included."""
    command = [sys.executable, "-c", "from moodline.cli import main; main()", "analyze"]
    start = perf_counter()
    process = subprocess.Popen([*command, source, "-o", reports])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The run failed.")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = usage.ru_maxrss * bytes_per_unit / 1e6
    return perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dialogues", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000])
    parser.add_argument("--table", action="store_true", help="one CSV instead of a file each")
    arguments = parser.parse_args()
    print("conversations  wall s   CPU s  ms each  peak MB  rerun s")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            source, reports = Path(scratch, "input"), Path(scratch, "reports")
            source.mkdir()
            write = write_table if arguments.table else write_files
            write(conversations(arguments.dialogues, size), source)
            wall, cpu, peak = measure(source, reports)
            rerun = measure(source, reports)[0]
        each = 1000 * wall / size
        print(f"{size:13,} {wall:7.1f} {cpu:7.1f} {each:8.1f} {peak:8.0f} {rerun:8.1f}", flush=True)


if __name__ == "__main__":
    main()
