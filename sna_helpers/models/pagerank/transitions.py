"""Transition matrices given the coefficients, and where a surfer who follows one ends up."""

import numpy as np
from numba import njit

from ...network import Network

SMALLEST = 1e-300
"""The floor for probabilities that are positive but too small for a float."""


def draw_transitions(
    weights: np.ndarray, network: Network, diagonal: bool, rng: np.random.Generator
) -> np.ndarray:
    """One transition matrix for each of a (draw, n, n) stack of Dirichlet weights.

    A row is Dirichlet with 1 added at each tie, and is kept with the probability that it
    gives to the non-ties. That makes the draws exact.
    """
    non_ties = ~(network.ties | network.unobserved)
    np.fill_diagonal(non_ties, diagonal)
    shapes = (weights + network.ties).reshape(-1, network.size)
    rows = np.empty_like(shapes)
    waiting = np.arange(len(rows))
    while len(waiting):
        proposed = rng.standard_gamma(shapes[waiting])
        proposed /= proposed.sum(axis=1, keepdims=True)
        rows[waiting] = proposed
        chance = np.prod(1 - proposed, axis=1, where=non_ties[waiting % network.size])
        waiting = waiting[rng.random(len(waiting)) >= chance]
    return rows.reshape(weights.shape)


@njit(cache=True)
def stationary_distributions(transitions: np.ndarray) -> np.ndarray:
    """The long-run share of time at each node, for each of a stack of transition matrices.

    Nodes are removed one by one, and their traffic rerouted. Nothing is subtracted, so the
    answer stays accurate when the surfer all but never crosses between two groups.
    """
    shares = np.empty(transitions.shape[:2])
    for draw in range(len(transitions)):
        moves, share = np.maximum(transitions[draw], SMALLEST), shares[draw]
        for removed in range(len(moves) - 1, 0, -1):
            leaving = moves[removed, :removed].sum()
            for node in range(removed):
                detour = moves[node, removed] = moves[node, removed] / leaving
                for target in range(removed):
                    moves[node, target] += detour * moves[removed, target]
        share[0] = 1.0
        for node in range(1, len(moves)):
            share[node] = np.sum(share[:node] * moves[:node, node])
            scale = 1 + share[node]
            for earlier in range(node + 1):
                share[earlier] /= scale
    return shares
