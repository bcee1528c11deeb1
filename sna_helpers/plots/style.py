"""The book's colours, and its look for figures and tables."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from cycler import cycler

COLORS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "yellow": "#F0E442",
    "grey": "#999999",
    "black": "#000000",
}
"""Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness."""

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": cycler(color=list(COLORS.values())),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.figsize": (6.0, 3.8),
    "font.size": 11,
    "grid.color": "#E6E6E6",
    "image.cmap": "viridis",
    "legend.fontsize": 10.5,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "savefig.dpi": 200,
    "xtick.labelsize": 10.5,
    "ytick.labelsize": 10.5,
}
"""The settings behind `use_style`. ``matplotlib.rc_context(STYLE)`` applies them for a while."""


def use_style() -> None:
    """Give figures and tables the look that they have in the book.

    This changes the display settings of matplotlib, pandas and NumPy for the rest of the
    program, and no result. In a notebook, figures are drawn at double resolution and a Series
    is shown as a table.

    Examples
    --------
    >>> use_style()
    """
    from IPython import get_ipython  # slow to import, and most callers only want the colours

    mpl.rcParams.update(STYLE)
    pd.set_option("display.precision", 4, "display.max_columns", 20, "display.max_colwidth", 90)
    pd.set_option("display.width", 100)  # as many characters as fit across a printed page
    np.set_printoptions(precision=4, suppress=True, legacy="1.25")  # 0.5, not np.float64(0.5)
    if shell := get_ipython():
        shell.run_line_magic("config", "InlineBackend.figure_formats = ['retina']")
        shell.display_formatter.formatters["text/html"].for_type(pd.Series, _series_as_table)


def literal(name: object) -> str:
    """A name as matplotlib text: it would read what lies between two dollar signs as TeX."""
    return str(name).replace("$", r"\$")


def _series_as_table(series: pd.Series) -> str:
    return series.to_frame("value" if series.name is None else series.name)._repr_html_()
