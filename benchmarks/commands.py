"""Whole-process time and peak memory of each command on a transcript, and of the peers.

    python -m benchmarks.commands FILE [--only NAME ...] [--keep FOLDER] [--limit SECONDS]

Run it on an idle Linux machine, after one run that has prepared the models. Each summary starts
with an empty reply cache. The paper's method is slow on a meeting: `--limit` stops it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from moodline.files import cache_folder

MOODLINE = Path(sys.executable).with_name("moodline")
NAMES = ("moodline", "rerun", "one-prompt", "paper", "extractive", "analyze", "read", "help")


def measure(name: str, command: list[str | Path], output: Path, limit: int) -> None:
    start = time.perf_counter()
    with output.open("wb") as printed:
        process = subprocess.Popen(command, stdout=printed, stderr=subprocess.DEVNULL)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
    seconds = time.perf_counter() - start
    if status and seconds < limit:
        sys.exit(f"{name} failed")
    unfinished = "  unfinished" * bool(status)
    print(f"{name:14}{seconds:8.2f} s{usage.ru_maxrss / 1024:8.0f} MB{unfinished}", flush=True)


def correct_one_label(source: Path, corrected: Path) -> None:
    report = json.loads(source.read_bytes())
    lines = report["utterances"]
    max(lines[len(lines) // 2 :][:10], key=lambda line: len(line["text"]))["emotion"] = "anger"
    corrected.write_text(json.dumps(report))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--keep", type=Path, help="save what each prints in this folder")
    parser.add_argument("--limit", type=int, default=3600, help="the most seconds for each")
    options = parser.parse_args()
    if "rerun" in options.only and "moodline" not in options.only:
        parser.error("rerun needs moodline")
    models, file = cache_folder("models"), options.file
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "models").symlink_to(models)
        os.environ["MOODLINE_CACHE"] = name
        outputs = options.keep or scratch
        outputs.mkdir(parents=True, exist_ok=True)
        commands = {
            "moodline": [MOODLINE, "summarize", file, "--json"],
            "rerun": [MOODLINE, "summarize", scratch / "corrected.json", "--json"],
            "one-prompt": [sys.executable, "-m", "benchmarks.single_prompt", file],
            "paper": [MOODLINE, "summarize", file, "--json", "--method", "paper"],
            "extractive": [sys.executable, "-m", "benchmarks.extractive", file],
            "analyze": [MOODLINE, "analyze", file],
            "read": [MOODLINE, "read", file],
            "help": [MOODLINE, "--help"],
        }
        for name in filter(options.only.__contains__, NAMES):
            if name == "rerun":
                correct_one_label(outputs / "moodline.out", scratch / "corrected.json")
            measure(name, commands[name], outputs / f"{name}.out", options.limit)


if __name__ == "__main__":
    main()
