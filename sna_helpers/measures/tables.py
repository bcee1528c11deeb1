"""Measures of a graph or of its replicates, as labelled tables."""

from collections.abc import Iterable, Sequence

import networkx as nx
import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from ..errors import unknown
from ..network import MAX_NODES, Network
from ..progress import counted
from .stack import DAMPING, GRAPH_MEASURES, NODE_MEASURES, ONLY_ON_REQUEST, Stack

type Names = str | Iterable[str] | None

CELLS_A_CHUNK = 2**20
MAX_DAMPING = 0.999


def node_measures(
    graph: nx.Graph, measures: Names = None, *, damping: float = DAMPING
) -> pd.DataFrame:
    """Measure how central each node is.

    Distances d(i, j) follow outgoing ties. Self-ties and weights are ignored.

    ``indegree``, ``outdegree``, ``degree``
        Ties received, ties sent, and their sum. If undirected, all three count the node's ties.
    ``betweenness``
        The share of shortest paths that pass through the node, summed over pairs of other nodes.
        It is not rescaled, and an undirected pair counts once.
    ``closeness``
        One over the mean distance to the other nodes; 0 if any is out of reach.
    ``harmonic``
        The mean of one over the distance to the other nodes; one out of reach adds 0.
    ``eccentricity``
        The largest distance to another node; infinite if any is out of reach. Only on request.
    ``harary``
        One over the eccentricity.
    ``eigenvector``
        Proportional to the total score of the nodes that it sends ties to, with squares that sum
        to 1. NaN if the network has no cycle, or its leading eigenvalue is repeated.
    ``pagerank``
        The long-run share of visits by a walker who follows a random outgoing tie with
        probability `damping`, and otherwise, or if there is none, jumps to a random node.

    Parameters
    ----------
    graph
        A network in which every pair was observed.
    measures
        The name or names to compute. By default, all but ``eccentricity``.
    damping
        PageRank's chance of following a tie, from 0 to 0.999.

    Returns
    -------
    pandas.DataFrame
        A row a node and a column a measure.

    Examples
    --------
    >>> node_measures(nx.path_graph("ABC"), ["degree", "betweenness"]).loc["B"].tolist()
    [2.0, 1.0]
    """
    names = _choose(measures, NODE_MEASURES, "node measure")
    stack, labels = observe(graph, "node_measures", damping)
    return pd.DataFrame({name: value[0] for name, value in stack.measure(names).items()}, labels)


def graph_measures(
    graph: nx.Graph, measures: Names = None, *, damping: float = DAMPING
) -> pd.Series:
    """Measure the shape of a whole network. A share of nothing is NaN.

    ``density``
        The share of pairs that are tied.
    ``reciprocity``
        The share of ties that are returned.
    ``transitivity``
        The share of paths i -> j -> k that have the shortcut i -> k.
    ``connectedness``
        The share of pairs joined by a path, whatever the directions of its ties.
    ``efficiency``
        One minus the ties beyond those that hold each weak component together, as a share of the
        most that there could be. A tree scores 1, directed or not.
    ``hierarchy``
        Among pairs in which one node reaches the other, the share in which only one does.
    ``lubness``
        One minus the connected pairs without a least upper bound (a node that reaches both, and
        is reached by all others that do), as a share of the most that there could be.
    ``lubness_sna``
        The same with a bound that *reaches* all the others, as in R's sna. Only on request.
    ``<measure>_centralization``
        For each default measure of `node_measures`, the total by which nodes fall short of the
        top score, scaled by that total in a star. The divisors are R sna's, under which directed
        closeness and Harary centralization can pass 1.

    Parameters
    ----------
    graph
        A network in which every pair was observed.
    measures
        The name or names to compute. By default, all but ``lubness_sna``.
    damping
        PageRank's chance of following a tie, from 0 to 0.999.

    Returns
    -------
    pandas.Series
        A value a measure.

    Examples
    --------
    >>> graph_measures(nx.star_graph(3), ["density", "degree_centralization"]).tolist()
    [0.5, 1.0]
    """
    names = _choose(measures, GRAPH_MEASURES, "graph measure")
    stack, _ = observe(graph, "graph_measures", damping)
    values = [value[0] for value in stack.measure(names).values()]
    return pd.Series(values, pd.Index(names, name="measure"), dtype=float)


