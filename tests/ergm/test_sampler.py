import _thread
import signal
from threading import Timer

import numpy as np
import pytest
from scipy.stats import chisquare

import sna_helpers as sna
from sna_helpers.ergm.metropolis import fill_alias
from sna_helpers.ergm.model import CERTAIN, Model
from sna_helpers.ergm.sampler import Runaway, Sampler
from sna_helpers.formula.specification import specify
from tests.ergm.cases import tiny
from tests.ergm.enumeration import Enumeration

FIVE = tiny(5, "01 12 02", unobserved={(0, 3), (1, 3), (2, 3), (3, 4), (1, 4)})
FOUR = tiny(4, "01 10 12", directed=True, unobserved={(2, 0), (2, 1), (2, 3), (0, 2), (3, 1)})
MODELS = [
    (FIVE, "edges + nodecov('age') + gwesp(0.5, TRUE)", [-2, 0.2, 0.7]),
    (FIVE, "triangle + edges + kstar(2) + nodematch('group')", [-0.8, 0.5, -0.2, 1]),
    (FIVE, "edges + gwdsp(0.3, TRUE) + esp(1) + isolates", [-0.3, -0.3, 0.4, 0.6]),
    (FIVE, "edges + degree(3)", [0.2, -CERTAIN]),
    (FOUR, "edges + mutual + nodeicov('age') + gwesp(0.25, TRUE)", [-1.5, 1.2, 0.2, 0.4]),
    (FOUR, "edges + mutual + ttriple + ctriple + istar(2)", [-0.5, -0.6, 0.4, -0.7, -0.2]),
    (FOUR, "edges + gwesp(1, TRUE, type='ISP') + dsp(1, 'OSP') + odegree(0)", [-1, 0.5, 0.2, 1]),
]


def sampler_of(graph, formula, **options):
    return Sampler(Model(specify(graph, formula)), np.random.default_rng(1), **options)


@pytest.mark.parametrize("conditional", [False, True])
@pytest.mark.parametrize(("graph", "formula", "coefficients"), MODELS)
def test_the_chain_has_the_exact_distribution(graph, formula, coefficients, conditional):
    exact, coefficients, draws = Enumeration(graph, formula), np.array(coefficients), 12_000
    sampler = sampler_of(graph, formula, conditional=conditional)
    counts = sampler.sample(coefficients, draws, 1000 if -CERTAIN in coefficients else 250)[0]

    both = np.vstack([exact.statistics, counts]).round(6) + 0.0
    kind = np.unique(both, axis=0, return_inverse=True)[1]
    expected = draws * np.bincount(kind[:-draws], exact.probabilities(coefficients, conditional))
    seen = np.bincount(kind[-draws:], minlength=len(expected))
    assert not seen[expected < 1e-9].any()
    cell = np.where(expected > 10, np.arange(len(expected)), expected.argmax())
    seen, expected = np.bincount(cell, seen), np.bincount(cell, expected)
    assert chisquare(seen[expected > 0], expected[expected > 0]).pvalue > 0.001


@pytest.mark.parametrize(
    ("name", "formula", "coefficients"),
    [
        ("faux_mesa_high", "gwesp(0.25, TRUE) + edges + nodematch('Grade')", [1.3, -6.3, 2]),
        ("coleman", "edges + mutual + gwesp(0.2, TRUE) + gwdsp(0.2, TRUE)", [-3.3, 2, 1.5, -0.3]),
    ],
)
def test_the_statistics_are_those_of_the_chains_networks(name, formula, coefficients):
    sampler = sampler_of(sna.load(name), formula, chains=2)
    last = sampler.sample(np.array(coefficients), 2, 100_000)[:, -1]
    np.testing.assert_allclose(last, sampler.model.count(sampler.networks()))
    assert (last[0] != last[1]).any()


def test_the_alias_table_gives_each_row_its_weight():
    weights = np.append(np.random.default_rng(1).exponential(size=200) ** 4, [0, 0])
    weights /= weights.mean()
    keep, (alias, scratch) = weights.copy(), np.empty((2, len(weights)), dtype=np.int64)
    fill_alias(keep, alias, scratch)
    keep = keep.clip(max=1)
    np.testing.assert_allclose(keep + np.bincount(alias, 1 - keep, len(keep)), weights, atol=1e-9)


def test_a_guarded_chain_that_runs_away_starts_afresh():
    sampler = sampler_of(sna.load("faux_mesa_high"), "edges + triangle")
    with pytest.raises(Runaway):
        sampler.sample(np.array([-5.0, 3.0]), 100, 10_000, guarded=True)
    assert sampler.tie_counts.tolist() == [203]


def test_an_endless_run_can_be_interrupted(request):
    # A job that a shell starts in the background inherits an ignored Ctrl-C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    sampler, coefficients = sampler_of(FIVE, "edges + triangle"), np.zeros(2)
    sampler.sample(coefficients, 1, 1)
    Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        sampler.sample(coefficients, 1, 10**10)
