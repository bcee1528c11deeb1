"""`uncertainty`: fit, check, and report only what the check and the survey's design allow."""

from copy import deepcopy
from functools import partial
from numbers import Integral

import networkx as nx
import numpy as np

from ..analysis.checks import MIN_DRAWS, Check, check_against
from ..analysis.intervals import Intervals, intervals, intervals_of, require_room
from ..analysis.statistics import default_statistics
from ..errors import ConvergenceError
from ..formula.specification import specify
from ..measures import Ledger, Stack
from ..models.actor import fit_actor
from ..models.fitting import DEFAULT_DRAWS, fit
from ..models.priors import Prior, validate_prior
from ..models.reporting import ErrorRates
from ..models.result import Fit, require_count
from ..network import Network, Seed
from .findings import Findings
from .report import Report

DIRECTED_FORMULA = "edges + mutual + rsender + rreceiver + euclidean(d=2)"
UNDIRECTED_FORMULA = "edges + rsociality + euclidean(d=2)"
CENTRALITIES = (
    "indegree",
    "outdegree",
    "degree",
    "betweenness",
    "harmonic",
    "eigenvector",
    "pagerank",
)
STRUCTURE = (
    "density",
    "reciprocity",
    "transitivity",
    "connectedness",
    "efficiency",
    "hierarchy",
    "lubness",
)
NEED_DIRECTION = ("indegree", "outdegree", "reciprocity", "hierarchy", "lubness")
# With equal outdegrees, degree is indegree plus a constant and the eigenvector is flat.
SET_BY_FIXED_CHOICE = ("outdegree", "degree", "eigenvector", "density")
MIN_NODES = 3
MAX_UNDEFINED = 0.05


def uncertainty(
    graph: nx.Graph,
    formula: str | None = None,
    *,
    top: int = 3,
    draws: int = 2000,
    prior: Prior = None,
    false_positive: float = 0.0,
    false_negative: float = 0.0,
    seed: Seed = None,
) -> Report:
    """Put 95% intervals around a network's measures and its nodes' ranks, and check them.

    With the default model the intervals answer: what might these same actors do in a fresh
    network? A measure that the model fails to reproduce gets no ranks. If everyone named the
    same number of others, the measures which that number fixes get no intervals.

    Parameters
    ----------
    graph
        The network. The default model takes from 3 to 400 nodes; a formula without actor
        effects takes more.
    formula
        As in `fit`. By default ``edges + mutual + rsender + rreceiver + euclidean(d=2)``, or
        ``edges + rsociality + euclidean(d=2)`` if the network is undirected. Should that not
        converge, the positions get a third dimension, and the report says so.
    top
        The number of places, k, that count as the top.
    draws
        The number of replicates, at least 100.
    prior, false_positive, false_negative
        As in `fit`. Error rates, like unobserved pairs, add a ``reconstruction`` to the report.
    seed
        Fixes the result.

    Returns
    -------
    Report
        The tables ``nodes``, ``network`` and ``ranks``; ``table``, ``plot``, ``top`` and
        ``outranks`` for one measure; the ``check``, the ``fit``, a ``methods`` paragraph, and
        ``save``, which writes it all to one HTML file.

    Examples
    --------
    >>> from sna_helpers import load
    >>> report = uncertainty(load("florentine_marriage"), seed=1)
    >>> report.top("betweenness").index[0]
    'Medici'
    """
    network = Network.from_graph(graph)
    if network.size < MIN_NODES:
        raise ValueError(f"Centrality needs at least {MIN_NODES} nodes, not {network.size}.")
    require_count("top", top)
    require_room(draws, network, MIN_DRAWS)
    errors = ErrorRates(false_positive, false_negative)
    fixed, design_notes = _survey_design(network)
    left_out = (*fixed, *(() if network.directed else NEED_DIRECTION))
    centralities = [name for name in CENTRALITIES if name not in left_out]
    measures = [*centralities, *(name for name in STRUCTURE if name not in left_out)]
    measures += [f"{name}_centralization" for name in centralities]
    tests = [t for t in default_statistics(network.directed) if t.split("_")[0] not in fixed]

    rng = np.random.default_rng(seed)
    if formula is None:
        result, model_notes = _fit_default(graph, prior, errors, rng)
    else:
        result, model_notes = fit(graph, formula, prior=prior, **vars(errors), seed=rng), []

    # One pass serves both, so the check is of the very replicates that are reported.
    ledger, stacks = Ledger(measures, draws), result.shown_stacks(draws, rng)
    replicates = (ledger.add(Stack(ties, network.directed)) for ties in stacks)
    checked = check_against(result, replicates, tests, rng)
    fresh = intervals_of(result, ledger.dataset(network.labels.to_numpy()), result.question)

    k, reconstruction = min(top, network.size), None
    if errors or not network.is_complete:
        was = intervals(result, measures, draws=draws, seed=rng, reconstruct=True)
        reconstruction = Findings(was, _withheld(was, checked) | fixed, k)
    return Report(
        fresh,
        _withheld(fresh, checked) | fixed,
        k,
        graph=deepcopy(graph),
        fit=result,
        check=checked,
        reconstruction=reconstruction,
        notes=(*model_notes, *design_notes, *_measurement_notes(network, errors)),
        seed=int(seed) if isinstance(seed, Integral) else None,
    )


