"""The one rule by which every sampler's chains are judged, and sampling until they meet it."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

from ..errors import ConvergenceError

CHAINS = 4
MAX_R_HAT = 1.01
MIN_ESS = 400
MAX_DIVERGENT_SHARE = 0.01

HOPELESS_SHARE = 0.05
MOST_KEPT = 2000
"""Longer chains are thinned to this length, unless more draws were asked for."""

type Arrays = dict[str, np.ndarray]
"""What is kept of each draw, as (chain, draw, ...) arrays. ``diverging`` marks divergences."""
type Advance = Callable[[int, int], Arrays]
"""Takes so many more draws from each chain, so many moves apart."""


def diagnose(draws: np.ndarray, names: list[str]) -> pd.DataFrame:
    """Bulk effective sample size and R-hat of (chain, draw, quantity) draws, a row a quantity."""
    return pd.DataFrame(
        {
            "ess": array_stats.ess(draws, chain_axis=0, draw_axis=1),
            "r_hat": array_stats.rhat(draws, chain_axis=0, draw_axis=1),
        },
        index=names,
    )


def why_unconverged(diagnostics: pd.DataFrame, divergent_share: float = 0.0) -> str | None:
    """The reason not to trust the chains, in words, or None if they pass."""
    r_hat, ess = diagnostics["r_hat"].fillna(np.inf), diagnostics["ess"].fillna(0)
    if divergent_share >= MAX_DIVERGENT_SHARE:
        return f"{divergent_share:.1%} of draws diverged (under {MAX_DIVERGENT_SHARE:.0%} may)"
    if r_hat.max() > MAX_R_HAT:
        return f"R-hat of {r_hat.idxmax()} is {r_hat.max():.3f} (at most {MAX_R_HAT} is needed)"
    if ess.min() < MIN_ESS:
        return f"{ess.idxmin()} has {ess.min():.0f} effective draws ({MIN_ESS} are needed)"
    return None


def run_until_converged(
    tune: Callable[[float], Advance],
    judge: Callable[[Arrays], pd.DataFrame],
    *,
    draws: int,
    budget: int,
    advice: str,
    acceptances: Sequence[float] = (0.8, 0.95, 0.99),
    patient: bool = True,
) -> Arrays:
    """Double the length of the chains until they pass, or stop with the reason.

    Parameters
    ----------
    tune
        Makes chains ready to move, with a given share of their moves accepted.
    judge
        Calls `diagnose` on the quantities that must converge.
    draws, budget
        The least number of draws that a chain keeps, and the most moves that it may grow to.
    advice
        What the error suggests.
    acceptances
        Too many divergences throw the draws away, and send the chains on to the next of these.
    patient
        If not, give up once effective draws come too slowly for the budget to supply enough.
        Such chains do sometimes recover, so this is for callers with another model to try.
    """
    untried, kept = list(acceptances), None
    while True:
        if kept is None:
            advance, spacing = tune(untried.pop(0)), 1
            kept = advance(draws, spacing)
        divergent_share = np.mean(kept.get("diverging", 0.0))
        if divergent_share >= MAX_DIVERGENT_SHARE and untried:
            kept = None
            continue
        diagnostics = judge(kept)
        if not (reason := why_unconverged(diagnostics, divergent_share)):
            return kept
        length = next(iter(kept.values())).shape[1]
        moves = length * spacing
        too_slow = not patient and diagnostics["ess"].min() * budget / moves < MIN_ESS
        # Longer chains cure slow mixing, but not divergences that outlast the shortest steps.
        if 2 * moves > budget or too_slow or divergent_share >= HOPELESS_SHARE:
            raise ConvergenceError(f"After {CHAINS} chains of {moves:,} moves, {reason}. {advice}")
        if length >= MOST_KEPT:
            kept = {name: values[:, ::2] for name, values in kept.items()}
            spacing, length = 2 * spacing, (length + 1) // 2
        new = advance(length, spacing)
        kept = {name: np.hstack([kept[name], new[name]]) for name in kept}
