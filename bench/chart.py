"""Each line's advantage over its baseline, with its spread, as an SVG."""

import re
from collections.abc import Sequence
from io import StringIO
from pathlib import Path

import matplotlib
import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from bench.figures import Figure
from bench.lines import Advantage, Line

# The background is transparent, and these stand out from both white and near black.
GREY, BLUE, ORANGE = "#767d86", "#2f81f7", "#d9600f"
MARKS = {True: ("met", BLUE, "o"), False: ("missed", ORANGE, "X"), None: ("no target", GREY, "s")}
INCHES_PER_ROW = 0.2

matplotlib.rcParams.update(
    {
        "svg.fonttype": "none",  # Text stays text, which is far smaller than its outlines.
        "svg.hashsalt": "metagraph",  # Or the ids would be random.
        "font.sans-serif": ["DejaVu Sans"],
        "font.size": 9,
        "text.color": GREY,
        "axes.labelcolor": GREY,
        "xtick.color": GREY,
    }
)

Row = tuple[int, Line, Figure]


def is_met(line: Line) -> bool | None:
    verdict = line.verdict()
    return verdict.is_met if verdict else None


def draw_advantages(axes: Axes, rows: Sequence[Row]) -> None:
    for outcome, (label, colour, marker) in MARKS.items():
        chosen = {place: figure for place, line, figure in rows if is_met(line) == outcome}
        if not chosen:
            continue
        places, figures = list(chosen), chosen.values()
        lows, highs = ([end(each.rounds) for each in figures] for end in (min, max))
        axes.hlines(places, lows, highs, colour)
        values = [each.value for each in figures]
        axes.plot(values, places, marker, color=colour, markersize=5, label=label)


def draw_targets(axes: Axes, rows: Sequence[Row]) -> None:
    targets = {
        place: line.target.times for place, line, _ in rows if isinstance(line.target, Advantage)
    }
    axes.plot(
        list(targets.values()),
        list(targets),
        "|",
        color=GREY,
        ms=10,
        mew=2,
        label="target, if a ratio",
    )


def draw_frame(axes: Axes, rows: Sequence[Row]) -> None:
    for place, line, _ in rows:
        title = line.title().replace("`", "")
        axes.text(
            -0.01, place, title, ha="right", va="center", transform=axes.get_yaxis_transform()
        )
        if place % 2 == 0:
            axes.axhspan(place - 0.5, place + 0.5, color=GREY, alpha=0.1, linewidth=0)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_yticks([])
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3), numticks=20))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(labeltop=True, length=0)
    axes.grid(axis="x", color=GREY, alpha=0.25)
    axes.axvline(1, color=GREY, linewidth=1)
    axes.spines[:].set_visible(False)
    axes.set_xlabel("Times as good as the baseline, with the range of the rounds")
    axes.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), borderaxespad=2, ncols=4, frameon=False
    )


def compact(svg: str) -> str:
    """Without the indentation and the digits that nobody can see."""
    tags = re.sub(r"<[^?!][^>]*>", lambda tag: re.sub(r"(\.\d\d)\d+", r"\1", tag[0]), svg)
    return re.sub(r"\s*\n\s*", "\n", tags)


def draw(lines: Sequence[Line], path: Path) -> None:
    compared = [(line, advantage) for line in lines if (advantage := line.advantage())]
    rows = [(place, line, advantage) for place, (line, advantage) in enumerate(compared)]
    canvas = matplotlib.figure.Figure(figsize=(5, INCHES_PER_ROW * len(rows)))
    axes = canvas.add_axes((0, 0, 1, 1))
    draw_advantages(axes, rows)
    draw_targets(axes, rows)
    draw_frame(axes, rows)
    svg = StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    canvas.savefig(svg, format="svg", transparent=True, bbox_inches="tight", metadata=no_metadata)
    path.write_text(compact(svg.getvalue()))
