from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.special import expit

from sna_helpers.models.reporting import ErrorRates
from tests.models.known_fit import known_fit

DRAWS = 40_000
STATES = list(product([0, 1], repeat=2))
PAIRS = [(i, j) for i in range(4) for j in range(i + 1, 4)]
ROWS = np.array([[0, 0, 1, 0], [1, 0, 0, 2], [0, 1, 0, 0], [1, 2, 1, 0]])
LOG_ODDS = np.array([-1.0, 0.4, 1.5])[ROWS]

# Its six pairs are mutual, one-way, null, half seen with and without a tie, and unseen.
GRAPH = nx.DiGraph([(0, 1), (1, 0), (0, 2), (3, 1)])
GRAPH = nx.compose(nx.empty_graph(4, nx.DiGraph), GRAPH)
GRAPH.graph["unobserved"] = {(1, 3), (1, 2), (2, 3), (3, 2)}

every_kind_of_fit = pytest.mark.parametrize(
    ("rho", "errors", "rows"),
    list(product([None, 1.7, -2.0], [ErrorRates(), ErrorRates(0.1, 0.3)], [None, ROWS])),
)


def chance_of_report(sender, receiver, tie, errors):
    if (sender, receiver) in GRAPH.graph["unobserved"]:
        return 1
    yes = 1 - errors.false_negative if tie else errors.false_positive
    return yes if GRAPH.has_edge(sender, receiver) else 1 - yes


def enumerate_states(i, j, rho, errors):
    """The chance of each state of a pair, and of the state together with its reports."""
    odds = np.exp([a * LOG_ODDS[i, j] + b * LOG_ODDS[j, i] + a * b * (rho or 0) for a, b in STATES])
    said = [
        chance_of_report(i, j, a, errors) * chance_of_report(j, i, b, errors) for a, b in STATES
    ]
    return odds / odds.sum(), odds / odds.sum() * said


def frequencies(networks, i, j):
    return np.bincount(2 * networks[:, i, j] + networks[:, j, i], minlength=4) / len(networks)


@every_kind_of_fit
def test_replicates_and_reconstructions_follow_the_enumerated_states(rho, errors, rows):
    fit = known_fit(GRAPH, LOG_ODDS[None], rho, errors=errors, row_of_pair=rows)
    fresh = fit.replicate(DRAWS, seed=1).to_numpy()
    filled = fit.reconstruct(DRAWS, seed=2).to_numpy()
    for i, j in PAIRS:
        before, joint = enumerate_states(i, j, rho, errors)
        assert frequencies(fresh, i, j) == pytest.approx(before, abs=0.01)
        assert frequencies(filled, i, j) == pytest.approx(joint / joint.sum(), abs=0.01)
        assert not frequencies(filled, i, j)[joint == 0].any()
    assert not fresh.diagonal(axis1=1, axis2=2).any()


@every_kind_of_fit
def test_pointwise_likelihood_is_the_enumerated_chance_of_the_reports(rho, errors, rows):
    fit = known_fit(GRAPH, LOG_ODDS[None], rho, errors=errors, row_of_pair=rows)
    expected = np.log([enumerate_states(i, j, rho, errors)[1].sum() for i, j in PAIRS[:-1]])
    pairs = fit.pointwise(both_ways=True)
    assert np.vstack(list(pairs.blocks))[pairs.kind_of_observation, 0] == pytest.approx(expected)
    if rho is None:
        ties = fit.pointwise()
        scores = np.vstack(list(ties.blocks))[ties.kind_of_observation, 0]
        assert (len(scores), scores.sum()) == (8, pytest.approx(expected.sum()))


def test_undirected_networks_are_symmetric_and_keep_what_was_seen():
    graph = nx.path_graph(4)
    graph.graph["unobserved"] = {(3, 0)}
    filled = known_fit(graph, np.full((1, 4, 4), -1.0)).reconstruct(DRAWS, seed=1).to_numpy()
    expected = nx.to_numpy_array(graph)
    expected[0, 3] = expected[3, 0] = expit(-1)
    assert np.array_equal(filled, filled.mT)
    assert filled.mean(axis=0) == pytest.approx(expected, abs=0.01)


def test_each_network_has_one_posterior_draw_and_stacks_stay_small():
    all_or_nothing = np.array([-50.0, 50.0])[:, None, None] * np.ones((200, 200))
    fit = known_fit(nx.empty_graph(200), all_or_nothing)
    stacks = list(fit.stacks(120, np.random.default_rng(1)))
    assert max(stack.nbytes for stack in stacks) <= 2_000_000
    assert sorted(np.concatenate(stacks).sum(axis=(1, 2))) == [0] * 60 + [200 * 199] * 60


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_reports_err_at_the_stated_rates(kind):
    graph = nx.path_graph(4, kind)
    fit = known_fit(graph, LOG_ODDS[None], errors=ErrorRates(0.1, 0.3))
    truth = nx.to_numpy_array(graph, dtype=np.int8)
    reports = fit.as_reported(np.tile(truth, (DRAWS, 1, 1)), np.random.default_rng(1))
    expected = np.where(truth, 0.7, 0.1) * (1 - np.eye(4))
    assert reports.mean(axis=0) == pytest.approx(expected, abs=0.01)
    assert np.array_equal(reports, reports.mT) != graph.is_directed()


def test_a_tie_that_would_be_returned_gains_the_reciprocity():
    fit = known_fit(nx.DiGraph(nx.path_graph(4, nx.DiGraph).edges), LOG_ODDS[None], rho=2.0)
    assert fit.tie_probability(1, 0).probability == pytest.approx(expit(LOG_ODDS[1, 0] + 2))
    assert fit.tie_probability(0, 1).probability == pytest.approx(expit(LOG_ODDS[0, 1]))
