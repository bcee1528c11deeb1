"""Maximise a likelihood that is a product over independent ties, or over independent pairs."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from ..errors import ConvergenceError
from ..formula.design import Design, refuse_collinear
from ..formula.specification import Specification
from ..kinds import sort_into_kinds
from .estimate import Estimate

# Columns: the tie out, the tie back, and both at once.
STATES_OF_TIE = np.array([[0.0], [1.0]])
STATES_OF_PAIR = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 1]])
NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Independent units (ties or pairs), with those that are alike pooled into one kind.

    A unit is in one of a few states. Each state switches on some of the unit's rows of
    `table`, and has odds exp(sum of those rows . coefficients).
    """

    table: np.ndarray
    """(row, coefficient)."""
    states: np.ndarray
    """(state, switch)."""
    rows: np.ndarray
    """(kind, switch): the row that each switch adds."""
    agrees: np.ndarray
    """(kind, state): whether the state agrees with what was seen."""
    counts: np.ndarray
    """(kind,): the number of units."""

    def weigh(self, coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood, and the states' probabilities before and after seeing the data."""
        log_odds = (self.table @ coefficients)[self.rows] @ self.states.T
        seen = np.where(self.agrees, log_odds, -np.inf)
        before, after = (np.logaddexp.reduce(x, axis=1, keepdims=True) for x in (log_odds, seen))
        loglik = float(self.counts @ (after - before)[:, 0])
        return loglik, np.exp(log_odds - before), np.exp(seen - after)

    def slopes(self, before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient of the log-likelihood, and the information (minus its curvature)."""
        size, switches = len(self.table), self.states.shape[1]
        gaps = (after - before) @ self.states * self.counts[:, None]
        gradient = np.bincount(self.rows.ravel(), gaps.ravel(), size) @ self.table
        lost = (self._covariance(before) - self._covariance(after)) * self.counts[:, None]
        cells = self.rows.repeat(switches, axis=1).ravel(), np.tile(self.rows, switches).ravel()
        between_rows = sparse.coo_array((lost.ravel(), cells), shape=(size, size))
        return gradient, self.table.T @ (between_rows @ self.table).reshape(self.table.shape)

    def _covariance(self, probability: np.ndarray) -> np.ndarray:
        def squares(switches: np.ndarray) -> np.ndarray:
            return (switches[:, :, None] * switches[:, None, :]).reshape(len(switches), -1)

        return probability @ squares(self.states) - squares(probability @ self.states)


def fit_exact(specification: Specification, design: Design) -> Estimate:
    """The maximum-likelihood estimate of a model of covariates and, perhaps, ``mutual``."""
    if not specification.has_mutual:
        return fit_logistic(design.rows, design.ties, design.trials, design.names)
    if not specification.network.is_complete:
        refuse_collinear(design.rows[design.trials > 0], design.names)
    network, place = specification.network, specification.names.index("mutual")
    table = np.insert(design.rows, place, 0, axis=1)
    table = np.vstack([table, np.eye(table.shape[1])[place]])

    i, j = np.triu_indices(network.size, 1)
    ways, state = [(i, j), (j, i)], network.ties + 2 * network.unobserved.astype(np.int8)
    kind, example = sort_into_kinds(m[way] for m in (design.row_of_pair, state) for way in ways)
    ends = np.column_stack([i[example], j[example]])
    rows, seen = (matrix[ends, ends[:, ::-1]] for matrix in (design.row_of_pair, state))
    agrees = ((seen[:, None] == STATES_OF_PAIR[:, :2]) | (seen[:, None] == 2)).all(axis=2)
    rows = np.column_stack([rows, np.full(len(rows), len(table) - 1)])
    return maximise(Outcomes(table, STATES_OF_PAIR, rows, agrees, np.bincount(kind)))


def fit_logistic(
    table: np.ndarray,
    ties: np.ndarray,
    trials: np.ndarray,
    names: list[str],
    precision: np.ndarray | None = None,
) -> Estimate:
    """Logistic regression of so many `ties` in so many `trials`, a row of `table` each."""
    if not trials.all():
        refuse_collinear(table[trials > 0], names)
    counts = np.column_stack([trials - ties, ties])
    rows, tied = np.nonzero(counts)
    agrees = np.column_stack([tied == 0, tied == 1])
    outcomes = Outcomes(table, STATES_OF_TIE, rows[:, None], agrees, counts[rows, tied])
    return maximise(outcomes, precision)


def maximise(outcomes: Outcomes, precision: np.ndarray | None = None) -> Estimate:
    """Newton's method. Where the maximum lies at infinity, it stops when little is left to gain.

    `precision` is that of a normal penalty around 0, which counts as part of the likelihood.
    """
    size = outcomes.table.shape[1]
    penalty = np.zeros((size, size)) if precision is None else precision

    def weigh(coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        loglik, before, after = outcomes.weigh(coefficients)
        return loglik - coefficients @ penalty @ coefficients / 2, before, after

    coefficients = np.zeros(size)
    loglik, before, after = weigh(coefficients)
    for _ in range(200):
        gradient, information = outcomes.slopes(before, after)
        gradient, information = gradient - penalty @ coefficients, information + penalty
        step = _solve(information, gradient)
        gain, previous = gradient @ step, loglik - 1e-12 * abs(loglik)
        while (weighed := weigh(coefficients + step))[0] < previous:
            step /= 2
        coefficients, (loglik, before, after) = coefficients + step, weighed
        if gain < NEGLIGIBLE:
            break
    else:
        raise ConvergenceError("Newton's method did not find the maximum of the likelihood.")

    if penalty.any() or not size:
        return Estimate(coefficients, np.zeros(size), np.ones(size, bool), information, loglik)

    flat = _flat_directions(outcomes, before)
    scale = np.abs(outcomes.table).max(axis=0, initial=0)
    basis = linalg.orth(flat * scale[:, None])
    # Newton's last step points the way in which the likelihood goes on rising for ever.
    drift = basis @ (basis.T @ (step * scale))
    limits = np.select([drift > 1e-4, drift < -1e-4], [np.inf, -np.inf], np.nan)
    limits[np.linalg.norm(basis, axis=1) < 1e-6] = 0
    if (weighed := weigh(further := coefficients + 80 * drift / scale))[0] > loglik:
        coefficients, (loglik, before, after) = further, weighed

    # Holding one coefficient for each flat direction leaves the others with a maximum.
    free = np.ones(len(coefficients), dtype=bool)
    free[linalg.qr(basis.T, mode="r", pivoting=True)[1][: basis.shape[1]]] = False
    information = outcomes.slopes(before, after)[1]
    return Estimate(coefficients, limits, free, information, loglik=loglik)


def _solve(information: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """Newton's step, turned uphill where half-seen pairs curve the likelihood upward."""
    scale = np.sqrt(np.abs(information.diagonal())) + 1e-150
    values, vectors = np.linalg.eigh(information / scale / scale[:, None])
    return vectors @ (vectors.T @ (gradient / scale) / (np.abs(values) + 1e-14)) / scale


def _flat_directions(outcomes: Outcomes, probability: np.ndarray) -> np.ndarray:
    """The directions that alter only states which the fit has ruled out, as columns."""

    def spread(states: np.ndarray) -> np.ndarray:
        # As if the first of the states had been seen, and all were equally likely.
        even = states / states.sum(axis=1, keepdims=True)
        return outcomes.slopes(even, np.eye(states.shape[1])[states.argmax(axis=1)])[1]

    alive = outcomes.agrees | (probability * outcomes.counts[:, None] > 10 * NEGLIGIBLE)
    unseen = outcomes.agrees.all(axis=1)
    alive[unseen, 1:] = False
    values, vectors = linalg.eigh(spread(alive), spread(np.ones_like(alive)))
    return vectors[:, values < 1e-10]
