from dataclasses import replace
from functools import partial

import pytest

from benchmarks.calibration import CASES, shares_below_truth, uniformity

REPETITIONS = {"logistic": 60, "Dirichlet": 60, "ERGM": 15, "p2": 15, "actor": 12}


@pytest.mark.parametrize("name", CASES)
def test_true_values_fall_uniformly_in_the_posterior(name):
    repetitions = REPETITIONS[name.partition(",")[0]]
    case = CASES[name]()
    # Shorter chains to start with. They still run on until they have converged.
    shares = shares_below_truth(replace(case, fit=partial(case.fit, draws=400)), repetitions)
    assert len(shares) >= 0.9 * repetitions
    assert uniformity(shares) > 0.005


def test_calibration_catches_a_fit_with_the_wrong_prior():
    case = CASES["Dirichlet"]()
    too_sure = replace(case, fit=partial(case.fit, prior=0.3))
    assert uniformity(shares_below_truth(too_sure, 30)) < 0.005
