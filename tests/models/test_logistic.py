import arviz as az
import networkx as nx
import numpy as np
import pymc as pm
import pytest
from scipy import stats
from scipy.special import expit

import sna_helpers as sna
from sna_helpers.models import logistic, nuts
from tests.models.paper import ADDITIVE, INTERACTION, MODELS, jags, paper_fit

LEVELS = {"q025": 0.025, "q50": 0.5, "q975": 0.975}
ERRORS_ALLOWED = 4


def assert_quantiles_agree(draws, reference):
    for (key, level), theirs in zip(LEVELS.items(), reference["mcse_q"], strict=True):
        error = np.hypot(az.mcse(draws, method="quantile", prob=level), theirs)
        assert np.quantile(draws, level) == pytest.approx(
            reference[key], abs=ERRORS_ALLOWED * error
        )


def assert_mean_agrees(estimate, draws, expected, their_error=0):
    error = np.hypot(az.mcse(draws, method="mean"), their_error)
    assert estimate == pytest.approx(expected, abs=ERRORS_ALLOWED * error)


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("model", MODELS)
def test_coefficients_agree_with_jags(model, diagonal):
    result = paper_fit(model, diagonal)
    for k, (_, row) in enumerate(result.summary().iterrows()):
        draws = result.idata.posterior["coefficients"].to_numpy()[..., k]
        reference = jags(model, diagonal)["parameters"][f"beta{k}"]
        assert_mean_agrees(row["estimate"], draws, reference["mean"], reference["mcse"])
        assert_quantiles_agree(draws, reference)


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("model", ["model2", "model3"])
def test_variances_and_correlations_agree_with_jags(model, diagonal):
    result = paper_fit(model, diagonal)
    beta, sigma = (result.idata.posterior[name].to_numpy() for name in ["coefficients", "Sigma"])
    references = {k: v for k, v in jags(model, diagonal)["parameters"].items() if "beta" not in k}
    rows = result.covariance_summary().itertuples()
    for (name, reference), row in zip(references.items(), rows, strict=True):
        m = int(name[-1])
        if name.startswith("sigma2"):
            draws, averaged = sigma[..., m, m], beta[..., m] ** 2
        else:
            k = int(name[-2])
            draws = averaged = sigma[..., k, m] / np.sqrt(sigma[..., k, k] * sigma[..., m, m])
        assert_mean_agrees(row.estimate, averaged, reference["mean"], reference["mcse"])
        assert_quantiles_agree(draws, reference)
        assert [row.lower, row.median, row.upper] == pytest.approx(
            np.quantile(draws, list(LEVELS.values()))
        )


@pytest.mark.parametrize("diagonal", [True, False])
def test_odds_ratios_agree_with_jags(diagonal):
    beta = paper_fit("model3", diagonal).idata.posterior["coefficients"].to_numpy()
    contrasts = {
        "uk_us_vs_uk_uk": [0, 0, -1, -1],
        "us_uk_vs_uk_uk": [0, -1, 0, -1],
        "uk_us_vs_us_us": [0, 1, 0, 0],
        "us_uk_vs_us_us": [0, 0, 1, 0],
    }
    for name, contrast in contrasts.items():
        assert_quantiles_agree(
            np.exp(beta @ contrast), jags("model3", diagonal)["odds_ratios"][name]
        )


def test_only_the_wishart_prior_has_a_covariance():
    with pytest.raises(ValueError, match="wishart"):
        paper_fit("model1", True).covariance_summary()


def test_the_pymc_model_holds_the_data_of_its_own_fit():
    for diagonal in (True, False):
        result = paper_fit("model1", diagonal)
        assert isinstance(result.model, pm.Model)
        assert result.model["pairs"].get_value().sum() == (324 if diagonal else 306)
    point = result.idata.posterior.isel(chain=0, draw=0)
    density = result.model.compile_logp(mode="FAST_COMPILE")
    expected = result.idata.sample_stats["lp"][0, 0].item()
    assert density({"whitened": point["whitened"].to_numpy()}) == pytest.approx(expected)


def test_pymc_predicts_from_the_posterior_of_a_fit():
    result = paper_fit("model3", True)
    predicted = pm.sample_posterior_predictive(
        result.idata.isel(draw=slice(100), missing_dims="ignore"),
        model=result.model,
        random_seed=1,
        progressbar=False,
        compile_kwargs={"mode": "FAST_COMPILE"},
    )
    ties = predicted.posterior_predictive["ties"].to_numpy()
    assert ties.mean(axis=(0, 1)) == pytest.approx(result.design.ties, abs=3)


