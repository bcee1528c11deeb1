"""The Bayesian ERGM against exact posteriors, other programs, and its own exchange algorithm."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logsumexp, softmax

import sna_helpers as sna
from sna_helpers.formula.specification import specify
from sna_helpers.models.ergm import fitting, pooled
from tests.ergm.enumeration import Enumeration

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/ergm_posterior.json").read_text())
SAMPSON = REFERENCE["formula"]
GWESP = "edges + gwesp(0.5, fixed=TRUE)"


def hiding(graph, *pairs):
    graph = graph.copy()
    graph.graph["unobserved"] = {tuple(pair) for pair in pairs}
    return graph


KITE = nx.Graph(["AB", "AC", "BC", "BD", "CD", "DE"])
FLOCK = nx.DiGraph(["AB", "BA", "AC", "BC", "CD"])
TINY = {
    "undirected": (KITE, GWESP),
    "directed": (FLOCK, "edges + mutual + ttriple"),
    "no triangle": (nx.path_graph(6), "edges + triangle"),
    "empty": (nx.empty_graph(5), GWESP),
    "complete": (nx.complete_graph(5), "edges + triangle"),
    "one term": (KITE, "triangle"),
    "undirected, unobserved": (hiding(KITE, "AD", "BE", "CE"), "edges + triangle"),
    "directed, unobserved": (hiding(FLOCK, "DA", "DB", "DC"), "edges + mutual + ttriple"),
}


def exact_posterior(graph, formula, prior):
    """The enumeration, and evenly spread draws from the prior with their posterior weights."""
    oracle = Enumeration(graph, formula)
    points = prior * stats.norm.ppf(stats.qmc.Sobol(len(oracle.names), rng=1).random(2**15))
    return oracle, points, softmax(oracle.loglik(points))


def assert_agrees(result, points, weights):
    """Within about four Monte Carlo standard errors of the least effective size allowed."""
    summary, draws = result.summary(), result.coefficient_draws().to_numpy()
    mean = weights @ points
    sd = np.sqrt(weights @ (points - mean) ** 2)
    assert summary["ess"].min() >= 400 and summary["r_hat"].max() <= 1.01
    assert ((summary["estimate"] - mean).abs() < 4 * sd / np.sqrt(summary["ess"])).all()
    np.testing.assert_allclose(summary["sd"], sd, rtol=0.12)
    for share in (0.025, 0.975):
        below = weights @ (points < np.quantile(draws, share, axis=0))
        np.testing.assert_allclose(below, share, atol=0.025)


@pytest.fixture(scope="module")
def sampson_fit():
    return sna.fit(sna.load("sampson"), SAMPSON, prior=REFERENCE["prior_sd"], seed=1)


@pytest.fixture
def no_surface_will_do(monkeypatch):
    monkeypatch.setattr(pooled, "MIN_NEARBY_NETWORKS", np.inf)
    monkeypatch.setattr(pooled.PooledSurface, "schedule", ((1, 8), (1, 24)))


@pytest.mark.parametrize("case", TINY)
def test_posterior_agrees_with_enumeration(case):
    result = sna.fit(*TINY[case], prior=2.0, seed=1)
    assert "pooled" in result.method
    assert_agrees(result, *exact_posterior(*TINY[case], 2.0)[1:])


@pytest.mark.parametrize("case", ["undirected", "directed, unobserved"])
def test_exchange_takes_over_and_agrees_with_enumeration(case, no_surface_will_do):
    result = sna.fit(*TINY[case], prior=2.0, seed=1)
    assert result.method == "the exchange algorithm"
    assert_agrees(result, *exact_posterior(*TINY[case], 2.0)[1:])


@pytest.mark.parametrize("hidden", [0, 3])
def test_many_coefficients_agree_with_the_exact_likelihood_of_independent_pairs(hidden):
    """With ``mutual`` alone, a pair has four states. Two cells of this model are empty."""
    graph = sna.load("sampson")
    graph.remove_edges_from(
        [
            (a, b)
            for a, b in graph.edges
            if graph.nodes[b]["group"] == "Outcasts" != graph.nodes[a]["group"]
        ]
    )
    unseen = [(a, b) for a in list(graph)[:hidden] for b in graph if a != b]
    graph.remove_edges_from(unseen)
    specification = specify(hiding(graph, *unseen), 'edges + nodemix("group") + mutual')
    result = fitting.fit_posterior(
        specification, prior=3.0, draws=1000, rng=np.random.default_rng(1)
    )
    assert "slopes" in result.method

    draws, network = result.coefficient_draws(), specification.network
    proposal = stats.multivariate_t(draws.mean(), 1.2 * draws.cov(), df=6, seed=1)
    points = proposal.rvs(20_000)
    log_weights = stats.norm(0, 3).logpdf(points).sum(axis=1) - proposal.logpdf(points)
    for pair in zip(*np.triu_indices(network.size, 1), strict=True):
        ways = [pair, pair[::-1]]
        out, back = (
            points[:, :-1] @ [term.value(*np.array(way)) for term in specification.covariates]
            for way in ways
        )
        states = {(0, 0): 0 * out, (1, 0): out, (0, 1): back, (1, 1): out + back + points[:, -1]}
        seen = [
            value
            for state, value in states.items()
            if all(
                network.unobserved[w] or network.ties[w] == y
                for w, y in zip(ways, state, strict=True)
            )
        ]
        log_weights += logsumexp(seen, axis=0) - logsumexp(list(states.values()), axis=0)
    assert_agrees(result, points, softmax(log_weights))


@pytest.mark.parametrize("source", ["exchange", "surface"])
def test_sampson_agrees_with_other_programs(sampson_fit, source):
    ours = sampson_fit.summary()
    theirs = pd.DataFrame(REFERENCE[source]).filter(ours.columns)
    assert list(ours.index) == list(theirs.index)
    assert ((ours["estimate"] - theirs["estimate"]).abs() < 0.15 * ours["sd"]).all()
    np.testing.assert_allclose(ours["sd"], theirs["sd"], rtol=0.1)
    for end in theirs.filter(["lower", "upper"]):
        assert ((ours[end] - theirs[end]).abs() < 0.35 * ours["sd"]).all()


def test_effective_size_foretells_the_error_of_the_mean():
    _, points, weights = exact_posterior(KITE, GWESP, 2.0)
    fits = pd.concat([sna.fit(KITE, GWESP, prior=2.0, seed=seed).summary() for seed in range(16)])
    errors = (fits["estimate"] - np.tile(weights @ points, 16)) / fits["sd"] * fits["ess"] ** 0.5
    assert 0.5 < np.sqrt((errors**2).mean()) < 1.5


def test_a_run_that_falls_over_a_cliff_does_not_move_the_cliff():
    """Beyond the posterior's upper edge this model fills the graph. Some seeds go there."""
    graph = sna.load("florentine_marriage")
    fits = [sna.fit(graph, "edges + kstar(2)", prior=10.0, seed=seed) for seed in range(1, 5)]
    assert np.ptp([fit.summary().loc["kstar2", "upper"] for fit in fits]) < 0.07


