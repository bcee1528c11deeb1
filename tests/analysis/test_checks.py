from collections import Counter

import networkx as nx
import numpy as np
import pytest

import sna_helpers as sna
from sna_helpers.analysis.statistics import FEATURES
from tests.analysis.fits import MODEL_3, hide, known, model_3, random_graph


def filled(series):
    return series[series > 0].to_dict()


@pytest.mark.parametrize("directed", [True, False])
def test_statistics_agree_with_networkx(directed):
    graph = random_graph(14, 0.22, seed=3, directed=directed)
    graph.add_node(14)
    formula = "edges + triangle + gwesp(0.5, fixed=TRUE)"
    found = sna.check(known(graph, 0.2, formula), list(FEATURES), draws=100, seed=1).observed

    received = [degree for _, degree in (graph.in_degree if directed else graph.degree)]
    assert filled(found["indegree_distribution"]) == Counter(received)
    assert filled(found["degree_distribution"]) == Counter(dict(graph.degree).values())
    assert found["indegree_spread"].item() == pytest.approx(np.std(received))
    partners = [sum(graph.has_edge(k, j) for k in graph[i]) for i, j in graph.edges]
    assert filled(found["shared_partners"]) == Counter(partners)
    lengths = nx.floyd_warshall_numpy(graph)
    pairs = lengths[lengths > 0] if directed else lengths[np.triu_indices(15, 1)]
    assert filled(found["distances"]) == Counter(pairs)
    assert found["model"].to_dict() == pytest.approx(sna.statistics(graph, formula).to_dict())


@pytest.mark.parametrize("draws", [200, 1000])
def test_model_3_fails_on_the_hubs(draws):
    found = sna.check(model_3(), draws=draws, seed=1)
    assert not found.passed
    failed = set(found.table.index[found.table["failed"]])
    assert {"indegree_centralization", "indegree", "betweenness"} <= failed
    assert not {"density", "model"} & failed
    # The two hubs lie about equally far above their indegree intervals. The verdict names one.
    indegree = found.details("indegree")
    beyond = indegree["observed"] - indegree["upper"]
    assert set(beyond.nlargest(2).index) == {"UK-National", "US-National"}
    worst = f"{beyond.idxmax()} has {indegree['observed'][beyond.idxmax()]:.0f}"
    for words in ["UK-National has 102", worst, "rsender", "rreceiver"]:
        assert words in found.verdict
    assert "rreceiver" in found.failed_measures["indegree"]


@pytest.mark.parametrize("directed", [True, False])
def test_the_model_that_made_the_network_fails_one_time_in_twenty(directed):
    graphs = [random_graph(12, 0.15, seed, directed) for seed in range(100)]
    checks = [sna.check(known(g, 0.15), draws=100, seed=seed) for seed, g in enumerate(graphs)]
    assert sum(not found.passed for found in checks) <= 11  # 99.5% of Binomial(100, 0.05).
    assert all(not found.failed_measures for found in checks if found.passed)


def test_model_3_seldom_fails_on_its_own_replicates():
    websites, failures = sna.load("websites"), 0
    for seed, replicate in enumerate(model_3().replicate(30, seed=1)):
        graph = sna.to_graph(replicate, websites)
        result = sna.fit(graph, MODEL_3, prior="wishart", draws=400, seed=seed)
        failures += not sna.check(result, draws=200, seed=seed).passed
    assert failures <= 3


def test_a_gross_misfit_fails_with_the_fewest_draws():
    for seed in range(5):
        result = known(random_graph(30, 0.3, seed), 0.1)
        assert not sna.check(result, draws=100, seed=seed).passed


def test_a_lone_broker_fails_betweenness():
    graph = nx.barbell_graph(8, 1)
    found = sna.check(known(graph, nx.density(graph)), seed=1)
    assert "8 has 64" in found.failed_measures["betweenness"]
    assert "euclidean(d=2)" in found.verdict and "rsender" not in found.verdict


def test_replicates_lose_the_pairs_that_were_not_observed():
    seen = hide(random_graph(30, 0.3, seed=1), range(12))
    found = sna.check(known(seen, 0.3), seed=1)
    assert found.passed and "Unobserved pairs" in found.verdict
    assert not found.draws["outdegree"].loc[:, :11].any(axis=None)
    assert not sna.check(known(seen, nx.density(seen)), seed=1).passed


@pytest.mark.parametrize("directed", [True, False])
def test_reports_are_compared_with_replicated_reports(directed):
    reports = random_graph(30, 0.5 * 0.4 + 0.5 * 0.05, seed=1, directed=directed)
    assert sna.check(known(reports, 0.5, false_negative=0.6, false_positive=0.05), seed=1).passed
    assert not sna.check(known(reports, 0.5), seed=1).passed


