"""The figures of intervals and of checks. What was observed is always black."""

from collections.abc import Mapping
from textwrap import fill
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ..network import Network
from ..plots.colors import as_hex, color_each, distinct_colors, is_color
from ..plots.intervals import plot_intervals
from ..plots.style import COLORS, literal
from .statistics import FEATURES

if TYPE_CHECKING:
    from .checks import Check

MOST_NODES = 60
BINS = 30
COUNTED = {"shared_partners": "ties", "distances": "pairs"}
# Blue and orange come last, since they usually stand for two groups of nodes.
MODEL_COLORS = ["green", "purple", "grey", "sky", "yellow", "blue", "orange"]


def plot_measure(
    draws: xr.DataArray, table: pd.DataFrame, network: Network, color: str | None, ax: Axes | None
) -> Axes:
    """An interval for each node, or a histogram with its interval shaded."""
    label = str(draws.name).replace("_", " ")
    groups = None
    if color and (color in network.nodes or not is_color(color)):
        groups, color = network.attribute(color), None
    shade = as_hex(color or MODEL_COLORS[0])
    if "node" in draws.dims:
        if len(table) > MOST_NODES:
            label += f"\n(the {MOST_NODES} highest medians, of {len(table):,} nodes)"
            table = table.sort_values("median", ascending=False, kind="stable")[:MOST_NODES]
        ax = plot_intervals(table, color=shade if groups is None else groups, ax=ax)
        ax.locator_params(axis="x", integer=draws.dtype.kind == "i")
    else:
        ax, row = ax or plt.subplots(figsize=(5, 3))[1], table.iloc[0]
        _histograms(ax, [draws.to_numpy()], row["observed"], [shade])
        ax.axvspan(row["lower"], row["upper"], color=COLORS["grey"], alpha=0.2, lw=0, zorder=0)
        ax.set_ylabel("draws")
    ax.set_xlabel(label)
    return ax


def plot_checks(
    checks: "Mapping[str, Check]", names: list[str], color: Any, figure: Figure | None
) -> Figure:
    """A panel for each of `names`, with one colour for each check."""
    details = {name: [check.details(name) for check in checks.values()] for name in names}
    for name, tables in details.items():
        _require_same_network(name, tables)
    if color is None:
        few = len(checks) <= len(MODEL_COLORS)
        color = MODEL_COLORS[: len(checks)] if few else distinct_colors(len(checks))
    colors = color_each(list(checks), color)
    rows = -(-len(names) // 2)
    figure = figure or plt.figure()
    figure.set_size_inches(6 if len(names) > 1 else 5, 0.8 + 2.2 * rows)
    figure.set_layout_engine("constrained", h_pad=0.11)

    for number, (name, tables) in enumerate(details.items(), start=1):
        cells = (number, 2 * rows) if number == len(names) else number  # an odd last one is wide
        ax, feature = figure.add_subplot(rows, 2, cells), FEATURES[name]
        if feature.parts is None:
            draws = [check.draws[name].to_numpy() for check in checks.values()]
            _histograms(ax, draws, tables[0]["observed"].iloc[0], colors)
            ax.set_xlabel(feature.label)
        elif feature.parts == "counts":
            ax.set_ylabel(COUNTED.get(name, "nodes"))
            _distributions(ax, tables, colors)
        elif feature.parts == "nodes":
            _nodes(ax, tables, colors)
            ax.set_ylabel(feature.label)
        else:
            _model_statistics(ax, [check.draws[name] for check in checks.values()], tables, colors)
        if failed := [label for label, check in checks.items() if check.table.loc[name, "failed"]]:
            which = "both" if len(failed) == len(checks) == 2 else ", ".join(failed)
            _mark(ax, "fails" if len(checks) == 1 else f"fails: {which}")

    handles = [
        Patch(color=color, alpha=0.6, lw=0, label=literal(label))
        for label, color in zip(checks, colors, strict=True)
    ]
    observed = Line2D([], [], color="black", label="observed")
    figure.legend(handles=[*handles, observed], loc="outside upper center", ncols=3, frameon=False)
    return figure


def _mark(ax: Axes, text: str) -> None:
    """Write in red under a panel's name."""
    under: dict[str, Any] = {"xycoords": ax.xaxis.label, "ha": "center", "va": "top"}
    ax.annotate(literal(fill(text, 28)), (0.5, -0.2), color=COLORS["red"], **under)


def _require_same_network(name: str, tables: list[pd.DataFrame]) -> None:
    observed = pd.concat([table["observed"] for table in tables], axis=1, join="inner")
    if not np.allclose(observed, observed.iloc[:, :1], equal_nan=True):
        raise ValueError(f"These checks are of different networks: the observed {name} differs.")


def _histograms(ax: Axes, draws: list[np.ndarray], observed: float, colors: list[str]) -> None:
    finite = [values[np.isfinite(values)] for values in draws]
    distinct = np.unique(np.concatenate(finite).round(9))
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 4, 5, 10]))
    if not len(distinct):
        ax.text(0.5, 0.5, "undefined", ha="center", transform=ax.transAxes)
        return
    # Bins a whole number of steps wide keep a discrete statistic from looking like a comb.
    step = np.median(np.diff(distinct)) if len(distinct) > 1 else 0.02
    width = step * max(1, np.round(np.ptp(distinct) / step / BINS))
    edges = np.arange(distinct[0] - step / 2, distinct[-1] + width, width)
    for values, color in zip(finite, colors, strict=True):
        shares = np.histogram(values, edges)[0] / max(len(values), 1)
        ax.stairs(shares, edges, fill=True, color=color, alpha=0.6)
    ax.axvline(observed, color="black")


