"""Remake report.png, the README's picture: python docs/images/make_report.py REPORT.json

Needs Chromium on PATH. The picture was taken with the fonts Inter and Charis SIL installed.
"""

import argparse
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import moodline

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("report", type=Path)
parser.add_argument("--sentence", type=int, default=0, help="the summary sentence to click")
parser.add_argument("--output", type=Path, default=Path(__file__).with_name("report.png"))
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    path = Path(folder) / "report.html"
    moodline.save(moodline.load(arguments.report), path)
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
    )
    page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=1.5)
    page.goto(path.as_uri())
    page.locator("#summary .said").nth(arguments.sentence).click()
    page.evaluate("scrollTo(0, 0)")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")

# A palette keeps the file small, and k-means keeps its large flat colours true.
picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(arguments.output, optimize=True)
print(f"{arguments.output}: {arguments.output.stat().st_size / 1000:.0f} kB")