def test_unobserved_pairs_and_error_rates_agree_with_quadrature():
    graph = nx.gnp_random_graph(9, 0.4, seed=3, directed=True)
    graph.remove_edges_from(list(graph.out_edges(0)))
    graph.graph["unobserved"] = {(0, other) for other in range(1, 9)}
    ties, seen = graph.number_of_edges(), 8 * 8
    result = sna.fit(
        graph, "edges", prior=2.0, false_positive=0.1, false_negative=0.3, draws=5000, seed=1
    )

    grid = np.linspace(-12, 12, 4001)
    tie = expit(grid)
    report = 0.7 * tie + 0.1 * (1 - tie)
    weight = stats.norm.pdf(grid, scale=2) * stats.binom.pmf(ties, seen, report)
    weight /= weight.sum()
    draws = result.idata.posterior["coefficients"].to_numpy()[..., 0]
    assert_mean_agrees(draws.mean(), draws, weight @ grid)

    filled = result.reconstruct(20_000, seed=2).to_numpy().mean(axis=0)
    reported = result.network.ties
    denied = ~(reported | result.network.unobserved | np.eye(9, dtype=bool))
    assert filled[0, 1:].mean() == pytest.approx(weight @ tie, abs=0.008)
    assert filled[reported].mean() == pytest.approx(weight @ (0.7 * tie / report), abs=0.008)
    assert filled[denied].mean() == pytest.approx(weight @ (0.3 * tie / (1 - report)), abs=0.008)
    assert "30% of ties" in repr(result)


def test_an_unobserved_pair_is_not_a_non_tie():
    graph = sna.load("websites")
    graph.graph["unobserved"] = {("Stanford", other) for other in graph if other != "Stanford"}
    result = sna.fit(graph, 'nodemix("country", levels2=c(2, 3, 4))', prior=100.0, seed=1)
    # Under a flat prior on its log-odds, the mean of a probability is the share of ties.
    within_us = expit(result.coefficient_draws()["mix.country.US.US"])
    assert within_us.mean() == pytest.approx(55 / 81, abs=0.004)


def ages(scale=1.0, shift=0.0):
    graph = nx.gnp_random_graph(25, 0.2, seed=1, directed=True)
    values = np.random.default_rng(1).normal(size=25) * scale + shift
    nx.set_node_attributes(graph, dict(enumerate(values)), "age")
    return graph


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e6, 0), (1, 2000), (1e3, 1e9)])
def test_the_units_of_a_covariate_do_not_change_the_answer(scale, shift):
    formula = 'edges + nodeocov("age") + absdiff("age")'
    plain = sna.fit(ages(), formula, seed=1)
    moved = sna.fit(ages(scale, shift), formula, seed=1)
    assert moved.idata.posterior.sizes["draw"] == 1000
    expected = plain.tie_probability(3, 4)
    assert moved.tie_probability(3, 4).probability == pytest.approx(expected.probability, rel=0.02)
    assert moved.tie_probability(3, 4).upper == pytest.approx(expected.upper, rel=0.04)


@pytest.mark.parametrize("prior", [None, 10.0, "wishart"])
@pytest.mark.parametrize("density", [0, 1])
def test_empty_and_complete_graphs_converge(density, prior):
    graph = nx.gnp_random_graph(18, density, directed=True)
    nx.set_node_attributes(graph, {node: "UK" if node < 8 else "US" for node in graph}, "country")
    result = sna.fit(graph, ADDITIVE, prior=prior, seed=1)
    assert result.replicate(200, seed=1).sum() / (200 * 306) == pytest.approx(density, abs=0.02)


def test_the_school_model_converges_despite_empty_cells():
    formula = (
        'edges + nodefactor("Grade") + nodefactor("Race") + nodefactor("Sex") + nodematch("Grade", '
        'diff=TRUE) + nodematch("Race", diff=TRUE) + nodematch("Sex", diff=FALSE)'
    )
    result = sna.fit(sna.load("faux_mesa_high"), formula, seed=1)
    summary = result.summary()
    assert np.isfinite(summary.to_numpy()).all()
    assert summary.loc["nodematch.Race.Black", "estimate"] < 0
    assert result.replicate(200, seed=1).sum() / 400 == pytest.approx(203, abs=5)


def test_a_kind_of_model_is_compiled_once():
    paper_fit("model1", True)
    kinds = len(nuts._compiled)
    result = sna.fit(ages(), 'edges + nodeocov("age") + nodeicov("age")', seed=1)
    assert len(nuts._compiled) == kinds
    assert list(result.summary().index) == ["edges", "nodeocov.age", "nodeicov.age"]


def test_a_seed_fixes_the_fit_and_nothing_is_printed(capfd):
    first, again, other = (
        sna.fit(sna.load("websites"), INTERACTION, prior="wishart", seed=seed).idata.posterior
        for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)
    assert capfd.readouterr() == ("", "")


def test_too_many_kinds_of_pair_are_refused(monkeypatch):
    monkeypatch.setattr(logistic, "MAX_WORK", 1000)
    with pytest.raises(ValueError, match="300 kinds of pair"):
        sna.fit(ages(), 'edges + absdiff("age")')
