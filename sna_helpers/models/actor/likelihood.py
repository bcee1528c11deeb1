"""The exact likelihood of all pairs and its gradient, in one compiled pass.

A pair is in one of four states: no tie, a tie forth, a tie back, or both. Their probabilities
are proportional to 1, the odds forth, the odds back, and the product of the two odds and
exp(reciprocity). An undirected pair is the case in which the odds back are 0.

The sampler spends nearly all its time here, so pairs are laid out for vector instructions.
With the nodes on a ring, lap k holds the n pairs (i, i + k): every loop then runs over whole,
adjacent numbers, and n // 2 laps meet every pair.
"""

import numpy as np
from numba import njit

# Sums may be reordered, which lets loops be vectorised; infinities and NaN keep their meaning.
compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})

UNOBSERVED = 0.5


def by_lap(matrix: np.ndarray) -> np.ndarray:
    """Lay an (n, n) matrix out as (lap, forth or back, node)."""
    n = len(matrix)
    nodes = np.arange(n)
    partners = (nodes + np.arange(1, n // 2 + 1)[:, None]) % n
    return np.stack([matrix[nodes, partners], matrix[partners, nodes]], axis=1)


def evidence_by_lap(evidence: np.ndarray, directed: bool) -> np.ndarray:
    """Lay out what was seen of each tie: 1 if surely there, 0 if surely not, 0.5 if no word."""
    laps = by_lap(evidence.astype(float))
    if len(evidence) % 2 == 0:
        # The last lap joins opposite nodes, and so meets each of its pairs twice.
        laps[-1, :, len(evidence) // 2 :] = UNOBSERVED
    if not directed:
        laps[:, 1] = 0.0
    return laps


@compiled
def log_likelihood(
    evidence: np.ndarray,
    row_of_pair: np.ndarray,
    directed: bool,
    row_log_odds: np.ndarray,
    reciprocity: float,
    effects: np.ndarray,
    positions: np.ndarray,
) -> tuple[float, np.ndarray, float, np.ndarray, np.ndarray]:
    """The log-likelihood, up to a constant, and its slope in each of the last four arguments.

    `evidence` and `row_of_pair` are laid out by lap. `row_log_odds` is what the covariates
    give each row of the design, `effects` is (sender or receiver, node), and `positions` is
    (dimension, node).
    """
    dimensions, n = positions.shape
    row_odds, boost = np.exp(row_log_odds), np.exp(reciprocity)
    has_covariates = len(row_odds) > 1
    # Two turns of the ring, so that each node's partner on a lap is a plain slice away.
    factors, places = _two_turns(np.exp(effects)), _two_turns(positions)
    factor_slopes, place_slopes = np.zeros(factors.shape), np.zeros(places.shape)
    row_slopes = np.zeros(len(row_odds))
    odds, surprise = np.full((2, n), row_odds[0]), np.empty((2, n))
    squared, distance, nearness = np.empty(n), np.empty(n), np.empty(n)
    pull, chance = np.empty(n), np.empty(n)
    total = reciprocity_slope = 0.0

    for lap in range(len(evidence)):
        step = lap + 1
        if has_covariates:
            for way in range(2):
                for i in range(n):
                    odds[way, i] = row_odds[row_of_pair[lap, way, i]]

        squared[:] = 1e-24  # Not 0, as the pull divides by it.
        for axis in range(dimensions):
            here, there = places[axis], places[axis, step:]
            for i in range(n):
                squared[i] += (there[i] - here[i]) ** 2
        # A loop of its own, so that the processor can overlap many of these long calculations.
        for i in range(n):
            distance[i] = np.sqrt(squared[i])
            nearness[i] = _exp_of_minus(distance[i])

        sends, receives = factors[0], factors[1]
        partner_sends, partner_receives = factors[0, step:], factors[1, step:]
        product = 1.0
        for i in range(n):
            forth = odds[0, i] * sends[i] * partner_receives[i] * nearness[i]
            back = odds[1, i] * partner_sends[i] * receives[i] * nearness[i] * directed
            likelihood, surprise_forth, surprise_back, surprise_both = _one_pair(
                forth, back, boost, evidence[lap, 0, i], evidence[lap, 1, i]
            )
            chance[i] = likelihood
            product *= likelihood
            surprise[0, i], surprise[1, i] = surprise_forth, surprise_back
            pull[i] = (surprise_forth + surprise_back) / distance[i]
            reciprocity_slope += surprise_both
        # One logarithm serves a whole lap, unless its product has underflowed.
        total += np.log(product) if product > 1e-300 else np.log(chance).sum()

        for way in range(2):
            own, partner = factor_slopes[way], factor_slopes[1 - way, step:]
            for i in range(n):
                own[i] += surprise[way, i]
                partner[i] += surprise[way, i]
            if has_covariates:
                for i in range(n):
                    row_slopes[row_of_pair[lap, way, i]] += surprise[way, i]
        for axis in range(dimensions):
            here, there = places[axis], places[axis, step:]
            own, partner = place_slopes[axis], place_slopes[axis, step:]
            for i in range(n):
                own[i] += pull[i] * (there[i] - here[i])
            for i in range(n):
                partner[i] -= pull[i] * (there[i] - here[i])

    if not has_covariates:
        row_slopes[0] = factor_slopes[0].sum()
    return total, row_slopes, reciprocity_slope, _one_turn(factor_slopes), _one_turn(place_slopes)


@compiled
def pooled_log_likelihood(
    evidence: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    row_log_odds: np.ndarray,
    reciprocity: float,
) -> tuple[float, np.ndarray, float]:
    """The same without actor effects, when `counts` pairs share each (forth or back, kind)."""
    row_odds, boost = np.exp(row_log_odds), np.exp(reciprocity)
    row_slopes = np.zeros(len(row_odds))
    total = reciprocity_slope = 0.0
    for kind, count in enumerate(counts):
        forth, back = rows[0, kind], rows[1, kind]
        chance, surprise_forth, surprise_back, surprise_both = _one_pair(
            row_odds[forth], row_odds[back], boost, evidence[0, kind], evidence[1, kind]
        )
        total += count * np.log(chance)
        row_slopes[forth] += count * surprise_forth
        row_slopes[back] += count * surprise_back
        reciprocity_slope += count * surprise_both
    return total, row_slopes, reciprocity_slope


@compiled
def _one_pair(
    forth: float, back: float, boost: float, saw_forth: float, saw_back: float
) -> tuple[float, float, float, float]:
    """The chance of what was seen of a pair, and the surprise at each tie and at both.

    A surprise is a probability given what was seen, less the same probability beforehand.
    It is also the slope of the log-likelihood in the log-odds.
    """
    both = forth * back * boost
    scale = 1 / (1 + forth + back + both)
    # Weigh each state by how well it agrees with what was seen.
    if_forth = forth * saw_forth * (1 - saw_back)
    if_back = back * (1 - saw_forth) * saw_back
    if_both = both * saw_forth * saw_back
    agreeing = (1 - saw_forth) * (1 - saw_back) + if_forth + if_back + if_both
    share = 1 / agreeing
    surprise_both = if_both * share - both * scale
    surprise_forth = if_forth * share - forth * scale + surprise_both
    surprise_back = if_back * share - back * scale + surprise_both
    return agreeing * scale, surprise_forth, surprise_back, surprise_both


@compiled
def _exp_of_minus(x: float) -> float:
    """exp(-x) as exp(-x / 1024) to the power 1024. A call to exp would stop vectorisation."""
    x = min(x, 700.0) / -1024
    result = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    for _ in range(10):
        result *= result
    return result


@compiled
def _two_turns(values: np.ndarray) -> np.ndarray:
    rows, n = values.shape
    doubled = np.empty((rows, 2 * n))
    for row in range(rows):
        for i in range(n):
            doubled[row, i] = doubled[row, n + i] = values[row, i]
    return doubled


@compiled
def _one_turn(doubled: np.ndarray) -> np.ndarray:
    rows, n = doubled.shape[0], doubled.shape[1] // 2
    summed = np.empty((rows, n))
    for row in range(rows):
        for i in range(n):
            summed[row, i] = doubled[row, i] + doubled[row, n + i]
    return summed
