import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest

import sna_helpers as sna
from sna_helpers.network import MAX_NODES, Network


@pytest.mark.parametrize(
    ("name", "directed", "nodes", "ties"),
    [
        ("coleman", True, 73, 243),
        ("faux_mesa_high", False, 205, 203),
        ("florentine_business", False, 16, 15),
        ("florentine_marriage", False, 16, 20),
        ("sampson", True, 18, 88),
        ("sampson_wave1", True, 18, 55),
        ("sampson_wave2", True, 18, 57),
        ("websites", True, 18, 76),
    ],
)
def test_bundled_networks_have_their_sources_counts(name, directed, nodes, ties):
    graph = sna.load(name)
    assert (graph.is_directed(), len(graph), graph.number_of_edges()) == (directed, nodes, ties)


def test_an_unknown_network_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"Did you mean 'websites'.*coleman"):
        sna.load("Website")


def test_self_ties_and_weights_are_not_data_and_the_graph_is_untouched():
    graph = nx.Graph([(0, 0), (0, 1, {"weight": 7})])
    before = graph.copy()
    assert Network.from_graph(graph).ties.tolist() == [[False, True], [True, False]]
    assert nx.utils.graphs_equal(graph, before)


def test_a_stack_turns_back_into_the_graph():
    graph = nx.grid_2d_graph(2, 3)
    nx.set_node_attributes(graph, "red", "colour")
    network = Network.from_graph(graph)
    copy = sna.to_graph(network.label(network.ties[None])[0], like=graph)
    assert nx.utils.graphs_equal(copy, graph)


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.MultiDiGraph([(0, 1)]), "multigraph"),
        (nx.Graph(), "no nodes"),
        (nx.empty_graph(MAX_NODES + 1), "limit is 5,000"),
        (nx.Graph([(0, 1)], unobserved={(1, 0)}), "both a tie and"),
        ([[0, 1], [1, 0]], "NetworkX Graph or DiGraph, not list"),
    ],
)
def test_bad_graphs_name_the_cause(graph, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        Network.from_graph(graph)


def read_with_a_gap():
    ties = pd.DataFrame({"from": list("ABC"), "to": list("BCD"), "value": ["1", "1", "NA"]})
    return sna.read_network(ties, directed=False)


@pytest.mark.parametrize(
    ("graph", "absent"),
    [
        (nx.convert_node_labels_to_integers(read_with_a_gap()), "'C', 'D'"),
        (nx.relabel_nodes(read_with_a_gap(), {"D": "Dan"}), "'D'"),
        (nx.relabel_nodes(read_with_a_gap(), {"D": "Dan"}).subgraph(["C", "Dan"]), "'D'"),
        (nx.Graph(["12", "23"], unobserved={(1, 3)}), "1, 3"),
        (nx.Graph(["AB", "BC"], unobserved={("A", "c")}), "'c'"),
    ],
    ids=["all renamed", "one renamed", "renamed and cut", "numbers for text", "misspelt"],
)
def test_an_unobserved_pair_under_another_name_is_not_taken_for_a_non_tie(graph, absent):
    with pytest.raises(
        ValueError, match=f"names {absent}, which .* rename the pairs too"
    ) as refusal:
        sna.graph_measures(graph)
    assert f"first node is {next(iter(graph))!r}" in str(refusal.value)


def test_renaming_the_pairs_too_keeps_them_unobserved():
    graph = nx.relabel_nodes(read_with_a_gap(), {"D": "Dan"})
    graph.graph["unobserved"] = {("C", "Dan")}
    assert sna.describe(graph).unobserved == 1


def test_a_part_that_holds_no_unobserved_pair_is_complete():
    read = read_with_a_gap()
    read.remove_nodes_from("CD")
    by_hand = nx.Graph(["AB", "BC", "DE"], unobserved={("C", "D")}).subgraph("AB")
    assert Network.from_graph(read).is_complete
    assert Network.from_graph(by_hand).is_complete


def test_loading_a_network_imports_no_heavy_library():
    code = "import sys, sna_helpers as sna; sna.load('websites'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pymc", "numba", "matplotlib"}.isdisjoint(modules)
