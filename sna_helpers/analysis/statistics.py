"""The statistics by which a network is compared with its replicates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..ergm.census import shared_partner_counts
from ..ergm.model import Model
from ..ergm.statistic import Curved
from ..formula.specification import Specification
from ..measures.stack import CENTRALITIES, GRAPH_MEASURES, Stack

DEGREES = ("outdegree", "indegree", "degree")


@dataclass(frozen=True)
class Feature:
    """Something that a check compares: one number, or a number for each of several parts."""

    label: str
    parts: str | None = None
    """What the parts are called, if there are several."""
    measure: str | None = None
    """The node measure that it is made from."""


FEATURES = {
    **{name: Feature(name) for name in GRAPH_MEASURES},
    **{f"{m}_centralization": Feature(f"{m} centralization", None, m) for m in CENTRALITIES},
    **{f"{m}_spread": Feature(f"spread of {m}", None, m) for m in CENTRALITIES},
    **{f"{m}_distribution": Feature(f"{m} distribution", "counts") for m in DEGREES},
    "shared_partners": Feature("shared-partner distribution", "counts"),
    "distances": Feature("distance distribution", "counts"),
    "model": Feature("model's own statistics", "statistics"),
    **{m: Feature(m, "nodes", m) for m in CENTRALITIES},
}


def default_statistics(directed: bool) -> list[str]:
    """What `check` compares unless it is told otherwise."""
    degrees = ["outdegree", "indegree"] if directed else ["degree"]
    return [
        "density",
        *(["reciprocity"] if directed else []),
        "transitivity",
        *(f"{name}_spread" for name in degrees),
        f"{degrees[-1]}_centralization",
        "betweenness_centralization",
        *(f"{name}_distribution" for name in degrees),
        *("shared_partners", "distances", "model"),
        *(DEGREES if directed else degrees),
        *("betweenness", "harmonic", "eigenvector", "pagerank"),
    ]


@dataclass(frozen=True)
class Yardstick:
    """Works out the same named statistics for the observed network and for its replicates."""

    specification: Specification
    names: Sequence[str]

    def compute(self, stack: Stack) -> dict[str, np.ndarray]:
        """The statistics of a stack, each as (draw, part)."""
        ties = stack.ties
        others = {
            "shared_partners": lambda: shared_partner_counts(ties, stack.directed),
            "distances": lambda: stack.distance_counts // (1 if stack.directed else 2),
            "model": lambda: self._model.count(ties),
        }
        base = {n: n.removesuffix("_spread").removesuffix("_distribution") for n in self.names}
        measured = stack.measure([base[name] for name in self.names if name not in others])

        def statistic(name: str) -> np.ndarray:
            if name in others:
                return others[name]()
            if name.endswith("_spread"):
                return measured[base[name]][:, self._well_observed(base[name])].std(axis=1)
            if name.endswith("_distribution"):
                return _tally(measured[base[name]], 2 * stack.size - 1)
            return measured[name]

        return {name: statistic(name).reshape(len(ties), -1) for name in self.names}

    def label(self, name: str, pool: np.ndarray) -> pd.DataFrame:
        """Name a statistic's columns, and drop the counts past the last that any network has."""
        parts, network = FEATURES[name].parts, self.specification.network
        if parts == "nodes":
            return pd.DataFrame(pool, columns=network.labels, copy=False)
        if name == "distances":
            distances = pd.Index([*range(1, network.size), np.inf], name="distance")
            return pd.DataFrame(pool, columns=distances).loc[:, pool.any(0) | np.isinf(distances)]
        if parts == "counts":
            table = pd.DataFrame(pool[:, : np.flatnonzero(pool.any(axis=0)).max(initial=0) + 1])
            return table.rename_axis(columns=name.removesuffix("_distribution"))
        names = [each.name for each in self._model.statistics] if name == "model" else [name]
        return pd.DataFrame(pool, columns=pd.Index(names, name="statistic"))

    def _well_observed(self, measure: str) -> np.ndarray:
        """The nodes with at least half their pairs known. Blank rows would swamp a spread."""
        unobserved = self.specification.network.unobserved
        sent, received = unobserved.mean(axis=1), unobserved.mean(axis=0)
        unknown = {"outdegree": sent, "indegree": received}.get(measure, np.maximum(sent, received))
        return unknown <= max(0.5, np.median(unknown))

    @cached_property
    def _model(self) -> Model:
        """The terms that have one statistic each, which a fit should therefore reproduce."""
        counted = self.specification.counted
        terms = [term for term in counted if not isinstance(term, Curved)] or counted
        return Model(replace(self.specification, terms=tuple(terms)))


def _tally(values: np.ndarray, classes: int) -> np.ndarray:
    """How many times each row holds 0, 1, 2 and so on."""
    cells = values.astype(np.int64) + classes * np.arange(len(values))[:, None]
    return np.bincount(cells.ravel(), minlength=classes * len(values)).astype(np.int16)