def _fit_default(
    graph: nx.Graph, prior: Prior, errors: ErrorRates, rng: np.random.Generator
) -> tuple[Fit, list[str]]:
    """The actor model, with a third dimension if no single flat map suits the ties."""
    validate_prior(prior)
    formula = DIRECTED_FORMULA if graph.is_directed() else UNDIRECTED_FORMULA
    sample = partial(fit_actor, prior=prior, draws=DEFAULT_DRAWS, errors=errors, rng=rng)
    try:
        return sample(specify(graph, formula), patient=False), []
    except ConvergenceError:
        # Groups that must lie on one side of each other in a plane can pass each other in space.
        note = (
            "The chains did not converge with positions in two dimensions, as happens when "
            "several maps fit the ties. The model was therefore fitted with three."
        )
        return sample(specify(graph, formula.replace("d=2", "d=3"))), [note]


def _survey_design(network: Network) -> tuple[dict[str, str], list[str]]:
    """The node measures that a fixed number of choices has set, and what to say of the design."""
    answered = ~network.unobserved.any(axis=1)
    named = network.ties.sum(axis=1)
    most = int(named.max())
    if not network.directed or not most or 2 * answered.sum() <= network.size:
        return {}, []
    who = "everyone" if answered.all() else "everyone who answered in full"
    others = f"{most} other{'s' * (most > 1)}"
    if (named[answered] == most).all():
        reason = f"It is set by the design: {who} named exactly {others}."
        note = (
            f"In this network {who} named the same number of others ({most}), as in a "
            "fixed-choice survey. That sets outdegree, density and the eigenvector, and makes "
            "degree repeat indegree, so these have no intervals. The model's replicates let "
            "the number of choices vary, which the survey did not."
        )
        return dict.fromkeys(SET_BY_FIXED_CHOICE, reason), [note]
    if 3 * (at_most := (named == most).sum()) > answered.sum() and at_most > 2:
        return {}, [
            f"Nobody named more than {others}, and {at_most} actors named just that many. If the "
            "survey set that limit, outdegree reflects the limit, which the replicates ignore."
        ]
    return {}, []


def _measurement_notes(network: Network, errors: ErrorRates) -> list[str]:
    notes = list(errors.notes)
    if errors:
        notes.append("Observed values describe the reports, and intervals the true ties.")
    if not network.is_complete:
        unobserved = network.unobserved[network.pairs()]
        notes.append(
            f"Of the {len(unobserved):,} pairs, {unobserved.sum():,} went unobserved, so no "
            "measure has an observed value. They are taken as missing at random: given the rest "
            "of the data, that a pair went unobserved says nothing about its tie."
        )
    return notes


def _withheld(found: Intervals, checked: Check) -> dict[str, str]:
    """The node measures whose ranks would mislead, each with the reason."""
    undefined = found.nodes["undefined"].groupby("measure", sort=False).max()
    reasons = {}
    for measure, share in undefined.items():
        if measure in checked.failed_measures:
            reasons[measure] = f"It failed its check. {checked.failed_measures[measure]}"
        elif np.isnan(checked.table.loc[measure, "p"]):
            reasons[measure] = (
                "It is undefined in this network, so cannot be checked. Try pagerank."
            )
        elif share > MAX_UNDEFINED:
            reasons[measure] = (
                f"It is undefined in {share:.0%} of the networks drawn. Try pagerank."
            )
    return reasons
