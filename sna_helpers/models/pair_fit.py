"""The result of any model in which pairs of nodes are independent, given its parameters."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

from ..kinds import sort_into_kinds
from .reporting import ErrorRates
from .result import CELLS_PER_STACK, TAILS, Fit, stack_sizes


@dataclass(frozen=True, eq=False)
class Pointwise:
    """The log-likelihood of each observation. Observations that are alike share a row."""

    kind_of_observation: np.ndarray
    blocks: Iterator[np.ndarray]
    """(kind, draw) arrays, a few kinds at a time."""


@dataclass(kw_only=True, eq=False, repr=False)
class PairFit(Fit):
    """A fit that needs only the log-odds of each tie, and the coefficient of ``mutual``.

    The two ties of a pair take their four states with odds exp(y_ij h_ij + y_ji h_ji +
    y_ij y_ji rho), where h holds the log-odds and rho is that coefficient, or 0.
    """

    errors: ErrorRates = field(default_factory=ErrorRates)
    diagonal: bool = False
    """Whether self-pairs were counted as observed non-ties."""
    row_of_pair: np.ndarray | None = None
    """(n, n) labels, equal where the log-odds are always equal. None if every pair differs."""

    @abstractmethod
    def log_odds(self, draws: np.ndarray, senders: np.ndarray, receivers: np.ndarray) -> np.ndarray:
        """(draw, pair): the log-odds of ties that are not returned. Chains lie end to end."""

    def reciprocity(self, draws: np.ndarray) -> np.ndarray:
        """(draw, 1): what a returned tie adds to the log-odds."""
        if not self.specification.has_mutual:
            return np.zeros((len(draws), 1))
        return self.coefficient_draws()["mutual"].to_numpy()[draws, None]

    def stacks(
        self, draws: int, rng: np.random.Generator, reconstruct: bool = False
    ) -> Iterator[np.ndarray]:
        """Yield replicates or reconstructions, each from its own posterior draw."""
        network, has_mutual = self.network, self.specification.has_mutual
        senders, receivers = np.triu_indices(network.size, 1) if has_mutual else network.pairs()
        # A reconstruction adds to the log-odds what the report of each tie says for it.
        evidence = np.zeros(network.ties.shape)
        if reconstruct:
            if_absent, if_present = self._log_reports()
            evidence = if_present - if_absent
        column, (i, j) = self._pool(senders, receivers, evidence, both_ways=has_mutual)
        cell_source = self._cell_source(senders, receivers, has_mutual)

        order = np.resize(rng.permutation(self._all_draws()), draws)
        for chosen in np.split(order, np.cumsum(stack_sizes(network, draws))[:-1]):
            out = self.log_odds(chosen, i, j) + evidence[i, j]
            if has_mutual:
                back = self.log_odds(chosen, j, i) + evidence[j, i]
                ties = _toss_both_ways(out, back, self.reciprocity(chosen), column, rng)
            else:
                ties = [_toss(_spread(expit(out), column), rng)]
            cells = np.hstack([*ties, np.zeros((len(chosen), 1), dtype=bool)])
            yield cells.take(cell_source, axis=1).view(np.int8)

    def as_reported(self, stack: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The reports that these networks might give, at the stated error rates."""
        if not self.errors:
            return stack
        reports = _toss(self.errors.report_probability(stack), rng)
        above = np.triu(reports, 1)
        return (above | (np.tril(reports, -1) if self.network.directed else above.mT)).view(np.int8)

    def pointwise(self, both_ways: bool = False) -> Pointwise:
        """The log-likelihood of each observed tie or, with `both_ways`, of each pair's two ties."""
        network, reports = self.network, self._log_reports()
        senders, receivers = network.pairs(self.diagonal)
        seen = ~network.unobserved
        if both_ways:
            seen = np.triu(seen | seen.T)
        scored = seen[senders, receivers]
        state = network.ties + 2 * network.unobserved
        column, examples = self._pool(senders[scored], receivers[scored], state, both_ways)
        draws = self._all_draws()

        def score(i: np.ndarray, j: np.ndarray) -> np.ndarray:
            out, said = self.log_odds(draws, i, j), reports[:, i, j]
            if not both_ways:
                return np.logaddexp(said[0], said[1] + out) - np.logaddexp(0, out)
            back, rho = self.log_odds(draws, j, i), self.reciprocity(draws)
            said_back, nothing = reports[:, j, i], np.zeros(2)
            return _log_sum_of_states(out, back, rho, said, said_back) - _log_sum_of_states(
                out, back, rho, nothing, nothing
            )

        width = max(1, CELLS_PER_STACK // (4 * len(draws)))
        starts = range(0, examples.shape[1], width)
        blocks = (score(*examples[:, at : at + width]).T.copy() for at in starts)
        return Pointwise(column, blocks)

    def tie_log_odds(self, sender: int, receiver: int, change: pd.Series) -> np.ndarray:
        """The median log-odds of a tie, and the two ends of its interval."""
        draws = self._all_draws()
        log_odds = self.log_odds(draws, np.array([sender]), np.array([receiver]))
        returned = self.network.ties[receiver, sender]
        return np.quantile(log_odds + returned * self.reciprocity(draws), (0.5, *TAILS))

    def _all_draws(self) -> np.ndarray:
        sizes = self.idata.posterior.sizes
        return np.arange(sizes["chain"] * sizes["draw"])

    def _log_reports(self) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.errors.likelihood(self.network))

    def _pool(
        self, senders: np.ndarray, receivers: np.ndarray, state: np.ndarray, both_ways: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Group the pairs that are alike: each pair's group, and (2, group) a pair of each."""
        pairs = np.array([senders, receivers])
        if self.row_of_pair is None:
            return np.arange(len(senders)), pairs
        ways = [pairs, pairs[::-1]] if both_ways else [pairs]
        labels = (matrix[i, j] for i, j in ways for matrix in (self.row_of_pair, state))
        group, example = sort_into_kinds(labels)
        return group, pairs[:, example]

    def _cell_source(self, i: np.ndarray, j: np.ndarray, both_ways: bool) -> np.ndarray:
        """(n, n): which toss fills each cell. The diagonal takes the 0 that follows the tosses."""
        source = np.full(self.network.ties.shape, -1)
        source[i, j] = np.arange(len(i))
        if both_ways or not self.network.directed:
            source[j, i] = source[i, j] + (len(i) if both_ways else 0)
        return source


def _spread(probability: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Give each pair the probability of its group."""
    return probability.astype(np.float32).take(column, axis=1)


def _toss(probability: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.random(probability.shape, dtype=np.float32) < probability


def _toss_both_ways(
    out: np.ndarray, back: np.ndarray, rho: np.ndarray, column: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    """Draw one tie of each pair with the other summed out, and then the other given the first."""
    unprompted, returned = expit(back), expit(back + rho)
    first = _toss(_spread(expit(out + np.log1p(unprompted * np.expm1(rho))), column), rng)
    chance = np.where(first, _spread(returned, column), _spread(unprompted, column))
    return [first, _toss(chance, rng)]


def _log_sum_of_states(
    out: np.ndarray, back: np.ndarray, rho: np.ndarray, said: np.ndarray, said_back: np.ndarray
) -> np.ndarray:
    """The log of the summed odds of a pair's four states, each times the chance of its reports."""
    without_out = said[0] + np.logaddexp(said_back[0], said_back[1] + back)
    with_out = said[1] + out + np.logaddexp(said_back[0], said_back[1] + back + rho)
    return np.logaddexp(without_out, with_out)
