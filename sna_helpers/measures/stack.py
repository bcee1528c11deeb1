"""The definition of every measure, for a stack of networks at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from . import bits, bounds, spectral, triads
from .paths import Paths, search

CENTRALITIES = (
    *("indegree", "outdegree", "degree", "betweenness"),
    *("closeness", "harmonic", "harary", "eigenvector", "pagerank"),
)
NODE_MEASURES = (*CENTRALITIES, "eccentricity")
GRAPH_MEASURES = (
    *("density", "reciprocity", "transitivity"),
    *("connectedness", "efficiency", "hierarchy", "lubness", "lubness_sna"),
    *(f"{name}_centralization" for name in CENTRALITIES),
)
ONLY_ON_REQUEST = ("eccentricity", "lubness_sna")
DAMPING = 0.85


class Stack:
    """Networks on the same nodes. Each measure is a property, worked out when first needed.

    A measure of nodes has shape (draw, node), and one of whole networks (draw,). To add one, write
    its property and put its name in `NODE_MEASURES` or `GRAPH_MEASURES`.
    """

    def __init__(self, ties: np.ndarray, directed: bool, damping: float = DAMPING) -> None:
        self.size = ties.shape[-1]
        self.directed = directed
        self.damping = damping
        self.ties = ties
        self._itself = bits.pack(np.eye(self.size, dtype=bool))

    def measure(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """The named measures, with NaN wherever a definition comes to 0 / 0."""
        values = {}
        with np.errstate(divide="ignore", invalid="ignore"):
            # Betweenness goes first, because the other path measures can reuse its search.
            for name in sorted(names, key=lambda name: not name.startswith("betweenness")):
                base = name.removesuffix("_centralization")
                values[name] = getattr(self, name) if base == name else self.centralization(base)
        return {name: values[name] for name in names}

    # Sets of nodes, one for each node.

    @cached_property
    def sends(self) -> np.ndarray:
        return bits.pack(self.ties) & ~self._itself

    @cached_property
    def receives(self) -> np.ndarray:
        return bits.transpose(self.sends)

    @cached_property
    def reaches(self) -> np.ndarray:
        return self._closure(self.sends)

    @cached_property
    def reached_by(self) -> np.ndarray:
        return bits.transpose(self.reaches)

    @cached_property
    def weak_component(self) -> np.ndarray:
        return self._closure(self.sends | self.receives) if self.directed else self.reaches

    @cached_property
    def strong_component(self) -> np.ndarray:
        return self.reaches & self.reached_by

    def _closure(self, neighbours: np.ndarray) -> np.ndarray:
        reachable = neighbours | self._itself
        bits.close_transitively(reachable)
        return reachable

    @cached_property
    def paths(self) -> Paths:
        return search(self.sends, self.directed)

    # Measures of nodes.

    @cached_property
    def indegree(self) -> np.ndarray:
        return bits.count(self.receives)

    @cached_property
    def outdegree(self) -> np.ndarray:
        return bits.count(self.sends)

    @cached_property
    def degree(self) -> np.ndarray:
        return self.indegree + self.outdegree if self.directed else self.outdegree

    @cached_property
    def betweenness(self) -> np.ndarray:
        self.paths = search(self.sends, self.directed, betweenness=True)
        return self.paths.betweenness / (1 if self.directed else 2)

    @cached_property
    def eccentricity(self) -> np.ndarray:
        return np.where(self.paths.reached == self.size - 1, self.paths.longest, np.inf)

    @cached_property
    def closeness(self) -> np.ndarray:
        return (self.size - 1) / np.where(self.eccentricity < np.inf, self.paths.total, np.inf)

    @cached_property
    def harmonic(self) -> np.ndarray:
        return self.paths.inverse_total / (self.size - 1)

    @cached_property
    def harary(self) -> np.ndarray:
        return _ratio(1, self.eccentricity)

    @cached_property
    def eigenvector(self) -> np.ndarray:
        return spectral.eigenvector(self.receives, self.reached_by, self.strong_component)

    @cached_property
    def pagerank(self) -> np.ndarray:
        return spectral.pagerank(self.sends, self.damping)

    # Counts of ordered pairs, so an undirected tie counts twice.

    @cached_property
    def tie_count(self) -> np.ndarray:
        return self.outdegree.sum(axis=1)

    @cached_property
    def returned_count(self) -> np.ndarray:
        return bits.count(self.sends & self.receives).sum(axis=1)

    @property
    def distance_counts(self) -> np.ndarray:
        """(draw, n): the pairs at each distance from 1 to n - 1, and then those out of reach."""
        finite = self.paths.pairs_at[:, 1:]
        return np.column_stack([finite, self.size * (self.size - 1) - finite.sum(axis=1)])

    # Measures of whole networks.

    @property
    def density(self) -> np.ndarray:
        return self.tie_count / (self.size * (self.size - 1))

    @property
    def reciprocity(self) -> np.ndarray:
        return self.returned_count / self.tie_count

    @property
    def transitivity(self) -> np.ndarray:
        two_paths = (self.indegree * self.outdegree).sum(axis=1) - self.returned_count
        return triads.closed_two_paths(self.sends) / two_paths

    @property
    def connectedness(self) -> np.ndarray:
        pairs = self.size * (self.size - 1) // 2
        return 1 - (pairs - self._connected_pairs) / max(pairs, 1)

    @property
    def efficiency(self) -> np.ndarray:
        ties = self.tie_count if self.directed else self.tie_count / 2
        possible = self._connected_pairs * (2 if self.directed else 1)
        return 1 - (ties - self._ties_needed) / (possible - self._ties_needed)

    @property
    def hierarchy(self) -> np.ndarray:
        one_way = bits.count(self.reaches ^ self.reached_by).sum(axis=1)
        either_way = bits.count(self.reaches | self.reached_by).sum(axis=1) - self.size
        return one_way / either_way

    @property
    def lubness(self) -> np.ndarray:
        failures = bounds.pairs_without_least_bound(self.reached_by, self.weak_component)
        return 1 - failures / (self._connected_pairs - self._ties_needed)

    @property
    def lubness_sna(self) -> np.ndarray:
        sets = self.reached_by, self.reaches, self.weak_component
        failures = bounds.pairs_without_greatest_bound(*sets)
        return 1 - _ratio(failures, self._connected_pairs - self._ties_needed)

    @cached_property
    def _connected_pairs(self) -> np.ndarray:
        return (bits.count(self.weak_component).sum(axis=1) - self.size) // 2

    @cached_property
    def _ties_needed(self) -> np.ndarray:
        """The fewest ties that would hold each weak component together: its size, less one."""
        components = np.rint((1 / bits.count(self.weak_component)).sum(axis=1))
        return self.size - components

    def centralization(self, name: str) -> np.ndarray:
        """How far the nodes fall short of the top score, in all, over that shortfall in a star."""
        n, damping = self.size, self.damping
        # Directed, then undirected. These are R sna's divisors for the measures that it has.
        divisors = {
            "indegree": ((n - 1) ** 2, (n - 1) * (n - 2)),
            "outdegree": ((n - 1) ** 2, (n - 1) * (n - 2)),
            "degree": (2 * (n - 1) * (n - 2), (n - 1) * (n - 2)),
            "betweenness": ((n - 1) ** 2 * (n - 2), (n - 1) ** 2 * (n - 2) / 2),
            "closeness": ((n - 1) ** 2 / n, (n - 1) * (n - 2) / (2 * n - 3)),
            "harmonic": (n - 1, (n - 2) / 2),
            "harary": ((n - 1) ** 2 / n, (n - 1) / 2),
            "eigenvector": (n - 1, (n - 2) / np.sqrt(2)),
            "pagerank": (
                damping * (n - 1) ** 2 / (n + damping * (n - 1)),
                damping * (n - 2) / (1 + damping),
            ),
        }
        scores = getattr(self, name)
        shortfall = (scores.max(axis=1, keepdims=True) - scores).sum(axis=1)
        return _ratio(shortfall, divisors[name][not self.directed])


def _ratio(top: np.ndarray | float, bottom: np.ndarray | float) -> np.ndarray:
    """A quotient that is undefined, not infinite, where the divisor is zero."""
    return top / np.where(bottom > 0, bottom, np.nan)
