"""A report as one web page. It reads without scripts, which add the interaction."""

import mimetypes
import os
import re
from pathlib import Path

from moodline.dialogue import Media, Utterance
from moodline.render import templating
from moodline.render.json_text import to_data
from moodline.render.outline import ESTIMATES, NO_TURNING_POINTS, Outline
from moodline.render.palette import DOUBTFUL_BELOW, LOOKS, is_doubtful
from moodline.report import Report

_STYLES = ("report", "timeline", "transcript", "print")
_SCRIPTS = ("report", "player", "transcript", "evidence", "timeline", "corrections")
# The timeline's zoom levels, each with the number of lines from which it is offered.
_ZOOMS = {1: 0, 4: 100, 16: 1000}


def encode(report: Report, path: Path) -> bytes:
    return to_html(report, path.parent).encode()


def to_html(report: Report, folder: Path | None = None) -> str:
    """The page. Recordings are linked from `folder`, where the page will be."""
    outline = Outline(report)
    media = report.source.media
    if folder is not None:
        # A page gets passed on, so it holds no more of a path than it needs.
        media = [item.model_copy(update={"path": _relative(item.path, folder)}) for item in media]
    linked = [] if folder is None else media
    source = report.source.model_copy(update={"media": media})
    return templating.fill(
        "report.html",
        _STYLES,
        _SCRIPTS,
        outline=outline,
        report=report,
        classes=[_classes(line) if outline.has_emotions else "" for line in report.utterances],
        player=_player(linked),
        zooms=[zoom for zoom, lines in _ZOOMS.items() if len(report.utterances) >= lines],
        doubtful_below=DOUBTFUL_BELOW,
        estimates=ESTIMATES,
        no_turning_points=NO_TURNING_POINTS,
        download_name=_download_name(report),
        data={
            "report": to_data(report.model_copy(update={"source": source})),
            "recordings": [_recording(item) for item in linked],
            "bars": {emotion: [look.top, look.bottom] for emotion, look in LOOKS.items()},
        },
    )


def _classes(line: Utterance) -> str:
    return " ".join(filter(None, [line.emotion, line.origin, "doubtful" * is_doubtful(line)]))


def _relative(path: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path or ".", folder)).as_posix()
    except ValueError:  # On another drive.
        return path


def _recording(media: Media) -> dict[str, str]:
    path = Path(media.path)
    url = path.as_uri() if path.is_absolute() else templating.relative_url(media.path)
    return {"url": url, "name": path.name}


def _player(media: list[Media]) -> str | None:
    """The element that plays these files."""
    kinds = {(mimetypes.guess_type(item.path)[0] or "").partition("/")[0] for item in media}
    return None if not media else "video" if "video" in kinds else "audio"


def _download_name(report: Report) -> str:
    """A file name that is safe in the command that the page suggests."""
    stem = Path(report.source.name or "").stem.removesuffix(".corrected")
    name = re.sub(r"\W+", "-", f"{stem} {report.source.conversation or ''}")[:80].strip("-")
    return f"{name or 'conversation'}.corrected.json"
