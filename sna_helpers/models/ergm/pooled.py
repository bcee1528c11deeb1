"""An ERGM's log-likelihood, estimated by reweighting networks simulated at many coefficients."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from .runs import GROUPS, Runs, inclusion

MIN_NEARBY_NETWORKS = 25


class PooledSurface:
    """Importance sampling from all the runs at once (Shirts and Chodera 2008).

    It assumes nothing about the shape of the likelihood, but the networks that it needs
    multiply with each coefficient.
    """

    method = "estimated from pooled simulations"
    schedule = ((1, 8), (1, 24), (1, 48), (2, 48), (2, 96), (2, 192))
    """For each round, the runs as a multiple of the first round's, and their length."""
    reach = 1.2
    """Anchors are spread this much wider than the posterior, to find any cliff at its edge."""

    def __init__(self, rounds: list[Runs]) -> None:
        anchors = np.concatenate([runs.anchors for runs in rounds])
        self.free = _Normaliser(anchors, [run for runs in rounds for run in runs.free])
        self.held = _Normaliser(anchors, [run for runs in rounds for run in runs.held])

    def __call__(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (held, held_mean), (free, free_mean) = self.held(points), self.free(points)
        return held - free, held_mean - free_mean

    def left_out(self, points: np.ndarray) -> np.ndarray:
        """(point, group): the change in the log-likelihood when a group of runs is left out."""
        return self.held.left_out(points) - self.free.left_out(points)

    def is_accurate(self, points: np.ndarray) -> bool:
        """Whether enough of the simulated networks are typical of these points."""
        return self.free.nearby(points) >= MIN_NEARBY_NETWORKS


class _Normaliser:
    """The log of an ERGM's normalising constant, but for an added number, as a weighted sum."""

    def __init__(self, anchors: np.ndarray, runs: list[np.ndarray]) -> None:
        lengths = np.array([len(run) for run in runs])
        included = inclusion(len(runs))
        self.statistics, kind = np.unique(np.concatenate(runs), axis=0, return_inverse=True)
        counts = np.zeros((len(self.statistics), GROUPS + 1))
        np.add.at(counts, kind, included.repeat(lengths, axis=0))
        self.counts = counts[:, 0]
        sizes = included * lengths[:, None]

        exponents = anchors @ self.statistics.T
        slopes = np.array([run.mean(axis=0) for run in runs])
        guess = ((anchors - anchors[0]) * (slopes + slopes[0])).sum(axis=1) / 2
        constants = _balance(exponents, lengths, self.counts, guess)[:, None]
        self.log_weights = -logsumexp(exponents - constants, axis=0)

        # From there, alternating between constants and weights finds all the nearby estimates.
        kernel = np.exp(exponents + self.log_weights - constants)
        self.factors = counts
        for _ in range(50):
            earlier = self.factors
            totals = kernel @ self.factors + 1e-100
            self.factors = counts / (kernel.T @ (sizes / totals) + 1e-100)
            if np.allclose(self.factors, earlier, rtol=1e-3, atol=0):
                break
        self.log_weights += np.log(self.factors[:, 0])
        self.factors = self.factors / self.factors[:, :1]
        self.columns = np.ascontiguousarray(self.statistics.T)

    def _weigh(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log of the constant at each point, and each kind of network's share of it."""
        shares = points @ self.columns + self.log_weights
        largest = shares.max(axis=1, keepdims=True)
        np.exp(shares - largest, out=shares)
        total = shares.sum(axis=1, keepdims=True)
        return (largest + np.log(total))[:, 0], shares / total

    def __call__(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        constant, shares = self._weigh(points)
        return constant, shares @ self.statistics

    def left_out(self, points: np.ndarray) -> np.ndarray:
        return np.log(self._weigh(points)[1] @ self.factors[:, 1:] + 1e-100)

    def nearby(self, points: np.ndarray) -> float:
        """The effective number of networks behind the estimate at a typical point."""
        return float(1 / (self._weigh(points)[1] ** 2 @ (1 / self.counts)).mean())


def _balance(
    exponents: np.ndarray, lengths: np.ndarray, counts: np.ndarray, guess: np.ndarray
) -> np.ndarray:
    """The runs' log constants at which each run is expected to yield as many networks as it did.

    A run that fell over a cliff leaves the guess far out, which a growing trust region soon mends.
    """
    shares = np.empty_like(exponents)

    def loss(constants: np.ndarray) -> tuple[float, np.ndarray]:
        shares[:] = exponents + (np.log(lengths) - constants)[:, None]
        largest = shares.max(axis=0)
        total = np.exp(shares - largest, out=shares).sum(axis=0)
        shares[:] /= total
        return counts @ (largest + np.log(total)) + lengths @ constants, lengths - shares @ counts

    def curvature(constants: np.ndarray) -> np.ndarray:
        expected = lengths - loss(constants)[1]
        return np.diag(expected + 1e-6) - shares * counts @ shares.T

    options = {"gtol": 0.1, "initial_trust_radius": 10.0, "max_trust_radius": 1e9}
    return minimize(loss, guess, jac=True, hess=curvature, method="trust-ncg", options=options).x
