"""The border between NetworkX graphs and the arrays that all numerical code works on."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
import xarray as xr

from .errors import listing, unknown

MAX_NODES = 5_000

type Seed = int | np.random.Generator | None


@dataclass(frozen=True, eq=False)
class Network:
    """A validated network as arrays. Rows send and columns receive."""

    ties: np.ndarray
    """Boolean (n, n): a tie was seen. Symmetric if undirected, and False on the diagonal."""
    unobserved: np.ndarray
    """Boolean (n, n): nothing is known of the pair. False on the diagonal and at every tie."""
    directed: bool
    nodes: pd.DataFrame
    """A row a node, in the graph's order, and a column an attribute."""
    graph_attributes: Mapping[str, Any]

    @classmethod
    def from_graph(cls, graph: nx.Graph) -> Self:
        """Read a graph without changing it. Self-ties and weights are not data, and are left."""
        _validate(graph)
        position = {node: index for index, node in enumerate(graph)}
        ties = _mark(graph.edges, position, graph.is_directed())
        unobserved = _mark(_unobserved_pairs(graph), position, graph.is_directed())
        labels = pd.Index(list(graph), name="node", tupleize_cols=False)
        if (both := np.argwhere(ties & unobserved)).size:
            raise ValueError(
                f"The pair {tuple(labels[both[0]])} is both a tie and in "
                "graph.graph['unobserved']. Remove it from one of the two. NetworkX leaves that "
                "set as it was when it reverses ties or drops their direction."
            )
        nodes = pd.DataFrame([attributes for _, attributes in graph.nodes.data()], index=labels)
        return cls(ties, unobserved, graph.is_directed(), nodes, dict(graph.graph))

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.ties)

    @property
    def labels(self) -> pd.Index:
        """The names of the nodes."""
        return self.nodes.index

    @property
    def is_complete(self) -> bool:
        """Whether every pair was observed."""
        return not self.unobserved.any()

    def pairs(self, diagonal: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Senders and receivers of every pair, observed or not; once each if undirected."""
        counted = np.ones_like(self.ties) if self.directed else np.triu(np.ones_like(self.ties))
        np.fill_diagonal(counted, diagonal)
        senders, receivers = np.nonzero(counted)
        return senders, receivers

    def position(self, node: Hashable) -> int:
        """The row of a node."""
        if node not in self.labels:
            raise unknown("node", node, self.labels)
        return self.labels.get_loc(node)

    def attribute(self, name: str) -> pd.Series:
        """An attribute for which every node has a value."""
        if name not in self.nodes:
            raise unknown("node attribute", name, self.nodes)
        values = self.nodes[name]
        if values.isna().any():
            raise ValueError(
                f"The attribute {name!r} has no value for {listing(values.index[values.isna()], 8)}"
                ". Give each a value (a level such as 'unknown' will do), or remove those nodes."
            )
        return values

    def require_complete(self, task: str) -> None:
        """Refuse a `task` that would have to take unobserved pairs for non-ties."""
        if not self.is_complete:
            count = self.unobserved[self.pairs()].sum()
            raise ValueError(
                f"{task} needs every pair, but {count} are unobserved. Use uncertainty(graph), "
                "or fit(graph, formula).reconstruct(draws), which model the unobserved pairs."
            )

    def label(self, stack: np.ndarray) -> xr.DataArray:
        """Name the axes of a (draw, n, n) stack of networks on these nodes."""
        labels = self.labels.to_numpy()
        return xr.DataArray(
            stack,
            dims=("draw", "sender", "receiver"),
            coords={"sender": labels, "receiver": labels},
            attrs={"directed": self.directed},
            name="tie",
        )


def to_graph(network: xr.DataArray, like: nx.Graph | None = None) -> nx.Graph:
    """Turn one replicate, such as ``replicates[0]``, into a NetworkX graph.

    Parameters
    ----------
    network
        One draw, with dimensions ``sender`` and ``receiver``.
    like
        A graph whose node attributes the result should carry.
    """
    if network.dims != ("sender", "receiver"):
        raise ValueError("to_graph takes one network at a time, such as replicates[0].")
    kind = nx.DiGraph if network.attrs.get("directed", True) else nx.Graph
    labels = network["sender"].to_numpy().tolist()
    graph = nx.from_numpy_array(
        network.to_numpy(), create_using=kind, edge_attr=None, nodelist=labels
    )
    if like is not None:
        nx.set_node_attributes(graph, dict(like.nodes.data()))
    return graph


def _validate(graph: nx.Graph) -> None:
    if not isinstance(graph, nx.Graph):
        raise TypeError(
            f"Expected a NetworkX Graph or DiGraph, not {type(graph).__name__}. "
            "read_network makes one from a file or a DataFrame."
        )
    if graph.is_multigraph():
        raise ValueError(
            "A multigraph can tie one pair several times, but here a pair is tied or not. "
            "Merge the repeats with nx.DiGraph(graph) or nx.Graph(graph)."
        )
    if len(graph) == 0:
        raise ValueError("The graph has no nodes.")
    if len(graph) > MAX_NODES:
        raise ValueError(
            f"The graph has {len(graph):,} nodes, and the limit is {MAX_NODES:,}. "
            "NetworkX itself measures larger networks."
        )


def _unobserved_pairs(graph: nx.Graph) -> list[tuple[Hashable, Hashable]]:
    """The unobserved pairs, unless some go by other names and would pass for non-ties."""
    pairs = list(graph.graph.get("unobserved", ()))
    absent = {repr(node) for pair in pairs for node in pair if node not in graph}
    # A subgraph inherits its parent's pairs, and may rightly lack some of their nodes.
    roster = graph.graph.get("roster")
    is_subgraph = set(graph) <= set(roster) if roster else nx.is_frozen(graph)
    if absent and not is_subgraph:
        raise ValueError(
            f"graph.graph['unobserved'] names {listing(sorted(absent), 5)}, which the graph "
            f"lacks (its first node is {next(iter(graph))!r}). If nodes were renamed or misspelt, "
            "rename the pairs too. If they were removed, remove their pairs from that set."
        )
    return pairs


def _mark(pairs: Any, position: Mapping[Hashable, int], directed: bool) -> np.ndarray:
    """A Boolean matrix that is True at `pairs`, self-pairs apart."""
    cells = [(position[a], position[b]) for a, b in pairs if a in position and b in position]
    marked = np.zeros((len(position), len(position)), dtype=bool)
    marked[tuple(np.array(cells, dtype=int).reshape(-1, 2).T)] = True
    np.fill_diagonal(marked, False)
    return marked if directed else marked | marked.T
