"""Pseudo-likelihood: a logistic regression of each tie on its change statistics."""

from dataclasses import replace
from itertools import chain

import numpy as np

from ..ergm.model import Model
from ..errors import ConvergenceError
from ..formula.design import refuse_collinear
from ..kinds import sort_into_kinds
from .estimate import Estimate
from .exact import fit_logistic

FIRST_DECAY = 0.5
GREATEST_DECAY = 6.0


def change_table(model: Model, jacobian: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct rows of change statistics times `jacobian`, and the ties and trials of each.

    Unobserved pairs are no trials, but count as non-ties in the change statistics of others.
    """
    network, design = model.network, model.design
    i, j = network.pairs()
    seen = ~network.unobserved[i, j]
    i, j = i[seen], j[seen]
    dependent = np.flatnonzero(jacobian[model.is_dependent].any(axis=0))
    changes = (model.changes(jacobian[:, column], i, j).round(9) for column in dependent)
    row, example = sort_into_kinds(chain([design.row_of_pair[i, j]], changes))
    trials = np.bincount(row)
    ties = np.bincount(row[network.ties[i, j]], minlength=len(trials))

    i, j = i[example], j[example]
    table = design.rows[design.row_of_pair[i, j]] @ jacobian[~model.is_dependent]
    for column in dependent:
        table[:, column] = model.changes(jacobian[:, column], i, j).round(12)
    return table, ties, trials


def fit_pseudo(model: Model) -> Estimate:
    """The maximum of the pseudo-likelihood, with the logistic regression's own information."""
    coefficients = first_guess(model)
    strengths = np.array([place for _, place, _ in model.curved], dtype=int)
    decays = strengths + 1
    coefficients[strengths] = 1
    for _ in range(100):
        # A curved term is nearly linear close to a decay, where the regression gives the way on.
        table, ties, trials = change_table(model, model.jacobian(coefficients))
        refuse_collinear(table, model.names)
        estimate = fit_logistic(table, ties, trials, model.names)
        steps = estimate.coefficients[decays].clip(-0.5, 0.5)
        moved = estimate.coefficients.copy()
        moved[decays] = coefficients[decays] + 0.7 * steps
        coefficients = moved
        if np.abs(steps).max(initial=0) < 1e-6:
            return replace(estimate, coefficients=coefficients)
        if not ((coefficients[decays] >= 0) & (coefficients[decays] <= GREATEST_DECAY)).all():
            break
    name = model.curved[0][0].name.partition(".")[0]
    raise ConvergenceError(
        f"The pseudo-likelihood has no maximum at a decay between 0 and {GREATEST_DECAY:g}. "
        f"Fix the decay, as in {name}(0.5, fixed=TRUE)."
    )


def first_guess(model: Model) -> np.ndarray:
    """Coefficients of 0, and decays that suit most networks."""
    coefficients = np.zeros(len(model.names))
    for _, place, _ in model.curved:
        coefficients[place + 1] = FIRST_DECAY
    return coefficients
