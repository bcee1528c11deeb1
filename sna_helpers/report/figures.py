"""The figure of one measure, and figures as part of a page."""

import re
import warnings
from collections.abc import Callable
from io import StringIO
from typing import Any

import matplotlib as mpl
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..plots.colors import COMPACT_LEGEND
from ..plots.intervals import OBSERVED, plot_intervals
from ..plots.style import COLORS, STYLE, literal

LONGEST_NAME = 24
OUTSIDE = {"ls": "", "marker": "o", "ms": 11, "mfc": "none", "mec": COLORS["red"], "mew": 1.5}
# The browser sets the names, so they can be searched and copied, in any script.
SVG_STYLE: dict[Any, Any] = STYLE | {"svg.fonttype": "none", "svg.hashsalt": "report"}


def draw_measure(figure: Figure, table: pd.DataFrame, measure: str, k: int) -> Figure:
    """Rows of `Findings.table`: intervals, and beside them any chances of a top place."""
    is_ranked = "p_top" in table
    figure.set_size_inches(6, 1.4 + 0.22 * len(table))
    figure.set_layout_engine("constrained")
    widths = [2.2, 1] if is_ranked else [1]
    axes = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0]
    rows = table.reset_index(drop=True)
    plot_intervals(rows, color=COLORS["green"], legend=False, ax=axes[0])
    axes[0].set_yticks(rows.index, [literal(short(name)) for name in table.index])
    axes[0].set_xlabel(measure)
    axes[0].xaxis.set_major_locator(MaxNLocator(4, integer=measure.endswith("degree")))
    keys = [Line2D([], [], color=COLORS["green"], marker="o", ms=5, label="95% interval")]
    if rows["observed"].notna().any():
        keys.append(Line2D([], [], label="observed", **OBSERVED))
    if len(strays := rows.loc[rows["outside"], "observed"]):
        keys += axes[0].plot(strays, strays.index, label="outside", **OUTSIDE)
    if is_ranked:
        for column, label, color in (
            ("p_top_k", f"top {k}", "#A8DCCB"),
            ("p_top", "first", "#00563F"),
        ):
            if k > 1 or column == "p_top":
                keys.append(axes[1].barh(rows.index, rows[column], 0.6, color=color, label=label))
        axes[1].set(xlim=(0, 1), xticks=[0, 1], xlabel="probability")
        axes[1].xaxis.set_major_formatter(PercentFormatter(1))
        axes[1].tick_params(axis="y", length=0)
    figure.legend(handles=keys, loc="outside upper center", ncols=5, **COMPACT_LEGEND)
    return figure


def short(name: object) -> str:
    """A name that leaves room for the figure."""
    text = " ".join(str(name).split())
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 9]}…{text[-8:]}"


def inline_svg(draw: Callable[[Figure], object], alt: str) -> Markup:
    """Draw on a figure that pyplot does not know of, and give it as an element of a page."""
    buffer = StringIO()
    with mpl.rc_context(SVG_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(figure := Figure())
        figure.savefig(buffer, format="svg")
    svg = buffer.getvalue()
    box = re.findall(r'viewBox="([^"]*)"', svg)[0]
    opening = Markup('<svg viewBox="{}" role="img" aria-label="{}">').format(box, alt)
    return opening + Markup(svg.partition("</metadata>")[2])
