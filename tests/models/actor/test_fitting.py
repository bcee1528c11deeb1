from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.special import expit, logsumexp

import sna_helpers as sna
from sna_helpers.formula.specification import specify
from sna_helpers.models import actor, convergence
from sna_helpers.models.actor import fitting, running
from sna_helpers.models.actor.result import align

P2 = "edges + mutual + rsender + rreceiver"
DIRECTED = f"{P2} + euclidean(d=2)"
UNDIRECTED = "edges + rsociality + euclidean(d=2)"


@pytest.fixture(scope="module")
def websites():
    return sna.fit(sna.load("websites"), DIRECTED, seed=1)


def two_cliques():
    graph = nx.disjoint_union(nx.complete_graph(8), nx.complete_graph(8))
    graph.add_edges_from([("broker", 0), ("broker", 8)])
    return graph


def interval(result, measure, node):
    draws = result.measure_draws([measure], 8000, seed=1)[measure]
    position = result.network.position(node)
    return np.quantile(draws[:, position], [0.025, 0.975])


def test_covers_the_betweenness_of_the_uk_hub(websites):
    observed = nx.betweenness_centrality(sna.load("websites"), normalized=False)["UK-National"]
    lower, upper = interval(websites, "betweenness", "UK-National")
    assert 10 < lower < observed < upper


@pytest.mark.parametrize("directed", [True, False])
def test_covers_the_betweenness_of_a_lone_broker(directed):
    graph = two_cliques().to_directed() if directed else two_cliques()
    observed = nx.betweenness_centrality(graph, normalized=False)["broker"]
    result = sna.fit(graph, DIRECTED if directed else UNDIRECTED, seed=1)
    lower, upper = interval(result, "betweenness", "broker")
    assert lower <= observed <= upper


def test_without_positions_the_broker_is_missed():
    result = sna.fit(two_cliques().to_directed(), P2, seed=1)
    assert interval(result, "betweenness", "broker")[1] < 128 / 2


@pytest.mark.parametrize(
    "graph",
    [
        nx.star_graph(11),
        nx.DiGraph([(0, leaf) for leaf in range(1, 12)]),
        nx.empty_graph(12),
        nx.empty_graph(12, nx.DiGraph),
        nx.complete_graph(12),
        nx.complete_graph(12, nx.DiGraph),
        nx.path_graph(2),
    ],
    ids=str,
)
def test_extreme_graphs_converge_and_are_replicated(graph):
    result = sna.fit(graph, DIRECTED if graph.is_directed() else UNDIRECTED, seed=1)
    assert result.summary()["r_hat"].max() <= 1.01
    lower, upper = interval(result, "degree", 0)
    assert lower <= graph.degree[0] <= upper


def test_reciprocity_with_missing_and_mistaken_reports_matches_quadrature():
    graph = sna.load("sampson")
    silent = list(graph)[:3]
    graph.remove_edges_from(list(graph.out_edges(silent)))
    graph.graph["unobserved"] = {(i, j) for i in silent for j in graph if i != j}
    result = sna.fit(
        graph, "edges + mutual", prior=2.0, false_positive=0.03, false_negative=0.2, seed=1
    )

    edges, mutual = np.meshgrid(np.linspace(-5, 1, 121), np.linspace(-4, 9, 131))
    states = list(product([0, 1], repeat=2))
    weights = np.array([(y + w) * edges + y * w * mutual for y, w in states])

    def chance(i, j, tie):
        reported = 0.8 if tie else 0.03
        return 1 if i in silent else reported if graph.has_edge(i, j) else 1 - reported

    height = -(edges**2 + mutual**2) / 8
    for i, j in nx.complete_graph(list(graph)).edges:
        reports = np.array([chance(i, j, y) * chance(j, i, w) for y, w in states])
        height += logsumexp(weights, 0, reports[:, None, None]) - logsumexp(weights, 0)
    mass = np.exp(height - logsumexp(height))
    for (_, row), grid in zip(result.summary().iterrows(), (edges, mutual), strict=True):
        mean = (mass * grid).sum()
        assert row["estimate"] == pytest.approx(mean, abs=4 * row["sd"] / row["ess"] ** 0.5)
        assert row["sd"] == pytest.approx(np.sqrt((mass * (grid - mean) ** 2).sum()), rel=0.1)


def test_with_nothing_observed_the_posterior_is_the_prior():
    graph = nx.empty_graph(6, nx.DiGraph)
    graph.graph["unobserved"] = set(nx.non_edges(graph))
    sampled = sna.fit(graph, DIRECTED, seed=1)
    rng = np.random.default_rng(1)
    drawn = actor.prior_fit(specify(graph, DIRECTED), prior=None, draws=40_000, rng=rng)
    for name, values in drawn.idata.posterior.items():
        tails = np.quantile(values, [0.1, 0.5, 0.9])
        shares = [float((sampled.idata.posterior[name] < tail).mean()) for tail in tails]
        np.testing.assert_allclose(shares, [0.1, 0.5, 0.9], atol=0.04, err_msg=name)