def test_the_lectures_model_converges_and_keeps_empty_cells_finite():
    formula = """edges + nodefactor("Race", levels=-5) + nodefactor("Sex", levels="F")
        + nodefactor("Grade") + nodematch("Sex") + nodematch("Race", diff=TRUE)
        + nodematch("Grade", diff=TRUE) + gwesp(0.25, fixed=TRUE)"""
    summary = sna.fit(sna.load("faux_mesa_high"), formula, seed=1).summary()
    assert summary["ess"].min() >= 400 and summary["r_hat"].max() <= 1.01
    assert np.isfinite(summary).all(axis=None)
    empty = summary.loc["nodematch.Race.Black"]
    assert empty["lower"] < -5 and -1 < empty["upper"] < 2
    # R's maximum-likelihood estimate, without the two empty cells, is 1.37 give or take 0.11.
    closure = summary.loc["gwesp.fixed.0.25"]
    assert closure["lower"] < 1.37 < closure["upper"] and 0.1 < closure["sd"] < 0.13


def test_replicates_and_reconstructions_agree_with_enumeration():
    graph, formula = TINY["undirected, unobserved"]
    result = sna.fit(graph, formula, prior=1.0, seed=1)
    oracle, points, weights = exact_posterior(graph, formula, 1.0)
    for given, networks in [(False, result.replicate), (True, result.reconstruct)]:
        odds = points[:2048] @ oracle.statistics.T + np.where(
            oracle.agrees | (not given), 0, -np.inf
        )
        chances = weights[:2048] @ softmax(odds, axis=1) / weights[:2048].sum()
        exact = np.tensordot(chances, oracle.networks, 1)
        np.testing.assert_allclose(networks(2000, seed=1).mean("draw"), exact, atol=0.05)
    seen = ~result.network.unobserved
    assert (result.reconstruct(50, seed=1).to_numpy()[:, seen] == result.network.ties[seen]).all()


def test_tie_probability_and_intervals_work_as_for_any_fit(sampson_fit):
    tie = sampson_fit.tie_probability("John Bosco", "Gregory")
    assert tie.probability == pytest.approx(
        expit(sampson_fit.coefficient_draws() @ tie.change).median(), abs=1e-3
    )
    density = sna.intervals(sampson_fit, ["density"], draws=200, seed=1).network.loc["density"]
    assert density["lower"] < density["observed"] < density["upper"]


def test_one_seed_fixes_the_result():
    first, again, other = (sna.fit(KITE, GWESP, seed=s).coefficient_draws() for s in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


def test_the_units_of_a_covariate_do_not_matter():
    graph = sna.load("florentine_marriage")
    formula = 'edges + nodecov("wealth") + gwesp(0.25, fixed=TRUE)'
    thousands = sna.fit(graph, formula, seed=1).summary()
    for _, attributes in graph.nodes.data():
        attributes["wealth"] *= 1e6
    rescaled = sna.fit(graph, formula, seed=2).summary()["estimate"] * [1, 1e6, 1]
    assert ((rescaled - thousands["estimate"]).abs() < 0.2 * thousands["sd"]).all()


def test_a_degenerate_model_names_its_term_and_the_remedy():
    with pytest.raises(sna.DegeneracyError, match=r"triangle.*gwesp"):
        sna.fit(sna.load("faux_mesa_high"), "edges + triangle", seed=1)


def test_nothing_is_returned_when_the_budget_runs_out(no_surface_will_do, monkeypatch):
    monkeypatch.setattr(fitting, "MAX_EXCHANGES", 100)
    with pytest.raises(sna.ConvergenceError, match="did not converge"):
        sna.fit(KITE, GWESP, seed=1)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("edges + gwesp(fixed=FALSE)", {}, r"gwesp\(0.5, fixed=TRUE\).*fit_mle"),
        ("sociality + triangle", {}, "limit"),
        (GWESP, {"prior": "wishart"}, "pair-independent"),
        (GWESP, {"draws": 0}, "whole number"),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(ValueError, match=message):
        sna.fit(nx.cycle_graph(110), formula, **options)
