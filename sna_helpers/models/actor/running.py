"""Run the chains of an actor model side by side."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np

from ...progress import progress
from ..convergence import CHAINS, Advance, Arrays
from .chain import TUNING_WINDOWS, Chain
from .density import Problem, combine, unpack
from .likelihood import compiled

MOVES_PER_TURN = 25
NODES_FOR_THREADS = 40
"""With fewer, chains that run together spend more time waiting for Python than they save."""


def tune(chains: list[Chain], acceptance: float) -> Advance:
    """Tune the chains, and return the function that takes draws from them."""
    threads = CHAINS if chains[0].problem.nodes >= NODES_FOR_THREADS else 1
    _take([chain.tune(acceptance) for chain in chains], sum(TUNING_WINDOWS), 1, threads)

    def advance(draws: int, spacing: int) -> Arrays:
        new = _take([_records(chain) for chain in chains], draws, spacing, threads)
        return {
            name: np.array([[record[name] for record in chain] for chain in new])
            for name in new[0][0]
        }

    return advance


def _records(chain: Chain) -> Iterator[dict[str, Any]]:
    """Move for ever, and yield what is kept of each draw."""
    problem, n = chain.problem, chain.problem.nodes
    while True:
        move = chain.move()
        coefficients, parameters, traits, effects, _ = unpack(chain.point, problem)
        luck = chain.rng.random((n // 2, n))
        degrees = draw_degrees(problem, coefficients, effects, traits[len(problem.ends) :], luck)
        degrees = degrees.ravel() if problem.directed else degrees.sum(axis=0)
        yield {
            "coefficients": coefficients,
            "parameters": parameters,
            "traits": traits.astype(np.float32),
            # A degree that never varies has no R-hat. The added fraction gives it one of 1.
            "degrees": degrees + chain.rng.random(len(degrees)),
            **move._asdict(),
        }


@compiled
def draw_degrees(
    problem: Problem,
    coefficients: np.ndarray,
    effects: np.ndarray,
    positions: np.ndarray,
    luck: np.ndarray,
) -> np.ndarray:
    """(out or in, node) degrees of one replicate, from a uniform number for each (lap, node)."""
    n, by_row = problem.nodes, combine(coefficients, problem.columns)
    degrees, boost = np.zeros((2, n)), np.exp(by_row[-1])
    for lap, rows in enumerate(problem.row_of_pair[: len(luck)]):
        for i in range(n // 2 if 2 * (lap + 1) == n else n):
            j, squared = (i + lap + 1) % n, 0.0
            for axis in range(len(positions)):
                squared += (positions[axis, i] - positions[axis, j]) ** 2
            forth = np.exp(by_row[rows[0, i]] + effects[0, i] + effects[1, j] - np.sqrt(squared))
            back = np.exp(by_row[rows[1, i]] + effects[0, j] + effects[1, i] - np.sqrt(squared))
            back *= problem.directed
            both = forth * back * boost
            # Lay the states end to end: forth alone, both, back alone, no tie.
            spot = luck[lap, i] * (forth + both + back + 1)
            if spot < forth + both:
                degrees[0, i] += 1
                degrees[1, j] += 1
            if forth <= spot < forth + both + back:
                degrees[0, j] += 1
                degrees[1, i] += 1
    return degrees


def _take(runs: list[Iterator[Any]], count: int, spacing: int, threads: int) -> list[list[Any]]:
    """Take `count` items, `spacing` apart, from each run. Short turns let Ctrl-C through."""
    taken: list[list[Any]] = [[] for _ in runs]
    spaced = [islice(run, spacing - 1, count * spacing, spacing) for run in runs]
    turn = max(1, MOVES_PER_TURN // spacing)
    with progress("Sampling", count) as bar, ThreadPoolExecutor(threads) as pool:
        while len(taken[0]) < count:
            turns = pool.map(lambda run: list(islice(run, turn)), spaced)
            for items, new in zip(taken, turns, strict=True):
                items.extend(new)
            bar.update(len(taken[0]) - bar.n)
    return taken
