import numpy as np
import pytest

from sna_helpers.models import nuts


def normal(x):
    return -(x @ x) / 2, -x


def sample(density, draws, spacing=1):
    return nuts.sampler(density, 2, np.random.default_rng(1), 0.8)(draws, spacing)


def test_draws_follow_the_density_and_carry_its_height():
    kept = sample(normal, 500, spacing=2)
    x = kept["point"]
    assert x.shape == (4, 500, 2)
    assert (x.mean(), x.std()) == (pytest.approx(0, abs=0.06), pytest.approx(1, abs=0.05))
    assert kept["lp"] == pytest.approx(-(x**2).sum(axis=2) / 2)
    assert not kept["diverging"].any()


def test_a_cliff_is_reported_as_divergences():
    def cliff(x):
        return -(x @ x) / 2 - 1e6 * (x[0] > 2.1), -x

    assert sample(cliff, 500)["diverging"].mean() > 0.005


def test_an_interrupt_stops_the_chains_and_gives_no_result(monkeypatch):
    samplers, launch = [], nuts.nutpie.sample

    def interrupt(timeout):
        raise KeyboardInterrupt

    def launch_and_interrupt(*arguments, **options):
        samplers.append(launch(*arguments, **options))
        samplers[-1].wait = interrupt
        return samplers[-1]

    monkeypatch.setattr(nuts.nutpie, "sample", launch_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        sample(normal, 1_000_000)
    assert [sampler.is_finished for sampler in samplers] == [True]
