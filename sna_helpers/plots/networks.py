"""Two pictures of a network: nodes joined by lines, and the adjacency matrix."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.lines import Line2D

from ..network import Network
from .artists import NAME_SIZE, Arrowheads, Names
from .colors import color_by, column, legend_shape, points
from .positions import arrange
from .style import literal

MAX_NAMES = 250
AREA_FOR_A_NAME = 2_400  # square points of figure a node, below which names would crowd
AREA_FOR_INITIALS = 800
TIE: dict[str, Any] = {"color": "#8C939B"}
UNOBSERVED: dict[str, Any] = {"color": "#3D444C", "linestyle": (0, (1.2, 2.2))}
CELL_COLORS = {"no tie": "#F1F3F5", "tie": "#1F2933", "unobserved": "#E69F00", "self": "#FFFFFF"}


def layout(graph: nx.Graph) -> dict[Hashable, np.ndarray]:
    """Choose a position on the page for each node, the same every time.

    Distances on the page follow the lengths of shortest paths, ignoring direction. Components
    are set out in columns from the largest to the smallest, so isolates come last.

    Parameters
    ----------
    graph
        The network.

    Returns
    -------
    dict
        ``{node: (x, y)}``. Pass it as `positions` to draw several networks on one map.

    Examples
    --------
    >>> from sna_helpers import load
    >>> positions = layout(load("websites"))
    """
    return dict(zip(graph, arrange(Network.from_graph(graph).ties), strict=True))


def draw_network(
    graph: nx.Graph,
    *,
    color: Any = None,
    size: Any = None,
    positions: Mapping[Any, Any] | None = None,
    labels: bool | Iterable[Hashable] | Mapping[Any, str] | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw nodes as circles and ties as lines, with an arrowhead at each receiver.

    Unobserved pairs are dotted lines.

    Parameters
    ----------
    graph
        The network.
    color
        The name of a node attribute, values by node, or one colour. Groups get the colours of
        `COLORS` in sorted order, and quantities get a colour bar. Values such as ``"#0072B2"``
        are used as they are.
    size
        The name of a node attribute, or values by node. Area grows in step with the value,
        from a small dot at zero to the largest circle at the largest value.
    positions
        ``{node: (x, y)}``. By default, those of `layout`.
    labels
        True or False, the nodes to name, or ``{node: text}``. By default all nodes are named
        if there is room.
    legend
        Whether to explain the colours.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from sna_helpers import load
    >>> websites = load("websites")
    >>> ax = draw_network(websites, color="country", size=dict(websites.in_degree))
    """
    network = Network.from_graph(graph)
    coloring = color_by(color, network.nodes)
    scale = np.ones(network.size) if size is None else _relative_radii(column(size, network.nodes))
    xy = arrange(network.ties) if positions is None else _coordinates(positions, network)
    if ax is None:
        ax = plt.subplots(figsize=(6, 4.6), layout="constrained")[1]

    room = np.prod(points(ax)) / network.size
    names = _names(labels, network, room)
    inside = size is None and room > AREA_FOR_INITIALS and _are_initials(names.values())
    radius = np.clip(np.sqrt(room) / 8, 8, 12) if inside else np.clip(np.sqrt(room) / 7, 1, 7)
    radii = radius * scale
    ties = np.argwhere(network.ties)

    _draw_ties(ax, network, xy, radii, radius)
    outline = {"edgecolors": "#333333", "linewidths": min(0.6, radius / 8)}
    x, y = xy.T
    ax.scatter(x, y, s=4 * radii**2, c=coloring.colors, zorder=3, clip_on=False, **outline)
    if inside:
        for node, name in names.items():
            ink = "white" if np.dot(to_rgb(coloring.colors[node]), (3, 6, 1)) < 5 else "black"
            font = {"color": ink, "size": max(NAME_SIZE, radius / 2 + 5)}
            ax.text(x[node], y[node], name, font, ha="center", va="center_baseline")
    elif names:
        ax.add_artist(Names(xy, radii, ties, names)).set_zorder(4)

    beside = 14 if names and not inside else 0
    _frame(ax, xy, radii.max() + 2 + np.array([2.5 * beside, beside]))
    handles = coloring.explain(ax) if legend else []
    if legend and not network.is_complete:
        handles.append(Line2D([], [], lw=1, label="unobserved pair", **UNOBSERVED))
    if handles:
        # Numbers and True or False mean nothing without the attribute's name.
        bare = any(level[:1].isdigit() or level == "True" for level in coloring.levels)
        shape = legend_shape(ax, handles)
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), title=coloring.title * bare, **shape)
    return ax


