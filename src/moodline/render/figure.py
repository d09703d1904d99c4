"""The timeline as a picture, for papers."""

import io
import textwrap
import warnings
from pathlib import Path
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from moodline.render import words
from moodline.render.outline import Outline, Person
from moodline.render.palette import LOOKS, Look, is_doubtful
from moodline.report import Report

_INK, _SOFT, _RULE, _WASH = "#1c2128", "#5d6570", "#dcdad4", "#f1f0ec"
_WIDTH_INCHES = 10
_CHARACTERS_ACROSS = 135
_BAR_REACH = 0.36
_BAND_HEIGHT = 0.85
# Later fonts supply the scripts that earlier ones lack.
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")


def encode(report: Report, path: Path) -> bytes:
    kind = path.suffix[1:].lower()
    installed = set(font_manager.get_font_names())
    style: dict[Any, Any] = {
        "font.family": [*(font for font in _FONTS if font in installed), "sans-serif"],
        "font.size": 8,
        "text.color": _INK,
        "text.parse_math": False,
        "text.usetex": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "moodline",
    }
    buffer = io.BytesIO()
    with rc_context(style), warnings.catch_warnings():
        if kind == "svg":  # Its text stays text, for the viewer's fonts to draw.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        _draw(Outline(report)).savefig(buffer, format=kind, dpi=240, metadata={"Date": None})
    return buffer.getvalue()


def _draw(outline: Outline) -> Figure:
    main, minor = outline.lanes
    lanes = [(words.shorten(person.label, 24), [person]) for person in main]
    if minor:
        lanes.append((f"{len(minor)} others", minor))
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for row, (_, people) in enumerate(lanes):
        _draw_lane(axes, outline, row, people)
    caption = textwrap.wrap(" · ".join(_draw_topics(axes, outline)), _CHARACTERS_ACROSS)
    lane_height = 0.62 if len(lanes) < 4 else 0.44
    figure.set_size_inches(_WIDTH_INCHES, 1.3 + len(lanes) * lane_height + len(caption) * 0.15)
    ticks = outline.axis.ticks()
    axes.set_xticks([position for position, _ in ticks], [label for _, label in ticks])
    axes.set_yticks(range(len(lanes)), [label for label, _ in lanes])
    axes.set_xlim(0, 1)
    axes.set_ylim(max(len(lanes), 1) - 0.5, -0.55 - _BAND_HEIGHT * bool(outline.topics))
    unit = "Time" if outline.axis.timed else "Line"
    axes.set_xlabel("\n".join([unit, *caption]), color=_SOFT, linespacing=1.4)
    axes.tick_params(axis="x", colors=_SOFT)
    axes.tick_params(axis="y", length=0, pad=8, labelsize=9, labelcolor=_INK)
    axes.spines[["top", "left", "right"]].set_visible(False)
    axes.spines["bottom"].set_color(_RULE)
    if outline.has_emotions:
        _draw_legend(figure, outline)
    return figure


def _draw_lane(axes: Axes, outline: Outline, row: int, people: list[Person]) -> None:
    bars, fills, edges = [], [], []
    turns = [index for person in people for index in person.turns]
    # Feelings go last, so that no neutral bar covers one.
    for index in sorted(turns, key=lambda index: outline.emotion(index) not in (None, "neutral")):
        look = LOOKS[outline.emotion(index) or "neutral"]
        left, right = outline.axis.extents[index]
        top, bottom = row - look.top * _BAR_REACH, row - look.bottom * _BAR_REACH
        bars.append([(left, top), (right, top), (right, bottom), (left, bottom)])
        pale = outline.has_emotions and is_doubtful(outline.utterances[index])
        fills.append(to_rgba(look.light, 0.2 if pale else 1))
        edges.append(to_rgba(look.light, 0.5 if pale else 1))
    axes.axhline(row, color=_RULE, linewidth=0.6, zorder=1)
    axes.add_collection(PolyCollection(bars, facecolors=fills, edgecolors=edges, linewidths=0.4))
    for point in (point for person in people for point in person.turning_points):
        look = LOOKS[point.emotion]
        place = outline.axis.middle(point.line), row - look.rise * 0.3
        axes.plot(*place, "o", color=look.light, mfc="white", ms=11, mew=0.9, clip_on=False)
        axes.plot(
            *place, look.marker, color=look.light, ms=_marker_size(look), mew=0, clip_on=False
        )


def _marker_size(look: Look) -> float:
    """Sizes at which the shapes look equally large."""
    return {"*": 8.5, "D": 4.5, "s": 5}.get(look.marker, 6)


def _draw_topics(axes: Axes, outline: Outline) -> list[str]:
    """Draw the bands, and return the titles that don't fit in theirs."""
    left_over = []
    top = -0.55 - _BAND_HEIGHT
    for number, topic in enumerate(outline.topics, 1):
        left, right = outline.axis.extent(topic)
        axes.fill_between([left, right], top, -0.55, facecolor=_WASH, edgecolor="white", lw=1.5)
        if left > 0:
            axes.axvline(left, color=_RULE, linewidth=0.6, zorder=0)
        room = int((right - left) * _CHARACTERS_ACROSS)
        title = words.shorten(f"{number}. {topic.title}", 80)
        rows = textwrap.wrap(title, max(room, 1), break_long_words=False)
        label = "\n".join(rows)
        if len(rows) > 3 or max(map(len, rows)) > room:
            label = str(number) if room >= len(str(number)) else ""
            left_over.append(title.replace(" ", "\N{NO-BREAK SPACE}", 1))
        middle = (left + right) / 2, top + _BAND_HEIGHT / 2
        axes.text(*middle, label, ha="center", va="center", fontsize=7, in_layout=False)
    return left_over


def _draw_legend(figure: Figure, outline: Outline) -> None:
    handles: list[Line2D | Patch] = [
        Line2D(
            [], [], ls="", marker=look.marker, ms=_marker_size(look), color=look.light, label=name
        )
        for name, look in LOOKS.items()
        if name in outline.emotions
    ]
    if outline.turning_points:
        ring = Line2D([], [], ls="", marker="o", ms=9, mfc="white", color=_SOFT)
        ring.set_label("turning point")
        handles.append(ring)
    if any(map(is_doubtful, outline.utterances)):
        handles.append(Patch(facecolor=_WASH, edgecolor=_RULE, label="pale: doubtful"))
    figure.legend(
        handles=handles,
        loc="outside lower center",
        ncols=len(handles),
        frameon=False,
        handletextpad=0.3,
        columnspacing=1.2,
    )
