"""Every public call, first and repeated, on made-up networks of 25 nodes and of ten times that."""

import io
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import sna_helpers as sna

from .harness import report, timed

SIZES = (25, 250)
COVARIATES = 'edges + nodematch("team") + absdiff("age")'
CLOSURE = 'edges + mutual + nodematch("team") + gwesp(0.25, fixed=TRUE)'
IMPORT = "import time, sna_helpers as sna; a = time.process_time(); sna.load('sampson')"


def office(size: int) -> nx.DiGraph:
    """Five teams. People name about four others, mostly team-mates, and return half the ties."""
    rng = np.random.default_rng(size)
    team = np.arange(size) % 5
    ties = rng.random((size, size)) < np.where(team == team[:, None], 10, 1.2) / size
    ties |= ties.T & (rng.random(ties.shape) < 0.4)
    np.fill_diagonal(ties, False)
    graph = nx.from_numpy_array(ties, create_using=nx.DiGraph, edge_attr=None)
    for node, traits in graph.nodes.data():
        traits.update(team=int(team[node]), age=int(rng.integers(20, 65)))
    return graph


def calls(graph: nx.DiGraph, folder: Path, got: dict[str, Any]) -> dict[str, Callable[[], Any]]:
    """The calls in an order that lets each use what the earlier ones `got`."""
    nx.to_pandas_edgelist(graph).to_csv(folder / "ties.csv", index=False)

    def render(axes: plt.Axes) -> None:
        axes.figure.savefig(io.BytesIO())
        plt.close(axes.figure)

    return {
        "read_network": lambda: sna.read_network(folder / "ties.csv", directed=True),
        "describe": lambda: repr(sna.describe(got["read_network"])),
        "node_measures": lambda: sna.node_measures(graph),
        "graph_measures": lambda: sna.graph_measures(graph),
        "triad_census": lambda: sna.triad_census(graph),
        "distances": lambda: sna.distances(graph),
        "reachability": lambda: sna.reachability(graph),
        "components": lambda: sna.components(graph),
        "structure_statistics": lambda: sna.structure_statistics(graph),
        "dyad_census": lambda: sna.dyad_census(graph),
        "search_terms": lambda: sna.search_terms("homophily"),
        "statistics": lambda: sna.statistics(graph, CLOSURE),
        "mixing_matrix": lambda: sna.mixing_matrix(graph, "team"),
        "prior_predictive": lambda: sna.prior_predictive(graph, COVARIATES, seed=1),
        "fit, logistic": lambda: sna.fit(graph, COVARIATES, seed=1),
        "fit, mutual": lambda: sna.fit(graph, f"{COVARIATES} + mutual", seed=1),
        "replicate": lambda: got["fit, logistic"].replicate(1000, seed=1),
        "reconstruct": lambda: got["fit, logistic"].reconstruct(1000, seed=1),
        "to_graph": lambda: sna.to_graph(got["replicate"][0], like=graph),
        "replicate_measures": lambda: sna.replicate_measures(got["replicate"]),
        "intervals": lambda: sna.intervals(got["fit, logistic"], seed=1),
        "check": lambda: sna.check(got["fit, logistic"], seed=1),
        "compare": lambda: sna.compare({name: got[name] for name in got if name[:4] == "fit,"}),
        "fit_pagerank": lambda: sna.fit_pagerank(graph, COVARIATES, seed=1),
        "intervals, Dirichlet": lambda: sna.intervals(got["fit_pagerank"], seed=1),
        "fit_mle": lambda: sna.fit_mle(graph, CLOSURE, seed=1),
        "its aic": lambda: got["fit_mle"].aic,
        "simulate": lambda: sna.simulate(graph, CLOSURE, got["fit_mle"].coefficients, 100, seed=1),
        "fit (ERGM)": lambda: sna.fit(graph, CLOSURE, seed=1),
        "tie_probability": lambda: got["fit (ERGM)"].tie_probability(0, 1),
        "check, ERGM": lambda: sna.check(got["fit (ERGM)"], seed=1),
        "layout": lambda: sna.layout(graph),
        "plot_intervals": lambda: render(sna.plot_intervals(got["intervals"].table("degree"))),
        "Check.plot": lambda: render(got["check"].plot().axes[0]),
        "draw_network": lambda: render(sna.draw_network(graph, color="team")),
        "draw_matrix": lambda: render(sna.draw_matrix(graph, order="team")),
        "uncertainty": lambda: sna.uncertainty(graph, seed=1),
        "its save": lambda: got["uncertainty"].save(folder / "report.html"),
    }


def main() -> None:
    code = f"{IMPORT}; print(a, time.process_time() - a)"
    start, load = map(float, subprocess.check_output([sys.executable, "-c", code]).split())
    print(f"\nStarting Python and importing: {start:.2f} CPU s. The first load: {load:.2f}.")

    plt.switch_backend("agg")
    seconds: dict[str, dict[str, float]] = defaultdict(dict)
    runs = {"first call": SIZES[0], **{f"{size} nodes": size for size in SIZES}}
    for column, size in runs.items():
        got: dict[str, Any] = {}
        with tempfile.TemporaryDirectory() as folder:
            for name, call in calls(office(size), Path(folder), got).items():
                run = timed(call)
                got[name], seconds[name][column] = run.value, round(run.cpu, 3)
    report("CPU seconds, by default", [{"call": name, **row} for name, row in seconds.items()])
