"""Sample a PyMC model with nutpie's NUTS.

``nutpie.compile_pymc_model`` takes seconds for each size of model, in every process. PyTensor
keeps its compiled code on disk, so nutpie is handed PyTensor's function instead.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Lock
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor
from nutpie.compiled_pyfunc import from_pyfunc

from ..progress import progress
from .convergence import CHAINS, Advance, Arrays

# The posteriors are whitened, so little is left to tune and long steps are safe.
TUNE = 150
ACCEPTANCES = (0.7, 0.95, 0.99)
STATISTICS = {"diverging": "diverging", "energy": "energy", "lp": "logp", "n_steps": "n_steps"}
"""ArviZ's name for each of nutpie's statistics that is kept."""

type LogDensity = Callable[[np.ndarray], tuple[float, np.ndarray]]
"""Maps a point to the log density there, and its gradient."""

_compiled: dict[Hashable, Any] = {}
_one_at_a_time = Lock()  # A PyTensor function stores its inputs, and fits in threads share it.


def log_density(model: pm.Model, kind: Hashable) -> LogDensity:
    """The density of a model's one free vector, compiled once for each `kind` of model.

    Models of one kind may differ only in their labels and in what their ``pm.Data`` hold.
    """
    if kind not in _compiled:
        [point], height = model.value_vars, pm.pytensorf.rewrite_pregrad(model.logp())
        slots = {data: data.type() for data in model.data_vars}
        _compiled[kind] = pm.compile(
            [point, *slots.values()],
            [height, pytensor.grad(height, point)],
            mode="NUMBA",
            givens=slots,
            on_unused_input="ignore",
            trust_input=True,
        )
    function, values = _compiled[kind], [data.get_value() for data in model.data_vars]

    def density(point: np.ndarray) -> tuple[float, np.ndarray]:
        with _one_at_a_time:
            height, gradient = function(point, *values)
        return float(height), gradient

    return density


def sampler(density: LogDensity, size: int, rng: np.random.Generator, acceptance: float) -> Advance:
    """Chains over `size` numbers, kept as ``point``. Each stretch starts and tunes afresh."""
    density(np.zeros(size))  # The first call may compile, and Ctrl-C can stop it only here.
    target = from_pyfunc(
        size,
        make_logp_fn=lambda: density,
        make_expand_fn=lambda *seeds: lambda point: {"point": point},
        expanded_dtypes=[np.dtype(float)],
        expanded_shapes=[(size,)],
        expanded_names=["point"],
    )

    def advance(draws: int, spacing: int) -> Arrays:
        seed = int(rng.integers(2**63))
        trace = _run(target, draws * spacing, target_accept=acceptance, seed=seed)
        kept = {name: trace.sample_stats[theirs] for name, theirs in STATISTICS.items()}
        kept["point"] = trace.posterior["point"]
        return {name: values.to_numpy()[:, ::spacing] for name, values in kept.items()}

    return advance


def _run(target: Any, draws: int, **settings: Any) -> Any:
    """Wait for nutpie ourselves. Left to wait, it answers Ctrl-C with unfinished chains."""
    with progress("Sampling", CHAINS * (TUNE + draws)) as bar:

        def show(chains: list[Any]) -> None:
            bar.update(sum(chain.finished_draws for chain in chains) - bar.n)

        running = nutpie.sample(
            target,
            draws=draws,
            tune=TUNE,
            chains=CHAINS,
            cores=1,  # The density needs Python's lock, for which threads would only queue.
            save_warmup=False,
            blocking=False,
            progress_bar=False,
            progress_callback=show,
            **settings,
        )
        try:
            while True:
                with suppress(TimeoutError):
                    return running.wait(timeout=0.25)
        except KeyboardInterrupt:
            running.cancel()
            raise
