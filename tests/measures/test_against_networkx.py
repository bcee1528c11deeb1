"""Measures of random networks against NetworkX, LAPACK and slow readings of the definitions."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sna_helpers as sna
from sna_helpers.measures import Stack, triads
from tests.measures.networks import RANDOM, as_stack


def in_order(scores):
    return [scores[node] for node in sorted(scores)]


@RANDOM
def test_centralities(graph):
    ours = sna.node_measures(graph, damping=0.7)
    betweenness = nx.betweenness_centrality(graph, normalized=False)
    harmonic = nx.harmonic_centrality(graph.to_directed().reverse())
    pagerank = nx.pagerank(graph, 0.7, tol=1e-14, max_iter=1000)
    assert_array_equal(ours["degree"], in_order(dict(graph.degree)))
    assert_allclose(ours["betweenness"], in_order(betweenness))
    assert_allclose(ours["harmonic"] * (len(graph) - 1), in_order(harmonic))
    assert_allclose(ours["pagerank"], in_order(pagerank), atol=1e-11)


@RANDOM
def test_distances(graph):
    distance = nx.floyd_warshall_numpy(graph)
    ours = sna.node_measures(graph, ["eccentricity", "closeness", "harary"])
    assert_array_equal(sna.distances(graph), distance)
    assert_array_equal(sna.reachability(graph), np.isfinite(distance))
    assert_array_equal(ours["eccentricity"], distance.max(axis=1))
    assert_allclose(ours["harary"], 1 / distance.max(axis=1))
    assert_allclose(ours["closeness"], (len(graph) - 1) / distance.sum(axis=1))


@RANDOM
def test_components_are_numbered_largest_first(graph):
    ours = sna.components(graph)
    finders = {"weak": nx.weakly_connected_components, "strong": nx.strongly_connected_components}
    for kind, find in finders.items():
        groups = [set(members.index) for _, members in ours.groupby(kind)]
        assert sorted(groups, key=min) == sorted(find(graph.to_directed()), key=min)
        assert groups == sorted(groups, key=len, reverse=True)


@RANDOM
def test_density_reciprocity_and_transitivity(graph):
    ours = sna.graph_measures(graph)
    arcs = graph.to_directed()
    closed = [arcs.has_edge(i, k) for i, j in arcs.edges for k in arcs[j] if k != i]
    assert_allclose(ours["density"], nx.density(graph))
    assert_allclose(ours["reciprocity"], nx.reciprocity(arcs) if arcs.edges else np.nan)
    assert_allclose(ours["transitivity"], np.mean(closed) if closed else np.nan)


@RANDOM
def test_counts_over_a_stack(graph):
    graphs, directed = [graph, nx.complement(graph)], graph.is_directed()
    stack = Stack(np.array(as_stack(graphs)), directed)
    for one, counts in zip(graphs, stack.distance_counts, strict=True):
        distance = nx.floyd_warshall_numpy(one)
        assert list(counts) == [(distance == d).sum() for d in [*range(1, len(one)), np.inf]]
    census = nx.triadic_census(graphs[1].to_directed())
    ours = triads.census(stack.sends, stack.receives, directed)[1]
    assert list(ours) == [census[name] for name in triads.TRIAD_TYPES[directed]]


@RANDOM
def test_lubness_follows_its_definition(graph):
    arcs = graph.to_directed()
    above = {node: nx.ancestors(arcs, node) | {node} for node in arcs}
    failures = possible = 0
    for members in nx.weakly_connected_components(arcs):
        possible += (len(members) - 1) * (len(members) - 2) / 2
        for one, other in combinations(members, 2):
            bounds = above[one] & above[other]
            failures += not any(bounds <= above[bound] for bound in bounds)
    expected = 1 - failures / possible if possible else np.nan
    assert_allclose(sna.graph_measures(graph, "lubness"), expected)


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("density", [0.08, 0.14, 0.3])
def test_eigenvectors_of_sparse_and_reducible_networks(directed, density):
    graphs = [nx.gnp_random_graph(11, density, seed, directed) for seed in range(150)]
    stack = as_stack(graphs)
    ours = sna.replicate_measures(stack, "eigenvector", directed=directed)["eigenvector"]
    assert ours.notnull().any()
    for graph, matrix, vector in zip(graphs, stack, ours.to_numpy(), strict=True):
        blocks = [list(nodes) for nodes in nx.strongly_connected_components(graph.to_directed())]
        radii = [np.linalg.eigvals(matrix[np.ix_(block, block)]).real.max() for block in blocks]
        second, first = sorted([0, *radii])[-2:]
        if np.isclose(first, second):
            assert np.isnan(vector).all()
        else:
            assert_allclose(matrix @ vector, first * vector, atol=1e-9)
            assert vector.min() >= 0
            assert np.linalg.norm(vector) == pytest.approx(1)
