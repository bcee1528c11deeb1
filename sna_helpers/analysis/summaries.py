"""From draws to tables of intervals."""

import numpy as np
import pandas as pd

COLUMNS = pd.Index(["observed", "median", "lower", "upper", "undefined"])


def summarise(draws: np.ndarray, observed: np.ndarray, level: float = 0.95) -> np.ndarray:
    """A row of `COLUMNS` for each column of `draws`. The interval is equal-tailed.

    Each end is a value that was drawn, rounded outwards, so a degree never gets a limit of 3.4
    and an interval holds at least `level` of the draws. Undefined draws are counted, and left out.
    """
    ordered = np.sort(draws.reshape(len(draws), -1).T, axis=1)  # NaN sorts last.
    defined = (~np.isnan(ordered)).sum(axis=1)
    last = np.maximum(defined - 1, 0)
    cut = (last * (1 - level) / 2 + 1e-9).astype(int)
    rows = np.arange(len(ordered))
    median, lower, upper = ordered[rows, [last // 2, cut, last - cut]]
    return np.column_stack([observed.ravel(), median, lower, upper, 1 - defined / len(draws)])


def as_table(summaries: np.ndarray | list[np.ndarray], index: pd.Index) -> pd.DataFrame:
    """Label the rows that `summarise` gave."""
    return pd.DataFrame(np.reshape(summaries, (-1, len(COLUMNS))), index, COLUMNS)


def excess(table: pd.DataFrame) -> np.ndarray:
    """How far each observed value lies outside its interval. Rounding error and NaN give 0."""
    observed, lower, upper = (table[name].to_numpy() for name in ("observed", "lower", "upper"))
    nearest = observed.clip(lower, upper)
    apart = ~np.isclose(observed, nearest, rtol=1e-9, atol=1e-9) & ~np.isnan(nearest)
    return abs(np.subtract(observed, nearest, where=apart, out=np.zeros(len(table))))


def is_outside(table: pd.DataFrame) -> pd.Series:
    """Whether each observed value lies outside its interval."""
    return pd.Series(excess(table) > 0, table.index, name="outside")


def number(value: float) -> str:
    """A value to three significant figures, with whole numbers in full and a dash for none."""
    if np.isnan(value):
        return "\N{EN DASH}"
    value = round(value, 6) + 0.0
    return f"{value:,.0f}" if abs(value) >= 100 or value.is_integer() else f"{value:#.3g}"
