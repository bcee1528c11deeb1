"""Two samplers of an ERGM's posterior, under standard normal priors.

Both take their starts and their scale from earlier draws, so each run begins where the last
one ended, and both return a (chain, draw, coefficient) array.
"""

from collections.abc import Callable

import numpy as np

from ...progress import progress
from ..convergence import CHAINS
from .runs import Simulator

type LogLikelihood = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Maps (point, coefficient) to the value at each point, and its gradient."""

WARM_UP = 30
TARGET_ACCEPTANCE = 0.85
MAX_LEAPS = 24


def hamiltonian(
    log_likelihood: LogLikelihood, earlier: np.ndarray, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Hamiltonian Monte Carlo on an estimated likelihood, with all chains in one array."""
    size, root = earlier.shape[1], _scale(earlier)

    def log_posterior(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        value, gradient = log_likelihood(points)
        return value - (points**2).sum(axis=1) / 2, (gradient - points) @ root.T

    points = earlier[rng.choice(len(earlier), CHAINS, replace=False)]
    value, force = log_posterior(points)
    step = size**-0.25
    kept = np.empty((CHAINS, draws, size))
    for draw in range(-WARM_UP, draws):
        # A quarter turn, a time of pi / 2, carries a normal posterior to an independent point.
        leaps = min(MAX_LEAPS, int(rng.uniform(1.0, 2.2) / step + 1))
        steps = step * rng.uniform(0.6, 1.1, (CHAINS, 1))
        momentum = rng.standard_normal(points.shape)
        energy = (momentum**2).sum(axis=1) / 2 - value
        new_points, new_force = points, force
        for _ in range(leaps):
            momentum = momentum + steps / 2 * new_force
            new_points = new_points + steps * momentum @ root
            new_value, new_force = log_posterior(new_points)
            momentum = momentum + steps / 2 * new_force
        gain = energy - (momentum**2).sum(axis=1) / 2 + new_value
        moved = gain > -rng.standard_exponential(CHAINS)
        points = np.where(moved[:, None], new_points, points)
        force = np.where(moved[:, None], new_force, force)
        value = np.where(moved, new_value, value)
        if draw < 0:
            step *= np.exp(0.5 * (np.exp(np.minimum(gain, 0)).mean() - TARGET_ACCEPTANCE))
        else:
            kept[:, draw] = points
    return kept


def exchange(simulator: Simulator, earlier: np.ndarray, draws: int, thinning: int) -> np.ndarray:
    """The exchange algorithm: slow, but it fits no curve.

    A move is judged by one network simulated where it leads, so that the normalising constants
    cancel. Unobserved pairs are filled in afresh before each move.
    """
    size, rng, spacing = earlier.shape[1], simulator.rng, simulator.spacing
    root = _scale(earlier) * 1.7 / np.sqrt(size)
    kept = np.empty((CHAINS, WARM_UP + draws, size))
    with progress("Exchanging networks", CHAINS * kept.shape[1]) as bar:
        for chain, point in zip(kept, rng.choice(earlier, CHAINS, replace=False), strict=True):
            for draw in range(len(chain)):
                for move in rng.standard_normal((thinning, size)) @ root:
                    seen = simulator.draw(point, 1, spacing, held=True)[0]
                    simulated = simulator.draw(point + move, 1, spacing)[0]
                    if move @ (seen - simulated - point - move / 2) > -rng.standard_exponential():
                        point = point + move
                chain[draw] = point
                bar.update()
    return kept[:, WARM_UP:]


def _scale(points: np.ndarray) -> np.ndarray:
    """The matrix that gives rows of standard normals the covariance of these points."""
    return np.linalg.qr(points - points.mean(axis=0), mode="r") / np.sqrt(len(points))
