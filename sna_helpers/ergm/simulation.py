"""Draw whole networks from an ERGM, far enough apart along a chain to pass for independent."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

import networkx as nx
import numpy as np
import pandas as pd
import xarray as xr
from arviz_stats.base import array_stats
from scipy.special import entr

from ..errors import ConvergenceError, listing, unknown
from ..formula.specification import specify
from ..models.result import collect, require_count, stack_sizes
from ..network import Seed
from ..progress import counted
from .model import CERTAIN, Model
from .sampler import Sampler
from .statistic import PAIRS, TIES

PILOT_DRAWS = 150
LONGEST_PILOT = 1_000_000_000


def simulate(
    graph: nx.Graph,
    formula: str,
    coefficients: Sequence[float] | Mapping[str, float] | pd.Series,
    draws: int = 1,
    *,
    seed: Seed = None,
) -> xr.DataArray:
    """Draw networks from an ERGM whose coefficients are given.

    A Markov chain starts at `graph` and runs until its statistics settle. The draws are then
    spaced by the time that it takes to forget them. A degenerate model is simulated as it is,
    so its networks may be nearly empty or nearly full.

    Parameters
    ----------
    graph
        Supplies the nodes, their attributes and the direction.
    formula
        Terms joined by ``+``, as in R's ergm.
    coefficients
        In the order of the formula, or by name. Minus infinity forbids what a term counts.
    draws
        The number of networks.
    seed
        Fixes the result.

    Returns
    -------
    xarray.DataArray
        Ties, with dimensions (draw, sender, receiver).

    Examples
    --------
    >>> from sna_helpers import load
    >>> simulate(load("sampson"), "edges + mutual", [-1.8, 2.3], draws=5, seed=1).shape
    (5, 18, 18)
    """
    require_count("draws", draws)
    model = Model(specify(graph, formula))
    values = _in_order(coefficients, model)
    stacks = draw_stacks(model, values[None], draws, np.random.default_rng(seed))
    return collect(model.network, counted(stacks, "Drawing networks", draws), draws)


def draw_stacks(
    model: Model,
    coefficients: np.ndarray,
    draws: int,
    rng: np.random.Generator,
    reconstruct: bool = False,
) -> Iterator[np.ndarray]:
    """Yield `draws` networks in stacks. Each takes one row of `coefficients`, in random order."""
    sampler = Sampler(model, rng, conditional=reconstruct)
    spacing = settle(sampler, centre := coefficients.mean(axis=0))
    if not reconstruct and (extreme := _outweighing(sampler, centre)) is not None:
        sampler.restart(extreme)
        spacing = settle(sampler, centre)
    may_stray = len(coefficients) > 1 and not sampler.has_strayed
    order = iter(np.resize(rng.permutation(len(coefficients)), draws))
    for size in stack_sizes(model.network, draws):
        stack = np.empty((size, *model.network.ties.shape), dtype=np.int8)
        for ties in stack:
            # A chain may never come back from a full or an empty network. If one row of
            # coefficients sent it there, the next must not inherit that.
            afresh = may_stray and sampler.has_strayed
            if afresh:
                sampler.restart()
            sampler.sample(coefficients[next(order)], 1, spacing * (4 if afresh else 1))
            ties[:] = sampler.networks()[0]
        yield stack


def settle(sampler: Sampler, coefficients: np.ndarray) -> int:
    """Run until the chain is steady, and return the proposals in which it forgets its past."""
    interval, jacobian = sampler.sweep, sampler.model.jacobian(coefficients)
    while interval * PILOT_DRAWS * _cost_of_proposal(sampler) <= LONGEST_PILOT:
        counts = sampler.sample(coefficients, PILOT_DRAWS, interval) @ jacobian
        varying = counts[..., np.ptp(counts, axis=(0, 1)) > 1e-9 * np.abs(counts).max(axis=(0, 1))]
        effective = PILOT_DRAWS
        if varying.size:
            sizes = array_stats.ess(varying, chain_axis=0, draw_axis=1, method="mean")
            effective = min(effective, sizes.min())
        if effective >= PILOT_DRAWS / 4 and sampler.sweep <= 2 * interval:
            return ceil(2 * max(interval * PILOT_DRAWS / effective, 2 * sampler.sweep))
        interval = max(3 * interval, sampler.sweep)
    raise ConvergenceError(
        "The networks at these coefficients change too slowly, or have too many ties, to be "
        "drawn in reasonable time. If the model is degenerate, try smaller coefficients for its "
        "dependent terms."
    )


def _cost_of_proposal(sampler: Sampler) -> float:
    """Roughly, against that in a small network: each shared partner takes a pass along a row."""
    model, density = sampler.model, sampler.tie_counts.max() / sampler.pairs
    counts_partners = np.isin(model.censuses[:, 0], (TIES, PAIRS)).any()
    return 1 + counts_partners * (model.network.size * density) ** 2 / 600


def _outweighing(sampler: Sampler, coefficients: np.ndarray) -> np.ndarray | None:
    """The empty or the full network, if it outweighs all networks like the chain's put together.

    A chain can then look steady for ages, far from where the model has its probability.
    """
    model, density = sampler.model, sampler.tie_counts[0] / sampler.pairs
    if model.specification.pairs_are_independent:
        return None
    extremes, counts = model.extremes
    leads = (counts - model.count(sampler.networks())) @ model.natural(coefficients)
    log_number_alike = sampler.pairs * (entr(density) + entr(1 - density))
    return extremes[leads.argmax()] if leads.max() > log_number_alike + 5 else None


def _in_order(
    coefficients: Sequence[float] | Mapping[str, float] | pd.Series, model: Model
) -> np.ndarray:
    names = model.names
    if isinstance(coefficients, Mapping | pd.Series):
        given = dict(coefficients.items())
        for name in given.keys() - set(names):
            raise unknown("coefficient", name, names)
        coefficients = [given.get(name, np.nan) for name in names]
    values = np.atleast_1d(np.asarray(coefficients, dtype=float))
    if values.shape != (len(names),) or np.isnan(values).any():
        raise ValueError(f"Give one number for each of these {len(names)}: {listing(names)}.")
    for term, place, _ in model.curved:
        if not 0 <= values[place + 1] < np.inf:
            raise ValueError(f"{term.names[1]} must be finite, and 0 or more.")
    return np.nan_to_num(values, posinf=CERTAIN, neginf=-CERTAIN)
