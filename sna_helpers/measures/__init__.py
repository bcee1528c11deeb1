"""Descriptive measures, each written once for a stack of networks.

``tables`` and ``structure`` label what ``stack`` defines. The rest are compiled loops.
"""

from .stack import GRAPH_MEASURES, NODE_MEASURES, Stack
from .structure import (
    components,
    distances,
    dyad_census,
    reachability,
    structure_statistics,
    triad_census,
)
from .tables import Ledger, graph_measures, node_measures, replicate_measures

__all__ = [
    "GRAPH_MEASURES",
    "NODE_MEASURES",
    "Ledger",
    "Stack",
    "components",
    "distances",
    "dyad_census",
    "graph_measures",
    "node_measures",
    "reachability",
    "replicate_measures",
    "structure_statistics",
    "triad_census",
]
