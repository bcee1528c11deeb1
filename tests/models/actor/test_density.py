"""The compiled density against a slow one that is written from the definitions."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

from sna_helpers.formula.design import pool
from sna_helpers.formula.specification import specify
from sna_helpers.models.actor import likelihood
from sna_helpers.models.actor.density import log_density, unpack
from sna_helpers.models.actor.hints import starting_points
from sna_helpers.models.actor.problem import pose
from sna_helpers.models.actor.running import draw_degrees
from sna_helpers.models.actor.statement import actor_model
from sna_helpers.models.actor.traits import Traits
from sna_helpers.models.priors import normal_prior
from sna_helpers.models.reporting import ErrorRates

FULL = 'edges + mutual + nodeocov("age") + rsender + rreceiver + euclidean(d=2)'
CASES = [
    (FULL, 7, True),
    (FULL, 8, True),
    ("edges + mutual + rsender + rreceiver + euclidean(d=2)", 2, True),
    ("edges + mutual + rsender + rreceiver + euclidean(d=2)", 37, True),
    ("edges + rsender", 6, True),
    ('rreceiver + mutual + absdiff("age") + edges', 6, True),
    ("edges + rsociality + euclidean(d=1)", 5, True),
    ("edges + euclidean(d=3)", 6, True),
    ('mutual + edges + nodeifactor("team")', 9, True),
    ("mutual", 4, True),
    ('edges + nodematch("team") + rsociality + euclidean(d=2)', 8, False),
    ("edges + rsociality", 7, False),
]


class Case:
    """A random network with unobserved and half-observed pairs, and a model of it."""

    def __init__(self, formula, size, directed, errors):
        self.rng, self.errors = np.random.default_rng(size), errors
        graph = nx.gnp_random_graph(size, 0.4, seed=size, directed=directed)
        for node in graph:
            graph.nodes[node].update(age=self.rng.uniform(20, 60), team="ab"[node % 2])
        graph.graph["unobserved"] = set(sorted(nx.non_edges(graph))[1::3])
        self.specification = specify(graph, formula)
        self.network, self.traits = self.specification.network, Traits.of(self.specification)
        design = pool(self.specification)
        self.prior = normal_prior(self.specification, design, None)
        self.arguments = self.specification, design, self.prior, self.traits, errors
        self.problem = pose(*self.arguments)
        self.points = starting_points(self.specification, self.traits, 3, self.rng)

    def values(self, point):
        coefficients, parameters, traits = unpack(point, self.problem)[:3]
        network = self.specification.network
        draw = self.traits.label(network, parameters[None, None], traits[None, None])
        draw = draw.isel(chain=0, draw=0, missing_dims="ignore")
        draw.coords["coefficient"] = self.specification.names
        return draw.assign(coefficients=("coefficient", coefficients))

    def log_odds(self, values, i, j):
        beta = values["coefficients"].to_series()
        total = sum(
            beta[term.name] * term.change(self.network, i, j)[term.name]
            for term in self.specification.covariates
        )
        for name, nodes in {"sender": [i], "receiver": [j], "sociality": [i, j]}.items():
            if f"{name}_effect" in values:
                total += values[f"{name}_effect"].to_numpy()[nodes].sum()
        if "position" in values:
            total -= np.linalg.norm(np.subtract(*values["position"].to_numpy()[[i, j]]))
        return total

    def chance_of_report(self, i, j, tie):
        if self.network.unobserved[i, j]:
            return 1.0
        reported = 1 - self.errors.false_negative if tie else self.errors.false_positive
        return reported if self.network.ties[i, j] else 1 - reported

    def log_likelihood(self, values):
        rho, total = values["coefficients"].to_series().get("mutual", 0.0), 0.0
        states = list(product([0, 1], [0, 1] if self.network.directed else [0]))
        for i, j in combinations(range(self.network.size), 2):
            forth, back = self.log_odds(values, i, j), self.log_odds(values, j, i)
            weights = [y * forth + w * back + y * w * rho for y, w in states]
            reports = [
                self.chance_of_report(i, j, y)
                * (self.chance_of_report(j, i, w) if self.network.directed else 1)
                for y, w in states
            ]
            total += logsumexp(weights, b=reports) - logsumexp(weights)
        return total

    def log_prior(self, values):
        total = stats.multivariate_normal.logpdf(
            values["coefficients"], self.prior.mean, self.prior.covariance
        )
        for name, scale in self.traits.scales.items():
            total += stats.halfnorm.logpdf(values[name], scale=scale)
        sds = np.array([values[f"{name}_sd"] for name in self.traits.effects])
        if len(sds):
            covariance = np.diag(sds**2)
            if self.traits.correlated:
                r = float(values["effect_correlation"])
                total += stats.beta.logpdf((1 + r) / 2, 2, 2)
                covariance[0, 1] = covariance[1, 0] = r * sds.prod()
            effects = np.column_stack([values[f"{name}_effect"] for name in self.traits.effects])
            total += stats.multivariate_normal.logpdf(effects, cov=covariance).sum()
        if self.traits.dimensions:
            total += stats.norm.logpdf(values["position"], 0, values["position_sd"]).sum()
        return total

    def log_volume(self, point):
        """How much `unpack` stretches space, measured without reference to how it works."""

        def flat(point):
            return np.concatenate(unpack(point, self.problem)[:3], axis=None)

        return np.linalg.slogdet(differences(flat, point))[1]


def differences(function, point, step=1e-5):
    moves = step * np.eye(len(point))
    return np.array([function(point + move) - function(point - move) for move in moves]) / step / 2


@pytest.fixture(params=product(CASES, [ErrorRates(), ErrorRates(0.05, 0.2)]), ids=str)
def case(request):
    arguments, errors = request.param
    return Case(*arguments, errors)


def test_density_is_prior_times_likelihood_times_change_of_volume(case):
    gaps = []
    for point in case.points:
        values = case.values(point)
        plain = case.log_prior(values) + case.log_likelihood(values) + case.log_volume(point)
        gaps.append(log_density(point, case.problem)[0] - plain)
    assert np.ptp(gaps) < 1e-6


def test_gradient_equals_finite_differences(case):
    point = case.points[0]
    expected = differences(lambda x: log_density(x, case.problem)[0], point)
    np.testing.assert_allclose(log_density(point, case.problem)[1], expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("arguments", [CASES[1], CASES[-2]], ids=["directed", "undirected"])
def test_pymc_model_has_the_same_posterior(arguments):
    case, gaps = Case(*arguments, ErrorRates(0.05, 0.2)), []
    logp = actor_model(*case.arguments).compile_logp(mode="FAST_COMPILE")
    for point in case.points:
        values = {name: value.to_numpy() for name, value in case.values(point).items()}
        free = {"coefficients": values["coefficients"]}
        for name in case.traits.scales:
            trait = name.removesuffix("_sd")
            free[f"{name}_log__"] = np.log(values[name])
            free[f"{trait}_standard"] = values.get(f"{trait}_effect", values["position"])
            free[f"{trait}_standard"] = free[f"{trait}_standard"] / values[name]
        if case.traits.correlated:
            r = values["effect_correlation"]
            free["correlation_share_logodds__"] = 2 * np.arctanh(r)
            free["receiver_standard"] -= r * free["sender_standard"]
            free["receiver_standard"] /= np.sqrt(1 - r**2)
        gaps.append(log_density(point, case.problem)[0] - logp(free))
    assert np.ptp(gaps) < 1e-8


@pytest.mark.parametrize("arguments", [CASES[0], CASES[1], CASES[-2]], ids=str)
def test_judged_degrees_have_the_mean_that_the_model_implies(arguments):
    case = Case(*arguments, ErrorRates())
    values, n = case.values(case.points[0]), case.network.size
    odds = np.exp([[case.log_odds(values, i, j) for j in range(n)] for i in range(n)])
    both = odds * odds.T * np.exp(values["coefficients"].to_series().get("mutual", 0.0))
    chances = (1 - np.eye(n)) * (odds + both) / (1 + odds + odds.T + both)

    coefficients, _, traits, effects, _ = unpack(case.points[0], case.problem)
    state = case.problem, coefficients, effects, traits[len(case.traits.effects) :]
    evenly = (np.arange(2000) + 0.5) / 2000
    mean = np.mean([draw_degrees(*state, np.full((n // 2, n), luck)) for luck in evenly], axis=0)
    if case.network.directed:
        np.testing.assert_allclose(mean, [chances.sum(axis=1), chances.sum(axis=0)], atol=0.005)
    else:
        np.testing.assert_allclose(mean.sum(axis=0), chances.sum(axis=0), atol=0.005)


@pytest.mark.parametrize("distance", [0.0, 0.01, 1.0, 30.0, 120.0])
def test_likelihood_is_exact_however_unlikely_the_ties(distance):
    # Groups of 20 and 21, every pair tied. At the greater distances a lap's product underflows.
    evidence = likelihood.evidence_by_lap(np.ones((41, 41)), directed=False)
    positions = distance * (np.arange(41.0) % 2)[None]
    rows, effects = np.zeros(evidence.shape, np.uint32), np.zeros((2, 41))
    total, *_ = likelihood.log_likelihood(
        evidence, rows, False, np.zeros(1), 0.0, effects, positions
    )
    across = 20 * 21
    expected = -across * np.logaddexp(0, distance) - (41 * 20 - across) * np.log(2)
    assert total == pytest.approx(expected, rel=1e-8)
