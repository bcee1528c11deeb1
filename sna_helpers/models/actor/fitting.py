"""Sample the posterior, or the prior, of an actor model."""

from functools import partial

import numpy as np
import pandas as pd

from ...formula.design import Design, pool
from ...formula.specification import Specification
from ..convergence import CHAINS, Arrays, diagnose, run_until_converged
from ..priors import Prior, normal_prior
from ..reporting import ErrorRates
from ..result import as_idata
from .chain import Chain, Move
from .hints import loose_groups, starting_points
from .problem import intercept, pose
from .result import ActorFit
from .running import tune
from .traits import Traits

MAX_NODES = 400
"""For a formula with actor effects. Every step of the sampler visits every pair."""
MAX_DESIGN_CELLS = 2_000_000
MOST_MOVES = 32_000
MOST_MOVES_TIMES_NODES = 2_000_000
LEAST_BUDGET = 8_000
"""A move costs more in a large network, but its chains need no fewer of them."""


def fit_actor(
    specification: Specification,
    *,
    prior: Prior,
    draws: int,
    errors: ErrorRates,
    rng: np.random.Generator,
    patient: bool = True,
) -> ActorFit:
    """Sample the posterior of a formula of covariates, ``mutual`` and actor effects.

    Positions can rotate, so the chains are judged by what is identified: the coefficients, the
    traits' parameters, and each node's degrees in a replicate from every draw.
    """
    traits, design = _prepare(specification)
    belief = normal_prior(specification, design, prior)
    problem = pose(specification, design, belief, traits, errors)
    network, names = specification.network, specification.names
    groups = loose_groups(network) if traits.dimensions else np.empty((0, 0), dtype=bool)
    starts = starting_points(specification, traits, CHAINS, rng)
    chains = [
        Chain(problem, groups, start, own_rng)
        for start, own_rng in zip(starts, rng.spawn(CHAINS), strict=True)
    ]
    kinds = ("outdegree", "indegree") if network.directed else ("degree",)
    degrees = [f"the {kind} of {node!r}" for kind in kinds for node in network.labels]
    judged = names + traits.parameters + (degrees if traits.scales else [])

    def judge(kept: Arrays) -> pd.DataFrame:
        quantities = [kept["coefficients"], kept["parameters"], kept["degrees"]]
        return diagnose(np.dstack(quantities), judged)

    budget = min(MOST_MOVES, max(LEAST_BUDGET, MOST_MOVES_TIMES_NODES // max(problem.nodes, 1)))
    kept = run_until_converged(
        partial(tune, chains),
        judge,
        draws=draws,
        budget=budget,
        advice=_advice(traits),
        patient=patient,
    )
    idata = as_idata(kept["coefficients"], names, **{name: kept[name] for name in Move._fields})
    idata.posterior.update(traits.label(network, kept["parameters"], kept["traits"]))
    return ActorFit(
        specification=specification,
        method="Hamiltonian Monte Carlo on the exact likelihood of each pair",
        idata=idata,
        notes=(belief.description, *traits.notes, *errors.notes),
        errors=errors,
        row_of_pair=None if traits.scales else design.row_of_pair,
        design=design,
        prior=belief,
        traits=traits,
    )


def prior_fit(
    specification: Specification, *, prior: Prior, draws: int, rng: np.random.Generator
) -> ActorFit:
    """The model before it has seen a tie, with draws from the prior in the posterior's place."""
    traits, design = _prepare(specification)
    belief = normal_prior(specification, design, prior)
    idata = as_idata(belief.draw(draws, rng)[None], specification.names)
    parameters, values = traits.draw(draws, specification.network.size, rng)
    idata.posterior.update(traits.label(specification.network, parameters[None], values[None]))
    return ActorFit(
        specification=specification,
        method="draws from the prior",
        idata=idata,
        row_of_pair=None if traits.scales else design.row_of_pair,
        design=design,
        prior=belief,
        traits=traits,
    )


def _prepare(specification: Specification) -> tuple[Traits, Design]:
    """The traits and covariates of a model, unless it is one to refuse."""
    traits, size = Traits.of(specification), specification.network.size
    if traits.scales and size > MAX_NODES:
        raise ValueError(
            f"The network has {size:,} nodes, and the limit for actor effects is {MAX_NODES}. "
            "At this size node_measures and graph_measures still work, and so does a formula "
            "without rsender, rreceiver, rsociality and euclidean, in fit, fit_mle and intervals."
        )
    design = pool(specification)
    if traits.scales and not np.allclose(design.rows @ intercept(design.rows), 1):
        raise ValueError("Actor effects vary around an intercept. Add edges to the formula.")
    if design.rows.size > MAX_DESIGN_CELLS:
        raise ValueError(
            f"{len(design.names):,} coefficients for {len(design.rows):,} kinds of pair pass the "
            f"limit of {MAX_DESIGN_CELLS:,} numbers. Round continuous attributes, or use fewer."
        )
    return traits, design


def _advice(traits: Traits) -> str:
    if traits.dimensions:
        return (
            "Several different maps may fit the ties. Try one more dimension in euclidean, "
            "a covariate that explains the groups, or the formula without euclidean."
        )
    return "The network may say little about a term: leave prior out, or drop the term."
