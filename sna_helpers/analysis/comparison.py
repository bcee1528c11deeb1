"""Which of several models of one network would best predict ties that it has not seen."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from scipy.special import logsumexp

from ..models.pair_fit import PairFit
from ..models.result import Fit
from ..progress import counted

MAX_PARETO_K = 0.7
NEGLIGIBLE_VARIANCE = 1e-12


def compare(results: Mapping[Any, Fit]) -> pd.DataFrame:
    """Score fits of the same network. Lower is better, and the best fit comes first.

    Bayesian fits whose pairs are independent get WAIC and leave-one-out cross-validation (LOO),
    both as -2 times a log predictive density. An observation is one possible tie; if any model
    holds ``mutual``, it is the two ties of a pair, for all of the models. Unobserved pairs are
    not scored. Fits from `fit_mle` get AIC and BIC.

    Parameters
    ----------
    results
        The fits, by name.

    Returns
    -------
    pandas.DataFrame
        A row a fit. For Bayesian fits: ``waic`` and ``loo``; their effective numbers of
        parameters, ``p_waic`` and ``p_loo``; the ``difference`` in LOO from the best fit, with
        its standard error ``difference_se``; and the number of observations too influential for
        either score to be trusted (Pareto k above 0.7), ``unreliable``. For the others:
        ``loglik`` and its Monte Carlo error ``loglik_error``; ``parameters``, ``aic``, ``bic``
        and the ``difference`` in AIC.

    Examples
    --------
    >>> from sna_helpers import fit, load
    >>> formulas = {"density": "edges", "country": 'edges + nodematch("country")'}
    >>> fits = {name: fit(load("websites"), text, seed=1) for name, text in formulas.items()}
    >>> list(compare(fits).index)
    ['country', 'density']
    """
    is_named = isinstance(results, Mapping) and len(results) > 0
    if not is_named or not all(isinstance(result, Fit) for result in results.values()):
        raise TypeError('compare takes fits by name, as in compare({"small": one, "large": two}).')
    _require_same_observations(results)
    names = pd.Index(list(results), name="model", tupleize_cols=False)
    # The class is asked, as asking the fit would set off the work of computing its AIC.
    by_likelihood = [name for name, result in results.items() if hasattr(type(result), "aic")]
    if len(by_likelihood) == len(results):
        table = _information_criteria(list(results.values()))
    elif by_likelihood:
        raise ValueError(
            f"{by_likelihood[0]!r} is from fit_mle and has an AIC, which cannot be set beside the "
            "WAIC of a Bayesian fit. Fit all of the models with fit, or all with fit_mle."
        )
    else:
        table = _predictive_scores([_scorable(name, result) for name, result in results.items()])
    return table.set_axis(names).sort_values("difference", kind="stable")


def _require_same_observations(results: Mapping[Any, Fit]) -> None:
    (first_name, first), *others = results.items()
    for name, other in others:
        one, two = first.network, other.network
        agreements = {
            "direction": one.directed == two.directed,
            "nodes, or the order of them": one.labels.equals(two.labels),
            "unobserved pairs": np.array_equal(one.unobserved, two.unobserved),
            "ties": np.array_equal(one.ties, two.ties),
            "use of diagonal=True": _counts_diagonal(first) == _counts_diagonal(other),
        }
        for what, agrees in agreements.items():
            if not agrees:
                raise ValueError(
                    f"{first_name!r} and {name!r} do not score the same observations: they differ "
                    f"in their {what}. Fit every model to one graph, in the same way."
                )


def _counts_diagonal(result: Fit) -> bool:
    return isinstance(result, PairFit) and result.diagonal


def _scorable(name: Hashable, result: Fit) -> PairFit:
    if not isinstance(result, PairFit):
        raise ValueError(
            f"WAIC and LOO need a likelihood that splits into pairs, and {name!r} has none. "
            "Compare ERGMs by fitting them with fit_mle, or judge each model with check."
        )
    return result


def _information_criteria(results: list[Any]) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "loglik": result.loglik,
            "loglik_error": result.loglik_error,
            "parameters": result.parameters,
            "aic": result.aic,
            "bic": result.bic,
        }
        for result in results
    )
    return table.assign(difference=table["aic"] - table["aic"].min())


def _predictive_scores(results: list[PairFit]) -> pd.DataFrame:
    both_ways = any(result.specification.has_mutual for result in results)
    scores = [_score_observations(result, both_ways) for result in results]
    table = pd.DataFrame([score.sum() for score in scores])
    best = scores[np.argmin(table["loo"])]
    gaps = np.array([score["loo"] - best["loo"] for score in scores])
    table.insert(4, "difference", gaps.sum(axis=1))
    table.insert(5, "difference_se", np.sqrt(len(best)) * gaps.std(axis=1))
    return table.astype({"unreliable": int})


def _score_observations(result: PairFit, both_ways: bool) -> pd.DataFrame:
    """A row an observation, holding its share of each score."""
    pointwise = result.pointwise(both_ways)
    kinds = pointwise.kind_of_observation
    if len(kinds) == 0:
        raise ValueError("No pair was observed, so there is nothing to score.")
    blocks = counted(pointwise.blocks, "Scoring pairs", kinds.max() + 1)
    parts = [_score_rows(block) for block in blocks]
    return pd.concat(parts).iloc[kinds].reset_index(drop=True)


def _score_rows(log_likelihood: np.ndarray) -> pd.DataFrame:
    """WAIC and LOO from an (observation, draw) array."""
    observations, draws = log_likelihood.shape
    fitted = logsumexp(log_likelihood, axis=1) - np.log(draws)
    variance = log_likelihood.var(axis=1, ddof=1)

    # An observation on which all draws agree cannot move the posterior, and has no tail to smooth.
    left_out, pareto_k = fitted.copy(), np.zeros(observations)
    if (varies := variance > NEGLIGIBLE_VARIANCE).any():
        log_weights, pareto_k[varies] = array_stats.psislw(log_likelihood[varies])
        left_out[varies] = logsumexp(log_weights + log_likelihood[varies], axis=1)
    return pd.DataFrame(
        {
            "waic": -2 * (fitted - variance),
            "p_waic": variance,
            "loo": -2 * left_out,
            "p_loo": fitted - left_out,
            "unreliable": pareto_k > MAX_PARETO_K,
        }
    )
