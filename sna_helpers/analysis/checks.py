"""Goodness of fit: could the model have made the network that was seen?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..errors import unknown
from ..measures import Stack
from ..models.result import Fit
from ..network import Seed
from . import surprise, verdict
from .intervals import as_names, require_fit, require_room
from .statistics import FEATURES, Yardstick, default_statistics
from .summaries import as_table, summarise

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_DRAWS = 100


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """How a network compares with the replicates of a model."""

    table: pd.DataFrame
    """A row a statistic. One with many parts is summed up by how many are outside their intervals.

    ``p`` is the chance that a replicate is as unusual in that statistic. Where the model fails as
    a whole, ``failed`` marks each statistic whose own ``p`` is at most 0.05.
    """
    p: float
    """The share of replicates whose worst statistic is as unusual as the network's worst."""
    verdict: str
    """What failed and what to try, in paragraphs."""
    failed_measures: dict[str, str]
    """The node measures that the model does not reproduce, each with the reason and a remedy."""
    observed: dict[str, pd.Series]
    """The value of each statistic in the network, part by part."""
    draws: dict[str, pd.DataFrame]
    """The same in the replicates: a row a draw and a column a part."""

    @property
    def passed(self) -> bool:
        """Whether the network stands out among its replicates no more than chance allows."""
        return self.p > surprise.ALPHA

    def details(self, statistic: str) -> pd.DataFrame:
        """One statistic part by part: the observed value, and the replicates' 95% interval."""
        if statistic not in self.draws:
            raise unknown("checked statistic", statistic, self.draws)
        return _details(self.observed[statistic], self.draws[statistic])

    def plot(
        self,
        statistics: str | Sequence[str] | None = None,
        *,
        label: str = "replicates",
        beside: "Mapping[str, Check] | None" = None,
        color: str | Sequence[str] | Mapping[str, str] | None = None,
        figure: "Figure | None" = None,
    ) -> "Figure":
        """Draw a panel a statistic, with the replicates in colour and the network in black.

        Parameters
        ----------
        statistics
            Which to draw. By default all that were checked, apart from those of single nodes.
        label
            What the legend calls this model.
        beside
            Checks of other models of the same network, by name, to draw in the same panels.
        color
            A colour for each model, as a list that starts with this one, or by name.
        figure
            An empty figure to draw in. By default, a new one of a size that fits.
        """
        from .plots import plot_checks

        whole = [name for name in self.draws if FEATURES[name].parts != "nodes"]
        names = as_names(statistics) or whole or list(self.draws)
        return plot_checks({label: self, **(beside or {})}, names, color, figure)

    def __repr__(self) -> str:
        return "\n".join(
            fill(line, 79, break_on_hyphens=False) for line in self.verdict.split("\n")
        )

    def _repr_html_(self) -> str:
        paragraphs = "".join(f"<p>{escape(text)}</p>" for text in self.verdict.split("\n\n"))
        return f"<blockquote>{paragraphs}</blockquote>"


def check(
    result: Fit,
    statistics: str | Sequence[str] | None = None,
    *,
    draws: int = 1000,
    seed: Seed = None,
) -> Check:
    """Compare a network with replicates from a fitted model, and say what the model misses.

    Among many statistics some stray from their intervals by chance. So each replicate takes the
    same tests, and the model fails only if the network's worst result is worse than that of 95%
    of replicates. Every statistic outside its interval is then reported as failed. A true model
    fails less than once in twenty, as it was fitted to the network that it is tested on.

    Like is compared with like: replicates are misreported at the fit's error rates, and pairs
    that were not observed count as empty in the replicates and in the network.

    Parameters
    ----------
    result
        What `fit`, `fit_mle` or `fit_pagerank` returned.
    statistics
        Any of those below. The default takes some of each kind.

        - A name from `graph_measures`, or ``<node measure>_spread``, its standard deviation.
        - ``degree_distribution``, ``indegree_distribution``, ``outdegree_distribution``.
        - ``shared_partners``: the ties i -> j, by their number of paths i -> k -> j.
        - ``distances``: the pairs, by their distance.
        - ``model``: the statistics of the formula, but for terms whose decay is estimated.
        - A name from `node_measures`: are more nodes outside their intervals, or further
          outside, than chance allows?
    draws
        The number of replicates, at least 100.
    seed
        Fixes the result.

    Returns
    -------
    Check
        With ``passed``, a ``verdict`` in words, a ``table``, ``details`` and ``plot``.

    Examples
    --------
    >>> from sna_helpers import fit, load
    >>> result = fit(load("websites"), 'edges + nodematch("country")', seed=1)
    >>> check(result, ["density", "indegree_centralization"], seed=1).table["failed"].tolist()
    [False, True]
    """
    network = require_fit(result).network
    require_room(draws, network, MIN_DRAWS)
    names = as_names(statistics) or default_statistics(network.directed)
    for name in names:
        if name not in FEATURES:
            raise unknown("statistic", name, FEATURES)

    rng = np.random.default_rng(seed)
    replicates = (Stack(ties, network.directed) for ties in result.shown_stacks(draws, rng))
    return check_against(result, replicates, names, rng)


