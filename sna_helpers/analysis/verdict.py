"""A check in words: what failed, and what to try."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import listing
from ..formula.specification import Specification
from .statistics import FEATURES
from .summaries import excess, number
from .surprise import ALPHA


class Remedy(NamedTuple):
    """What a model lacks, and the term that supplies it in an actor model and in an ERGM."""

    purpose: str
    actor_term: str
    ergm_term: str


ACTIVITY = Remedy("actors who send more ties than others", "rsender", "gwodegree(0.5, fixed=TRUE)")
POPULARITY = Remedy("actors who attract ties", "rreceiver", "gwidegree(0.5, fixed=TRUE)")
SOCIALITY = Remedy("actors with more ties than others", "rsociality", "gwdegree(0.5, fixed=TRUE)")
RECIPROCITY = Remedy("returned ties", "mutual", "mutual")
CLUSTERING = Remedy("clusters and their brokers", "euclidean(d=2)", "gwesp(0.5, fixed=TRUE)")

# By the first word of a statistic's name. All others rest on paths, and so on clustering.
REMEDIES = {
    "outdegree": [ACTIVITY],
    "indegree": [POPULARITY],
    "degree": [ACTIVITY, POPULARITY],
    "pagerank": [POPULARITY],
    "eigenvector": [ACTIVITY, CLUSTERING],
    "harmonic": [ACTIVITY, CLUSTERING],
    "betweenness": [ACTIVITY, POPULARITY, CLUSTERING],
    "reciprocity": [RECIPROCITY],
    "hierarchy": [RECIPROCITY],
}


def write(
    table: pd.DataFrame,
    failures: Mapping[str, pd.DataFrame],
    specification: Specification,
    draws: int,
) -> str:
    """The verdict, given a check's table and the details of each statistic that failed."""
    tested = int(table["p"].notna().sum())
    checks = f"{tested} check{'' if tested == 1 else 's'} against {draws:,} replicates"
    if failures:
        paragraphs = [
            f"The model fails {len(failures)} of {checks}.",
            *_faults(failures),
            _advice(failures, specification),
        ]
    elif tested:
        paragraphs = [
            f"The model passes: in {checks}, the network stands out no more than chance allows. "
            "That does not prove the model right.",
            _mention(
                "Unusual, but within what chance allows among this many checks",
                table.index[table["p"] <= ALPHA],
            ),
        ]
    else:
        paragraphs = ["Nothing could be checked."]
    paragraphs.append(_mention("Undefined, and so not checked", table.index[table["p"].isna()]))
    if not specification.network.is_complete:
        paragraphs.append("Unobserved pairs count as empty, in the network and replicates alike.")
    return "\n\n".join(filter(None, paragraphs))


def failed_measures(
    failures: Mapping[str, pd.DataFrame], specification: Specification
) -> dict[str, str]:
    """The node measures that failed node by node, or in their spread or centralization."""
    reasons = {}
    for measure in dict.fromkeys(filter(None, (FEATURES[name].measure for name in failures))):
        own = {name: rows for name, rows in failures.items() if FEATURES[name].measure == measure}
        reasons[measure] = " ".join([*_faults(own), _advice(own, specification)])
    return reasons


def _mention(lead: str, names: Iterable[str]) -> str:
    labels = [FEATURES[name].label for name in names]
    return f"{lead}: {listing(labels)}." if labels else ""


def _faults(failures: Mapping[str, pd.DataFrame]) -> list[str]:
    """A sentence for each kind of failure."""
    by_lead = defaultdict(list)
    for name, details in failures.items():
        feature, worst = FEATURES[name], details.iloc[excess(details).argmax()]
        if feature.parts is None:
            side = "Higher" if worst["observed"] > worst["median"] else "Lower"
            lead, where = f"{side} in the network than in the replicates' 95% interval", ""
        elif feature.parts == "nodes":
            lead = "Nodes lie outside their intervals too often or too far"
            node = f"node {worst.name}" if str(worst.name).isdigit() else worst.name
            where = f"{np.count_nonzero(excess(details))} of {len(details)}; {node} has "
        else:
            lead = "Poorly reproduced"
            part = worst.name if isinstance(worst.name, str) else f"{worst.name:g}"
            where = "unreachable: " if worst.name == np.inf else f"the count at {part} is "
        observed, lower, upper = map(number, (worst["observed"], worst["lower"], worst["upper"]))
        by_lead[lead].append(f"{feature.label} ({where}{observed} against {lower} to {upper})")
    return [f"{lead}: {', '.join(items)}." for lead, items in by_lead.items()]


def _advice(failures: Mapping[str, pd.DataFrame], specification: Specification) -> str:
    if "density" in failures or "model" in failures:
        return (
            "A model that misses the number of ties or its own statistics will miss much else, so "
            "start there. Try a formula with edges, and the default prior of fit or the default "
            "method of fit_mle."
        )
    # Degrees that are too even call for no term that spreads them further.
    even = [
        name.removesuffix("_spread")
        for name, details in failures.items()
        if name.endswith("degree_spread") and (details["observed"] < details["median"]).all()
    ]
    sentences = [
        f"The {name}s are more even than this model can make them. If the survey fixed or capped "
        f"the number of names, {name} reflects that rule, and should not be interpreted."
        for name in even
    ]
    topics = [topic for name in failures if (topic := name.split("_")[0]) not in even]
    if remedies := [remedy for topic in topics for remedy in REMEDIES.get(topic, [CLUSTERING])]:
        sentences.append(_terms_to_try(remedies, specification))
    return " ".join(sentences)


def _terms_to_try(remedies: list[Remedy], specification: Specification) -> str:
    """Suggest the terms that the formula lacks and can take."""
    if not specification.network.directed:
        remedies = [SOCIALITY if r in (ACTIVITY, POPULARITY) else r for r in remedies]
    suggestions = []
    for remedy in dict.fromkeys(remedies):
        term = remedy.actor_term if specification.pairs_are_independent else remedy.ergm_term
        if not re.search(rf"\b{term.split('(')[0]}\b", specification.formula):
            suggestions.append(f"{term} for {remedy.purpose}")
    attributes = "attributes that may explain the misfit (nodefactor, nodecov, nodematch)"
    if suggestions:
        return f"Try fitting again with {'; '.join(suggestions)}; or with {attributes}."
    return f"The formula already has the usual terms for this. Try {attributes}."
