"""Intervals around measures, from any fitted model."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ..errors import unknown
from ..models.result import Fit, Question, require_count
from ..network import Network, Seed
from .summaries import as_table, is_outside, summarise

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_NODE_DRAWS = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Intervals:
    """Measures with intervals.

    Both tables have the columns ``observed``, ``median``, ``lower``, ``upper`` and
    ``undefined``, the share of draws in which the measure had no value.
    """

    nodes: pd.DataFrame
    """The node measures, indexed by node and measure."""
    network: pd.DataFrame
    """The measures of the whole network, indexed by measure."""
    draws: xr.Dataset
    """The value of every measure in every draw."""
    question: Question
    """The question that these intervals answer."""
    level: float
    _source: Network

    @property
    def outside(self) -> pd.DataFrame:
        """The rows of `nodes` whose observed value lies outside its interval."""
        return self.nodes[is_outside(self.nodes)]

    def table(self, measure: str) -> pd.DataFrame:
        """One measure: a row a node, or a single row for a measure of the whole network."""
        if measure not in self.draws.data_vars:
            raise unknown("measure", measure, self.draws.data_vars)
        if measure in self.network.index:
            return self.network.loc[[measure]]
        return self.nodes.xs(measure, level="measure")

    def plot(self, measure: str, ax: "Axes | None" = None, *, color: str | None = None) -> "Axes":
        """Draw a node measure's intervals, or a histogram. `color` is one, or a node attribute."""
        from .plots import plot_measure

        table = self.table(measure)
        return plot_measure(self.draws[measure], table, self._source, color, ax)

    def _heading(self) -> str:
        return (
            f"{100 * self.level:g}% intervals from {self.draws.sizes['draw']:,} draws. "
            f"They answer: {self.question}"
        )

    def _tables(self) -> list[pd.DataFrame]:
        return [table.round(3) for table in (self.network, self.nodes) if len(table)]

    def __repr__(self) -> str:
        tables = [table.to_string(max_rows=20) for table in self._tables()]
        return "\n\n".join([self._heading(), *tables])

    def _repr_html_(self) -> str:
        tables = [table.to_html(max_rows=20) for table in self._tables()]
        return "".join([f"<p>{escape(self._heading())}</p>", *tables])


def intervals(
    result: Fit,
    measures: str | Sequence[str] | None = None,
    *,
    draws: int = 2000,
    level: float = 0.95,
    seed: Seed = None,
    reconstruct: bool = False,
) -> Intervals:
    """Put intervals around measures, by measuring networks drawn from a fitted model.

    An interval is only as good as the model behind it, so see `check` first.

    Parameters
    ----------
    result
        What `fit`, `fit_mle` or `fit_pagerank` returned. The replicates of `fit_mle` all use
        the estimates, so they leave out the uncertainty of the coefficients.
    measures
        Names from `node_measures` and `graph_measures`; by default, all that the fit offers.
    draws
        The number of networks. They are measured a few at a time, and not kept.
    level
        The least share of draws in each equal-tailed interval. Its ends, and the median, are
        values that were drawn, so those of a degree are whole numbers.
    seed
        Fixes the result.
    reconstruct
        Measure reconstructions in place of fresh networks, and so ask what the network was.

    Returns
    -------
    Intervals
        The tables ``nodes`` and ``network``, the ``draws``, the ``question`` answered, and
        ``plot``. With unobserved pairs no measure was observed, and ``observed`` is NaN.

    Examples
    --------
    >>> from sna_helpers import fit, load
    >>> result = fit(load("websites"), 'edges + nodematch("country")', seed=1)
    >>> table = intervals(result, "indegree", seed=1).table("indegree")
    >>> bool(table.loc["US-National", "observed"] > table.loc["US-National", "upper"])
    True
    """
    network = require_fit(result).network
    require_room(draws, network)
    if not (isinstance(level, Real) and 0 < level < 1):
        raise ValueError(f"level must lie between 0 and 1, as 0.95 does, not {level!r}.")
    drawn = result.measure_draws(as_names(measures), draws, seed, reconstruct)
    return intervals_of(result, drawn, Question.WHAT_WAS if reconstruct else result.question, level)


def intervals_of(
    result: Fit, drawn: xr.Dataset, question: Question, level: float = 0.95
) -> Intervals:
    """`intervals`, from measures that the caller has drawn."""
    network, names = result.network, [str(name) for name in drawn.data_vars]
    observed = (
        result.observed_measures(names) if network.is_complete else drawn.head(draw=1) * np.nan
    )

    rows = {name: summarise(drawn[name].values, observed[name].values, level) for name in names}
    of_nodes = [name for name in names if "node" in drawn[name].dims]
    of_whole = [name for name in names if name not in of_nodes]
    by_node = np.swapaxes(np.array([rows[name] for name in of_nodes], ndmin=3), 0, 1)
    index = pd.MultiIndex.from_product([network.labels, of_nodes], names=["node", "measure"])
    nodes = as_table(by_node, index)
    whole = as_table([rows[name] for name in of_whole], pd.Index(of_whole, name="measure"))
    return Intervals(nodes, whole, drawn, question, level, network)


def as_names(names: str | Sequence[str] | None) -> list[str] | None:
    """One name or several as a list without repeats. None, which asks for the default, stays."""
    if names is None:
        return None
    if not (unique := list(dict.fromkeys([names] if isinstance(names, str) else names))):
        raise ValueError("The list of names is empty. Give at least one, or None for the default.")
    return unique


def require_fit(result: Fit) -> Fit:
    """Refuse anything but a fitted model."""
    if not isinstance(result, Fit):
        raise TypeError(
            f"Expected a fitted model, not {type(result).__name__}. Call fit(graph, formula) first."
        )
    return result


def require_room(draws: int, network: Network, least: int = 1) -> None:
    """Refuse too few draws, or more than there is memory to keep the node measures of."""
    require_count("draws", draws)
    if draws < least:
        raise ValueError(f"A check needs at least {least} draws to find a fault, not {draws}.")
    if draws * network.size > MAX_NODE_DRAWS:
        raise ValueError(
            f"The limit for {network.size:,} nodes is {MAX_NODE_DRAWS // network.size:,} draws, "
            f"not {draws:,}. A few thousand are enough for 95% intervals."
        )