def test_a_fixed_number_of_names_is_not_blamed_on_a_missing_term():
    graph = nx.DiGraph((i, (i + step) % 25) for i in range(25) for step in (1, 4, 9))
    found = sna.check(known(graph, 3 / 24), ["outdegree_spread", "outdegree_distribution"], seed=1)
    assert "fixed or capped" in found.failed_measures["outdegree"]
    assert "rsender" not in found.verdict


def test_advice_suits_the_formula():
    graph = nx.barbell_graph(8, 1)

    def advice(formula):
        return sna.check(known(graph, nx.density(graph), formula), "transitivity", seed=1).verdict

    assert "gwesp(" in advice("edges + gwdegree(0.5, fixed=TRUE)")
    assert "already has" in advice("edges + gwesp(0.5, fixed=FALSE)")
    assert "already has" in advice("edges + euclidean(d=2)")


@pytest.mark.parametrize(
    ("formula", "first", "count"), [("edges + ", "edges", 1), ("", "esp#1", 5)]
)
def test_a_curved_term_is_counted_only_if_it_stands_alone(formula, first, count):
    result = known(nx.cycle_graph(9), 0.25, f"{formula}gwesp(0.5, fixed=FALSE, cutoff=5)")
    names = sna.check(result, "model", draws=100, seed=1).details("model").index
    assert (names[0], len(names)) == (first, count)


def test_the_actor_model_keeps_the_hubs():
    formula = "edges + mutual + rsender + rreceiver + euclidean(d=2)"
    found = sna.check(sna.fit(sna.load("websites"), formula, seed=1), seed=1)
    assert not found.failed_measures
    assert list(found.details("model").index) == ["edges", "mutual"]


def test_an_ergm_with_gwesp_repairs_the_shared_partners():
    mesa, names = sna.load("faux_mesa_high"), ["shared_partners", "model"]
    formulas = ['edges + nodematch("Grade")', 'edges + nodematch("Grade") + gwesp(0.5, fixed=TRUE)']
    plain, closed = (sna.check(sna.fit_mle(mesa, f, seed=1), names, seed=1) for f in formulas)
    assert plain.table["failed"].tolist() == [True, False]
    assert closed.passed


def test_a_dirichlet_fit_fails_on_the_number_of_ties():
    result = sna.fit_pagerank(sna.load("websites"), 'nodeifactor("country")', seed=1)
    found = sna.check(result, seed=1)
    assert found.table.loc["density", "failed"] and "number of ties" in found.verdict
    assert found.draws["density"].mean().item() == pytest.approx(18 / 306, rel=0.05)


@pytest.mark.parametrize("size", [2, 6])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("tied", [0, 1])
def test_empty_and_complete_graphs_pass_a_model_that_makes_them(size, kind, tied):
    graph = (nx.complete_graph if tied else nx.empty_graph)(size, kind)
    assert sna.check(known(graph, abs(tied - 1e-9)), draws=100, seed=1).passed


def test_what_is_undefined_is_not_checked():
    result = known(nx.path_graph(6, nx.DiGraph), 0.2)
    found = sna.check(result, ["density", "eigenvector"], seed=1)
    assert np.isnan(found.table.loc["eigenvector", "p"])
    assert "1 check against" in found.verdict and "not checked: eigenvector" in found.verdict


def test_a_seed_fixes_the_result_and_gives_the_fits_replicates():
    found = sna.check(model_3(), "density", draws=100, seed=5)
    direct = sna.replicate_measures(model_3().replicate(100, seed=5), "density")
    np.testing.assert_array_equal(found.draws["density"]["density"], direct["density"])


def test_node_names_stay_text():
    graph = nx.star_graph(["<b>hub</b>", *range(15)])
    found = sna.check(known(graph, nx.density(graph)), seed=1)
    assert "<b>hub</b>" in repr(found) and "<b>" not in found._repr_html_()


def test_bad_options_are_refused():
    with pytest.raises(ValueError, match="Did you mean 'shared_partners'"):
        sna.check(model_3(), "shared partner")
    with pytest.raises(ValueError, match="at least 100"):
        sna.check(model_3(), draws=20)
    with pytest.raises(ValueError, match="Choose from: density"):
        sna.check(model_3(), "density").details("distances")


def test_silent_rows_do_not_hide_that_all_respondents_named_equally_many():
    ring = nx.DiGraph((i, (i + step) % 30) for i in range(30) for step in range(1, 7))
    checked = sna.check(known(hide(ring, range(8)), 6 / 29), ["outdegree_spread"], seed=1)
    assert checked.table.loc["outdegree_spread", "observed"] == 0
    assert not checked.passed
