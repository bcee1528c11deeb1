"""Say in words why an estimate is not an ordinary number."""

import numpy as np

from ..ergm.model import Model
from ..errors import listing
from .estimate import Estimate

MOST_SENTENCES = 4


def explain(model: Model, estimate: Estimate) -> list[str]:
    """The sentences that belong beside the summary."""
    names, limits = np.array(model.names), estimate.limits
    causes = {model.names[at]: _cause(model, int(at), limits[at]) for at in np.flatnonzero(limits)}
    alone = [name for name, cause in causes.items() if cause]
    notes = [f"{name} {causes[name]}." for name in alone[:MOST_SENTENCES]]
    if len(alone) > MOST_SENTENCES:
        notes.append(
            f"For like reasons, these are not finite: {listing(alone[MOST_SENTENCES:], 10)}."
        )
    if together := [name for name, cause in causes.items() if not cause]:
        notes.append(
            f"No finite estimate exists for {listing(together, 10)}: together they predict some "
            "pairs perfectly (separation), as when a reference level has no tie, and the fit only "
            "improves as they grow. NaN marks one that then makes no difference."
        )
    if causes:
        notes.append(
            "Merge or drop those levels or terms, or use fit, whose prior keeps them finite."
        )
    for name in names[(limits == 0) & ~estimate.free]:
        notes.append(f"{name} is at its least value, 0, and has no standard error.")
    if not model.network.is_complete:
        unobserved = model.network.unobserved[model.network.pairs()].sum()
        notes.append(f"{unobserved:,} unobserved pairs are taken as missing at random.")
    return notes


def _cause(model: Model, place: int, limit: float) -> str | None:
    """Why one coefficient has no finite estimate, if the reason lies with it alone."""
    design, name = model.design, model.names[place]
    if place not in model.owners:
        return "is NaN: with nothing to count, every decay fits as well"
    if name not in design.names:
        is_absent = limit == -np.inf and not model.observed[model.owners == place].any()
        return "is -Inf: the network has none of what it counts" if is_absent else None
    column = design.rows[:, design.names.index(name)]
    pairs, ties = design.trials[column != 0].sum(), design.ties[column != 0].sum()
    if column.min() >= 0 and limit == -np.inf and ties == 0:
        return (
            f"is -Inf: none of the {pairs:,} pairs that it counts is a tie (an empty cell), "
            "so the fit gives them no chance of one"
        )
    if column.min() >= 0 and limit == np.inf and ties == pairs:
        return f"is Inf: all {pairs:,} pairs that it counts are ties"
    return None
