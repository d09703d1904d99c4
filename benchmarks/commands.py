"""Whole-process time and peak memory of each command on a transcript.

    python benchmarks/commands.py FILE [--only summarize]

Run it on an idle Linux machine, after one run that has prepared the models.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from moodline.files import cache_folder


def measure(name: str, *arguments: str | Path) -> None:
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("moodline"), *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    seconds = time.perf_counter() - start
    print(f"{name:28}{seconds:8.2f} s{usage.ru_maxrss / 1024:8.0f} MB", flush=True)


def correct_one_label(source: Path, corrected: Path) -> None:
    report = json.loads(source.read_bytes())
    lines = report["utterances"]
    max(lines[len(lines) // 2 :][:10], key=lambda line: len(line["text"]))["emotion"] = "anger"
    corrected.write_text(json.dumps(report))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--only", choices=["summarize"])
    parser.add_argument("--keep", type=Path, help="Save the report as this JSON file.")
    options = parser.parse_args()
    models = cache_folder("models")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "models").symlink_to(models)
        os.environ["MOODLINE_CACHE"] = name
        report = options.keep or scratch / "report.json"
        measure("summarize, cold cache", "summarize", options.file, "-o", report)
        if not options.only:
            correct_one_label(report, scratch / "corrected.json")
            measure("summarize, one correction", "summarize", scratch / "corrected.json")
            measure("analyze", "analyze", options.file)
            measure("read", "read", options.file)
            measure("--help", "--help")


if __name__ == "__main__":
    main()
