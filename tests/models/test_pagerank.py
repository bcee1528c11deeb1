import json
from math import factorial
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

import sna_helpers as sna
from sna_helpers.models.pagerank.likelihood import Cells, log_likelihood
from sna_helpers.models.pagerank.transitions import (
    draw_transitions,
    gammas,
    stationary_distributions,
)
from sna_helpers.network import Network

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/paper_pagerank.json").read_text())
FROM_UK, TO_UK = 'nodeofactor("country", levels="UK")', 'nodeifactor("country", levels="UK")'
FORMULAS = {"model4": f"edges + {TO_UK}", "model5": f"edges + {FROM_UK} * {TO_UK}"}


@pytest.mark.parametrize("form", ["as_printed", "default"])
@pytest.mark.parametrize("model", FORMULAS)
def test_coefficients_and_ranks_match_quadrature_in_r(model, form):
    result = sna.fit_pagerank(
        sna.load("websites"),
        FORMULAS[model],
        prior=100.0,
        as_printed=form == "as_printed",
        draws=10_000,
        seed=1,
    )
    summary, expected = result.summary(), REFERENCE[model][form]
    identified = list(expected["parameters"].values())[-len(summary) :]
    for (name, ours), theirs in zip(summary.iterrows(), identified, strict=True):
        assert abs(ours.estimate - theirs["mean"]) < 4 * theirs["sd"] / np.sqrt(ours.ess)
        draws = result.coefficient_draws()[name]
        for key, share in [("q025", 0.025), ("q50", 0.5), ("q975", 0.975)]:
            error = np.sqrt(share * (1 - share) / ours.ess)
            assert abs((draws < theirs[key]).mean() - share) < 4 * error

    ranks = result.measure_draws(None, 10_000, seed=2)["pagerank"]
    for ours, theirs in zip(ranks.mean("draw").values, expected["ranks"], strict=True):
        assert abs(ours - theirs["mean"]) < 4 * np.hypot(theirs["sd"] / 100, theirs["mcse"])


@pytest.mark.parametrize(
    "row", [[0, 0, 0, 0, 0], [1, 0, 0, 1, 0], [1, 1, 1, 1, 0], [0, None, 1, 0, None]]
)
def test_row_likelihood_is_the_average_over_dirichlet_draws(row):
    scores = np.array([0.3, -1.0, 1.2, 0.0, 0.5])
    ties, non_ties = (np.array([cell == value for cell in row]) for value in (1, 0))
    start = np.array([0, 5])
    cells = Cells(scores[:, None], np.arange(5), start, np.ones(5, int), 1.0 * ties, 1.0 * non_ties)
    exact = np.exp(log_likelihood(np.ones(1), cells)) / factorial(ties.sum())

    rows = np.random.default_rng(0).dirichlet(softmax(scores), 400_000)
    simulated = rows[:, ties].prod(axis=1) * (1 - rows[:, non_ties]).prod(axis=1)
    assert abs(exact - simulated.mean()) < 4 * simulated.std() / np.sqrt(len(rows))


def test_transition_rows_match_importance_sampling():
    rng = np.random.default_rng(0)
    graph = nx.DiGraph([(0, 1), (1, 2), (2, 3)], unobserved={(0, 3)})
    weights = np.tile([0.1, 0.2, 0.3, 0.4], (40_000, 4, 1))
    ours = draw_transitions(weights, Network.from_graph(graph), True, rng)[:, 0]

    prior = rng.dirichlet(weights[0, 0], 1_000_000)
    likelihood = prior[:, 1] * (1 - prior[:, 0]) * (1 - prior[:, 2])
    assert ours.mean(axis=0) == pytest.approx(np.average(prior, 0, likelihood), abs=0.006)


@pytest.mark.parametrize("shape", [0.004, 0.05, 0.5, 1.3])
def test_gamma_variates_follow_scipys_distribution(shape):
    variates = gammas(np.full(1_000_000, shape), np.random.default_rng(0))
    shares = [0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999, 0.9999]
    counts = np.bincount(np.digitize(variates, stats.gamma.ppf(shares, shape)))
    assert stats.chisquare(counts, len(variates) * np.diff([0, *shares, 1])).pvalue > 0.01


def test_stationary_distribution_survives_groups_that_barely_touch():
    moves = np.array([[[0, 1, 1e-40, 0], [1, 0, 0, 0], [3e-40, 0, 0, 1], [0, 0, 1, 0]]])
    assert stationary_distributions(moves)[0] == pytest.approx([3 / 8, 3 / 8, 1 / 8, 1 / 8])


def test_stationary_distributions_are_stationary():
    moves = np.random.default_rng(0).dirichlet(np.full(9, 0.1), size=(50, 9))
    shares = stationary_distributions(moves)
    assert np.einsum("di,dij->dj", shares, moves) == pytest.approx(shares)
    assert shares.sum(axis=1) == pytest.approx(1)


def test_default_form_ignores_node_order_and_says_what_it_dropped():
    graph = sna.load("websites")
    backwards = nx.DiGraph()
    backwards.add_nodes_from(list(graph.nodes.data())[::-1])
    backwards.add_edges_from(graph.edges)
    first, second = (sna.fit_pagerank(g, FORMULAS["model5"], seed=1) for g in (graph, backwards))
    gap = (first.summary().estimate - second.summary().estimate) / first.summary().sd
    assert gap.abs().max() < 0.15
    assert "edges, nodeofactor.country.UK" in repr(first)
    assert not np.einsum("dii->di", first.transitions(20, seed=1)).any()


def test_default_prior_does_not_depend_on_units():
    graph = sna.load("websites")
    for _, site in graph.nodes.data():
        site["rescaled"] = 1000 * site["id"] + 5
    plain, rescaled = (
        sna.fit_pagerank(graph, f'nodeicov("{name}")', seed=1).summary().estimate.item()
        for name in ("id", "rescaled")
    )
    assert plain == pytest.approx(1000 * rescaled, rel=0.02)


def test_replicates_expect_one_tie_a_node_even_with_no_coefficient():
    result = sna.fit_pagerank(sna.load("websites"), "edges", seed=1)
    assert result.summary().empty
    assert float(result.replicate(4000, seed=1).sum()) / 4000 == pytest.approx(18, abs=0.25)
    assert sna.check(result, seed=1).table.loc["density", "failed"]


def test_reconstruction_redraws_only_unobserved_pairs():
    graph = sna.load("websites")
    graph.graph["unobserved"] = {("CMU", site) for site in graph}
    networks = sna.fit_pagerank(graph, TO_UK, seed=1).reconstruct(2000, seed=1)
    others = networks.drop_sel(sender="CMU")
    assert (others == others[0]).all()
    assert others[0].sum() == 76
    assert float(networks.sel(sender="CMU").sum()) / 2000 == pytest.approx(1, abs=0.07)


@pytest.mark.parametrize(
    ("name", "formula", "options", "cause"),
    [
        ("florentine_marriage", "edges", {}, "directed"),
        ("websites", "edges + rsender", {}, "pair-independent"),
        ("websites", TO_UK, {"prior": "wishart"}, "standard deviation"),
        ("websites", 'nodeifactor("country") + nodefactor("country")', {}, "collinear"),
        ("coleman", "receiver", {}, "at most 40"),
    ],
)
def test_refusals_name_the_cause(name, formula, options, cause):
    with pytest.raises(ValueError, match=cause):
        sna.fit_pagerank(sna.load(name), formula, **options)
