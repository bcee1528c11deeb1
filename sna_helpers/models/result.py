"""The one kind of result. Intervals, checks and plots use this, and know no model."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from html import escape
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import expit

from ..formula.specification import Specification
from ..network import Network, Seed
from ..progress import counted
from .convergence import diagnose

TAILS = (0.025, 0.975)
CELLS_PER_STACK = 2_000_000
MAX_REPLICATE_CELLS = 2_000_000_000


class Question(StrEnum):
    """The three questions that an interval around a measure can answer."""

    LIKE_THIS = "What would a network like this one look like?"
    THESE_ACTORS = "What might these same actors do in a fresh network?"
    WHAT_WAS = "What was the network, given the ties that were missed or misreported?"


@dataclass(frozen=True)
class TieProbability:
    """The probability of one tie, given all others as observed, with its 95% interval."""

    change: pd.Series
    """What the tie adds to each statistic of the model."""
    probability: float
    lower: float
    upper: float

    def __repr__(self) -> str:
        return (
            f"Probability {self.probability:.3g}, 95% interval "
            f"[{self.lower:.3g}, {self.upper:.3g}]\nChange statistics that are not 0:\n"
            f"{self.change[self.change != 0].round(4).to_string()}"
        )


@dataclass(kw_only=True, eq=False, repr=False)
class Fit(ABC):
    """A fitted model of a network."""

    specification: Specification
    method: str
    """How the model was fitted, in words."""
    idata: Any = None
    """The ArviZ ``DataTree`` of a Bayesian fit; the posterior holds ``coefficients``."""
    notes: tuple[str, ...] = ()
    """Sentences that belong beside the summary: the prior, or what was dropped and why."""

    reported: ClassVar[tuple[str, ...]] = ()
    """Single numbers of the posterior that the summary lists after the coefficients."""

    @property
    def network(self) -> Network:
        """The network that was fitted."""
        return self.specification.network

    @cached_property
    def model(self) -> Any:
        """The PyMC model, where there is one."""
        return None

    @property
    def question(self) -> Question:
        """The question that this model's replicates answer."""
        return Question.THESE_ACTORS if self.specification.actor_effects else Question.LIKE_THIS

    @abstractmethod
    def stacks(
        self, draws: int, rng: np.random.Generator, reconstruct: bool = False
    ) -> Iterator[np.ndarray]:
        """Yield `draws` networks in all, as int8 stacks whose sizes follow `stack_sizes`."""

    def summary(self) -> pd.DataFrame:
        """A row a coefficient: posterior mean, sd, 95% interval, bulk ESS and R-hat."""
        posterior = self.idata.posterior
        extras = [name for name in self.reported if name in posterior]
        names = [*posterior["coefficient"].to_numpy(), *extras]
        draws = np.dstack([posterior[name].to_numpy() for name in ["coefficients", *extras]])
        lower, upper = np.quantile(draws, TAILS, axis=(0, 1))
        moments = {"estimate": draws.mean(axis=(0, 1)), "sd": draws.std(axis=(0, 1), ddof=1)}
        table = pd.DataFrame({**moments, "lower": lower, "upper": upper}, index=names)
        table = table.join(diagnose(draws, names)).astype({"ess": int})
        return table.rename_axis("coefficient")

    def coefficient_draws(self) -> pd.DataFrame:
        """The posterior draws of all chains: a row a draw and a column a coefficient."""
        draws = self.idata.posterior["coefficients"]
        values = np.concatenate(draws.to_numpy())
        return pd.DataFrame(values, columns=draws["coefficient"].to_numpy())

    def replicate(self, draws: int = 1000, *, seed: Seed = None) -> xr.DataArray:
        """Draw fresh networks from the fitted model, as a (draw, sender, receiver) array."""
        return collect(self.network, self.shown_stacks(draws, seed), draws)

    def reconstruct(self, draws: int = 1000, *, seed: Seed = None) -> xr.DataArray:
        """Draw what the network may have been, given what was seen of it.

        Unobserved pairs are filled in, taken as missing at random. Observed pairs stay as
        they are, unless the fit was told of error rates.
        """
        return collect(self.network, self.shown_stacks(draws, seed, reconstruct=True), draws)

    def measure_draws(
        self, measures: Sequence[str] | None, draws: int, seed: Seed, reconstruct: bool = False
    ) -> xr.Dataset:
        """The measures of replicates or reconstructions, holding few networks at a time."""
        return self._measure(self.shown_stacks(draws, seed, reconstruct), measures, draws)

    def observed_measures(self, measures: Sequence[str] | None) -> xr.Dataset:
        """The observed counterpart of `measure_draws`, as a stack of one."""
        self.network.require_complete("Measuring the observed network")
        return self._measure([self.network.ties[None]], measures, draws=1)

    def as_reported(self, stack: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The reports that these networks might give: themselves, unless reports can err."""
        return stack

    def shown_stacks(
        self, draws: int, seed: Seed, reconstruct: bool = False
    ) -> Iterator[np.ndarray]:
        """`stacks`, with a progress bar."""
        require_count("draws", draws)
        stacks = self.stacks(draws, np.random.default_rng(seed), reconstruct)
        return counted(stacks, "Drawing networks", draws)

    def tie_probability(self, sender: Hashable, receiver: Hashable) -> TieProbability:
        """The probability of a tie between two named nodes, given every other tie as observed."""
        i, j = self.network.position(sender), self.network.position(receiver)
        if i == j:
            raise ValueError("A node's tie to itself is not modelled. Name two different nodes.")
        needs_return = self.specification.has_mutual and self.network.unobserved[j, i]
        if needs_return or not self.specification.pairs_are_independent:
            self.network.require_complete("The probability of a tie given all the others")
        change = self.specification.change_statistics(i, j)
        probability, lower, upper = expit(self.tie_log_odds(i, j, change)).tolist()
        return TieProbability(change, probability, lower, upper)

    def tie_log_odds(self, sender: int, receiver: int, change: pd.Series) -> np.ndarray:
        """The median log-odds of a tie, and the two ends of its interval."""
        return np.quantile(self.coefficient_draws() @ change, (0.5, *TAILS))

    def _measure(
        self, stacks: Iterable[np.ndarray], measures: Sequence[str] | None, draws: int
    ) -> xr.Dataset:
        from ..measures import Ledger, Stack  # Loads numba, which a summary does not need.

        ledger = Ledger(measures, draws)
        for ties in stacks:
            ledger.add(Stack(ties, self.network.directed))
        return ledger.dataset(self.network.labels.to_numpy())

    def _heading(self) -> list[str]:
        return [self.specification.formula, f"Method: {self.method}.", *self.notes]

    def _rounded(self) -> pd.DataFrame:
        return self.summary().round(3).rename_axis(None)

    def __repr__(self) -> str:
        return "\n".join([*self._heading(), self._rounded().to_string()])

    def _repr_html_(self) -> str:
        formula, *lines = map(escape, self._heading())
        heading = "<br>".join([f"<code>{formula}</code>", *lines])
        return f"<p>{heading}</p>{self._rounded().to_html(na_rep='')}"


def as_idata(chains: np.ndarray, names: list[str], **statistics: np.ndarray) -> xr.DataTree:
    """Label (chain, draw, coefficient) draws, and the sampler's statistics, as ArviZ expects."""
    sample = {"chain": range(len(chains)), "draw": range(chains.shape[1])}
    coords = {**sample, "coefficient": names}
    groups = {"posterior": xr.Dataset({"coefficients": (tuple(coords), chains)}, coords)}
    if statistics:
        by_draw = {name: (tuple(sample), values) for name, values in statistics.items()}
        groups["sample_stats"] = xr.Dataset(by_draw, sample)
    return xr.DataTree.from_dict(groups)


def require_count(name: str, count: int) -> None:
    """Refuse a number of draws that is not a positive whole number."""
    if not isinstance(count, Integral) or count < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more, not {count!r}.")


def stack_sizes(network: Network, draws: int) -> list[int]:
    """Split `draws` networks into stacks of a few megabytes."""
    size = max(1, CELLS_PER_STACK // network.size**2)
    return [min(size, draws - start) for start in range(0, draws, size)]


def collect(network: Network, stacks: Iterator[np.ndarray], draws: int) -> xr.DataArray:
    """Join stacks that hold `draws` networks in all into one labelled array."""
    require_count("draws", draws)
    if draws * network.size**2 > MAX_REPLICATE_CELLS:
        raise ValueError(
            f"{draws:,} networks of {network.size:,} nodes pass the limit of 2 GB. Ask for "
            "fewer, or use intervals, which measures networks without keeping them."
        )
    joined = np.empty((draws, network.size, network.size), dtype=np.int8)
    start = 0
    for stack in stacks:
        joined[start : start + len(stack)] = stack
        start += len(stack)
    return network.label(joined)