def replicate_measures(
    networks: xr.DataArray | ArrayLike,
    measures: Names = None,
    *,
    directed: bool = True,
    damping: float = DAMPING,
) -> xr.Dataset:
    """Measure many networks on the same nodes at once.

    Parameters
    ----------
    networks
        Replicates from a fit, or any (draw, n, n) array of zeros and ones in which rows send and
        columns receive. The diagonal is ignored.
    measures
        Any names of `node_measures` and `graph_measures`. By default, the defaults of both.
    directed
        Whether a plain array holds directed networks. Replicates know this themselves.
    damping
        PageRank's chance of following a tie, from 0 to 0.999.

    Returns
    -------
    xarray.Dataset
        Node measures with dimensions (draw, node), and graph measures with dimension draw.

    Examples
    --------
    >>> replicate_measures([[[0, 1], [0, 0]], [[0, 1], [1, 0]]])["density"].to_numpy().tolist()
    [0.5, 1.0]
    """
    _check_damping(damping)
    coords: dict[str, np.ndarray] = {}
    if isinstance(networks, xr.DataArray):
        directed = directed and bool(networks.attrs.get("directed", True))
        networks, coords = _unlabel(networks)
    if np.ma.is_masked(networks):
        raise ValueError("A masked pair is unobserved. Fill such pairs in with reconstruct.")
    ties = np.asarray(networks)
    _check_shape(ties.shape)
    draws, size, _ = ties.shape
    ledger, step = Ledger(measures, draws), max(1, CELLS_A_CHUNK // size**2)
    chunks = (ties[start : start + step] for start in range(0, draws, step))
    for chunk in counted(chunks, "Measuring networks", draws):
        ledger.add(_checked_stack(chunk, directed, damping))
    return ledger.dataset(np.arange(size)).assign_coords(coords)


class Ledger:
    """The measures of so many `draws`, entered a stack at a time so that no network is kept."""

    def __init__(self, measures: Names, draws: int) -> None:
        self.names = _choose(measures, NODE_MEASURES + GRAPH_MEASURES, "measure")
        self.draws, self.entered = draws, 0
        self.values: dict[str, np.ndarray] = {}

    def add(self, stack: Stack) -> Stack:
        """Enter a stack, and hand it on with all that it has worked out."""
        rows = slice(self.entered, self.entered + len(stack.ties))
        for name, value in stack.measure(self.names).items():
            if name not in self.values:
                self.values[name] = np.empty((self.draws, *value.shape[1:]), value.dtype)
            self.values[name][rows] = value
        self.entered = rows.stop
        return stack

    def dataset(self, nodes: np.ndarray) -> xr.Dataset:
        """Node measures with dimensions (draw, node), and graph measures with dimension draw."""
        dims = "draw", "node"
        variables = {name: (dims[: value.ndim], value) for name, value in self.values.items()}
        return xr.Dataset(variables, {"node": nodes})


def observe(graph: nx.Graph, task: str, damping: float = DAMPING) -> tuple[Stack, pd.Index]:
    """A fully observed graph as a stack of one, and the names of its nodes."""
    _check_damping(damping)
    network = Network.from_graph(graph)
    network.require_complete(task)
    return Stack(network.ties[None], network.directed, damping), network.labels


def _choose(measures: Names, valid: Sequence[str], kind: str) -> list[str]:
    if measures is None:
        return [name for name in valid if name not in ONLY_ON_REQUEST]
    names = [measures] if isinstance(measures, str) else list(dict.fromkeys(measures))
    for name in names:
        if name not in valid:
            raise unknown(kind, name, valid)
    return names


def _check_damping(damping: float) -> None:
    if not 0 <= damping <= MAX_DAMPING:
        raise ValueError(
            f"damping must be from 0 to {MAX_DAMPING}, not {damping}. It is the chance of "
            "following a tie, and a walker who never jumps need not settle on one set of ranks."
        )


def _unlabel(networks: xr.DataArray) -> tuple[xr.DataArray, dict[str, np.ndarray]]:
    """Put labelled networks in (draw, sender, receiver) order, and keep their labels."""
    if set(networks.dims) != {"draw", "sender", "receiver"}:
        return networks, {}
    if not np.array_equal(networks["sender"], networks["receiver"]):
        raise ValueError("The senders and the receivers must be the same nodes, in the same order.")
    coords = {"node": networks["sender"].to_numpy()}
    if "draw" in networks.coords:
        coords["draw"] = networks["draw"].to_numpy()
    return networks.transpose("draw", "sender", "receiver"), coords


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 3 or shape[1] != shape[2] or 0 in shape:
        raise ValueError(
            f"Expected one or more networks with shape (draw, n, n), not {shape}. For a single "
            "matrix pass [matrix], and for a graph use node_measures or graph_measures."
        )
    if shape[1] > MAX_NODES:
        raise ValueError(f"The networks have {shape[1]:,} nodes, and the limit is {MAX_NODES:,}.")


def _checked_stack(values: np.ndarray, directed: bool, damping: float) -> Stack:
    ties = values == 1
    if not (valid := ties | (values == 0)).all():
        raise ValueError(
            f"Networks may hold only 0 and 1, but one holds {values[~valid].item(0)!r}. Turn "
            "weights into ties with a threshold, and fill in unobserved pairs with reconstruct."
        )
    stack = Stack(ties, directed, damping)
    if not directed and not np.array_equal(stack.sends, stack.receives):
        raise ValueError(
            "Undirected networks must be symmetric, but one has a tie in only one direction. "
            "Pass directed=True, or make each matrix equal to its transpose."
        )
    return stack
