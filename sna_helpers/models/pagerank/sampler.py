"""Elliptical slice sampling of the Dirichlet models' coefficients.

The model as printed has a long ridge that ends at a wall, where gradient samplers diverge.
A slice sampler shrinks its step until it fits, so it needs only a rough outline of the posterior.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.optimize import minimize

from ...progress import progress
from ..convergence import CHAINS, Advance, Arrays, diagnose, run_until_converged
from .likelihood import Cells, log_likelihood

WARM_UP = (50, 100, 200)
MOST_MOVES = 64_000
OUTLINE_DEGREES = 5.0
"""The outline is a Student t, whose heavy tails forgive a poor fit."""
WORK_PER_CALL = 2_000_000
"""Cells times steps between returns to Python, which is when Ctrl-C is heard."""


class Outline(NamedTuple):
    """A centre, and the lower Cholesky factor of a covariance."""

    centre: np.ndarray
    factor: np.ndarray


def sample(
    cells: Cells, prior_sd: np.ndarray, names: list[str], draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Converged (chain, draw, coefficient) draws under independent normal priors around 0."""
    kept = run_until_converged(
        lambda _: _warm_up(cells, prior_sd, rng),  # A slice sampler accepts every move.
        lambda kept: diagnose(kept["coefficients"], names),
        draws=draws,
        budget=MOST_MOVES,
        advice="Try fewer terms, or a narrower prior.",
    )
    return kept["coefficients"]


def _warm_up(cells: Cells, prior_sd: np.ndarray, rng: np.random.Generator) -> Advance:
    """Start chains that improve their outline after every stretch."""
    outline = _first_outline(cells, prior_sd)
    states = outline.centre + rng.normal(size=(CHAINS, len(prior_sd))) @ outline.factor.T

    def advance(draws: int, spacing: int) -> Arrays:
        nonlocal states, outline
        chains = _move(states, outline, cells, prior_sd, draws * spacing, rng)
        states, outline = chains[:, -1], _improve(outline, chains[:, draws * spacing // 4 :])
        return {"coefficients": chains[:, ::spacing]}

    for steps in WARM_UP:
        advance(steps, 1)
    return advance


def _first_outline(cells: Cells, prior_sd: np.ndarray) -> Outline:
    """The peak and curvature of the posterior without the series: a multinomial logit."""
    covariates = cells.covariates[cells.kind] * prior_sd
    starts, lengths = cells.start[:-1], np.diff(cells.start)
    outdegrees = np.add.reduceat(cells.ties, starts)

    def loss_and_slopes(scaled: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        scores = covariates @ scaled
        log_norms = np.logaddexp.reduceat(scores + np.log(cells.receivers), starts)
        log_alpha = scores - log_norms.repeat(lengths)
        shares = cells.receivers * np.exp(log_alpha)
        expected = shares * outdegrees.repeat(lengths)
        means = np.add.reduceat(shares[:, None] * covariates, starts)
        centred = covariates - means.repeat(lengths, axis=0)
        return (
            scaled @ scaled / 2 - cells.ties @ log_alpha,
            scaled - cells.ties @ centred,
            np.eye(len(scaled)) + (centred.T * expected) @ centred,
        )

    peak = minimize(
        lambda scaled: loss_and_slopes(scaled)[:2],
        np.zeros(len(prior_sd)),
        jac=True,
        hess=lambda scaled: loss_and_slopes(scaled)[2],
        method="trust-exact",
    )
    factor = prior_sd[:, None] * np.linalg.cholesky(np.linalg.inv(peak.hess))
    return Outline(prior_sd * peak.x, factor)


def _improve(outline: Outline, chains: np.ndarray) -> Outline:
    """Blend an outline with new draws, trusting it more where there is more to estimate."""
    draws = chains.reshape(-1, chains.shape[-1])
    share = len(draws) / (len(draws) + 10 * draws.shape[1] ** 2)
    old = outline.factor @ outline.factor.T
    covariance = share * np.cov(draws, rowvar=False) + (1 - share) * old
    return Outline(draws.mean(axis=0), np.linalg.cholesky(covariance))


def _move(
    states: np.ndarray,
    outline: Outline,
    cells: Cells,
    prior_sd: np.ndarray,
    steps: int,
    rng: np.random.Generator,
) -> np.ndarray:
    chains = np.empty((CHAINS, steps, len(prior_sd)))
    batch = max(1, WORK_PER_CALL // len(cells.kind))
    with progress("Sampling", CHAINS * steps) as bar:
        for chain, state in zip(chains, states, strict=True):
            point = np.linalg.solve(outline.factor, state - outline.centre)
            for start in range(0, steps, batch):
                out = chain[start : start + batch]
                _slice_steps(point, outline, cells, prior_sd, rng, out)
                bar.update(len(out))
    return outline.centre + chains @ outline.factor.T


@njit(cache=True)
def _slice_steps(
    point: np.ndarray,
    outline: Outline,
    cells: Cells,
    prior_sd: np.ndarray,
    rng: np.random.Generator,
    out: np.ndarray,
) -> None:
    """Move `point`, in the outline's own units, once for each row of `out`."""
    height = _log_ratio(point, outline, cells, prior_sd)
    for step in range(len(out)):
        # A Student t is a normal with a random scale. Draw that, then an ellipse through the point.
        precision = rng.standard_gamma((OUTLINE_DEGREES + len(point)) / 2)
        precision /= (OUTLINE_DEGREES + np.sum(point * point)) / 2
        other = np.array([rng.standard_normal() / np.sqrt(precision) for _ in point])
        level = height + np.log1p(-rng.random())
        high = 2 * np.pi * rng.random()
        low, angle = high - 2 * np.pi, high
        while True:
            proposal = point * np.cos(angle) + other * np.sin(angle)
            height = _log_ratio(proposal, outline, cells, prior_sd)
            if height >= level:
                break
            low, high = (angle, high) if angle < 0 else (low, angle)
            angle = low + (high - low) * rng.random()
        for column, value in enumerate(proposal):
            point[column] = out[step, column] = value


@njit(cache=True)
def _log_ratio(point: np.ndarray, outline: Outline, cells: Cells, prior_sd: np.ndarray) -> float:
    """The log of the posterior density over the outline's."""
    coefficients = outline.centre.copy()
    for row in range(len(point)):
        for column in range(row + 1):
            coefficients[row] += outline.factor[row, column] * point[column]
    log_prior = -np.sum((coefficients / prior_sd) ** 2) / 2
    log_outline = np.log1p(np.sum(point * point) / OUTLINE_DEGREES)
    log_outline *= -(OUTLINE_DEGREES + len(point)) / 2
    return log_likelihood(coefficients, cells) + log_prior - log_outline
