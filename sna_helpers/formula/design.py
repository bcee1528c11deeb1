"""The covariates of a model as a table, with pairs that are alike pooled into one row."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from ..errors import listing
from ..kinds import examples, split
from .specification import Specification

MAX_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class Design:
    """The distinct rows of covariates, and the observed pairs and ties that each stands for."""

    names: list[str]
    rows: np.ndarray
    """(row, covariate)."""
    row_of_pair: np.ndarray
    """(n, n), symmetric if undirected. A diagonal that is not counted holds 0: mask it."""
    trials: np.ndarray
    """The observed pairs in each row."""
    ties: np.ndarray
    """The ties among them."""


def pool(specification: Specification, diagonal: bool = False) -> Design:
    """Pool the pairs by their covariates. With `diagonal`, self-pairs count as non-ties."""
    network, covariates = specification.network, specification.covariates
    if network.size < 2:
        raise ValueError("A model of ties needs at least two nodes.")
    senders, receivers = network.pairs(diagonal)
    row = np.zeros(len(senders), dtype=np.int64)
    for covariate in covariates:
        row = split(row, covariate.value(senders, receivers))
        if (kinds := row.max() + 1) * len(covariates) > MAX_CELLS:
            raise ValueError(
                f"{len(covariates):,} coefficients for at least {kinds:,} kinds of pair "
                f"pass the limit of {MAX_CELLS:,} numbers. Use fewer levels, round continuous "
                "attributes, or replace sender, receiver and sociality by actor effects."
            )
    example = examples(row)
    rows = np.empty((len(example), len(covariates)))
    for column, covariate in enumerate(covariates):
        rows[:, column] = covariate.value(senders[example], receivers[example])
    names = [covariate.name for covariate in covariates]
    refuse_collinear(rows, names)

    row_of_pair = np.zeros(network.ties.shape, dtype=np.int32)
    row_of_pair[senders, receivers] = row
    if not network.directed:
        row_of_pair[receivers, senders] = row
    trials = np.bincount(row[~network.unobserved[senders, receivers]], minlength=len(rows))
    ties = np.bincount(row[network.ties[senders, receivers]], minlength=len(rows))
    return Design(names, rows, row_of_pair, trials, ties)


def refuse_collinear(rows: np.ndarray, names: list[str]) -> None:
    """Name the first column of `rows` that says nothing beyond the columns before it."""
    lengths = np.linalg.norm(rows, axis=0)
    for name, length in zip(names, lengths, strict=True):
        if length == 0:
            raise ValueError(
                f"{name} is 0 for every pair of nodes, so the network says nothing about it. "
                "Drop the term, or leave that level out with levels=."
            )
    # The diagonal of the triangular factor is what each column adds to those before it.
    triangle = np.linalg.qr(rows / lengths, mode="r")
    for column, name in enumerate(names):
        if column >= len(triangle) or abs(triangle[column, column]) < 1e-10:
            weights = solve_triangular(triangle[:column, :column], triangle[:column, column])
            partners = [names[other] for other in np.flatnonzero(np.abs(weights) > 1e-7)]
            raise ValueError(
                f"The terms are collinear: {name} can be worked out from {listing(partners)}, so "
                "their effects cannot be told apart. Drop one of them, or a level with levels=."
            )
