import numpy as np
import pandas as pd
import pytest

from sna_helpers import ConvergenceError
from sna_helpers.models.convergence import diagnose, run_until_converged, why_unconverged


def run(make, budget=16_000, draws=100, **options):
    """Drive chains whose draws come from `make`. Return what is kept, and each request."""
    rng, requests = np.random.default_rng(1), []

    def tune(acceptance):
        def advance(draws, spacing):
            requests.append((acceptance, draws, spacing))
            return make(rng.standard_normal((4, draws, 1)), acceptance, spacing)

        return advance

    def judge(kept):
        return diagnose(kept["x"], ["x"])

    options |= {"draws": draws, "budget": budget, "advice": "Try this."}
    return run_until_converged(tune, judge, **options), requests


def test_short_chains_are_doubled_and_keep_their_draws():
    kept, requests = run(lambda noise, *_: {"x": noise}, draws=20)
    assert requests[:3] == [(0.8, 20, 1), (0.8, 20, 1), (0.8, 40, 1)]
    assert kept["x"].shape[1] == sum(draws for _, draws, _ in requests)


def test_chains_that_stay_in_different_modes_are_thinned_and_then_refused():
    spacings = []

    def two_modes(noise, acceptance, spacing):
        spacings.append(spacing)
        return {"x": noise + np.array([-9, -9, 9, 9])[:, None, None]}

    with pytest.raises(ConvergenceError, match=r"8,000 moves, R-hat of x is .* Try this\."):
        run(two_modes, budget=8000, draws=1000)
    assert spacings == [1, 1, 2, 4]


def test_an_impatient_run_gives_up_on_stuck_chains_but_not_on_short_ones():
    def two_modes(noise, *_):
        return {"x": noise + np.array([-9, -9, 9, 9])[:, None, None]}

    with pytest.raises(ConvergenceError, match="1,000 moves, R-hat of x"):
        run(two_modes, budget=8000, draws=1000, patient=False)
    _, requests = run(lambda noise, *_: {"x": noise}, draws=20, patient=False)
    assert requests == run(lambda noise, *_: {"x": noise}, draws=20)[1]


def test_draws_with_divergences_are_thrown_away():
    def rough(noise, acceptance, spacing):
        return {
            "x": noise + acceptance * 100,
            "diverging": noise[..., 0] > 100 * (acceptance - 0.8),
        }

    kept, requests = run(rough, draws=1000)
    assert requests == [(0.8, 1000, 1), (0.95, 1000, 1)]
    assert kept["x"].min() > 90


def test_divergences_that_caution_cannot_cure_are_refused():
    with pytest.raises(ConvergenceError, match=r"100 moves, .* of draws diverged"):
        run(lambda noise, *_: {"x": noise, "diverging": noise[..., 0] > 1})


@pytest.mark.parametrize(
    ("ess", "r_hat", "divergent_share", "reason"),
    [
        (400, 1.01, 0.009, None),
        (399, 1.0, 0, "399 effective draws"),
        (900, 1.011, 0, "R-hat of b"),
        (np.nan, np.nan, 0, "R-hat of b"),
        (900, 1.0, 0.01, "diverged"),
    ],
)
def test_the_rule_of_convergence(ess, r_hat, divergent_share, reason):
    diagnostics = pd.DataFrame({"ess": [1000, ess], "r_hat": [1.0, r_hat]}, index=["a", "b"])
    verdict = why_unconverged(diagnostics, divergent_share)
    assert verdict is None if reason is None else reason in verdict