def check_against(
    result: Fit, replicates: Iterable[Stack], names: list[str], rng: np.random.Generator
) -> Check:
    """`check`, with replicates that the caller draws."""
    pools = _pools(result, replicates, names, rng)
    observed = {name: pool.iloc[0].rename("observed") for name, pool in pools.items()}
    drawn = {name: pool.iloc[1:].reset_index(drop=True) for name, pool in pools.items()}
    table, p = _test(pools)
    failures = {
        name: _details(observed[name], drawn[name]) for name in table.index[table["failed"]]
    }
    return Check(
        table,
        p,
        verdict.write(table, failures, result.specification, len(drawn[names[0]])),
        verdict.failed_measures(failures, result.specification),
        observed,
        drawn,
    )


def _pools(
    result: Fit, replicates: Iterable[Stack], names: list[str], rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """Each statistic of the observed network, in the first row, and of replicated reports."""
    network, yardstick = result.network, Yardstick(result.specification, names)
    chunks = [yardstick.compute(Stack(network.ties[None], network.directed))]
    for stack in replicates:
        reports = result.as_reported(stack.ties, rng) & ~network.unobserved
        # Where the reports are the replicates, measures that the stack has worked out still hold.
        is_same = np.array_equal(reports, stack.ties)
        chunks.append(yardstick.compute(stack if is_same else Stack(reports, network.directed)))
    return {name: yardstick.label(name, np.vstack([c.pop(name) for c in chunks])) for name in names}


def _test(pools: dict[str, pd.DataFrame]) -> tuple[pd.DataFrame, float]:
    """Test every statistic of every network. Return the first network's table and overall p."""
    shown, p, distance = [], [], []
    for name, pool in pools.items():
        values = pool.to_numpy(dtype=float)
        by_part = surprise.two_sided_p(values)
        if FEATURES[name].parts:
            total = surprise.total_surprise(by_part)
            shown.append((by_part <= surprise.ALPHA).sum(axis=1))
            p.append(surprise.share_at_least(total))
            distance.append(surprise.standard_distance(total))
        else:
            shown.append(values[:, 0])
            p.append(by_part[:, 0])
            distance.append(surprise.standard_distance(values[:, 0]))
    summed_up, index = np.column_stack(shown), pd.Index(list(pools), name="statistic")
    table = as_table(summarise(summed_up[1:], summed_up[0]), index).drop(columns="undefined")
    table.insert(0, "compares", [_compares(name, pool) for name, pool in pools.items()])
    overall = surprise.overall_p(np.column_stack(p), np.column_stack(distance))
    table["p"] = [
        column[0] if _is_defined(pool) else np.nan
        for column, pool in zip(p, pools.values(), strict=True)
    ]
    table["failed"] = (table["p"] <= surprise.ALPHA) & (overall <= surprise.ALPHA)
    return table, overall


def _is_defined(pool: pd.DataFrame) -> bool:
    defined = pool.notna().any(axis=1).to_numpy()
    return defined[0] and defined[1:].any()


def _compares(name: str, pool: pd.DataFrame) -> str:
    parts = FEATURES[name].parts
    return f"{parts} outside, of {pool.shape[1]}" if parts else "value"


def _details(observed: pd.Series, draws: pd.DataFrame) -> pd.DataFrame:
    return as_table(summarise(draws.to_numpy(dtype=float), observed.to_numpy()), draws.columns)