def draw_matrix(
    graph: nx.Graph, *, order: str | Iterable[Hashable] | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the adjacency matrix: a dark cell where the row's node sends a tie to the column's.

    Unobserved pairs are orange, and the diagonal is blank.

    Parameters
    ----------
    graph
        The network.
    order
        The nodes in the order wanted, or a node attribute to group them by. Groups are ruled
        off from each other. By default, the graph's own order.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from sna_helpers import load
    >>> ax = draw_matrix(load("websites"), order="country")
    """
    network = Network.from_graph(graph)
    groups = pd.Series(dtype=int)
    if isinstance(order, str):
        values = network.attribute(order).sort_values(kind="stable")
        order, groups = values.index, values.value_counts(sort=False)
    rows = [network.position(node) for node in (network.labels if order is None else order)]
    if ax is None:
        ax = plt.subplots(figsize=(5.6, 5.4), layout="constrained")[1]

    cells = network.ties + 2 * network.unobserved.astype(np.int8)
    np.fill_diagonal(cells, 3)
    shades = ListedColormap(list(CELL_COLORS.values()))
    ax.imshow(cells[np.ix_(rows, rows)], cmap=shades, vmin=0, vmax=3, interpolation_stage="rgba")

    cell = min(points(ax)) / len(rows)
    if cell >= 8:
        ticks, names = np.arange(len(rows)), [literal(name) for name in network.labels[rows]]
        _rule(ax, ticks[1:] - 0.5, len(rows), color="white", lw=1)
    else:
        ticks, names = groups.cumsum() - (groups + 1) / 2, [literal(name) for name in groups.index]
    _rule(ax, groups.cumsum()[:-1] - 0.5, len(rows), color="#0072B2", lw=1)
    font = min(NAME_SIZE, 0.85 * cell) if cell >= 8 else NAME_SIZE
    ax.set_yticks(ticks, names, size=font)
    ax.set_xticks(ticks, names, size=font, rotation=90 * any(len(name) > 2 for name in names))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if network.directed:
        ax.set(xlabel="receiver", ylabel="sender")
    return ax


def _draw_ties(
    ax: Axes, network: Network, xy: np.ndarray, radii: np.ndarray, radius: float
) -> None:
    width = np.clip(radius / 9, 0.35, 1.2)
    for pairs, style in [(network.unobserved, UNOBSERVED), (network.ties, TIE)]:
        ends = xy[np.argwhere(np.triu(pairs | pairs.T))]
        ax.add_collection(LineCollection(list(ends), linewidths=width, zorder=1, **style))
    if network.directed:
        heads = Arrowheads(xy, radii, np.argwhere(network.ties), np.clip(radius, 3, 9))
        ax.add_artist(heads).set_zorder(2)


def _frame(ax: Axes, xy: np.ndarray, padding: np.ndarray) -> None:
    """Show every node with `padding` points to spare, on one scale across and up."""
    space = np.array(points(ax))
    usable = np.maximum(space - 2 * padding, space / 2)
    units_a_point = (np.ptp(xy, axis=0) / usable).max() or 1.0
    ax.update_datalim([xy.min(0) - padding * units_a_point, xy.max(0) + padding * units_a_point])
    ax.margins(0)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()


def _rule(ax: Axes, at: Any, size: int, **style: Any) -> None:
    ax.hlines(at, -0.5, size - 0.5, **style)
    ax.vlines(at, -0.5, size - 0.5, **style)


def _coordinates(positions: Any, network: Network) -> np.ndarray:
    xy = np.array(column(positions, network.nodes).tolist(), dtype=float)
    if xy.shape != (network.size, 2) or not np.isfinite(xy).all():
        raise ValueError("positions must give each node two finite numbers, x and y.")
    return xy


def _relative_radii(values: pd.Series) -> np.ndarray:
    if values.dtype.kind not in "biuf" or not values.between(0, np.inf, inclusive="left").all():
        raise ValueError("size needs a number for each node: finite, and zero or more.")
    share = values.to_numpy(float) / (values.max() or 1)
    return np.sqrt(0.25 + 3.75 * share)


def _are_initials(names: Iterable[Hashable]) -> bool:
    """Whether there are names, and all are short enough to go inside their circles."""
    return max((len(str(name)) for name in names), default=0) in (1, 2)


def _names(labels: Any, network: Network, room: float) -> dict[int, str]:
    """The text to write at each row that has any."""
    if labels is None:
        needed = AREA_FOR_INITIALS if _are_initials(network.labels) else AREA_FOR_A_NAME
        labels = room > needed and network.size <= 40
    if isinstance(labels, bool | np.bool_):
        labels = network.labels if labels else []
    if not isinstance(labels, Mapping):
        labels = {node: node for node in ([labels] if isinstance(labels, str) else labels)}
    if len(labels) > MAX_NAMES:
        raise ValueError(
            f"A figure can name at most {MAX_NAMES} nodes, not {len(labels):,}. "
            "Pass the nodes that matter as labels=[...]."
        )
    return {network.position(node): literal(text) for node, text in labels.items()}
