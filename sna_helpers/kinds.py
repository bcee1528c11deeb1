"""Sort pairs into kinds. Pairs that a model cannot tell apart need to be worked out only once."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


def sort_into_kinds(columns: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each item's kind, and one item of each kind. Items of a kind agree in every column."""
    columns = iter(columns)  # They may be large, so only one is held at a time.
    kind = pd.factorize(next(columns))[0]
    for column in columns:
        kind = split(kind, column)
    return kind, examples(kind)


def split(kind: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Divide kinds further, so that their items also agree in `column`."""
    codes, values = pd.factorize(column)
    return pd.factorize(kind * len(values) + codes)[0]


def examples(kind: np.ndarray) -> np.ndarray:
    """One item of each kind."""
    example = np.empty(kind.max(initial=-1) + 1, dtype=np.int64)
    example[kind] = np.arange(len(kind))
    return example
