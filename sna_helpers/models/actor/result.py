"""A fitted actor model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ...formula.design import Design
from ..pair_fit import PairFit
from ..priors import NormalPrior
from ..result import TAILS
from .traits import ENDS, Traits

ALIGNMENT_ROUNDS = 4


@dataclass(kw_only=True, eq=False, repr=False)
class ActorFit(PairFit):
    """A fitted model with reciprocity, actor effects or latent positions."""

    design: Design
    prior: NormalPrior
    traits: Traits

    reported = ("sender_sd", "receiver_sd", "sociality_sd", "effect_correlation", "position_sd")

    @cached_property
    def model(self) -> Any:
        """The PyMC model, whose variables have the names that they have in the posterior."""
        from .statement import actor_model  # Loads PyMC, which the fit itself did not need.

        return actor_model(self.specification, self.design, self.prior, self.traits, self.errors)

    def log_odds(self, draws: np.ndarray, senders: np.ndarray, receivers: np.ndarray) -> np.ndarray:
        """(draw, pair): covariates, plus the effects of both ends, less their distance."""
        coefficients = self.coefficient_draws()[self.design.names].to_numpy()[draws]
        by_row = coefficients @ self.design.rows.T
        log_odds = by_row.take(self.design.row_of_pair[senders, receivers], axis=1)
        for effect in self.traits.effects:
            values = self._chosen(f"{effect}_effect", draws)
            for counts, nodes in zip(ENDS[effect], (senders, receivers), strict=True):
                if counts:
                    log_odds += values.take(nodes, axis=1)
        if self.traits.dimensions:
            axes = np.moveaxis(self._chosen("position", draws), -1, 0)
            gaps = (axis.take(senders, axis=1) - axis.take(receivers, axis=1) for axis in axes)
            log_odds -= np.sqrt(sum(gap**2 for gap in gaps))
        return log_odds

    def effects(self) -> pd.DataFrame:
        """Each actor's effects on the log-odds of a tie, with 95% intervals.

        Returns
        -------
        pandas.DataFrame
            Indexed by effect (sender, receiver or sociality) and node, with the columns
            ``estimate`` (the posterior mean), ``lower`` and ``upper``.

        Examples
        --------
        >>> from sna_helpers import fit, load
        >>> result = fit(load("websites"), "edges + rsender + rreceiver", seed=1)
        >>> result.effects().loc["receiver", "estimate"].idxmax()
        'US-National'
        """
        if not self.traits.effects:
            raise ValueError("The formula has no rsender, rreceiver or rsociality term.")
        tables = {}
        for effect in [name for name in ENDS if name in self.traits.effects]:
            draws = self._chosen(f"{effect}_effect", self._all_draws())
            lower, upper = np.quantile(draws, TAILS, axis=0)
            columns = {"estimate": draws.mean(axis=0), "lower": lower, "upper": upper}
            tables[effect] = pd.DataFrame(columns, index=self.network.labels)
        return pd.concat(tables, names=["effect"])

    def positions(self) -> xr.DataArray:
        """Draws of the latent positions, turned so that they can share one map.

        Only distances enter the model, so each draw has an arbitrary centre and orientation.
        Here each is shifted, rotated and perhaps mirrored to lie closest to the mean of all.
        No distance changes. The first axis is the one along which the actors differ most.

        Returns
        -------
        xarray.DataArray
            (draw, node, axis), in log-odds: one unit apart divides the odds of a tie by e.

        Examples
        --------
        >>> from sna_helpers import fit, load
        >>> result = fit(load("sampson"), "edges + euclidean(d=2)", seed=1)
        >>> result.positions().mean("draw").shape
        (18, 2)
        """
        if not self.traits.dimensions:
            raise ValueError("The formula has no euclidean term, so there are no positions.")
        draws = self._chosen("position", self._all_draws())
        coords = {"node": self.network.labels}
        return xr.DataArray(align(draws), coords, ("draw", "node", "axis"), name="position")

    def _chosen(self, name: str, draws: np.ndarray) -> np.ndarray:
        values = self.idata.posterior[name].to_numpy()
        return values[np.divmod(draws, values.shape[1])]


def align(draws: np.ndarray) -> np.ndarray:
    """Generalised Procrustes alignment of (draw, node, axis) positions, without rescaling."""
    draws = draws - draws.mean(axis=1, keepdims=True)
    target = draws[0]
    for _ in range(ALIGNMENT_ROUNDS):
        left, _, right = np.linalg.svd(draws.swapaxes(1, 2) @ target)
        draws = draws @ (left @ right)
        target = draws.mean(axis=0)
    principal = np.linalg.eigh(target.T @ target).eigenvectors[:, ::-1]
    # An axis has two directions. Take the one in which the first node is negative.
    return draws @ (principal * np.where(target[0] @ principal > 0, -1, 1))
