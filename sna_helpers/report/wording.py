"""The sentences of a report."""

from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.statistics import FEATURES
from ..analysis.summaries import number
from ..errors import listing
from ..models.result import Question
from .findings import Findings

if TYPE_CHECKING:
    from .report import Report

MEANINGS = {
    "indegree": "The number of ties that a node receives.",
    "outdegree": "The number of ties that a node sends.",
    "degree": "The number of ties that a node has, in any direction.",
    "betweenness": "The number of pairs whose shortest paths run through a node, shared equally "
    "where a pair has several.",
    "harmonic": "The mean of 1 / distance from a node to the others, with 0 for any out of reach.",
    "eigenvector": "High for a node whose ties lead to nodes that are themselves high.",
    "pagerank": "The share of time that a random walk along the ties spends at a node.",
}
SCOPES = {
    Question.THESE_ACTORS: "They describe how the measures would vary if the same actors, with "
    "the tendencies that they showed here, formed their ties afresh. They are not error bars "
    "on the network that was observed.",
    Question.LIKE_THIS: "They describe networks that follow the same rules. Nodes that the "
    "formula cannot tell apart get the same interval, so they say little about any one actor.",
    Question.WHAT_WAS: "They describe this very network: each draw starts from what was reported, "
    "and the model fills in what was unobserved or may be wrong.",
}
INGREDIENTS = {
    "rsender": "a random sender effect",
    "rreceiver": "a random receiver effect",
    "rsociality": "a random sociality effect",
    "euclidean": "a position in a latent space, in which distance makes a tie less likely",
}


def chance(probability: float) -> str:
    """A probability as a percentage. A few thousand draws never show that it is 0 or 1."""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def p_value(p: float) -> str:
    """A p-value to three places, or a dash for a test that could not be made."""
    return number(p) if np.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def leaders(findings: Findings, measure: str) -> str:
    """Who is likeliest to come first in a measure."""
    if measure in findings.withheld:
        return f"No ranks. {findings.withheld[measure]}"
    top = findings.top(measure)
    if top.iloc[0] < min(2 / len(top), 0.5):  # Not even twice the chance of a node drawn by lot.
        return f"No node stands out: the best chance of being top is {chance(top.iloc[0])}."
    named = top.head(3)[lambda chances: chances >= min(0.01, top.iloc[0])]
    return f"Likeliest to be top: {listing(f'{node} ({chance(p)})' for node, p in named.items())}."


def strays(findings: Findings) -> str:
    """How many observed values lie outside their intervals."""
    compared = findings.nodes.dropna(subset=["observed", "median"])
    if compared.empty:
        return ""
    whole = findings.network.index[findings.network["outside"]].str.replace("_", " ")
    return (
        f"Observed values outside their intervals: {compared['outside'].sum():,} of "
        f"{len(compared):,} for nodes, and {listing(whole) or 'none'} for the whole network."
    )


def methods(report: "Report") -> str:
    """What was done, in the past tense of a paper."""
    fit, network, summary = report.fit, report.fit.network, report.fit.summary()
    posterior, draws = fit.idata.posterior.sizes, report.intervals.draws.sizes["draw"]
    traits = [INGREDIENTS[effect.name] for effect in fit.specification.actor_effects]
    failed = [FEATURES[name].label for name in report.check.table.query("failed").index]
    unranked = [measure for measure in report.measures if measure in report.withheld]
    outcome = "was not rejected" if report.check.passed else "was rejected"
    outcome += f" (p-value {p_value(report.check.p)})"
    outcome += f", failing on {_series(failed)}" if failed else ""
    seed = "" if report.seed is None else f", seed {report.seed}"
    sentences = [
        f"We analysed {'a directed' if network.directed else 'an undirected'} network of "
        f"{network.size:,} nodes and {network.ties[network.pairs()].sum():,} ties with "
        f"sna_helpers {version('sna-helpers')}{seed}.",
        f"We fitted the Bayesian model {fit.specification.formula}"
        + (f", which gives each actor {_series(traits)}." if traits else "."),
        *(note for note in fit.notes if note not in report.notes),
        f"Estimation used {fit.method} ({posterior['chain']} chains of {posterior['draw']:,} "
        f"draws; largest R-hat {summary['r_hat'].max():.3f}, smallest effective sample size "
        f"{summary['ess'].min():,.0f}).",
        *report.notes,
        f"Intervals are 95% equal-tailed intervals over {draws:,} networks drawn from the "
        "posterior predictive distribution; nodes with equal values shared their ranks.",
        SCOPES[report.question],
        f"In a posterior predictive check of {report.check.table['p'].count()} statistics, "
        f"allowing for their number, the model {outcome}.",
    ]
    if unranked:
        sentences.append(f"We report no ranks for {_series(unranked)}.")
    if report.reconstruction:
        sentences.append(
            f"Reconstruction intervals come from {draws:,} draws of the true network, given the "
            "ties that were reported."
        )
    return " ".join(sentences)


def _series(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
