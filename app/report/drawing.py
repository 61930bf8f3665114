"""Draws a figure as SVG."""

import io
import math
import warnings
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from matplotlib.transforms import ScaledTranslation
from matplotlib.typing import ColorType

from simulation.replication.figures import Figure, Mark, Panel, Series

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
INK = "#26312b"
FRAME = "#9aa59f"
PANEL_HEIGHT_IN = 3.0
PANEL_WIDTHS_IN = {1: 6.2, 2: 5.2, 3: 3.5}
LEGEND_ROW_IN = 0.22
CHARACTERS_PER_IN = 14


def svg(figure: Figure) -> str:
    """The same figure always gives the same text."""
    count = len(figure.panels)
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    with matplotlib.rc_context(), warnings.catch_warnings():
        _set_style(figure.name)
        # Text stays text, so a character that matplotlib's font lacks is drawn by the browser.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        width_in = PANEL_WIDTHS_IN[columns]
        labels = [_labels(panel) for panel in figure.panels]
        one_legend = count > 1 and labels[0] and labels.count(labels[0]) == count
        legend_rows = max(math.ceil(len(names) / _across(names, width_in)) for names in labels)
        height_in = rows * PANEL_HEIGHT_IN + LEGEND_ROW_IN * (
            1 if one_legend else rows * legend_rows
        )
        canvas = Canvas((width_in * columns, height_in), layout="constrained")
        for place, panel in enumerate(figure.panels, 1):
            scale = canvas.axes[0] if figure.same_scale and canvas.axes else None
            axes = canvas.add_subplot(rows, columns, place, sharey=scale)
            _draw(axes, panel)
            if (names := _labels(panel)) and not one_legend:
                _add_legend(axes, _across(names, width_in))
        if one_legend:
            entries = canvas.axes[0].get_legend_handles_labels()
            canvas.legend(*entries, loc="outside lower center", ncols=len(labels[0]))
        for axes, panel in zip(canvas.axes, figure.panels, strict=True):
            _stop_at_zero(axes, figure.panels if figure.same_scale else [panel])
        text = io.StringIO()
        canvas.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()


def _set_style(salt: str) -> None:
    matplotlib.rcdefaults()
    matplotlib.rc("svg", fonttype="none", hashsalt=salt)
    # A dollar sign in a user's name for a condition is not mathematics.
    matplotlib.rc("text", parse_math=False, color=INK)
    matplotlib.rc("font", size=9.5)
    matplotlib.rc("axes", grid=True, axisbelow=True, edgecolor=FRAME, labelcolor=INK)
    matplotlib.rc("axes", titlelocation="left", titlesize=10, titleweight="bold")
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("axes.grid", axis="y")
    matplotlib.rc("grid", color="#e6eae7")
    matplotlib.rc("xtick", color=FRAME, labelcolor=INK)
    matplotlib.rc("ytick", color=FRAME, labelcolor=INK)
    matplotlib.rc("legend", frameon=False, fontsize=8.5, columnspacing=1.2, handlelength=1.7)
    matplotlib.rc("figure.constrained_layout", hspace=0.06, wspace=0.04)


def _labels(panel: Panel) -> list[str]:
    return [series.label for series in panel.series if series.label]


def _across(labels: Sequence[str], width_in: float) -> int:
    """How many entries of a legend fit side by side. A key takes about six characters' room."""
    longest = max(map(len, labels), default=0)
    return max(1, min(len(labels), int(width_in * CHARACTERS_PER_IN) // (longest + 6)))


def _add_legend(axes: Axes, across: int) -> None:
    below = axes.transAxes + ScaledTranslation(0, -0.45, axes.figure.dpi_scale_trans)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=below, ncols=across)


def _draw(axes: Axes, panel: Panel) -> None:
    axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    if panel.x_label == "Game":
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    if not panel.series:
        axes.text(0.5, 0.5, "Nothing to show", ha="center", transform=axes.transAxes)
    for series, colour in zip(panel.series, _colours(panel), strict=True):
        _plot(axes, series, colour)


def _stop_at_zero(axes: Axes, panels: Sequence[Panel]) -> None:
    """A band around a count may reach below zero, where the count cannot."""
    if all(panel.from_zero for panel in panels):
        axes.set_ylim(bottom=0)
    elif not any(np.any(series.y < 0) for panel in panels for series in panel.series):
        axes.set_ylim(bottom=max(axes.get_ylim()[0], 0))


def _colours(panel: Panel) -> list[ColorType]:
    if panel.ordered:
        steps = np.linspace(0.85, 0, len(panel.series))
        return [matplotlib.colormaps["viridis"](float(step)) for step in steps]
    # Dashed lines start the colours again, so that each matches its solid counterpart.
    dashed = [series.mark is Mark.DASHES for series in panel.series]
    return [COLOURS[dashed[:at].count(kind) % len(COLOURS)] for at, kind in enumerate(dashed)]


def _plot(axes: Axes, series: Series, colour: ColorType) -> None:
    label, x, y, spread, mark = series
    if mark is Mark.BARS:
        axes.bar(
            [str(name).replace(" ", "\n") for name in x],
            y,
            0.6,
            yerr=spread,
            color=colour,
            ecolor=INK,
            capsize=3,
        )
    elif mark is Mark.DOTS:
        axes.plot(x, y, "o", color=colour, label=label, markersize=3.8, alpha=0.85)
    else:
        axes.plot(x, y, "--" if mark is Mark.DASHES else "-", color=colour, label=label, lw=1.8)
        # A value with no neighbour makes no line.
        gaps = np.pad(np.isnan(y), 1, constant_values=True)
        alone = gaps[:-2] & gaps[2:]
        axes.plot(np.asarray(x)[alone], y[alone], "o", color=colour, markersize=3.8)
        if spread is not None:
            axes.fill_between(x, y - spread, y + spread, color=colour, alpha=0.15, linewidth=0)
