"""Simulate an ERGM at points of its posterior.

A point is a vector of coefficients in the units of the prior, which is standard normal in
them. Statistics are in matching units, so nothing depends on the scale of a covariate.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ...ergm.model import Model
from ...ergm.sampler import Sampler
from ...ergm.simulation import settle
from ...mle.monte_carlo import climb
from ...mle.pseudo import change_table
from ...progress import progress
from ..priors import NormalPrior

NETWORKS_PER_SPACING = 8
SHORTEST_INTERVAL = 200
GROUPS = 16
"""An estimate is repeated without each group of runs, to see how much their luck matters."""


@dataclass(frozen=True, eq=False)
class Runs:
    """Statistics simulated at some coefficients, less those of the observed network."""

    anchors: np.ndarray
    """(run, coefficient). The number of runs is a multiple of `GROUPS`."""
    free: np.ndarray
    """(run, network, statistic), with every pair free to change."""
    held: np.ndarray
    """The same with the observed pairs held as seen: all zero if none is unobserved."""


def inclusion(runs: int) -> np.ndarray:
    """(run, estimate): the first estimate uses every run, and each other omits one group."""
    return 1.0 * (np.arange(runs)[:, None] % GROUPS != np.arange(-1, GROUPS))


class Simulator:
    """A model's two chains of networks: one free, and one that holds the observed pairs."""

    def __init__(self, model: Model, prior: NormalPrior, rng: np.random.Generator) -> None:
        self.model, self.prior, self.rng = model, prior, rng
        self.peak = climb(model, rng, prior.precision, ess=100)
        self.free, self.held = Sampler(model, rng), Sampler(model, rng, conditional=True)
        spacing = settle(self.free, self.peak.coefficients)
        self.interval = max(spacing // NETWORKS_PER_SPACING, SHORTEST_INTERVAL)
        self.spacing = self.interval * NETWORKS_PER_SPACING
        """The proposals in which a chain forgets its network, and the coefficients that made it."""

    def coefficients(self, points: np.ndarray) -> np.ndarray:
        """Points as the model's own coefficients."""
        return self.prior.mean + points @ self.prior.root.T

    def first_points(self) -> np.ndarray:
        """Draws from a normal curve at the posterior's peak, kept narrow so as to be safe."""
        prior, information = self.prior, self.peak.information
        # The search shrank the coefficients towards 0, and not towards the prior's mean.
        peak = self.peak.coefficients + np.linalg.solve(information, prior.precision @ prior.mean)
        root = np.linalg.inv(np.linalg.cholesky(prior.root.T @ information @ prior.root))
        noise = self.rng.standard_normal((2000, len(peak)))
        return np.linalg.solve(prior.root, peak - prior.mean) + 0.8 * noise @ root

    def kinds_of_tie(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each distinct row of change statistics, its log-odds at the point 0, and its pairs."""
        table, _, trials = change_table(self.model, np.eye(len(self.model.names)))
        return table @ self.prior.root, table @ self.prior.mean, trials

    def draw(self, point: np.ndarray, draws: int, interval: int, held: bool = False) -> np.ndarray:
        """The (draw, statistic) counts of networks simulated at a point, less the observed."""
        sampler = self.held if held else self.free
        if not sampler.free_pairs:
            return np.zeros((draws, len(point)))
        # A chain may never come back from a full or an empty network.
        if sampler.has_strayed:
            sampler.restart()
        if held:
            interval = ceil(interval * min(1, 2 * sampler.sweep / self.free.sweep))
        counts = sampler.sample(self.coefficients(point), draws, interval)[0]
        return (counts - self.model.observed) @ self.prior.root

    def run(self, anchors: np.ndarray, length: int) -> Runs:
        """Simulate `length` networks at each anchor, once the last anchor is forgotten."""
        counts = np.empty((2, len(anchors), NETWORKS_PER_SPACING + length, anchors.shape[1]))
        with progress("Simulating networks", len(anchors)) as bar:
            for run, anchor in enumerate(anchors):
                for held in (False, True):
                    counts[int(held), run] = self.draw(anchor, counts.shape[2], self.interval, held)
                bar.update()
        free, given = counts[:, :, NETWORKS_PER_SPACING:]
        return Runs(anchors, free, given)
