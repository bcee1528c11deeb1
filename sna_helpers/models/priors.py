"""What a model believes about its coefficients before it has seen a tie."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np
from scipy.special import logit

from ..formula.design import Design
from ..formula.specification import Specification

type Prior = float | Literal["wishart"] | None

DEFAULT_SD = 2.5
COVARIATE_SD = 4.0
TYPICAL_DEGREE = 4
SD_LIMITS = (1e-6, 1e6)


@dataclass(frozen=True, eq=False)
class NormalPrior:
    """Coefficients are ``mean + root @ z``, where z holds independent standard normals."""

    mean: np.ndarray
    root: np.ndarray
    description: str

    @property
    def covariance(self) -> np.ndarray:
        """The covariance matrix of the coefficients."""
        return self.root @ self.root.T

    @property
    def precision(self) -> np.ndarray:
        """The inverse of the covariance matrix."""
        inverse_root = np.linalg.inv(self.root)
        return inverse_root.T @ inverse_root

    def draw(self, draws: int, rng: np.random.Generator) -> np.ndarray:
        """A (draw, coefficient) array of draws."""
        return self.mean + rng.standard_normal((draws, len(self.mean))) @ self.root.T


def validate_prior(prior: Prior, wishart: bool = True) -> None:
    """Refuse anything but None, a standard deviation or, if the model takes it, ``"wishart"``."""
    least, most = SD_LIMITS
    is_sd = isinstance(prior, Real) and not isinstance(prior, bool) and least <= prior <= most
    is_wishart = isinstance(prior, str) and prior == "wishart"
    if is_wishart and not wishart:
        raise ValueError(
            "prior='wishart' is only for formulas of pair-independent covariates, in fit. "
            "Leave prior out, or give a standard deviation."
        )
    if not (prior is None or is_sd or is_wishart):
        raise ValueError(
            f"Unknown prior {prior!r}. Choose None (weakly informative on the scale of each term) "
            f"or a standard deviation from {least:g} to {most:g}" + ", or 'wishart'" * wishart + "."
        )


def normal_prior(
    specification: Specification, design: Design, prior: Prior, diagonal: bool = False
) -> NormalPrior:
    """The prior of all coefficients, in the order of ``specification.names``.

    The default depends on the nodes and their attributes, and never on the ties. It expects
    the average pair to give a node about four ties, however many nodes there are, give or
    take 2.5 in the log-odds. A typical step in a covariate changes them by 0, give or take 4,
    as homophily can be very strong. Dependent terms have no units, and get 0 give or take 2.5.
    """
    validate_prior(prior, wishart=False)
    network, names = specification.network, specification.names
    mean, identity = np.zeros(len(names)), np.eye(len(names))
    if isinstance(prior, Real):
        return NormalPrior(mean, prior * identity, f"Prior: independent normals with sd {prior:g}.")

    pairs = np.bincount(design.row_of_pair[network.pairs(diagonal)], minlength=len(design.rows))
    shares = pairs / pairs.sum()
    to_steps = _standardize(design, shares)
    baseline = logit(min(0.5, TYPICAL_DEGREE / (network.size - 1)))
    flat = _regress(np.full(len(shares), baseline), design.rows @ to_steps, shares)

    covariates = np.array([names.index(name) for name in design.names], dtype=int)
    mean[covariates] = to_steps @ flat
    root = DEFAULT_SD * identity
    spreads = np.where(_is_intercept(design), DEFAULT_SD, COVARIATE_SD)
    root[np.ix_(covariates, covariates)] = to_steps * spreads
    return NormalPrior(mean, root, "Prior: weakly informative normals, scaled to each term.")


def _standardize(design: Design, shares: np.ndarray) -> np.ndarray:
    """The matrix that turns covariates into typical steps away from their average.

    A covariate is centred on the intercept, and an interaction on its factors as well, so
    that neither the units nor the zero of an attribute matter.
    """
    rows = design.rows
    factors = [
        set() if constant else set(name.split(":"))
        for name, constant in zip(design.names, _is_intercept(design), strict=True)
    ]
    matrix = np.eye(len(factors))
    for column in np.argsort([len(parts) for parts in factors], kind="stable"):
        below = [other for other, parts in enumerate(factors) if parts < factors[column]]
        basis = rows @ matrix[:, below]
        weights = _regress(rows[:, column], basis, shares)
        centred = rows[:, column] - basis @ weights
        # This step is 1 for a 0/1 covariate, however rare, and 2.5 sd for a bell-shaped one.
        step = (2 if below else 1) * (shares @ centred**2) / (shares @ np.abs(centred))
        matrix[:, column] = (matrix[:, column] - matrix[:, below] @ weights) / step
    return matrix


def _is_intercept(design: Design) -> np.ndarray:
    return np.ptp(design.rows, axis=0) == 0


def _regress(values: np.ndarray, columns: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Least-squares weights of `columns`, with each row counted by its share of the pairs."""
    root = np.sqrt(shares)
    return np.linalg.lstsq(columns * root[:, None], values * root)[0]
