"""Time every output format, and the pages in Chromium, on generated reports.

python benchmarks/render.py [--lines 5000] [--speakers 30] [--conversations 10000]
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from moodline import render
from moodline.dialogue import EMOTIONS, Sentence, Topic, Utterance
from moodline.render import corpus
from moodline.report import Participant, Report, Stretch

VOCABULARY = "we the budget plan should next week customers design a think about really cost"
TWO_FRAMES = "await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));"


def generate(lines: int, speakers: int, seed: int = 0) -> Report:
    chance = random.Random(seed)

    def say(least: int, most: int) -> str:
        said = chance.choices(VOCABULARY.split(), k=chance.randint(least, most))
        return " ".join(said).capitalize()

    def claims(number: int) -> list[Sentence]:
        return [
            Sentence(text=say(12, 24) + ".", evidence=chance.sample(range(lines), 2))
            for _ in range(number)
        ]

    names = [f"Speaker {number}" for number in range(1, speakers + 1)]
    talkativeness = [1 / rank for rank in range(1, speakers + 1)]
    utterances, clock = [], 0.0
    for _ in range(lines):
        text = say(2, 24) + "."
        [emotion] = chance.choices(EMOTIONS, [120, 4, 1, 2, 1, 3, 1])
        start, clock = clock, clock + len(text) / 25
        utterances.append(
            Utterance(
                speaker=chance.choices(names, talkativeness)[0],
                text=text,
                start=round(start, 2),
                end=round(clock, 2),
                emotion=emotion,
                inferred=emotion,
                confidence=round(chance.uniform(0.45, 1), 2),
            )
        )
    firsts = [0, *sorted(chance.sample(range(1, lines), max(1, lines // 200)))]
    topics = [
        Topic(first=first, last=after - 1, title=say(2, 3), summary=claims(2))
        for first, after in zip(firsts, [*firsts[1:], lines], strict=True)
    ]
    report = Report(utterances=utterances, topics=topics, summary=claims(12), actions=claims(3))
    for name, turns in report.turns_by_speaker.items():
        arc = [
            Stretch(first=index, last=index, emotion=utterances[index].emotion, evidence=[index])
            for index in turns[:: max(1, len(turns) // 12)]
        ]
        report.participants.append(Participant(name=name, arc=arc, summary=claims(2)))
    return report


def show(label: str, measure, repeats: int = 3) -> None:
    print(f"{label:<40}{statistics.median(measure() for _ in range(repeats)):>8.0f} ms")


def in_python(work) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def opening(page: Page, path: Path) -> float:
    page.goto("about:blank")
    page.goto(path.as_uri())
    return page.evaluate(f"async () => {{ {TWO_FRAMES} return performance.now(); }}")


def acting(page: Page, selector: str, text: str | None = None) -> float:
    """From a click, or typing `text`, until the result is drawn."""
    return page.evaluate(
        f"""async ([selector, text]) => {{
            const target = document.querySelector(selector), start = performance.now();
            if (text === null) target.click();
            else {{
                target.value = target.value ? "" : text;
                target.dispatchEvent(new Event("input"));
            }}
            {TWO_FRAMES}
            return performance.now() - start;
        }}""",
        [selector, text],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=5000)
    parser.add_argument("--speakers", type=int, default=30)
    parser.add_argument("--conversations", type=int, default=10_000)
    arguments = parser.parse_args()
    report = generate(arguments.lines, arguments.speakers)
    calls = [generate(20, 2, seed) for seed in range(200)]
    overviews = [
        corpus.overview(calls[number % len(calls)], f"{number}.html")
        for number in range(arguments.conversations)
    ]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        print(f"{arguments.lines:,} lines, {arguments.speakers} speakers; medians of 3")
        for kind in ("json", "md", "csv", "svg", "png", "html"):
            save = partial(render.save, report, folder / f"report.{kind}")
            show(f"write .{kind}", partial(in_python, save))
        save = partial(corpus.save_index, overviews, [], folder)
        show(f"write an index of {len(overviews):,}", partial(in_python, save))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        show("report: open", partial(opening, page, folder / "report.html"))
        show("report: click a claim", partial(acting, page, ".claim"))
        show("report: search", partial(acting, page, "#search", "budget plan"))
        show("index: open", partial(opening, page, folder / "index.html"))
        show("index: sort", partial(acting, page, "[data-sort=closing]"))
        show("index: search", partial(acting, page, "#search", "budget"))


if __name__ == "__main__":
    main()