def _distributions(ax: Axes, tables: list[pd.DataFrame], colors: list[str]) -> None:
    """Counts by class as a line over bands. Unreachable pairs stand apart, on the right."""
    both = pd.concat(tables)
    filled = both.index[(both["observed"] + both["upper"] > 0) & np.isfinite(both.index)]
    first, last = int(both.index.min()) if len(filled) else 0, int(max(filled, default=0))
    classes, apart = np.arange(first, last + 1), last + max(1.5, last / 6)
    for table, color in zip(tables, colors, strict=True):
        band = table.reindex(classes, fill_value=0)
        ax.fill_between(classes, band["lower"], band["upper"], color=color, alpha=0.4, lw=0)
        ax.plot(classes, band["median"], color=color, lw=1)
        if np.inf in table.index:
            ax.vlines(apart, *table.loc[np.inf, ["lower", "upper"]], color=color, alpha=0.5, lw=6)
    observed = tables[0]["observed"]
    ax.plot(classes, observed.reindex(classes, fill_value=0), ".-", color="black", lw=1.2, ms=4)
    ticks = MaxNLocator(5, integer=True, min_n_ticks=1).tick_values(first, last)
    names = {tick: f"{tick:g}" for tick in ticks if first <= tick <= last}
    if np.inf in observed.index:
        ax.plot(apart, observed[np.inf], ".", color="black")
        names[apart] = "∞"
    ax.set_xticks(list(names), list(names.values()))
    ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    ax.set_xlabel(str(observed.index.name).replace("_", " "))
    heights = both[["observed", "upper"]].max(axis=1)
    if heights.max() > 3 * heights[np.isfinite(both.index)].max() > 0:
        # Unreachable pairs would flatten all the others.
        ax.set_yscale("symlog", linthresh=10)
        ax.set(ylabel=f"{ax.get_ylabel()} (log scale)", ylim=(0, 2 * heights.max()))


def _nodes(ax: Axes, tables: list[pd.DataFrame], colors: list[str]) -> None:
    order = np.argsort(-tables[0]["observed"].to_numpy(), kind="stable")
    _bars(ax, [table.iloc[order] for table in tables], colors)
    ax.set(xticks=[], xlabel="nodes, highest first")


def _model_statistics(
    ax: Axes, draws: list[pd.DataFrame], tables: list[pd.DataFrame], colors: list[str]
) -> None:
    """Each statistic less its observed value, in standard deviations of the replicates."""
    names = list(dict.fromkeys(name for table in tables for name in table.index))
    scaled = [
        table.sub(table["observed"], axis=0).div(values.std().replace(0, 1), axis=0).reindex(names)
        for table, values in zip(tables, draws, strict=True)
    ]
    _bars(ax, scaled, colors)
    ax.axhline(0, color="black", lw=1.2)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    ax.set(xlabel="term of the model", ylabel="sd from observed", xlim=(0.4, len(names) + 0.6))


def _bars(ax: Axes, tables: list[pd.DataFrame], colors: list[str]) -> None:
    """A bar for the interval of each row, side by side for the tables."""
    places, width = 1 + np.arange(len(tables[0])), 0.7 / len(tables)
    for number, (table, color) in enumerate(zip(tables, colors, strict=True)):
        middles = places - 0.35 + width * (number + 0.5)
        heights = table["upper"] - table["lower"]
        ax.bar(middles, heights, width, table["lower"], color=color, alpha=0.6)
    ax.plot(places, tables[0]["observed"], ".", color="black", ms=5)
    ax.use_sticky_edges = False