def test_a_silent_member_of_a_clique_is_placed_by_the_ties_received():
    graph = two_cliques().to_directed()
    graph.remove_edges_from(list(graph.out_edges(3)))
    graph.graph["unobserved"] = {(3, other) for other in graph if other != 3}
    sent = sna.fit(graph, DIRECTED, seed=1).reconstruct(500, seed=1).mean("draw").to_numpy()[3]
    assert np.delete(sent[:8], 3).min() > 0.7
    assert sent[8:16].max() < 0.1


def test_log_odds_add_up_the_posterior(websites):
    draw = websites.idata.posterior.isel(chain=1, draw=5)
    at = np.array([websites.idata.posterior.sizes["draw"] + 5])
    expected = (
        draw["coefficients"].sel(coefficient="edges")
        + draw["sender_effect"][2]
        + draw["receiver_effect"][13]
        - np.linalg.norm(draw["position"][2] - draw["position"][13])
    )
    found = websites.log_odds(at, np.array([2]), np.array([13]))
    assert found.item() == pytest.approx(float(expected), abs=1e-5)


def test_effects_single_out_the_hubs_and_the_silent_sites(websites):
    effects = websites.effects()["estimate"]
    assert set(effects["receiver"].nlargest(2).index) == {"UK-National", "US-National"}
    assert set(effects["sender"].nsmallest(3).index) == {"Nottingham", "CMU", "Stanford"}


def test_aligned_positions_keep_their_distances(websites):
    raw = websites.idata.posterior["position"][0, 7]
    np.testing.assert_allclose(pdist(websites.positions()[7]), pdist(raw), atol=1e-4)


def test_alignment_undoes_shifts_turns_and_mirrors():
    rng = np.random.default_rng(1)
    turns = np.linalg.qr(rng.normal(size=(20, 3, 3))).Q
    aligned = align(rng.normal(size=(9, 3)) @ turns + rng.normal(size=(20, 1, 3)))
    assert np.ptp(aligned, axis=0).max() < 1e-10


def test_model_is_stated_in_pymc(websites):
    assert set(websites.idata.posterior) <= set(websites.model.named_vars)


def test_seed_fixes_the_result_whatever_the_threads(monkeypatch):
    graph = nx.path_graph(6)
    alone = sna.fit(graph, UNDIRECTED, seed=3)
    monkeypatch.setattr(running, "NODES_FOR_THREADS", 0)
    together = sna.fit(graph, UNDIRECTED, seed=3)
    assert alone.idata.posterior.equals(together.idata.posterior)


def test_long_chains_are_thinned(monkeypatch):
    monkeypatch.setattr(convergence, "MOST_KEPT", 400)
    result = sna.fit(sna.load("sampson_wave1"), DIRECTED, draws=100, seed=1)
    assert result.idata.posterior.sizes["draw"] == 400
    assert result.summary()["ess"].min() >= 400


def test_chains_agree_on_a_network_whose_halves_can_be_mirrored():
    # Actor 34 has more neighbours if his component faces the other one. Only jumps can turn it.
    result = sna.fit(sna.load("coleman"), DIRECTED, seed=1)
    at = result.network.position("34")
    others = np.delete(np.arange(73), at)
    draws = np.arange(len(result.coefficient_draws()))
    reach = expit(result.log_odds(draws, np.full(72, at), others)).sum(axis=1).reshape(4, -1)
    assert np.ptp(reach.mean(axis=1)) < 0.6 * reach.std()


def test_unconverged_chains_are_refused(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_MOVES", 20)
    with pytest.raises(sna.ConvergenceError, match="one more dimension"):
        sna.fit(sna.load("websites"), DIRECTED, draws=20, seed=1)


def test_size_limit_binds_actor_effects_only():
    graph = nx.gnm_random_graph(actor.MAX_NODES + 1, 2000, seed=1, directed=True)
    with pytest.raises(ValueError, match=rf"limit for actor effects is {actor.MAX_NODES}.*still"):
        sna.fit(graph, DIRECTED)
    edges = sna.fit(graph, "edges + mutual", seed=1).summary().loc["edges"]
    assert edges["lower"] < np.log(nx.density(graph)) < edges["upper"]


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("edges + rsociality + rsender", {}, "cannot be told apart from rsender"),
        ("euclidean(d=2)", {}, "Add edges"),
        ('nodematch("country") + rsender', {}, "Add edges"),
        ("edges + euclidean(d=0)", {}, "from 1 to 5"),
        ("edges + rsender", {"prior": "wishart"}, "only for formulas"),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(ValueError, match=message):
        sna.fit(sna.load("websites"), formula, **options)


def test_traits_that_the_formula_lacks_are_refused():
    result = sna.fit(sna.load("websites"), "edges + mutual", seed=1)
    with pytest.raises(ValueError, match="no rsender"):
        result.effects()
    with pytest.raises(ValueError, match="no euclidean"):
        result.positions()
