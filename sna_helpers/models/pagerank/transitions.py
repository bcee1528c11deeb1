"""Transition matrices given the coefficients, and where a surfer who follows one ends up."""

import numpy as np
from numba import njit

from ...network import Network

SMALLEST = 1e-300
"""The floor for probabilities that are positive but too small for a float."""
MANY_NODES = 100
SAFE_DEPTH = 37
"""A proposal under exp(-37) would be refused less than once in 10^16."""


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
    rows, waiting = np.empty_like(shapes), np.arange(len(shapes))
    while len(waiting):
        shape = shapes[waiting]
        proposed = gammas(shape, rng) if network.size > MANY_NODES else rng.standard_gamma(shape)
        proposed /= proposed.sum(axis=1, keepdims=True)
        rows[waiting] = proposed
        proposed *= non_ties[waiting % network.size]
        waiting = waiting[rng.random(len(waiting)) >= (1 - proposed).prod(axis=1)]
    return rows.reshape(weights.shape)


def gammas(shapes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Gamma variates, twice as fast as NumPy's when most shapes are tiny, as in a large network.

    NumPy proposes a uniform to the power 1 / shape, with an exponential tail, and tests it. So
    does this, but it spares the test for proposals so small that they cannot fail.
    """
    with np.errstate(divide="ignore", over="ignore"):
        depths = rng.standard_exponential(shapes.shape) / shapes
    variates = np.exp(-depths)
    tested = np.flatnonzero((depths < SAFE_DEPTH) | (shapes > 0.5))
    shape = shapes.take(tested)
    uniform = np.exp(-depths.take(tested) * shape)
    tail = np.log(shape / (1 - uniform)).clip(min=0)
    tried = (np.minimum(uniform, 1 - shape) + shape * tail).clip(min=0) ** (1 / shape)
    refused = (shape > 0.5) | (tried > rng.standard_exponential(len(shape)) + tail)
    tried[refused] = rng.standard_gamma(shape[refused])
    variates.put(tested, tried)
    return variates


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
