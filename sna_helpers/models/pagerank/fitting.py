"""Fit a Dirichlet model, and draw ranks and networks from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import logit, softmax

from ...errors import listing, unknown
from ...formula.design import Design, pool, refuse_collinear
from ...formula.specification import Specification, specify
from ...network import Network, Seed
from ...progress import counted
from ..convergence import CHAINS
from ..priors import DEFAULT_SD, validate_prior
from ..result import TAILS, Fit, Question, as_idata, require_count, stack_sizes
from .likelihood import Cells
from .sampler import sample
from .transitions import draw_transitions, stationary_distributions

MAX_NODES = 500
MAX_COEFFICIENTS = 40


@dataclass(kw_only=True, eq=False, repr=False)
class PageRankFit(Fit):
    """A fitted Dirichlet model. Its one measure is the undamped ``pagerank``."""

    covariates: np.ndarray
    kind_of_pair: np.ndarray
    """Each pair's row of `covariates`."""
    as_printed: bool

    @property
    def question(self) -> Question:
        """Each row of the transition matrix belongs to one node, and learns from its ties."""
        return Question.THESE_ACTORS

    def transitions(self, draws: int = 1000, *, seed: Seed = None) -> xr.DataArray:
        """Draw transition matrices from the posterior, as a (draw, sender, receiver) array."""
        require_count("draws", draws)
        stacks = self._transition_stacks(draws, np.random.default_rng(seed))
        return self.network.label(np.concatenate(list(stacks))).rename("transition")

    def stacks(
        self, draws: int, rng: np.random.Generator, reconstruct: bool = False
    ) -> Iterator[np.ndarray]:
        """Networks in which each transition probability is the chance of a tie."""
        network = self.network
        redrawn = network.unobserved if reconstruct else ~np.eye(network.size, dtype=bool)
        for transitions in self._transition_stacks(draws, rng):
            fresh = rng.random(transitions.shape) < transitions
            yield np.where(redrawn, fresh, network.ties).astype(np.int8)

    def measure_draws(
        self, measures: Sequence[str] | None, draws: int, seed: Seed, reconstruct: bool = False
    ) -> xr.Dataset:
        """The stationary distribution of each sampled transition matrix."""
        if reconstruct:
            return super().measure_draws(measures, draws, seed, reconstruct)
        require_count("draws", draws)
        for measure in [measures] if isinstance(measures, str) else measures or ():
            if measure != "pagerank":
                raise unknown("measure of a Dirichlet model", measure, ["pagerank"])
        stacks = self._transition_stacks(draws, np.random.default_rng(seed))
        ranks = [stationary_distributions(s) for s in counted(stacks, "Drawing ranks", draws)]
        variables = {"pagerank": (("draw", "node"), np.concatenate(ranks))}
        return xr.Dataset(variables, coords={"node": self.network.labels.to_numpy()})

    def observed_measures(self, measures: Sequence[str] | None) -> xr.Dataset:
        """The usual PageRank, damped at 0.85: undamped, most observed networks have none."""
        return super().observed_measures(measures or ["pagerank"])

    def tie_log_odds(self, sender: int, receiver: int, change: pd.Series) -> np.ndarray:
        """Of the transition probability, which in this model is also the tie's."""
        stacks = self._transition_stacks(1000, np.random.default_rng(0))
        chances = np.concatenate([stack[:, sender, receiver].copy() for stack in stacks])
        return logit(np.quantile(chances, (0.5, *TAILS)))

    def _transition_stacks(self, draws: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
        posterior = self.coefficient_draws().to_numpy()
        for size in stack_sizes(self.network, draws):
            scores = (rng.choice(posterior, size) @ self.covariates.T)[:, self.kind_of_pair]
            scores[:, ~_possible_moves(self.network, self.as_printed)] = -np.inf
            yield draw_transitions(softmax(scores, axis=2), self.network, self.as_printed, rng)


def fit_pagerank(
    graph: nx.Graph,
    formula: str,
    *,
    prior: float | None = None,
    draws: int = 1000,
    as_printed: bool = False,
    seed: Seed = None,
) -> PageRankFit:
    """Fit a Dirichlet model of the transition matrix behind PageRank.

    These are Models 4 and 5 of Nemmers, Narayan and Banerjee (2019). Each node's row of
    transition probabilities is Dirichlet, with weights that depend on the formula, and each
    probability is also the chance of that tie. The model therefore expects one tie a node:
    use it for ranks, and `fit` for anything else.

    Parameters
    ----------
    graph
        A directed network of 3 to 500 nodes.
    formula
        Pair-independent terms, with at most 40 coefficients. Terms that are the same for all
        of a sender's receivers, such as ``edges``, cancel and are dropped.
    prior
        The standard deviation of independent normal priors. The default is weakly
        informative on the scale of each term.
    draws
        The least number of draws in each of four chains.
    as_printed
        Follow the paper's equations (3) and (4): a node may link to itself, and the first
        node is a reference, so that the answer depends on the order of the nodes.
    seed
        Fixes the result.

    Returns
    -------
    Fit
        Its `intervals` are of each sampled matrix's stationary distribution, undamped, beside
        the observed network's usual PageRank. ``transitions(draws)`` gives the matrices.

    Examples
    --------
    >>> from sna_helpers import load
    >>> result = fit_pagerank(load("websites"), 'nodeifactor("country")', seed=1)
    >>> list(result.summary().index)
    ['nodeifactor.country.US']
    """
    specification = specify(graph, formula)
    _validate(specification, prior)
    require_count("draws", draws)
    network = specification.network
    dropped = [] if as_printed else _row_constant(specification)
    kept = tuple(term for term in specification.covariates if term.name not in dropped)
    specification = replace(specification, terms=kept)
    covariates, kind_of_pair = _kinds(pool(specification, diagonal=as_printed), as_printed)
    cells = _cells(network, covariates, kind_of_pair, as_printed)
    scales = _scales(cells, specification.names)
    prior_sd = DEFAULT_SD / scales if prior is None else np.full(len(kept), float(prior))

    chains = np.empty((CHAINS, draws, 0))
    if kept:
        chains = sample(cells, prior_sd, specification.names, draws, np.random.default_rng(seed))
    note = f"Dropped, being the same along each row, where they cancel: {listing(dropped)}."
    return PageRankFit(
        specification=specification,
        method="elliptical slice sampling, with the transition matrix integrated out",
        idata=as_idata(chains, specification.names),
        notes=(note,) if dropped else (),
        covariates=covariates,
        kind_of_pair=kind_of_pair,
        as_printed=as_printed,
    )


def _validate(specification: Specification, prior: float | None) -> None:
    network = specification.network
    if not network.directed:
        raise ValueError(
            "fit_pagerank models the ties that each node sends, so it needs a directed network. "
            "For PageRank intervals in an undirected one, use uncertainty(graph)."
        )
    if not 3 <= network.size <= MAX_NODES:
        raise ValueError(
            f"fit_pagerank takes 3 to {MAX_NODES} nodes, not {network.size:,}. "
            "node_measures gives PageRank without intervals."
        )
    if specification.dependent or specification.actor_effects:
        raise ValueError(
            "fit_pagerank takes only pair-independent covariates, such as nodeifactor or "
            "nodematch. Use fit for a formula with other terms."
        )
    if len(specification.names) > MAX_COEFFICIENTS:
        raise ValueError(
            f"fit_pagerank takes at most {MAX_COEFFICIENTS} coefficients, not "
            f"{len(specification.names)}. For an effect of each node, use fit with rreceiver."
        )
    validate_prior(prior, wishart=False)


def _row_constant(specification: Specification) -> list[str]:
    network = specification.network
    return [
        covariate.name
        for covariate in specification.covariates
        if not np.ptp(covariate.value(*network.pairs()).reshape(network.size, -1), axis=1).any()
    ]


def _possible_moves(network: Network, as_printed: bool) -> np.ndarray:
    return as_printed | ~np.eye(network.size, dtype=bool)


def _kinds(design: Design, as_printed: bool) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of covariates, and each pair's. The reference node's are all 0."""
    if not as_printed:
        return design.rows, design.row_of_pair
    kind_of_pair = design.row_of_pair.copy()
    kind_of_pair[:, 0] = len(design.rows)
    return np.vstack([design.rows, np.zeros(len(design.names))]), kind_of_pair


def _cells(
    network: Network, covariates: np.ndarray, kind_of_pair: np.ndarray, as_printed: bool
) -> Cells:
    pairs = np.nonzero(_possible_moves(network, as_printed))
    keys, cell = np.unique(pairs[0] * len(covariates) + kind_of_pair[pairs], return_inverse=True)
    sender, kind = np.divmod(keys, len(covariates))
    return Cells(
        covariates,
        kind,
        start=np.searchsorted(sender, np.arange(network.size + 1)),
        receivers=np.bincount(cell),
        ties=np.bincount(cell, network.ties[pairs]),
        non_ties=np.bincount(cell, ~(network.ties | network.unobserved)[pairs]),
    )


def _scales(cells: Cells, names: list[str]) -> np.ndarray:
    """Each covariate's step from 0 to 1, or two standard deviations of it within rows.

    What varies between rows cancels, so the scales of `priors` would be too large here.
    """
    values, starts = cells.covariates[cells.kind], cells.start[:-1]
    shares = cells.receivers / cells.receivers[: cells.start[1]].sum()
    means = np.add.reduceat(shares[:, None] * values, starts)
    centred = values - means.repeat(np.diff(cells.start), axis=0)
    refuse_collinear(centred, names)
    is_binary = np.array([len(np.unique(column)) == 2 for column in values.T], dtype=bool)
    return np.where(
        is_binary, np.ptp(values, axis=0), 2 * np.sqrt(shares @ centred**2 / len(starts))
    )
