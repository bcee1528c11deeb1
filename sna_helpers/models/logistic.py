"""Logistic regression of ties on covariates: Models 1 to 3 of Nemmers et al. (2019)."""

from dataclasses import dataclass
from functools import cached_property, partial

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
import xarray as xr
from pymc.backends.arviz import find_constants, find_observations

from ..formula.design import Design, pool
from ..formula.specification import Specification
from . import nuts
from .convergence import Arrays, diagnose, run_until_converged
from .pair_fit import PairFit
from .priors import NormalPrior, Prior, normal_prior
from .reporting import ErrorRates
from .result import as_idata
from .whitening import whiten
from .wishart import DEGREES_OF_FREEDOM, WishartPrior, draw_sigma, summarize_sigma

MOST_MOVES = 16_000
MAX_WORK = 25_000_000
WORK_PER_ROW = 20


@dataclass(kw_only=True, eq=False, repr=False)
class LogisticFit(PairFit):
    """A fitted logistic regression."""

    design: Design
    prior: NormalPrior | WishartPrior

    @cached_property
    def model(self) -> pm.Model:
        """The PyMC model, whose variables have the names that they have in the posterior."""
        return logistic_model(self.design, self.prior, self.errors)

    def log_odds(self, draws: np.ndarray, senders: np.ndarray, receivers: np.ndarray) -> np.ndarray:
        """(draw, pair): the coefficients of the draws times the covariates of the pairs."""
        rows = self.design.rows[self.design.row_of_pair[senders, receivers]]
        return self.coefficient_draws().to_numpy()[draws] @ rows.T

    def covariance_summary(self) -> pd.DataFrame:
        """The variances and correlations in the Sigma of ``prior="wishart"``.

        They describe the prior from which the coefficients were drawn. For the posterior
        correlations of the coefficients themselves, use ``coefficient_draws().corr()``.
        """
        if "Sigma" not in self.idata.posterior:
            raise ValueError("Only a fit with prior='wishart' estimates a covariance matrix.")
        return summarize_sigma(self.idata.posterior)


def fit_logistic(
    specification: Specification,
    *,
    prior: Prior,
    draws: int,
    diagonal: bool,
    errors: ErrorRates,
    rng: np.random.Generator,
) -> LogisticFit:
    """Sample the posterior of a formula that holds only covariates."""
    design = pool(specification, diagonal)
    _refuse_too_large(design)
    belief = _resolve(specification, design, prior, diagonal)
    model = logistic_model(design, belief, errors)
    size = len(design.names)
    density = nuts.log_density(model, kind=(size, prior == "wishart", bool(errors)))

    def coefficients(kept: Arrays) -> np.ndarray:
        return model["origin"].get_value() + kept["point"] @ model["axes"].get_value().T

    kept = run_until_converged(
        partial(nuts.sampler, density, size, rng),
        lambda kept: diagnose(coefficients(kept), design.names),
        draws=draws,
        budget=MOST_MOVES,
        advice="The network may say little about a term: leave prior out, or drop the term.",
        acceptances=nuts.ACCEPTANCES,
    )
    statistics = {name: kept[name] for name in nuts.STATISTICS}
    idata = as_idata(coefficients(kept), design.names, **statistics)
    idata.posterior["whitened"] = xr.DataArray(
        kept["point"], dims=("chain", "draw", "whitened_dim_0")
    )
    if isinstance(belief, WishartPrior):
        idata.posterior["Sigma"] = draw_sigma(idata.posterior["coefficients"], rng)
    # Without these, PyMC takes the data to have changed, and would predict from the prior.
    idata["constant_data"] = az.dict_to_dataset(find_constants(model), sample_dims=[])
    idata["observed_data"] = az.dict_to_dataset(find_observations(model), sample_dims=[])
    counted = ("Self-pairs are counted as non-ties.",) if diagonal else ()
    return LogisticFit(
        specification=specification,
        method="Bayesian logistic regression, sampled by NUTS",
        idata=idata,
        notes=(belief.description, *counted, *errors.notes),
        errors=errors,
        diagonal=diagonal,
        row_of_pair=design.row_of_pair,
        design=design,
        prior=belief,
    )


def prior_fit(
    specification: Specification, *, prior: Prior, draws: int, rng: np.random.Generator
) -> LogisticFit:
    """The model before it has seen a tie, with draws from the prior in the posterior's place."""
    design = pool(specification)
    belief = _resolve(specification, design, prior, diagonal=False)
    return LogisticFit(
        specification=specification,
        method="draws from the prior",
        idata=as_idata(belief.draw(draws, rng)[None], design.names),
        row_of_pair=design.row_of_pair,
        design=design,
        prior=belief,
    )


def logistic_model(
    design: Design, prior: NormalPrior | WishartPrior, errors: ErrorRates
) -> pm.Model:
    """The PyMC model. Pairs with equal covariates form one binomial row.

    The sampler moves `whitened`, a linear function of the coefficients whose prior is exactly
    the one that `prior` implies, and whose posterior is nearly round.
    """
    mode, stretch = whiten(design, prior, errors)
    size = len(design.names)
    with pm.Model(coords={"coefficient": design.names}, check_bounds=False) as model:
        centre = pm.Data("prior_centre", -stretch @ mode)
        scale = pm.Data("prior_scale", stretch)
        if isinstance(prior, WishartPrior):
            whitened = pm.MvStudentT(
                "whitened", nu=DEGREES_OF_FREEDOM, mu=centre, chol=scale, shape=size
            )
        else:
            whitened = pm.MvNormal("whitened", mu=centre, chol=scale, shape=size)
        origin = pm.Data("origin", prior.mean + prior.root @ mode)
        axes = pm.Data("axes", prior.root @ np.linalg.inv(stretch))
        coefficients = pm.Deterministic(
            "coefficients", origin + axes @ whitened, dims="coefficient"
        )

        log_odds = pm.Data("covariates", design.rows) @ coefficients
        pairs, ties = pm.Data("pairs", design.trials), pm.Data("tie_counts", design.ties)
        if errors:
            if_absent = pm.Data("false_positive", float(errors.false_positive))
            if_present = pm.Data("true_positive", 1.0 - errors.false_negative)
            reported = if_absent + (if_present - if_absent) * pm.math.sigmoid(log_odds)
            pm.Binomial("ties", n=pairs, p=reported, observed=ties)
        else:
            pm.Binomial("ties", n=pairs, logit_p=log_odds, observed=ties)
    return model


def _resolve(
    specification: Specification, design: Design, prior: Prior, diagonal: bool
) -> NormalPrior | WishartPrior:
    if prior == "wishart":
        return WishartPrior.of_size(len(design.names))
    return normal_prior(specification, design, prior, diagonal)


def _refuse_too_large(design: Design) -> None:
    rows, size = design.rows.shape
    if rows > (limit := MAX_WORK // (size + WORK_PER_ROW)):
        raise ValueError(
            f"The covariates tell {rows:,} kinds of pair apart, and with {size:,} coefficients "
            f"the limit is {limit:,}. Round the attributes, use fewer levels, or use fit_mle."
        )
