"""The Bayesian fit of any formula. The terms decide which engine does the work."""

import networkx as nx
import numpy as np
import xarray as xr

from ..formula.specification import specify
from ..network import Seed
from .priors import Prior, validate_prior
from .reporting import ErrorRates
from .result import Fit, require_count

DEFAULT_DRAWS = 1000
# Four shorter chains could hardly hold the effective draws that convergence needs.
MIN_DRAWS = 100


def fit(
    graph: nx.Graph,
    formula: str,
    *,
    prior: Prior = None,
    draws: int = DEFAULT_DRAWS,
    diagonal: bool = False,
    false_positive: float = 0.0,
    false_negative: float = 0.0,
    seed: Seed = None,
) -> Fit:
    """Fit a Bayesian model to a network.

    Sampling goes on until R-hat is at most 1.01 and the effective sample size at least 400,
    with under 1% of draws divergent. Unobserved pairs are taken as missing at random.

    Parameters
    ----------
    graph
        The network.
    formula
        Terms joined by ``+``, as in R's ergm. `search_terms` lists them.
    prior
        By default, normal priors that are weakly informative on the scale of each term.
        A number gives independent normals with that standard deviation, and ``"wishart"``
        the normal-Wishart prior of Nemmers, Narayan and Banerjee (2019).
    draws
        The least number of draws in each of four chains.
    diagonal
        Count each node's missing tie to itself as data, as that paper does.
    false_positive, false_negative
        The chance that a non-tie was reported as a tie, and that a tie went unreported.
    seed
        Fixes the result.

    Returns
    -------
    Fit
        The result, with ``summary``, ``replicate``, ``reconstruct`` and ``tie_probability``.

    Raises
    ------
    ConvergenceError
        If the chains have not converged when the budget is spent.

    Examples
    --------
    >>> from sna_helpers import load
    >>> result = fit(load("websites"), 'edges + nodematch("country")', seed=1)
    >>> list(result.summary().index)
    ['edges', 'nodematch.country']
    """
    specification = specify(graph, formula)
    validate_prior(prior)
    require_count("draws", draws)
    draws = max(draws, MIN_DRAWS)
    errors = ErrorRates(false_positive, false_negative)
    rng = np.random.default_rng(seed)
    if diagonal and (specification.dependent or specification.actor_effects):
        raise ValueError("diagonal=True is only for formulas of pair-independent covariates.")

    # Each engine is imported when it is needed, as PyMC and numba are slow to load.
    if not specification.pairs_are_independent:
        if errors:
            raise ValueError(
                "Error rates need a model whose pairs are independent. For clustering, "
                "use euclidean(d=2) in place of terms such as gwesp."
            )
        from .ergm import fit_posterior

        return fit_posterior(specification, prior=prior, draws=draws, rng=rng)
    if specification.has_mutual or specification.actor_effects:
        from .actor import fit_actor

        return fit_actor(specification, prior=prior, draws=draws, errors=errors, rng=rng)
    from .logistic import fit_logistic

    return fit_logistic(
        specification, prior=prior, draws=draws, diagonal=diagonal, errors=errors, rng=rng
    )


def prior_predictive(
    graph: nx.Graph, formula: str, draws: int = 1000, *, prior: Prior = None, seed: Seed = None
) -> xr.DataArray:
    """Draw networks from a model before it has seen any tie, to see what its prior believes.

    Parameters
    ----------
    graph
        Gives the nodes and their attributes. Its ties are not used.
    formula, prior
        As in `fit`. The pairs must be independent: covariates, ``mutual`` and actor effects.
    draws
        The number of networks. Each has its own draw of the parameters.
    seed
        Fixes the result.

    Returns
    -------
    xarray.DataArray
        The networks, with dimensions ``draw``, ``sender`` and ``receiver``.

    Examples
    --------
    >>> from sna_helpers import load
    >>> prior_predictive(load("websites"), "edges", 200, seed=1).shape
    (200, 18, 18)
    """
    specification = specify(graph, formula)
    validate_prior(prior)
    require_count("draws", draws)
    if not specification.pairs_are_independent:
        raise ValueError(
            "prior_predictive needs a model whose pairs are independent. For terms such as gwesp, "
            "try coefficients of your own in simulate(graph, formula, coefficients, draws)."
        )
    rng = np.random.default_rng(seed)
    unfitted: Fit
    if specification.has_mutual or specification.actor_effects:
        from . import actor

        unfitted = actor.prior_fit(specification, prior=prior, draws=draws, rng=rng)
    else:
        from . import logistic

        unfitted = logistic.prior_fit(specification, prior=prior, draws=draws, rng=rng)
    return unfitted.replicate(draws, seed=rng)
