"""A column of intervals, one a row, with what was observed beside each."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..errors import listing
from .colors import Coloring, color_by, color_each, distinct_colors, legend_shape, points
from .style import literal

MAX_ROWS = 500
OBSERVED: dict[str, Any] = {
    "ls": "",
    "marker": "D",
    "ms": 5,
    "color": "black",
    "mec": "white",
    "mew": 0.5,
}


def plot_intervals(
    frame: pd.DataFrame | Mapping[str, pd.DataFrame],
    *,
    color: Any = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw each row as a line from `lower` to `upper`, with a dot at its centre.

    Observed values are black diamonds. A value that is missing or infinite is left out.

    Parameters
    ----------
    frame
        A row an interval, with columns ``lower``, ``upper``, ``median`` or ``estimate``, and
        perhaps ``observed``. The index names the rows, which run from the top down. Several
        frames, as ``{name: frame}``, are drawn together with a colour each.
    color
        For one frame: a colour, the name of a column, or groups by row. For several: a colour
        each, as a list or by name.
    legend
        Whether to explain the colours and the diamonds.
    ax
        Where to draw. By default, a new figure that is tall enough for the rows.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from sna_helpers import fit, load
    >>> result = fit(load("websites"), 'edges + nodematch("country")', seed=1)
    >>> ax = plot_intervals(result.summary())
    """
    frames = dict(frame) if isinstance(frame, Mapping) else {"": frame}
    centres = [_centre(table) for table in frames.values()]
    rows = list(dict.fromkeys(row for table in frames.values() for row in table.index))
    if not 0 < len(rows) <= MAX_ROWS:
        raise ValueError(f"A figure holds 1 to {MAX_ROWS} rows of intervals, not {len(rows):,}.")
    colorings = _overlaid(frames, color) if isinstance(frame, Mapping) else [color_by(color, frame)]
    if ax is None:
        height = 1.1 + len(rows) * (0.12 + 0.1 * len(frames))
        ax = plt.subplots(figsize=(6, height), layout="constrained")[1]

    height_of = {row: height for height, row in enumerate(rows)}
    step = min(0.3, 0.7 / len(frames))
    offsets = step * (np.arange(len(frames)) - (len(frames) - 1) / 2)
    handles = []
    for table, centre, coloring, offset in zip(
        frames.values(), centres, colorings, offsets, strict=True
    ):
        y = np.array([height_of[row] for row in table.index])
        ax.hlines(y + offset, table["lower"], table["upper"], colors=coloring.colors, lw=2.2)
        ax.scatter(centre, y + offset, s=28, c=coloring.colors, zorder=3)
        if "observed" in table:
            ax.plot(table["observed"], y, zorder=4, **OBSERVED)
        handles += coloring.explain(ax) if legend else []
    if legend and any(
        table.filter(["observed"]).notna().any(axis=None) for table in frames.values()
    ):
        handles.append(Line2D([], [], label="observed", **OBSERVED))

    names = [", ".join(map(str, row)) if isinstance(row, tuple) else row for row in rows]
    ax.set_yticks(range(len(rows)), [literal(name) for name in names])
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="y", color="#EEEEEE")
    ax.set_axisbelow(True)
    ax.set_ylim(len(rows) - 0.4, -0.6 - (_legend(ax, handles) * len(rows) if handles else 0))
    return ax


def _centre(table: pd.DataFrame) -> pd.Series:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, such as summary(), not {type(table).__name__}.")
    centre = "median" if "median" in table else "estimate"
    if not {centre, "lower", "upper"} <= set(table):
        raise ValueError(
            "Intervals need the columns lower, upper, and median or estimate. "
            f"This table has: {listing(table)}."
        )
    if table.index.has_duplicates:
        repeated = listing(table.index[table.index.duplicated()].unique(), 8)
        raise ValueError(
            f"Each interval needs a name of its own, but the index repeats {repeated}."
        )
    return table[centre]


def _overlaid(frames: dict[str, pd.DataFrame], color: Any) -> list[Coloring]:
    shades = color_each(list(frames), distinct_colors(len(frames)) if color is None else color)
    return [
        Coloring([shade] * len(table), {literal(name): shade})
        for (name, table), shade in zip(frames.items(), shades, strict=True)
    ]


def _legend(ax: Axes, handles: list[Line2D]) -> float:
    """Put the legend above the first row, and return the room it needs as a share of the rows'."""
    shape = legend_shape(ax, handles)
    ax.legend(loc="upper right", **shape)
    needed = 4 + 16 * np.ceil(len(handles) / shape["ncols"])
    return needed / max(points(ax)[1] - needed, needed)
