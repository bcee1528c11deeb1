"""Estimate an ERGM's likelihood and sample its posterior, in rounds.

The likelihood holds a sum over all networks, which cannot be computed. The exchange algorithm
gets round that by simulating a network at every step and throwing it away. Here the simulations
are kept: each round simulates at draws from the posterior so far, estimates the likelihood from
them, and samples the posterior again, until more simulation would make no difference.
If the estimate cannot pass its own checks, the exchange algorithm takes over.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from scipy.special import softmax

from ...ergm.model import Model
from ...ergm.simulation import draw_stacks
from ...errors import ConvergenceError
from ...formula.specification import Specification
from ..convergence import CHAINS, MIN_ESS, diagnose, why_unconverged
from ..priors import Prior, normal_prior
from ..result import Fit, as_idata
from .chains import exchange, hamiltonian
from .pooled import PooledSurface
from .runs import GROUPS, Runs, Simulator
from .smooth import SmoothSurface

type Surface = PooledSurface | SmoothSurface

MAX_COEFFICIENTS = 100
MOST_TO_POOL = 6
LEAST_ROUNDS = 3
MAX_PROPOSALS = 3_000_000_000
MAX_EXCHANGES = 1_000_000
EXCHANGES_PER_COEFFICIENT = (2_000, 5_000, 15_000)
PILOT_DRAWS = 150


@dataclass(kw_only=True, eq=False, repr=False)
class ErgmPosterior(Fit):
    """The posterior of an ERGM."""

    ergm: Model
    simulation_ess: np.ndarray
    """The independent draws whose mean would err as much as the simulations' luck makes ours."""

    def stacks(
        self, draws: int, rng: np.random.Generator, reconstruct: bool = False
    ) -> Iterator[np.ndarray]:
        """Each network is simulated at a posterior draw of its own."""
        return draw_stacks(self.ergm, self.coefficient_draws().to_numpy(), draws, rng, reconstruct)

    def summary(self) -> pd.DataFrame:
        """As for any fit, but `ess` counts the error of the simulations as well as the chains'."""
        return _with_simulation_error(super().summary(), self.simulation_ess).astype({"ess": int})


def fit_posterior(
    specification: Specification, *, prior: Prior, draws: int, rng: np.random.Generator
) -> ErgmPosterior:
    """Sample the posterior until it has converged, or stop with the reason."""
    model = Model(specification)
    _refuse_unsupported(model)
    normal = normal_prior(specification, model.design, prior)
    simulator = Simulator(model, normal, rng)
    surface, points, simulation_ess = _estimate_surface(simulator, draws)

    draws, size = max(draws, MIN_ESS), len(model.names)
    if surface:
        method = f"Hamiltonian Monte Carlo on a likelihood {surface.method}"
        thinnings = [1, 2, 4, 8, 16]
    else:
        method, simulation_ess = "the exchange algorithm", np.full(size, np.inf)
        most = min(MAX_EXCHANGES, MAX_PROPOSALS // simulator.spacing) // CHAINS
        steps = [size * each for each in EXCHANGES_PER_COEFFICIENT]
        thinnings = [ceil(each / draws) for each in steps if each <= most]

    reason: str | None = "the likelihood is too irregular to estimate in the time allowed"
    for thinning in thinnings:
        if surface:
            chains = hamiltonian(surface, points, draws * thinning, rng)[:, ::thinning]
        else:
            chains = exchange(simulator, points, draws, thinning)
        points, coefficients = chains.reshape(-1, size), simulator.coefficients(chains)
        diagnostics = _with_simulation_error(diagnose(coefficients, model.names), simulation_ess)
        if not (reason := why_unconverged(diagnostics)):
            break
    else:
        raise ConvergenceError(
            f"The fit did not converge: {reason}. The model may be close to degenerate. "
            "Try a smaller decay, fewer terms or a narrower prior, or use fit_mle."
        )

    return ErgmPosterior(
        specification=specification,
        method=method,
        idata=as_idata(coefficients, model.names),
        notes=(normal.description,),
        ergm=model,
        simulation_ess=simulation_ess,
    )


def _estimate_surface(
    simulator: Simulator, draws: int
) -> tuple[Surface | None, np.ndarray, np.ndarray]:
    """The surface if one can be trusted, draws from its posterior, and what it is worth."""
    points, rng = simulator.first_points(), simulator.rng
    size = points.shape[1]
    worth, reach = np.zeros(size), 1.0
    kinds_of_tie = simulator.kinds_of_tie() if size > MOST_TO_POOL else None
    # A margin is left for the chains' own error, and asking for more draws asks for more accuracy.
    needed = np.clip(0.6 * draws, 1.5 * MIN_ESS, 4 * MIN_ESS)
    rounds: list[Runs] = []
    for multiple, length in (SmoothSurface if kinds_of_tie else PooledSurface).schedule:
        runs = multiple * GROUPS * max(3, ceil(size / 3))
        if 2 * runs * length * simulator.interval > MAX_PROPOSALS:
            break
        anchors = rng.choice(points, runs, replace=runs > len(points))
        anchors += (reach - 1) * (anchors - points.mean(axis=0))
        rounds.append(simulator.run(anchors, length))
        surface = SmoothSurface(rounds, *kinds_of_tie) if kinds_of_tie else PooledSurface(rounds)
        points = hamiltonian(surface, points, max(PILOT_DRAWS, runs // 2), rng).reshape(-1, size)
        worth = _jackknife(simulator.coefficients(points), surface.left_out(points))
        if len(rounds) >= LEAST_ROUNDS and worth.min() >= needed and surface.is_accurate(points):
            return surface, points, worth
        reach = surface.reach
    return None, points, worth


def _jackknife(coefficients: np.ndarray, left_out: np.ndarray) -> np.ndarray:
    """Each posterior variance, over the variance that the simulations give its mean."""
    means = softmax(left_out, axis=0).T @ coefficients
    return coefficients.var(axis=0) / np.maximum((GROUPS - 1) * means.var(axis=0), 1e-300)


def _with_simulation_error(table: pd.DataFrame, simulation_ess: np.ndarray) -> pd.DataFrame:
    """The two errors are independent, so their variances add."""
    return table.assign(ess=1 / (1 / table["ess"] + 1 / simulation_ess))


def _refuse_unsupported(model: Model) -> None:
    if model.curved:
        name = model.curved[0][0].name.partition(".")[0]
        raise ValueError(
            f"A Bayesian fit needs the decay of {name} fixed, as in {name}(0.5, fixed=TRUE). "
            "fit_mle can estimate the decay."
        )
    if len(model.names) > MAX_COEFFICIENTS:
        raise ValueError(
            f"The formula has {len(model.names)} coefficients, and the limit for a Bayesian fit "
            f"with dependent terms is {MAX_COEFFICIENTS}. Use fewer levels, or actor effects."
        )
