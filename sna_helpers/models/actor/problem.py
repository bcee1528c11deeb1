"""From a network and a formula to the arrays that the compiled density reads."""

from dataclasses import replace

import numpy as np

from ...formula.design import Design
from ...formula.specification import Specification
from ...kinds import sort_into_kinds
from ..priors import NormalPrior
from ..reporting import ErrorRates
from ..whitening import whiten
from .density import Problem
from .likelihood import by_lap, evidence_by_lap
from .traits import ENDS, Traits


def pose(
    specification: Specification,
    design: Design,
    prior: NormalPrior,
    traits: Traits,
    errors: ErrorRates,
) -> Problem:
    """Lay out everything that stays the same from one draw to the next."""
    network = specification.network
    if_absent, if_present = errors.likelihood(network)
    evidence = if_present / (if_absent + if_present)
    if traits.scales:
        evidence = evidence_by_lap(evidence, network.directed)
        row_of_pair, counts = by_lap(design.row_of_pair), np.empty(0)
    else:
        evidence, row_of_pair, counts = _kinds_of_pair(evidence, design.row_of_pair)

    is_mutual = np.array(specification.names) == "mutual"
    rows = np.zeros((len(design.rows), len(is_mutual)))
    rows[:, ~is_mutual] = design.rows
    mode, stretch = whiten(replace(design, rows=rows), prior, errors)
    return Problem(
        evidence=np.ascontiguousarray(evidence),
        row_of_pair=np.ascontiguousarray(row_of_pair, dtype=np.uint32),
        counts=counts.astype(float),
        nodes=network.size if traits.scales else 0,
        directed=network.directed,
        columns=np.vstack([rows, is_mutual]).T.copy(),
        origin=prior.mean + prior.root @ mode,
        axes=(prior.root @ np.linalg.inv(stretch)).T.copy(),
        intercept=intercept(rows),
        prior_mean=prior.mean,
        prior_whitener=np.linalg.inv(prior.root).T.copy(),
        ends=np.array([ENDS[effect] for effect in traits.effects]).reshape(-1, 2),
        sd_of_row=traits.sd_of_row,
        scales=np.array(list(traits.scales.values())),
    )


def intercept(rows: np.ndarray) -> np.ndarray:
    """The coefficients that come nearest to giving every row a log-odds of 1."""
    lengths = np.linalg.norm(rows, axis=0)
    lengths[lengths == 0] = 1
    return np.linalg.lstsq(rows / lengths, np.ones(len(rows)))[0] / lengths


def _kinds_of_pair(evidence: np.ndarray, row_of_pair: np.ndarray) -> tuple[np.ndarray, ...]:
    """Pool the pairs whose two ties have the same covariates and the same evidence."""
    i, j = np.triu_indices(len(evidence), 1)
    labels = (matrix[way] for matrix in (row_of_pair, evidence) for way in [(i, j), (j, i)])
    kind, example = sort_into_kinds(labels)
    both_ways = np.array([[i[example], j[example]]]), np.array([[j[example], i[example]]])
    return evidence[both_ways], row_of_pair[both_ways], np.bincount(kind)
