"""Turning a column of values into colours, with the key that explains them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, is_color_like, to_hex
from matplotlib.lines import Line2D

from ..errors import listing, unknown
from .style import COLORS, literal

PALETTE = [color for name, color in COLORS.items() if name != "black"]
MANY_COLORS = [to_hex(mpl.colormaps["tab20"](index)) for index in range(20)]
MISSING = "#FFFFFF"
COMPACT_LEGEND: dict[str, Any] = {
    "frameon": False,
    "columnspacing": 1.0,
    "handlelength": 1.2,
    "handletextpad": 0.3,
}


@dataclass(frozen=True)
class Coloring:
    """A colour for each row, and its meaning: a colour a level, or a continuous scale."""

    colors: list[str]
    levels: dict[str, str] = field(default_factory=dict)
    scale: ScalarMappable | None = None
    title: str = ""

    def explain(self, ax: Axes) -> list[Line2D]:
        """Draw the colour bar, if there is a scale, and return the entries for a legend."""
        if self.scale:
            ax.figure.colorbar(self.scale, ax=ax, label=self.title, shrink=0.7)
        return [
            Line2D([], [], ls="", marker="o", ms=7, mfc=color, mec="#333333", mew=0.5, label=level)
            for level, color in self.levels.items()
        ]


def column(choice: Any, table: pd.DataFrame) -> pd.Series:
    """Values in the order of the table's rows, from a column's name, a mapping or a sequence."""
    if isinstance(choice, str):
        if choice not in table:
            raise unknown("attribute", choice, table)
        return table[choice]
    if isinstance(choice, Mapping | pd.Series):
        if absent := [row for row in table.index if row not in choice]:
            raise ValueError(f"No value was given for {listing(absent, 8)}.")
        if isinstance(choice, pd.Series):
            return choice.reindex(table.index)
        return pd.Series([choice[row] for row in table.index], index=table.index)
    if len(choice) != len(table):
        raise ValueError(f"Expected {len(table)} values, one each, but got {len(choice)}.")
    return pd.Series(list(choice), index=table.index)


def color_by(choice: Any, table: pd.DataFrame) -> Coloring:
    """Colour the rows of a table by one colour, or by anything that `column` accepts."""
    if choice is None:
        choice = COLORS["blue"]
    if isinstance(choice, str) and choice not in table and is_color(choice):
        return Coloring([as_hex(choice)] * len(table))
    values = column(choice, table)
    if all(isinstance(value, str) and value[:1] == "#" and is_color(value) for value in values):
        return Coloring(list(values))
    title = "" if values.name is None else literal(values.name)
    many_counts = values.dtype.kind in "iu" and values.nunique() > len(PALETTE)
    if values.dtype.kind == "f" or many_counts:
        return _by_scale(values, title)
    return _by_level(values, title)


def distinct_colors(count: int) -> list[str]:
    """As many colours as there are groups to tell apart."""
    if count > len(MANY_COLORS):
        raise ValueError(
            f"Colour can tell at most {len(MANY_COLORS)} groups apart, not {count}. "
            "Merge the small groups."
        )
    return (PALETTE if count <= len(PALETTE) else MANY_COLORS)[:count]


def color_each(names: list[str], choice: Any) -> list[str]:
    """A colour for each name, from one colour, a list or ``{name: colour}``."""
    if isinstance(choice, str):
        choice = [choice] * len(names)
    chosen = column(choice, pd.DataFrame(index=names))
    return [as_hex(color) for color in chosen]


def legend_shape(ax: Axes, handles: list[Line2D]) -> dict[str, Any]:
    """Arguments for a compact legend, with as many columns as the axes have room for."""
    widths = [27 + 5.9 * len(str(handle.get_label())) for handle in handles]
    room = points(ax)[0]
    columns = len(handles) if sum(widths) <= room else int(room // max(widths))
    return {"handles": handles, "ncols": max(1, columns), "borderaxespad": 0, **COMPACT_LEGEND}


def points(ax: Axes) -> tuple[float, float]:
    """The width and height of the space that the axes were given, in points."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return box.width * 72 / ax.figure.dpi, box.height * 72 / ax.figure.dpi


def is_color(name: str) -> bool:
    """Whether this names a colour of `COLORS`, or one that matplotlib knows."""
    return name in COLORS or is_color_like(name)


def as_hex(color: Any) -> str:
    """A colour in one spelling. The names in `COLORS` come before matplotlib's."""
    return to_hex(COLORS.get(color, color))


def _by_scale(values: pd.Series, title: str) -> Coloring:
    scale = ScalarMappable(Normalize(values.min(), values.max()), "viridis")
    shades = scale.to_rgba(values.to_numpy(float, na_value=np.nan))
    colors = np.where(values.isna(), MISSING, [to_hex(shade) for shade in shades]).tolist()
    return Coloring(colors, scale=scale, title=title)


def _by_level(values: pd.Series, title: str) -> Coloring:
    groups = pd.Categorical(values)
    palette = distinct_colors(len(groups.categories))
    levels = dict(zip(map(literal, groups.categories), palette, strict=True))
    if values.isna().any():
        levels["missing"] = MISSING
    return Coloring(
        [MISSING if code < 0 else palette[code] for code in groups.codes], levels, title=title
    )
